package dev.wick.policy;

import java.util.regex.Pattern;

/**
 * A shell word with its quotes removed.
 *
 * @param computed whether only running the line would give its value; {@code text} then has a {@link #reference} there
 * @param glob whether the shell will match it against file names
 * @param splits whether it may become several words, through braces or an expansion outside quotes
 * @param onlyBraces whether it is computed only through simple braces, with no quote and no other expansion
 */
record Word(String text, boolean computed, boolean glob, boolean splits, boolean onlyBraces) {
    /** Stands for a value that wick cannot tell. */
    static final String UNKNOWN = reference("_");

    static final Pattern REFERENCE = Pattern.compile("\\$\\{(\\w++)}");

    Word(String text, boolean computed, boolean glob, boolean splits) {
        this(text, computed, glob, splits, false);
    }

    static Word literal(String text) {
        return new Word(text, false, false, false);
    }

    static Word quoted(String references) {
        return new Word(references, true, false, false);
    }

    /** Reads as the same variable if the word is parsed a second time, as by {@code sh -c}. */
    static String reference(String variable) {
        return "${" + variable + "}";
    }

    boolean isLiteral() {
        return !computed && !glob;
    }

    Word withText(String other) {
        return new Word(other, computed, glob, splits);
    }
}
