package dev.wick.live;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.IoFailure;
import dev.wick.base.Json;
import dev.wick.base.LineReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/** One connection, a JSON value a line. It never blocks for longer than it is told, since the other end may be suspended. */
final class Link implements AutoCloseable {
    /** Raised when a request changes so that older processes would misread it. */
    static final int VERSION = 2;

    static final Duration FOR_EVER = Duration.ZERO;
    private static final int MAX_LINE_BYTES = 128 << 20;
    private static final int CHUNK_BYTES = 64 << 10;

    private final SocketChannel channel;
    private final Selector selector;
    private final SelectionKey key;
    private final LineReader lines;
    private Duration patience = FOR_EVER;

    Link(SocketChannel channel) throws IOException {
        this.channel = channel;
        selector = Selector.open();
        key = channel.configureBlocking(false).register(selector, 0);
        lines = new LineReader(new Incoming(), MAX_LINE_BYTES);
    }

    /** Sends a request and returns its reply. */
    synchronized Json call(Json request, Duration limit) throws IOException {
        patience = limit;
        send(request);
        return receive();
    }

    void send(Json message) throws IOException {
        byte[] bytes = (message + "\n").getBytes(UTF_8);
        for (int at = 0; at < bytes.length; ) {
            int written = channel.write(ByteBuffer.wrap(bytes, at, Math.min(CHUNK_BYTES, bytes.length - at)));
            at += written;
            if (written == 0) {
                await(SelectionKey.OP_WRITE);
            }
        }
    }

    Json receive() throws IOException {
        String line = lines.next();
        if (line == null) {
            throw new EOFException();
        }
        return Json.parseOwn(line);
    }

    @Override
    public void close() {
        try (channel) {
            selector.close();
        } catch (IOException e) {
            // Nothing is buffered.
        }
    }

    private void await(int operation) throws IOException {
        try {
            key.interestOps(operation);
            int ready = selector.select(readyKey -> {}, patience.toMillis());
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException();
            }
            if (ready == 0 && !patience.isZero()) {
                throw new SocketTimeoutException();
            }
        } catch (ClosedSelectorException | CancelledKeyException e) {
            throw new IoFailure(phrase("the link was closed"), e);
        }
    }

    private final class Incoming extends InputStream {
        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = 0;
            while (count == 0 && length > 0) {
                await(SelectionKey.OP_READ);
                count = channel.read(ByteBuffer.wrap(buffer, offset, length));
            }
            return count;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }
    }
}
