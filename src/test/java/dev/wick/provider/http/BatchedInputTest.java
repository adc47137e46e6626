package dev.wick.provider.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class BatchedInputTest {
    private long now;
    private int pauses;
    private int waits;

    @Test
    void aTrickleIsReadInBatchesAndEndsAtMostOnePauseLate() throws IOException {
        readAll(2000, millis(5));
        assertThat(waits).isLessThan(2000 / 8);
        assertThat(now).isLessThanOrEqualTo(2000 * millis(5) + BatchedInput.PAUSE.toNanos());
    }

    @Test
    void aShortReplyIsNeverHeldBack() throws IOException {
        readAll(BatchedInput.FREE_WAITS, millis(5));
        assertThat(pauses).isZero();
    }

    @Test
    void whatHasAlreadyArrivedIsNeverHeldBack() throws IOException {
        readAll(2000, 0);
        assertThat(pauses).isZero();
    }

    /** From a server that sends one byte every {@code gap} nanoseconds of a simulated clock. */
    private void readAll(int count, long gap) throws IOException {
        byte[] sent = new byte[count];
        new Random(1).nextBytes(sent);
        InputStream server = new ByteArrayInputStream(sent) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                long arrival = Math.min(count, pos + 1) * gap;
                waits += arrival > now ? 1 : 0;
                now = Math.max(now, arrival);
                return super.read(buffer, offset, Math.min(1, length));
            }
        };
        InputStream batched = new BatchedInput(server, () -> now, () -> {
            pauses++;
            now += BatchedInput.PAUSE.toNanos();
        });
        assertThat(batched.readAllBytes()).isEqualTo(sent);
    }

    private static long millis(long count) {
        return TimeUnit.MILLISECONDS.toNanos(count);
    }
}
