package dev.wick.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.function.Function;

/** Keeps the start and the end of any amount of output in constant memory. Safe for one writer and any readers. */
public final class HeadAndTail {
    private final int headSize;
    private final int tailSize;
    private final Function<byte[], String> decoder;

    /** The head, then a ring: byte n of the output, past the head, is at {@link #placeOf}. It grows as it fills. */
    private byte[] kept = new byte[0];

    private long total;

    /** Keeps {@code limit} bytes: a third from the start, and the rest from the end, where errors are. */
    public HeadAndTail(int limit) {
        this(limit, bytes -> new String(bytes, UTF_8));
    }

    public HeadAndTail(int limit, Function<byte[], String> decoder) {
        this.decoder = decoder;
        headSize = limit / 3;
        tailSize = limit - headSize;
    }

    public static String cut(String text, int limit) {
        byte[] bytes = text.getBytes(UTF_8);
        if (bytes.length <= limit) {
            return text;
        }
        HeadAndTail kept = new HeadAndTail(limit);
        kept.write(bytes, bytes.length);
        return kept.text();
    }

    public synchronized void write(byte[] bytes, int length) {
        int limit = headSize + tailSize;
        if (total + length > kept.length && kept.length < limit) {
            kept = Arrays.copyOf(kept, (int) Math.min(limit, 2 * (total + length)));
        }
        for (int from = 0; from < length; ) {
            int at = placeOf(total);
            int count = Math.min(length - from, limit - at);
            System.arraycopy(bytes, from, kept, at, count);
            from += count;
            total += count;
        }
    }

    public synchronized long size() {
        return total;
    }

    /** All the output if it fits; otherwise its ends, cut between characters, around a note of what is missing. */
    public String text() {
        return text(headSize + tailSize);
    }

    /** Like {@link #text()}, for a limit that is no higher than its own. */
    @Untranslated
    public synchronized String text(int limit) {
        if (total <= limit) {
            return decoder.apply(copy(0, total));
        }
        int wanted = limit / 3;
        int lastStart = wanted - 1;
        while (lastStart > 0 && lastStart > wanted - 4 && continues(kept[lastStart])) {
            lastStart--;
        }
        int headLength = kept[lastStart] < 0 ? lastStart : wanted;
        byte[] end = lastBytes(limit - wanted);
        return decoder.apply(copy(0, headLength)) + "\n[... " + (total - headLength - end.length)
                + " bytes left out ...]\n" + decoder.apply(end);
    }

    /** Some of the output, and the size of the output up to its end. */
    public record Piece(String text, long end) {}

    /** What has come after the first {@code offset} bytes, as far as it is kept. */
    public synchronized Piece after(long offset) {
        if (offset == 0) {
            return new Piece(text(), total);
        }
        boolean isWhole = total <= headSize + tailSize || total - offset <= tailSize;
        return new Piece(isWhole ? decoder.apply(copy(offset, total)) : latest(tailSize), total);
    }

    /** About the last {@code count} bytes. */
    public synchronized String latest(int count) {
        return decoder.apply(lastBytes(Math.min(count, tailSize)));
    }

    private byte[] lastBytes(int count) {
        byte[] bytes = copy(Math.max(0, total - count), total);
        if (bytes.length == total) {
            return bytes;
        }
        int start = 0;
        while (start < Math.min(3, bytes.length) && continues(bytes[start])) {
            start++;
        }
        // Other encodings do not show where a character starts, but one does after a space or a line's end.
        int blank = start;
        while (blank < bytes.length && (bytes[blank] < 0 || bytes[blank] > ' ')) {
            blank++;
        }
        if (blank < bytes.length && new String(bytes, start, blank - start, UTF_8).contains("\uFFFD")) {
            start = blank;
        }
        return Arrays.copyOfRange(bytes, start, bytes.length);
    }

    private byte[] copy(long from, long to) {
        byte[] bytes = new byte[(int) (to - from)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = kept[placeOf(from + i)];
        }
        return bytes;
    }

    private int placeOf(long offset) {
        return (int) (offset < headSize ? offset : headSize + (offset - headSize) % tailSize);
    }

    private static boolean continues(byte b) {
        return (b & 0xC0) == 0x80;
    }
}
