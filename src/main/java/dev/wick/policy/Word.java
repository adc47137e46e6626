package dev.wick.policy;

/**
 * A shell word with its quotes removed.
 *
 * @param computed whether only running the line would give its value; {@code text} then has {@link #UNKNOWN} there
 * @param glob whether the shell will match it against file names
 */
record Word(String text, boolean computed, boolean glob) {
    /** Reads as a variable again if the word is parsed a second time, as by {@code sh -c}. */
    static final String UNKNOWN = "${_}";

    static Word literal(String text) {
        return new Word(text, false, false);
    }

    boolean isLiteral() {
        return !computed && !glob;
    }
}
