package dev.wick.session;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.IoFailure;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads a log line by line in constant memory, telling where in the file each line is. */
final class LogLines implements Closeable {
    /** A longer line is cut, and so reads as damaged. Parsing one takes several times its length in memory. */
    static final int MAX_LINE_BYTES =
            (int) Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 10);

    private final InputStream in;
    private final byte[] buffer = new byte[65536];
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private int position;
    private int limit;
    private long offset;
    private long nextOffset;

    LogLines(Path file) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw IoFailure.about(file, phrase("it is not a regular file, so it cannot be a session log. Remove it"));
        }
        this.in = new FileInputStream(file.toFile());
    }

    /** The next line without its line end, or null at the end of the file. */
    @Nullable
    String next() throws IOException {
        line.reset();
        offset = nextOffset;
        while (position < limit || fill()) {
            int end = position;
            while (end < limit && buffer[end] != '\n') {
                end++;
            }
            line.write(buffer, position, Math.min(end - position, MAX_LINE_BYTES - line.size()));
            boolean complete = end < limit;
            nextOffset += end - position + (complete ? 1 : 0);
            position = end + 1;
            if (complete) {
                return line.toString(UTF_8);
            }
        }
        return line.size() == 0 ? null : line.toString(UTF_8);
    }

    /** Where the line last returned is. */
    Journal.Place place() {
        return new Journal.Place(offset, line.size());
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private boolean fill() throws IOException {
        position = 0;
        limit = Math.max(0, in.read(buffer));
        return limit > 0;
    }
}
