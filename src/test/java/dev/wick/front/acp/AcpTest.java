package dev.wick.front.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.testing.Cli;
import dev.wick.testing.FakeMcp;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code wick acp} with a real agent, and the test as its client. */
class AcpTest {
    private final Cli cli = new Cli();
    private AcpClient acp;

    @BeforeEach
    void start() throws IOException {
        acp = new AcpClient(cli);
    }

    @AfterEach
    void stop() throws IOException {
        acp.close();
        cli.close();
    }

    @Test
    void aTurnStreamsAsksAndCanBeListedAndLoaded() throws IOException {
        cli.server.then(
                Script.call("write_file", "path", "a.txt", "content", "one\n").thinking("Hm."),
                Script.bash("rm -r a.txt"),
                Script.say("Do\u001b[2Jne."));
        String session = acp.open();
        Json prompt = acp.prompt(session, "go");
        Json write = acp.permission(1);
        assertThat(write.get("params").get("toolCall").get("content").first().toString())
                .contains("\"diff\"", cli.scratch.work + "/a.txt", "\"newText\":\"one\\n\"", "\"oldText\":null");
        assertThat(kinds(write)).containsExactly("allow_once", "allow_always", "reject_once");
        acp.choose(write, "allow_once");
        assertThat(kinds(acp.permission(2))).as("a dangerous call").containsExactly("allow_once", "reject_once");
        acp.choose(acp.permission(2), "an option that was not offered");
        assertThat(acp.stopReason(prompt)).isEqualTo("end_turn");
        assertThat(cli.scratch.read("a.txt")).isEqualTo("one\n");
        assertThat(acp.said("agent_thought")).isEqualTo("Hm.");
        assertThat(acp.said("agent_message"))
                .matches("Done\\.\n\n1 file \\+1 -0 · \\d+s · \\S+\n\n! no test or build was run");

        acp.call("session/close", Json.object("sessionId", session));
        assertThat(acp.call("session/list", Json.object()).toString()).contains(session, "\"title\":\"go\"");
        assertThat(acp.load("session/resume", session)
                        .get("result")
                        .get("modes")
                        .isPresent())
                .isTrue();
        assertThat(acp.said("user_message")).as("resuming replays nothing").isEmpty();
        acp.load("session/load", session);
        assertThat(acp.said("user_message")).isEqualTo("go");
        assertThat(acp.said("agent_message")).startsWith("Done.").endsWith("! no test or build was runDone.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"session/cancel", "$/cancel_request", "session/close"})
    void cancellingEndsThePromptAndWithdrawsItsQuestion(String method) throws IOException {
        cli.server.then(Script.bash("touch a"));
        String session = acp.open();
        Json prompt = acp.prompt(session, "go");
        Json question = acp.permission(1);
        if (method.equals("session/close")) {
            acp.call(method, Json.object("sessionId", session));
        } else {
            acp.tell(method, Json.object("sessionId", session, "requestId", prompt));
        }
        assertThat(acp.stopReason(prompt)).isEqualTo("cancelled");
        assertThat(acp.await(message -> message.get("method").text().equals("$/cancel_request"), 1)
                        .get("params")
                        .get("requestId"))
                .isEqualTo(question.get("id"));
        assertThat(last(acp.updates("tool_call_update")).get("status").text()).isEqualTo("failed");
        assertThat(cli.scratch.has("a")).isFalse();
    }

    @Test
    void optionsAndCommandsWorkAndUndoAsks() throws IOException {
        cli.scratch.write("../.config/wick/commands/greet.md", "Greet $1.");
        cli.server.then(Script.call("write_file", "path", "b", "content", "x"), Script.say("Written."));
        String session = acp.open();
        acp.set(session, "mode", "accept-edits");
        acp.set(session, "model", "deepseek:second");
        assertThat(acp.set(session, "thought_level", "high")
                        .get("result")
                        .get("configOptions")
                        .items(option -> option.get("currentValue").text()))
                .containsExactly("accept-edits", "deepseek:second", "high");
        assertThat(acp.set(session, "model", "kimi:any")
                        .get("error")
                        .get("message")
                        .text())
                .contains("no API key");
        assertThat(code(acp.set(session, "mode", "wild"))).isEqualTo(-32602);

        acp.reply(acp.prompt(session, "/greet Li"));
        assertThat(cli.server.last().toString()).contains("Greet Li.", "\"model\":\"second\"");
        assertThat(last(acp.updates("available_commands_update")).toString())
                .contains("\"greet\"", "\"hint\":\"[PATH]\"");
        acp.reply(acp.prompt(session, "/drop"));
        assertThat(acp.said("agent_message")).contains("/drop does not work in an editor");
        acp.reply(acp.prompt(session, "/diff"));
        assertThat(acp.said("agent_message")).contains("```diff", "+x");

        Json undo = acp.prompt(session, "/undo");
        acp.choose(acp.permission(1), "allow_once");
        assertThat(acp.stopReason(undo)).isEqualTo("end_turn");
        assertThat(cli.scratch.has("b")).isFalse();
        assertThat(last(acp.updates("tool_call_update")).get("toolCallId"))
                .isEqualTo(acp.permission(1).get("params").get("toolCall").get("toolCallId"));
    }

    @Test
    void aPlanHasOneYesWhichAllowsNoEdit() throws IOException {
        cli.server.then(
                Script.say("Plan:\n1. Add a file\n2. Run the tests"),
                Script.call("write_file", "path", "a", "content", "x"),
                Script.say("Done."));
        String session = acp.open();
        acp.call("session/set_mode", Json.object("sessionId", session, "modeId", "plan"));
        Json prompt = acp.prompt(session, "go");
        assertThat(acp.permission(1).get("params").get("toolCall").get("kind").text())
                .isEqualTo("switch_mode");
        assertThat(kinds(acp.permission(1))).containsExactly("allow_once", "reject_once");
        acp.choose(acp.permission(1), "allow_once");
        acp.choose(acp.permission(2), "reject_once");
        assertThat(acp.stopReason(prompt)).isEqualTo("end_turn");
        assertThat(cli.scratch.has("a")).isFalse();
        assertThat(last(acp.updates("current_mode_update")).get("currentModeId").text())
                .isEqualTo("ask");
        acp.reply(acp.prompt(session, "/mode plan"));
        assertThat(acp.said("agent_message"))
                .as("CodeCompanion needs words in every reply")
                .endsWith("Done.Plan mode is on.");
        assertThat(last(acp.updates("current_mode_update")).get("currentModeId").text())
                .isEqualTo("plan");
    }

    @Test
    void theNextPromptAnswersAQuestionInWords() throws IOException {
        cli.server.then(
                Script.call("ask_user", "question", "Which name?"),
                Script.call("ask_user", "question", "Which city?", "options", List.of("Kyoto", "Xi'an")),
                Script.say("Good."));
        String session = acp.open();
        assertThat(acp.stopReason(acp.prompt(session, "go"))).isEqualTo("end_turn");
        assertThat(acp.said("agent_message")).isEqualTo("Which name?");
        Json second = acp.prompt(session, "灯芯");
        assertThat(acp.stopReason(second)).isEqualTo("end_turn");
        assertThat(acp.said("agent_message")).endsWith("Which city?\n\n1. Kyoto\n2. Xi'an");
        assertThat(acp.stopReason(acp.prompt(session, "2"))).isEqualTo("end_turn");
        assertThat(cli.server.results())
                .satisfiesExactly(
                        name -> assertThat(name).contains("灯芯"),
                        city -> assertThat(city).contains("Xi'an"));
    }

    @Test
    void oneSessionWorksWhileAnotherWaitsAndEachHasItsOwnFolderAndRules() throws IOException {
        Path other = cli.scratch.write("../other/.env", "COLOUR=teal").getParent();
        cli.scratch.write("../other/.wick/config.json", "{\"permissions\": {\"deny\": [\"Read(.env)\"]}}");
        cli.server.forTask("first", Script.bash("touch made"), Script.say("One."));
        cli.server.forTask("second", Script.call("read_file", "path", ".env"), Script.say("Two."));
        Json first = acp.prompt(acp.open(), "first");
        Json question = acp.permission(1);
        assertThat(acp.stopReason(acp.prompt(acp.open("cwd", other.toString()), "second")))
                .isEqualTo("end_turn");
        assertThat(cli.server.last().toString()).contains("Read(.env)").doesNotContain("teal");
        acp.choose(question, "allow_once");
        assertThat(acp.stopReason(first)).isEqualTo("end_turn");
        assertThat(cli.scratch.has("made")).isTrue();
    }

    @Test
    void linkedFilesAddedFoldersAndTheClientsServersAreUsed() throws IOException {
        Path note = cli.scratch.write("../notes/100% a+b 灯.txt", "teal");
        cli.server.then(Script.call("mcp__editor__echo"), Script.say("Done."));
        String session = acp.open(
                "additionalDirectories",
                List.of(note.getParent().toString()),
                "mcpServers",
                List.of(FakeMcp.entry()
                        .with(
                                "name",
                                "editor",
                                "env",
                                List.of(Json.object("name", "GIVEN", "value", "by-the-editor")))));
        acp.set(session, "mode", "yolo");
        acp.call(
                "session/prompt",
                Json.object(
                        "sessionId",
                        session,
                        "prompt",
                        List.of(
                                Json.object(
                                        "type",
                                        "resource_link",
                                        "uri",
                                        "file://" + note.getParent() + "/100% a+b%20%E7%81%AF.txt#L1:2"),
                                Json.object(
                                        "type",
                                        "resource",
                                        "resource",
                                        Json.object("uri", "untitled:1", "text", "unsaved words")))));
        assertThat(cli.server.request(0).toString()).contains("teal", "(L1:2)", "unsaved words");
        assertThat(cli.server.results().get(0)).contains("by-the-editor");
    }

    @Test
    void theSandboxHolds() throws IOException {
        Tmux.need("bwrap");
        cli.server.then(Script.bash("touch inside ../outside"), Script.say("Tried."));
        try (AcpClient confined = new AcpClient(cli, "--sandbox", "--yolo")) {
            assertThat(confined.stopReason(confined.prompt(confined.open(), "go")))
                    .isEqualTo("end_turn");
        }
        assertThat(List.of(cli.scratch.has("inside"), cli.scratch.has("../outside")))
                .containsExactly(true, false);
    }

    @Test
    void aCutReplyHasItsReasonAndARefusalIsAnErrorSinceThePromptStays() throws IOException {
        for (String finish : List.of("length", "content_filter")) {
            cli.server.thenRaw(
                    Script.events(Script.delta("content", "Well"), Script.finish(finish)) + "data: [DONE]\n\n");
        }
        assertThat(acp.stopReason(acp.prompt(acp.open(), "go"))).isEqualTo("max_tokens");
        assertThat(acp.said("agent_message")).as("wick says why").hasSizeGreaterThan(30);
        assertThat(acp.reply(acp.prompt(acp.open(), "go")).get("error").toString())
                .contains("declined");
    }

    @Test
    void anOversizedMessageGetsOneErrorAndNoPartOfItRuns() throws IOException {
        acp.write(" ".repeat(17 << 20) + Json.object("id", "tail", "method", "session/list"));
        acp.open();
        assertThat(acp.messages())
                .filteredOn(message -> message.get("error").isPresent())
                .singleElement()
                .asString()
                .contains("16 MB");
        assertThat(acp.messages()).noneMatch(message -> message.get("id").text().equals("tail"));
    }

    @Test
    void badMessagesAndFailedTurnsGetErrorsAndEndNothing() throws IOException {
        acp.write("not json");
        acp.write("[]");
        acp.write("{\"id\": {}, \"method\": \"session/list\"}");
        acp.tell("_unknown", Json.object());
        assertThat(code(acp.call("no/such", Json.object()))).isEqualTo(-32601);
        assertThat(acp.messages().stream().skip(1).map(AcpTest::code))
                .containsExactly(-32700L, -32600L, -32600L, -32601L);
        for (String folder : List.of("relative", "/a\0b", "")) {
            assertThat(code(acp.call("session/new", Json.object("cwd", folder))))
                    .isEqualTo(-32602);
        }
        assertThat(code(acp.reply(acp.prompt("absent", "go")))).isEqualTo(-32002);

        cli.server.then(ModelServer.error(402, "Insufficient Balance"));
        String session = acp.open();
        assertThat(acp.reply(acp.prompt(session, "go"))
                        .get("error")
                        .get("message")
                        .text())
                .contains("Insufficient Balance");
        for (String id : List.of("absent", "../\0", session.substring(0, 4))) {
            assertThat(code(acp.load("session/load", id))).isEqualTo(-32002);
        }
    }

    private static long code(Json reply) {
        return reply.get("error").get("code").asLong(0);
    }

    private static Json last(List<Json> updates) {
        return updates.get(updates.size() - 1);
    }

    private static List<String> kinds(Json request) {
        return request.get("params")
                .get("options")
                .items(option -> option.get("kind").text());
    }

    @Test
    void aMentionInAnEmbeddedFileAttachesNothing() throws IOException {
        cli.scratch.write("notes.txt", "PRIVATE");
        cli.server.then(Script.say("ok"));
        Json file = Json.object(
                "type", "resource", "resource", Json.object("uri", "file:///a.js", "text", "// @notes.txt"));
        acp.call("session/prompt", Json.object("sessionId", acp.open(), "prompt", List.of(file)));
        assertThat(cli.server.task()).contains("@notes.txt").doesNotContain("PRIVATE");
    }
}
