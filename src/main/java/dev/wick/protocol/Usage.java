package dev.wick.protocol;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What requests consumed.
 *
 * @param input the whole prompt in tokens, of which {@code cacheRead} and {@code cacheWrite} are parts
 * @param dollars null if the price is unknown
 */
public record Usage(
        long input,
        long cacheRead,
        long cacheWrite,
        long output,
        @Nullable Double dollars) {
    public static final Usage NONE = new Usage(0, 0, 0, 0, null);

    public long tokens() {
        return input + output;
    }

    public Usage costing(@Nullable Double price) {
        return new Usage(input, cacheRead, cacheWrite, output, price);
    }

    /** Whether tokens were used at a price that nobody knows. */
    public boolean isUnpriced() {
        return dollars == null && tokens() > 0;
    }

    /** The sum. Its price is unknown if that of either part is. */
    public Usage plus(Usage other) {
        Double sum = other.dollars;
        if (isUnpriced() || other.isUnpriced()) {
            sum = null;
        } else if (dollars != null) {
            sum = dollars + Objects.requireNonNullElse(other.dollars, 0.0);
        }
        return new Usage(
                input + other.input,
                cacheRead + other.cacheRead,
                cacheWrite + other.cacheWrite,
                output + other.output,
                sum);
    }
}
