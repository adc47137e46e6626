package dev.wick.protocol;

import static dev.wick.protocol.Answer.Choice.ABORT;
import static dev.wick.protocol.Answer.Choice.ALL;
import static dev.wick.protocol.Answer.Choice.ALWAYS;
import static dev.wick.protocol.Answer.Choice.NO;
import static dev.wick.protocol.Answer.Choice.WITH_EDITS;
import static dev.wick.protocol.Answer.Choice.YES;

import dev.wick.base.Phrase;
import java.util.List;

/**
 * Something that only the user can decide.
 *
 * @param caution why it deserves a second look, or empty
 * @param allowedBy what would have let it pass unasked, or empty
 * @param offers for an approval, the allow rules that "always" would remember; for an open question, answers to pick from
 * @param dangerous whether it is about a call that asks in every mode
 */
public record Question(
        String id,
        Kind kind,
        Phrase title,
        Phrase caution,
        Phrase allowedBy,
        Preview preview,
        List<String> offers,
        boolean dangerous,
        Call call) {
    public enum Kind {
        /** May this call run? */
        APPROVAL,
        /** Yes or no, with no "all". */
        CONFIRMATION,
        /** Like a confirmation, but a message from the user is a no, with the message as its reason. */
        PROPOSAL,
        /** A message from the user is the answer. */
        OPEN
    }

    /** The tool call that a question is about. */
    public record Call(String agent, String id) {
        public static final Call NONE = new Call(Entry.MAIN_AGENT, "");
    }

    /** Stands above the plan in a proposal. A screen that has just shown the plan needs only this. */
    public static final Phrase PLAN_HINT =
            Phrase.phrase("Yes leaves plan mode and carries it out. You can also type what to change.");

    /** One that has no id yet, and that no flag or rule would answer. */
    public static Question of(Kind kind, Phrase title, Phrase caution, Preview preview) {
        return new Question("", kind, title, caution, Phrase.NONE, preview, List.of(), false, Call.NONE);
    }

    public Question asDangerous() {
        return new Question(id, kind, title, caution, allowedBy, preview, offers, true, call);
    }

    public Question withId(String given) {
        return new Question(given, kind, title, caution, allowedBy, preview, offers, dangerous, call);
    }

    /** The answers that a person can pick, in the order in which to offer them. A front end may leave out those after "no". */
    public List<Answer.Choice> choices() {
        return switch (kind) {
            case APPROVAL -> offers.isEmpty() ? List.of(YES, NO, ABORT, ALL) : List.of(YES, NO, ABORT, ALL, ALWAYS);
            case CONFIRMATION -> List.of(YES, NO, ABORT);
            case PROPOSAL -> List.of(YES, NO, ABORT, WITH_EDITS);
            case OPEN -> List.of();
        };
    }

    public boolean takesWords() {
        return kind == Kind.OPEN || kind == Kind.PROPOSAL;
    }

    /** What a message comes to, for a question that {@link #takesWords}. Words never approve anything. */
    public Answer answerIn(String words) {
        return new Answer(kind == Kind.OPEN ? Answer.Choice.YES : Answer.Choice.NO, words);
    }
}
