package dev.wick.agent;

import dev.wick.base.Json;
import java.util.Optional;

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
        Optional<String> objection,
        String printed,
        String context,
        Optional<String> question,
        Optional<String> stop,
        Json updatedInput) {
    static final HookAnswer NONE = printing("");

    private static final String NO_REASON = "no reason given";

    static HookAnswer objecting(String reason) {
        return new HookAnswer(
                Optional.of(reason.isEmpty() ? NO_REASON : reason),
                "",
                "",
                Optional.empty(),
                Optional.empty(),
                Json.ABSENT);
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
                .text(NO_REASON);
        return new HookAnswer(
                when(answer.get("decision").text().equals("block") || decision.equals("deny"), reason),
                "",
                specific.get("additionalContext").text(),
                when(decision.equals("ask") || decision.equals("defer"), reason),
                when(
                        !answer.get("continue").asBoolean(true),
                        answer.get("stopReason").text(NO_REASON)),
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
    Optional<String> refusal() {
        return stop.or(this::objection);
    }

    /** For the events whose plain output goes to the model. */
    String output() {
        return joined(printed, context);
    }

    private static Optional<String> when(boolean holds, String reason) {
        return holds ? Optional.of(reason) : Optional.empty();
    }

    private static Optional<String> joined(Optional<String> first, Optional<String> second) {
        return when(first.isPresent() || second.isPresent(), joined(first.orElse(""), second.orElse("")));
    }

    private static String joined(String first, String second) {
        return first.equals(second) ? first : (first.strip() + "\n" + second).strip();
    }
}
