package dev.wick.protocol;

import dev.wick.base.Phrase;

/** Something that a prepared tool call would do; policy judges these, never the tool itself. */
public record Effect(Kind kind, String target, Phrase danger) {
    public Effect(Kind kind, String target) {
        this(kind, target, Phrase.NONE);
    }

    /** For the kinds that always ask, and have no target. */
    public Effect(Kind kind, Phrase danger) {
        this(kind, "", danger);
    }

    public enum Kind {
        /** The target is a path, as the model gave it. */
        READ,
        WRITE,
        /** The target is a shell command line. */
        RUN,
        /** The command line, which is the target, runs outside the sandbox. */
        UNCONFINE,
        /** The target is a URL. */
        FETCH,
        SEND,
        /** Reads something personal that is no file, such as the clipboard. */
        PEEK,
        /** Changes something that is no file of the project. */
        ALTER,
        /** Hands a link to the device, which may open any app with it. The target is the link. */
        OPEN,
        /** May lose work, as by taking back changes that are not the caller's own. Its danger says how. */
        REVERT,
        /** Makes turns start again and again with nobody there. Its danger says how often. */
        REPEAT,
        /** Starts a sub-agent, whose own calls are judged as it makes them. */
        DELEGATE
    }
}
