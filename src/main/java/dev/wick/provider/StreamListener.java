package dev.wick.provider;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import java.time.Duration;

/** Hears a reply as it arrives, for display only: the returned {@link Reply} is what counts. */
public interface StreamListener {
    default void text(String delta) {}

    default void thinking(String delta) {}

    default void callStarted(String toolName) {}

    /** The attempt failed and another will follow. All that was heard of it is void. */
    default void retrying(Phrase notice) {}

    /** Whether a busy or unreachable server should be tried again after this many retries. */
    default boolean wantsRetry(int retries) {
        return true;
    }

    /** Waits before a retry. Returns false to give the request up as cancelled. */
    default boolean pause(Duration time, Cancellation cancellation) {
        return cancellation.sleep(time);
    }
}
