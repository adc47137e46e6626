package dev.wick.protocol;

/** The reply to a {@link Question}; {@code reason} is the user's words, with a refusal or to an open question, or "". */
public record Answer(Choice choice, String reason, Source source) {
    public enum Choice {
        YES,
        NO,
        ABORT,
        ALL,
        /** Yes, and remember the rules in the reason, one to a line, or else those that the question offers. */
        ALWAYS,
        /** Yes to a plan, and from now on edits in the workspace need no approval. */
        WITH_EDITS
    }

    /** Where an answer came from. */
    public enum Source {
        SCREEN("the screen that opened the session"),
        JOINED_SCREEN("a screen that joined the session"),
        TERMINAL("the terminal of a headless run"),
        TELEGRAM("Telegram"),
        EDITOR("the client of wick acp"),
        NOTIFICATION("the phone's notification"),
        COMMAND("the command wick answer"),
        YES_TO_ALL("yes-to-all"),
        /** The turn was stopped, the time ran out, or there was nobody to ask. */
        WICK("wick, because nobody answered"),
        UNKNOWN("a place that was not recorded");

        private final String label;

        Source(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

    public Answer(Choice choice, String reason) {
        this(choice, reason, Source.UNKNOWN);
    }

    public static Answer of(Choice choice) {
        return new Answer(choice, "");
    }

    public Answer from(Source place) {
        return new Answer(choice, reason, place);
    }
}
