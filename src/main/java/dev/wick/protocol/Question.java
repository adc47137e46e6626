package dev.wick.protocol;

import java.util.List;

/**
 * Something that only the user can decide.
 *
 * @param caution why it deserves a second look, or ""
 * @param allowedBy what would have let it pass unasked, or ""
 * @param offers for an approval, the allow rules that "always" would remember; for an open question, answers to pick from
 */
public record Question(
        String id, Kind kind, String title, String caution, String allowedBy, Preview preview, List<String> offers) {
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

    /** One that has no id yet, and that no flag or rule would answer. */
    public static Question of(Kind kind, String title, String caution, Preview preview) {
        return new Question("", kind, title, caution, "", preview, List.of());
    }

    public Question withId(String given) {
        return new Question(given, kind, title, caution, allowedBy, preview, offers);
    }
}
