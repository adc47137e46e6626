package dev.wick.testing;

import org.junit.jupiter.api.function.ThrowingConsumer;
import org.opentest4j.TestAbortedException;

/**
 * Checks a property once for each of a run of seeds, and names the seed that breaks it. {@code -Dfuzz.seed} sets the
 * first seed, and {@code -Dfuzz.times} multiplies their number.
 */
public final class Fuzz {
    private Fuzz() {}

    public static void check(int seeds, ThrowingConsumer<Dice> property) {
        long first = Long.getLong("fuzz.seed", 1);
        for (long seed = first; seed < first + seeds * Long.getLong("fuzz.times", 1); seed++) {
            try {
                property.accept(new Dice(seed));
            } catch (TestAbortedException skipped) {
                throw skipped;
            } catch (Throwable failure) {
                throw new AssertionError("Repeat with -Dfuzz.seed=" + seed + ": " + failure, failure);
            }
        }
    }
}
