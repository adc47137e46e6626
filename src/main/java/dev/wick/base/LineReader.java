package dev.wick.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Reads lines of UTF-8 from a pipe or socket whose other end may never finish one. */
public final class LineReader {
    public static final class TooLong extends IOException {
        private static final long serialVersionUID = 1L;
    }

    private final InputStream in;
    private final int maxBytes;
    private final byte[] buffer = new byte[16_384];
    private int position;
    private int limit;
    /** Whether the rest of a line that was too long is still to come. */
    private boolean skipping;

    public LineReader(InputStream in, int maxBytes) {
        this.in = in;
        this.maxBytes = maxBytes;
    }

    /**
     * The next line without its line feed, or null at the end. A last line that has none was cut off, and is dropped.
     * After {@link TooLong}, reading goes on with the line after that one.
     */
    public @Nullable String next() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        while (position < limit || fill()) {
            int end = position;
            while (end < limit && buffer[end] != '\n') {
                end++;
            }
            int start = position;
            position = end + 1;
            if (skipping) {
                skipping = end == limit;
                continue;
            }
            line.write(buffer, start, end - start);
            if (line.size() > maxBytes) {
                skipping = end == limit;
                throw new TooLong();
            }
            if (end < limit) {
                return line.toString(UTF_8);
            }
        }
        return null;
    }

    private boolean fill() throws IOException {
        position = 0;
        limit = Math.max(0, in.read(buffer));
        return limit > 0;
    }
}
