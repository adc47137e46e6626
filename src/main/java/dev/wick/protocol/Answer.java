package dev.wick.protocol;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;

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
        WITH_EDITS;

        /** Its key in a terminal. */
        public String letter() {
            return switch (this) {
                case YES -> "y";
                case NO -> "n";
                case ABORT -> "a";
                case ALL -> "!";
                case ALWAYS -> "s";
                case WITH_EDITS -> "e";
            };
        }

        /** The word beside its key. */
        public Phrase shortLabel() {
            return switch (this) {
                case YES, NO, ABORT -> label();
                case ALL -> phrase("all");
                case ALWAYS -> phrase("save rule");
                case WITH_EDITS -> phrase("edits allowed");
            };
        }

        public Phrase label() {
            return switch (this) {
                case YES -> phrase("yes");
                case NO -> phrase("no");
                case ABORT -> phrase("abort");
                case ALL -> phrase("yes to all");
                case ALWAYS -> phrase("always");
                case WITH_EDITS -> phrase("yes, with edits allowed");
            };
        }
    }

    /** Where an answer came from. */
    public enum Source {
        SCREEN,
        JOINED_SCREEN,
        TERMINAL,
        TELEGRAM,
        /** A chat app that has no name here. */
        CHAT,
        EDITOR,
        NOTIFICATION,
        COMMAND,
        YES_TO_ALL,
        /** The turn was stopped, the time ran out, or there was nobody to ask. */
        WICK,
        UNKNOWN;

        public Phrase label() {
            return switch (this) {
                case SCREEN -> phrase("the screen that opened the session");
                case JOINED_SCREEN -> phrase("a screen that joined the session");
                case TERMINAL -> phrase("the terminal of a headless run");
                case TELEGRAM -> Phrase.plain("Telegram");
                case CHAT -> phrase("a chat");
                case EDITOR -> phrase("the client of wick acp");
                case NOTIFICATION -> phrase("the phone's notification");
                case COMMAND -> phrase("the command wick answer");
                case YES_TO_ALL -> phrase("yes-to-all");
                case WICK -> phrase("wick, because nobody answered");
                case UNKNOWN -> phrase("a place that was not recorded");
            };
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
