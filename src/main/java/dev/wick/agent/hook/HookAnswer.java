package dev.wick.agent.hook;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.tool.Output;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one or more hooks said.
 *
 * @param objection a blocking hook's reason
 * @param printed plain output, which only some events pass on to the model
 * @param context what a hook wants the model to know
 * @param question why the user must be asked about a call
 * @param stop why the whole turn must end
 * @param updatedInput a call's new input, or absent
 * @param updatedOutput what the model gets in place of a call's result
 */
public record HookAnswer(
        Optional<Phrase> objection,
        String printed,
        String context,
        Optional<Phrase> question,
        Optional<Phrase> stop,
        Json updatedInput,
        Optional<String> updatedOutput) {
    public static final HookAnswer NONE = printing("");

    private static final int MAX_REASON_BYTES = 10_000;
    private static final int MAX_QUESTION_BYTES = 1000;

    static HookAnswer objecting(String reason) {
        return new HookAnswer(
                when(true, reason), "", "", Optional.empty(), Optional.empty(), Json.ABSENT, Optional.empty());
    }

    /** For a hook that has failed and must not be passed over. It may have been meant to mask a result, so that is withheld. */
    static HookAnswer failing(String reason) {
        return new HookAnswer(
                when(true, reason),
                "",
                "",
                Optional.empty(),
                Optional.empty(),
                Json.ABSENT,
                Optional.of("[The result is withheld.]"));
    }

    static HookAnswer printing(String output) {
        return new HookAnswer(
                Optional.empty(), output, "", Optional.empty(), Optional.empty(), Json.ABSENT, Optional.empty());
    }

    /** A hook can block, ask or stop in JSON, but never approve. */
    static HookAnswer of(Json answer) {
        Json specific = answer.get("hookSpecificOutput");
        Json replacement = specific.get("updatedToolOutput").or(specific.get("updatedMCPToolOutput"));
        String decision = specific.get("permissionDecision").text();
        String reason = answer.get("reason")
                .or(specific.get("permissionDecisionReason"))
                .text();
        return new HookAnswer(
                when(answer.get("decision").text().equals("block") || decision.equals("deny"), reason),
                "",
                specific.get("additionalContext").text(),
                when(decision.equals("ask") || decision.equals("defer"), HeadAndTail.cut(reason, MAX_QUESTION_BYTES)),
                when(
                        !answer.get("continue").asBoolean(true),
                        answer.get("stopReason").text()),
                specific.get("updatedInput"),
                replacement.isPresent() ? Optional.of(textOf(replacement)) : Optional.empty());
    }

    /** A replacement has the shape of its tool's result: text, MCP's blocks, or the fields that the hook was given. */
    private static String textOf(Json output) {
        if (output.isArray()) {
            return String.join("\n", output.items(HookAnswer::textOf));
        }
        if (output.get("stdout").isText()) {
            return joined(output.get("stdout").text(), output.get("stderr").text());
        }
        Json inner = output.get("content").or(output.get("text")).or(output.get("file"));
        return inner.isPresent() ? textOf(inner) : output.text(output.toString());
    }

    public HookAnswer and(HookAnswer later) {
        return new HookAnswer(
                joined(objection, later.objection),
                joined(printed, later.printed),
                joined(context, later.context),
                joined(question, later.question),
                joined(stop, later.stop),
                Json.ABSENT,
                later.updatedOutput.or(this::updatedOutput));
    }

    /** Nothing of a result that has been replaced is kept: not its pictures, and not the part that was cut. */
    public Output applyTo(Output output) {
        return updatedOutput
                .map(text -> new Output(output.status(), text, List.of(), output.brief()))
                .orElse(output);
    }

    /** The reason for which the message or call must not go ahead. */
    public Optional<Phrase> refusal() {
        return stop.or(this::objection);
    }

    /** For the events whose plain output goes to the model. */
    public String output() {
        return joined(printed, context);
    }

    private static Optional<Phrase> when(boolean holds, String reason) {
        if (!holds) {
            return Optional.empty();
        }
        return Optional.of(
                reason.isEmpty() ? phrase("no reason given") : Phrase.plain(HeadAndTail.cut(reason, MAX_REASON_BYTES)));
    }

    private static Optional<Phrase> joined(Optional<Phrase> first, Optional<Phrase> second) {
        List<Phrase> reasons =
                Stream.concat(first.stream(), second.stream()).distinct().toList();
        return reasons.isEmpty() ? Optional.empty() : Optional.of(Phrase.join("\n", reasons));
    }

    private static String joined(String first, String second) {
        return first.equals(second) ? first : (first.strip() + "\n" + second).strip();
    }
}
