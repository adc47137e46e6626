package dev.wick.provider;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;

/**
 * Ends a reply that has begun and then only sends signs of life. The socket's own timeout sees any byte as progress.
 * Before the reply begins, such signs may be a queue, and they are believed.
 */
final class StallWatch extends FilterInputStream {
    /** How many times as long a model may take where its work does not show. */
    private static final int UNSEEN_WORK_FACTOR = 4;

    private final WireFormat.Decoder decoder;
    private final long stallNanos;
    private long progress;
    private long progressTime;

    StallWatch(InputStream in, WireFormat.Decoder decoder, Duration stallTime) {
        super(in);
        this.decoder = decoder;
        this.stallNanos = stallTime.toNanos();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        long allowed = decoder.mayWorkUnseen() ? UNSEEN_WORK_FACTOR * stallNanos : stallNanos;
        if (decoder.progress() != progress) {
            progress = decoder.progress();
            progressTime = System.nanoTime();
        } else if (progress > 0 && System.nanoTime() - progressTime > allowed) {
            throw new SocketTimeoutException("only keep-alives came");
        }
        return in.read(buffer, offset, length);
    }
}
