package dev.wick.agent.model;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.protocol.Event;
import dev.wick.protocol.Message;
import dev.wick.protocol.Stop;
import dev.wick.provider.Reply;
import dev.wick.provider.Wordings;
import java.util.Optional;

/** A reply that has no calls and yet is no answer. The model is asked again, and if that does not help, the turn fails. */
public enum Unfinished {
    EMPTY(
            3,
            phrase("The model's reply was empty"),
            "Your last reply was empty. Go on with the task: call a tool, or give your answer."),
    ONLY_THINKING(
            3,
            phrase("The model thought but gave no answer"),
            "Your last reply held only thinking. Go on with the task: call a tool, or give your answer."),
    THOUGHT_TOO_LONG(
            1,
            phrase("The model's thinking used up the output limit"),
            "Your thinking reached the output limit before you answered. Think briefly, then take the next step."),
    CALL_MISSING(
            3,
            phrase("The model announced a tool call that never came"),
            "No tool call came with your last reply, so nothing ran. Make the call now, or give your final answer."),
    CALL_UNREADABLE(
            3,
            phrase("The model wrote a tool call as text, in a form that cannot be run"),
            "Your last reply held a tool call as text, so nothing ran. Make it as a real, complete call to one of your tools. If it was only an example, put it in a code block."),
    REPEATS(
            1,
            phrase("The model repeated one passage without end"),
            "Your last reply repeated itself without end, and was stopped. Do not repeat it: take a different step, or give your answer.");

    private final int retries;
    private final Phrase cause;
    private final String correction;

    Unfinished(int retries, Phrase cause, String correction) {
        this.retries = retries;
        this.cause = cause;
        this.correction = correction;
    }

    /** With {@code planning}, the reply is a plan, which rightly tells of steps that it does not take */
    public static Optional<Unfinished> of(Requester.Answer answer, boolean planning) {
        Message.Assistant message = answer.replied().message();
        boolean isCut = answer.replied().stop() == Stop.LENGTH;
        if (!message.calls().isEmpty()) {
            return Optional.empty();
        }
        if (answer.flaw() != Reply.Flaw.NONE) {
            return Optional.of(
                    switch (answer.flaw()) {
                        case REPEATS -> REPEATS;
                        case CALL_UNREADABLE -> CALL_UNREADABLE;
                        default -> CALL_MISSING;
                    });
        }
        if (message.text().isBlank()) {
            if (message.thinking().isBlank()) {
                return Optional.of(EMPTY);
            }
            return Optional.of(isCut ? THOUGHT_TOO_LONG : ONLY_THINKING);
        }
        return !isCut && !planning && Wordings.announcesStep(message.text())
                ? Optional.of(CALL_MISSING)
                : Optional.empty();
    }

    /** How often the model is asked again. A reply that has cost its whole output limit is not worth many tries. */
    public int retries() {
        return retries;
    }

    Phrase cause() {
        return cause;
    }

    /** What the model is told. */
    String correction() {
        return correction;
    }

    public Event.TurnEnded ending(Phrase adviceOnCut) {
        if (this == THOUGHT_TOO_LONG) {
            return new Event.TurnEnded(
                    Event.TurnEnded.Outcome.LIMIT, phrase("{0}. A lower --think may help.\n{1}", cause, adviceOnCut));
        }
        return new Event.TurnEnded(
                Event.TurnEnded.Outcome.FAILED,
                phrase(
                        "{0}, also when it was asked again. The task is not finished.\nSay \"continue\", or choose another model with /model.",
                        cause));
    }
}
