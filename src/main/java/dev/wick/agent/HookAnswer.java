package dev.wick.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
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
 */
record HookAnswer(
        Optional<Phrase> objection,
        String printed,
        String context,
        Optional<Phrase> question,
        Optional<Phrase> stop,
        Json updatedInput) {
    static final HookAnswer NONE = printing("");

    private static final int MAX_REASON_BYTES = 10_000;
    private static final int MAX_QUESTION_BYTES = 1000;

    static HookAnswer objecting(String reason) {
        return new HookAnswer(when(true, reason), "", "", Optional.empty(), Optional.empty(), Json.ABSENT);
    }

    static HookAnswer printing(String output) {
        return new HookAnswer(Optional.empty(), output, "", Optional.empty(), Optional.empty(), Json.ABSENT);
    }

    /** A hook can block, ask or stop in JSON, but never approve. */
    static HookAnswer of(Json answer) {
        Json specific = answer.get("hookSpecificOutput");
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
                specific.get("updatedInput"));
    }

    HookAnswer and(HookAnswer later) {
        return new HookAnswer(
                joined(objection, later.objection),
                joined(printed, later.printed),
                joined(context, later.context),
                joined(question, later.question),
                joined(stop, later.stop),
                Json.ABSENT);
    }

    /** The reason for which the message or call must not go ahead. */
    Optional<Phrase> refusal() {
        return stop.or(this::objection);
    }

    /** For the events whose plain output goes to the model. */
    String output() {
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
