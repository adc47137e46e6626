package dev.wick.net;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.HeadAndTail;
import dev.wick.base.IoFailure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Reads server-sent events. Lines may end in LF, CRLF or CR; comments and events without data are skipped. */
public final class SseReader {
    /** The most that one response may hold. The longest real replies, with their framing, are a fraction of it. */
    public static final int MAX_STREAM_BYTES = 128 << 20;

    public static final int MAX_EVENT_BYTES = 8 << 20;

    /** The server sent more than the limits allow. */
    public static final class TooLarge extends IoFailure {
        private static final long serialVersionUID = 1L;

        TooLarge() {
            super(phrase(
                    "the server sent more than {0} MB in one event or {1} MB in one reply",
                    MAX_EVENT_BYTES >> 20, MAX_STREAM_BYTES >> 20));
        }
    }

    private final InputStream in;
    private final HeadAndTail transcript;
    private final byte[] buffer = new byte[8192];
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final StringBuilder otherText = new StringBuilder();
    private int position;
    private int limit;
    private long total;
    private boolean afterCarriageReturn;
    private int otherBytes;
    /** The id of the event being read. To resume after it before the event has ended would lose the event. */
    private String pendingId = "";

    private String lastId = "";
    private Optional<Duration> retry = Optional.empty();

    /** Every byte read is also written to {@code transcript}. */
    public SseReader(InputStream in, HeadAndTail transcript) {
        this.in = in;
        this.transcript = transcript;
    }

    /** The next event's data, or null at the end of the stream. */
    public @Nullable String next() throws IOException {
        StringJoiner data = new StringJoiner("\n");
        boolean hasData = false;
        int dataBytes = 0;
        for (String text = readLine(); text != null; text = readLine()) {
            if (text.isEmpty()) {
                lastId = pendingId;
                if (hasData) {
                    break;
                }
                data = new StringJoiner("\n");
                dataBytes = 0;
            } else if (text.startsWith("data:") || text.equals("data")) {
                String value = text.substring(Math.min(text.length(), text.startsWith("data: ") ? 6 : 5));
                data.add(value);
                hasData |= !value.isEmpty();
                dataBytes += line.size();
            } else {
                takeOtherLine(text);
            }
            if (dataBytes + otherBytes > MAX_EVENT_BYTES) {
                throw new TooLarge();
            }
        }
        return hasData ? data.toString() : null;
    }

    /** The latest id of an event that arrived to its end, or "". */
    public String lastId() {
        return lastId;
    }

    /** How long the server asked a client to wait before it reconnects. */
    public Optional<Duration> retry() {
        return retry;
    }

    /** The lines that were no part of any event: the whole body, if the server sent a plain document. */
    public String otherText() {
        return otherText.toString();
    }

    private void takeOtherLine(String text) {
        String value = text.substring(text.indexOf(':') + 1).strip();
        if (text.startsWith("id:")) {
            pendingId = value;
        } else if (text.startsWith("retry:")) {
            retry = value.matches("\\d{1,9}") ? Optional.of(Duration.ofMillis(Long.parseLong(value))) : retry;
        } else if (!text.startsWith(":") && !text.startsWith("event:")) {
            otherText.append(text).append('\n');
            otherBytes += line.size() + 1;
        }
    }

    private @Nullable String readLine() throws IOException {
        line.reset();
        while (position < limit || fill()) {
            byte b = buffer[position++];
            boolean endOfCrLf = b == '\n' && afterCarriageReturn;
            afterCarriageReturn = b == '\r';
            if (endOfCrLf) {
                continue;
            }
            if (b == '\n' || b == '\r') {
                return lineText();
            }
            line.write(b);
        }
        return line.size() == 0 ? null : lineText();
    }

    private String lineText() throws TooLarge {
        if (line.size() > MAX_EVENT_BYTES) {
            throw new TooLarge();
        }
        String text = line.toString(UTF_8);
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    private boolean fill() throws IOException {
        if (line.size() > MAX_EVENT_BYTES || total > MAX_STREAM_BYTES) {
            throw new TooLarge();
        }
        position = 0;
        limit = 0;
        limit = Math.max(0, in.read(buffer));
        total += limit;
        transcript.write(buffer, limit);
        return limit > 0;
    }
}
