package dev.wick.provider.http;

import dev.wick.base.Cancellation;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Lets a trickling reply gather in the socket's buffer between reads. A model sends a few bytes at a time, and waking up
 * for each costs more CPU than decoding and drawing it. Bytes that are already there are never held back.
 */
final class BatchedInput extends FilterInputStream {
    /** Less than one frame of the screen, so that nobody sees the delay. */
    static final Duration PAUSE = Duration.ofMillis(100);

    /** A short reply is read as it comes, since a pause would delay its end and save little. */
    static final int FREE_WAITS = 20;

    /** A read that takes longer has waited for the server. */
    private static final long WAIT_NANOS = 500_000;

    private final LongSupplier nanoClock;
    private final Runnable pause;
    private int waits;
    private boolean drained;

    BatchedInput(InputStream in, Cancellation cancellation) {
        this(in, System::nanoTime, () -> cancellation.sleep(PAUSE));
    }

    BatchedInput(InputStream in, LongSupplier nanoClock, Runnable pause) {
        super(in);
        this.nanoClock = nanoClock;
        this.pause = pause;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (drained && ++waits > FREE_WAITS) {
            pause.run();
        }
        long start = nanoClock.getAsLong();
        int count = in.read(buffer, offset, length);
        // A full buffer means that more is waiting.
        drained = count < length && nanoClock.getAsLong() - start > WAIT_NANOS;
        return count;
    }
}
