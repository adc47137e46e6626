package dev.wick.front.chat;

import dev.wick.base.Cancellation;
import java.time.Duration;

/** The clock and every pause of the bot, so that tests need not wait. */
public interface Time {
    Time REAL = new Time() {};

    /** In epoch milliseconds. */
    default long now() {
        return System.currentTimeMillis();
    }

    /** Returns whether the whole time passed uncancelled. */
    default boolean sleep(Duration length, Cancellation cancellation) {
        return cancellation.sleep(length);
    }

    default void join(Thread thread, long millis) throws InterruptedException {
        thread.join(millis);
    }
}
