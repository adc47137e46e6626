package dev.wick.policy.shell;

import java.util.regex.Pattern;

/**
 * A shell word with its quotes removed.
 *
 * @param computed whether only running the line would give its value; {@code text} then has a {@link #reference} there
 * @param glob whether the shell will match it against file names
 * @param splits whether it may become several words, through braces or an expansion outside quotes
 * @param onlyBraces whether it is computed only through simple braces, with no quote and no other expansion
 */
public record Word(String text, boolean computed, boolean glob, boolean splits, boolean onlyBraces) {
    /** Stands for a value that wick cannot tell. */
    public static final String UNKNOWN = reference("_");

    public static final Pattern REFERENCE = Pattern.compile("\\$\\{(\\w++)}");

    public Word(String text, boolean computed, boolean glob, boolean splits) {
        this(text, computed, glob, splits, false);
    }

    public static Word literal(String text) {
        return new Word(text, false, false, false);
    }

    public static Word quoted(String references) {
        return new Word(references, true, false, false);
    }

    /** Reads as the same variable if the word is parsed a second time, as by {@code sh -c}. */
    public static String reference(String variable) {
        return "${" + variable + "}";
    }

    public boolean isLiteral() {
        return !computed && !glob;
    }

    Word withText(String other) {
        return new Word(other, computed, glob, splits);
    }
}
