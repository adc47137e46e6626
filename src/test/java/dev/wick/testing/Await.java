package dev.wick.testing;

import dev.wick.base.Cancellation;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for something that another thread or process will bring about. The limit is generous: it is no measure of speed. */
public final class Await {
    private static final Duration LIMIT = Duration.ofSeconds(40);

    private Await() {}

    public static void until(BooleanSupplier holds, Supplier<String> what) {
        long start = System.nanoTime();
        while (!holds.getAsBoolean()) {
            if (System.nanoTime() - start > LIMIT.toNanos()) {
                throw new AssertionError("Gave up waiting for " + what.get());
            }
            pause(5);
        }
    }

    public static void pause(long millis) {
        new Cancellation().sleep(Duration.ofMillis(millis));
    }
}
