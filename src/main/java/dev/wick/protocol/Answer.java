package dev.wick.protocol;

/** The reply to a {@link Question}; {@code reason} is the user's words, with a refusal or to an open question, or "". */
public record Answer(Choice choice, String reason) {
    public enum Choice {
        YES,
        NO,
        ABORT,
        ALL,
        /** Yes, and remember the rules that the question offers. */
        ALWAYS
    }

    public static Answer of(Choice choice) {
        return new Answer(choice, "");
    }
}
