package dev.wick.provider.repair;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Stop;
import dev.wick.protocol.ToolSpec;
import dev.wick.protocol.Usage;
import dev.wick.provider.Prompt;
import dev.wick.provider.Reply;
import dev.wick.provider.ReplySize;
import dev.wick.testing.Dice;
import dev.wick.testing.Fuzz;
import dev.wick.testing.Jsons;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextCallsTest {
    private static final List<ToolSpec> TOOLS = List.of(
            new ToolSpec(
                    "write",
                    "",
                    Jsons.json(
                            "{'properties':{'text':{'type':'string'},'count':{'anyOf':[{'type':'integer'},{'type':'null'}]},'tags':{'type':'array'}}}")));
    private static final Prompt PROMPT = new Prompt("", TOOLS, List.of(Message.User.of("go")));
    private static final Json ARGUMENTS = Jsons.json("{'text':'7','count':7,'tags':['a']}");

    /** Each family writes a call of "write". */
    enum Family {
        HERMES("<tool_call>\n{\"name\": \"write\", \"arguments\": %s}\n</tool_call>", ""),
        QWEN("<tool_call>\n<function=write>\n%s</function>\n</tool_call>", "<parameter=%1$s>\n%2$s\n</parameter>\n"),
        QWEN_BARE("<function=write>%s</function>", "<parameter=%1$s>\n%2$s\n</parameter>"),
        GLM("<tool_call>write\n%s</tool_call>", "<arg_key>%1$s</arg_key>\n<arg_value>%2$s</arg_value>\n"),
        GLM_TIGHT("<tool_call>write%s</tool_call>", "<arg_key>%1$s</arg_key><arg_value>%2$s</arg_value>"),
        DSML(
                "<｜DSML｜tool_calls>\n<｜DSML｜invoke name=\"write\">\n%s</｜DSML｜invoke>\n</｜DSML｜tool_calls>",
                "<｜DSML｜parameter name=\"%1$s\" string=\"%3$s\">%2$s</｜DSML｜parameter>\n"),
        DSML_SPACED(
                "<｜DSML｜ calls>\n<｜DSML｜ invoke name=\"write\">\n%s</｜DSML｜ invoke>",
                "<｜DSML｜ parameter name=\"%1$s\" string=\"%3$s\">%2$s</｜DSML｜ parameter>\n"),
        DSML_ASCII("<||DSML||function_calls><|DSML|invoke name=\"write\">%s</‖DSML‖invoke></｜｜DSML｜｜tool_calls>", ""),
        DEEPSEEK_3("<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>write<｜tool▁sep｜>%s<｜tool▁call▁end｜><｜tool▁calls▁end｜>", ""),
        KIMI_2(
                "<|tool_calls_section_begin|><|tool_call_begin|>functions.write:0<|tool_call_argument_begin|>%s\n<|tool_call_end|><|tool_calls_section_end|>",
                ""),
        KIMI_2_SHORT(
                "<|tool_call_section_begin|> <|tool_call_begin|> write:3 <|tool_call_argument_begin|> %s <|tool_call_end|>",
                ""),
        KIMI_3(
                "<|open|>tools<|sep|><|open|>call tool=\"write\" index=\"1\"<|sep|>\n%s<|close|>call<|sep|><|close|>tools<|sep|>",
                "<|open|>argument key=\"%1$s\" type=\"%4$s\"<|sep|>%2$s<|close|>argument<|sep|>\n"),
        GPT_OSS(
                "<|start|>assistant<|channel|>commentary to=functions.write <|constrain|>json<|message|>%s<|call|>",
                ""),
        GPT_OSS_EARLY("<|start|>assistant to=functions.write<|channel|>analysis<|message|>%s<|call|>", ""),
        LM_STUDIO("[TOOL_REQUEST]{\"name\": \"write\", \"arguments\": %s}[END_TOOL_REQUEST]", "");

        private final String call;
        private final String argument;

        Family(String call, String argument) {
            this.call = call;
            this.argument = argument;
        }

        String write(Json arguments) {
            StringBuilder body = new StringBuilder();
            arguments
                    .fields()
                    .forEach((key, value) -> body.append(argument.formatted(
                            key, value.text(value.toString()), value.isText(), value.isText() ? "string" : "any")));
            return call.formatted(argument.isEmpty() ? arguments : body);
        }
    }

    private static Reply recover(Prompt prompt, Part... parts) {
        return TextCalls.recover(new Reply(List.of(parts), Stop.COMPLETE, "", Usage.NONE), prompt);
    }

    private static Reply recover(String text) {
        return recover(PROMPT, new Part.Text(text));
    }

    private static Message.Assistant message(Reply reply) {
        return new Message.Assistant("", reply.parts());
    }

    private static List<Json> argumentsIn(Reply reply) {
        return message(reply).calls().stream()
                .map(Part.Call::replayableArguments)
                .toList();
    }

    @ParameterizedTest
    @EnumSource(Family.class)
    void aCallIsRecoveredFromTheTextAndFromTheThinking(Family family) {
        String call = family.write(ARGUMENTS);
        for (String before : List.of("One moment.\n\n", "One moment.")) {
            Reply reply = recover(before + call + "\n" + call);
            assertThat(argumentsIn(reply)).containsExactly(ARGUMENTS, ARGUMENTS);
            assertThat(message(reply).text()).isEqualTo("One moment.");
        }
        Reply thought = recover(PROMPT, new Part.Reasoning("Hm.\n" + call, Json.ABSENT));
        assertThat(argumentsIn(thought)).containsExactly(ARGUMENTS);
        assertThat(message(thought).thinking()).isEqualTo("Hm.");
    }

    @ParameterizedTest
    @EnumSource(Family.class)
    void aQuotedCallNeitherRunsNorCostsARequest(Family family) {
        String call = family.write(ARGUMENTS);
        for (String text : List.of(
                "So:\n```xml\n" + call + "\n```\nThat is all.",
                "So:\n~~~\n" + call + "\n~~~",
                "````\n```\n" + call + "\n```\n````",
                "1. ```\n" + call.indent(3) + "   ```",
                "So: ```\n\n" + call + "\n```",
                "Write `" + call + "`.",
                "It wrote \"" + call + "\"",
                "So:\n\n" + call.indent(4) + "\nSee?",
                call.replaceAll("(?m)^", "> ") + "\n\nSee?",
                "Qwen writes " + call + " to call a tool.",
                "Here is an example:\n" + call + "\n" + call + "\nThat is all.")) {
            Reply reply = recover(text);
            assertThat(reply.parts()).as(text).containsExactly(new Part.Text(text));
            assertThat(reply.flaw()).as(text).isEqualTo(Reply.Flaw.NONE);
        }
    }

    @ParameterizedTest
    @EnumSource(Family.class)
    void aCallCopiedFromAFileIsAQuotation(Family family) {
        String call = family.write(ARGUMENTS);
        Message file = new Message.ToolResult("id", call.replaceAll("(?m)^", "12\t"), List.of(), false);
        Reply reply = recover(new Prompt("", TOOLS, List.of(file)), new Part.Text(call + "\nThat is its text."));
        assertThat(argumentsIn(reply)).isEmpty();
        assertThat(reply.flaw()).isEqualTo(Reply.Flaw.NONE);
    }

    @ParameterizedTest
    @EnumSource(Family.class)
    void aQuotedCallThatMayHaveBeenMeantDoesNotRunButIsReported(Family family) {
        String call = family.write(ARGUMENTS);
        for (String text :
                List.of("```xml\n" + call + "\n```", "I'll write it like this:\n" + call, "A stray ` mark.\n" + call)) {
            assertThat(argumentsIn(recover(text))).as(text).isEmpty();
            assertThat(recover(text).flaw()).as(text).isEqualTo(Reply.Flaw.CALL_UNREADABLE);
        }
    }

    @ParameterizedTest
    @EnumSource(Family.class)
    void anUnknownToolOrACutCallStopsAllAndIsReported(Family family) {
        String call = family.write(ARGUMENTS);
        for (String bad : List.of(call.replace("write", "erase"), call.substring(0, call.indexOf("count")))) {
            for (String text : List.of(bad, call + "\n" + bad, bad + "\n" + call)) {
                assertThat(argumentsIn(recover(text))).as(text).isEmpty();
                assertThat(recover(text).flaw()).as(text).isEqualTo(Reply.Flaw.CALL_UNREADABLE);
            }
        }
    }

    @Test
    void thinkingRunsNoDraftAndNothingThatAnAnswerFollows() {
        String call = Family.HERMES.write(ARGUMENTS);
        assertThat(argumentsIn(recover(PROMPT, new Part.Reasoning(call + "\nNo, better not.", Json.ABSENT))))
                .isEmpty();
        assertThat(argumentsIn(recover(PROMPT, new Part.Reasoning(call, Json.ABSENT), new Part.Text("No need."))))
                .isEmpty();
    }

    @Test
    void aRealCallLeavesTheTextAlone() {
        Part[] parts = {new Part.Text(Family.HERMES.write(ARGUMENTS)), new Part.Call("a", "write", "{}", Json.ABSENT)};
        assertThat(recover(PROMPT, parts).parts()).containsExactly(parts);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '§',
            quoteCharacter = '^',
            value = {
                "<｜DSML｜invoke name=\"write\"/> § {}",
                "<tool_call>write</tool_call> § {}",
                "<function=write><parameter=text>a</parameter>b</parameter></function> § {'text':'a</parameter>b'}",
                "<tool_call>{\"arguments\":\"{\\\"count\\\":1}\",\"name\":\"write\"}</tool_call> § {'count':1}",
                "<tool_call>{\"name\":\"write\",\"arguments\":{\"text\":\"a\t</tool_call>\"}}</tool_call> § {'text':'a\\t</tool_call>'}",
                "<|channel|>commentary to=functions.write json<|message|>{} § {}"
            })
    void oddFormsAreRead(String text, String expected) {
        assertThat(argumentsIn(recover(text))).containsExactly(Jsons.json(expected));
    }

    @Test
    void markupThatIsBeyondRepairIsReportedButAMentionOfATagIsNot() {
        assertThat(recover("call tool=write<|sep|>x<|close|>tools<|sep|>").flaw())
                .isEqualTo(Reply.Flaw.CALL_UNREADABLE);
        assertThat(recover("I will write it.\n<tool_call>").flaw()).isEqualTo(Reply.Flaw.CALL_UNREADABLE);
        assertThat(recover("The <tool_call> tag and <function=write> start a call.")
                        .flaw())
                .isEqualTo(Reply.Flaw.NONE);
    }

    private static Json anyArguments(Dice dice) {
        return Json.object(
                "text",
                dice.text(
                        12,
                        "a",
                        " ",
                        "\n",
                        "\"",
                        "\\",
                        "{",
                        "}",
                        "<",
                        ">",
                        "`",
                        "\n```\n",
                        "中",
                        "🚀",
                        "</tool_call>",
                        "&amp;",
                        "7",
                        "true"),
                "count",
                dice.oneIn(2) ? null : dice.below(99));
    }

    @Test
    void anyValuesComeBackExactlyAndNoCutOfThemRunsAnythingElse() {
        Fuzz.check(1500, dice -> {
            Family family = dice.pick(List.of(Family.values()));
            List<Json> calls = dice.several(3, () -> anyArguments(dice));
            String text = dice.pick("", "Next.\n", "Use `a`.\n```\nb\n```\n")
                    + String.join("\n", calls.stream().map(family::write).toList());
            assertThat(argumentsIn(recover(text))).as(text).isEqualTo(calls);
            List<Json> early = argumentsIn(recover(text.substring(0, dice.below(text.length()))));
            assertThat(early).as(text).isEqualTo(calls.subList(0, early.size()));
            assertThat(argumentsIn(recover("`````\n" + text + dice.pick("", "\n`````"))))
                    .as(text)
                    .isEmpty();
        });
    }

    @Test
    void scrambledMarkupGivesOnlyOfferedToolsWithObjectsOrLeavesTheReplyAsItIs() {
        Fuzz.check(3000, dice -> {
            String text = String.join("", dice.several(6, () -> {
                String call = dice.pick(List.of(Family.values())).write(anyArguments(dice));
                int start = dice.oneIn(2) ? 0 : dice.below(call.length());
                return call.substring(start, dice.oneIn(2) ? call.length() : start + dice.below(call.length() - start))
                        + dice.pick("", "\n", "`", " so ");
            }));
            Reply reply = recover(text);
            assertThat(message(reply).calls())
                    .allMatch(call -> call.name().equals("write")
                            && Json.parseOrAbsent(call.arguments()).isObject());
            if (message(reply).calls().isEmpty()) {
                assertThat(reply.parts()).containsExactly(new Part.Text(text));
            }
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "x <function=a><parameter=b> ",
                "`<tool_call>{` ",
                "<tool_call> ",
                "</parameter>",
                "` `` <",
                "> <tool_call>a</tool_call>\n",
                "\n",
                " "
            })
    @Timeout(60)
    void theLargestHostileReplyIsReadInOnePass(String piece) {
        assertThat(argumentsIn(recover("<" + piece.repeat(ReplySize.MAX_CHARS / piece.length()))))
                .isEmpty();
    }
}
