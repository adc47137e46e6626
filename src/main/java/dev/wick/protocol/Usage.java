package dev.wick.protocol;

import org.jspecify.annotations.Nullable;

/**
 * What requests consumed.
 *
 * @param input the whole prompt in tokens, of which {@code cacheRead} and {@code cacheWrite} are parts
 * @param dollars null if the price is unknown
 * @param yuan what it costs an account in mainland China, or null if that is unknown. It is never converted from dollars
 */
public record Usage(
        long input,
        long cacheRead,
        long cacheWrite,
        long output,
        @Nullable Double dollars,
        @Nullable Double yuan) {
    public static final Usage NONE = new Usage(0, 0, 0, 0, null);

    public Usage(long input, long cacheRead, long cacheWrite, long output, @Nullable Double dollars) {
        this(input, cacheRead, cacheWrite, output, dollars, null);
    }

    public long tokens() {
        return input + output;
    }

    public Usage costing(@Nullable Double inDollars, @Nullable Double inYuan) {
        return new Usage(input, cacheRead, cacheWrite, output, inDollars, inYuan);
    }

    /** Whether tokens were used whose price in dollars nobody knows. */
    public boolean isUnpriced() {
        return dollars == null && tokens() > 0;
    }

    /** The sum. Its price is unknown if that of either part is. */
    public Usage plus(Usage other) {

        return new Usage(
                input + other.input,
                cacheRead + other.cacheRead,
                cacheWrite + other.cacheWrite,
                output + other.output,
                sum(dollars, other, other.dollars),
                sum(yuan, other, other.yuan));
    }

    private @Nullable Double sum(@Nullable Double own, Usage other, @Nullable Double theirs) {
        if (own == null) {
            return tokens() > 0 ? null : theirs;
        }
        if (theirs == null) {
            return other.tokens() > 0 ? null : own;
        }
        return own + theirs;
    }
}
