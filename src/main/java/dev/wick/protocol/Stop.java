package dev.wick.protocol;

/** Why a model stopped writing. */
public enum Stop {
    /** It finished, with or without tool calls. */
    COMPLETE,
    /** It ran into the output limit or the end of the context window. */
    LENGTH,
    /** The vendor's filter stopped it. */
    REFUSAL,
    INTERRUPTED
}
