package dev.wick.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Keeps the start and the end of any amount of UTF-8 output in constant memory. Safe for one writer and any readers. */
public final class HeadAndTail {
    private final int headSize;
    private final int tailSize;

    /** The head, then a ring: byte n of the output, past the head, is at {@link #placeOf}. It grows as it fills. */
    private byte[] kept = new byte[0];

    private long total;

    /** Keeps {@code limit} bytes: a third from the start, and the rest from the end, where errors are. */
    public HeadAndTail(int limit) {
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
            return new String(copy(0, total), UTF_8);
        }
        int wanted = limit / 3;
        int lastStart = wanted - 1;
        while (lastStart > 0 && lastStart > wanted - 4 && continues(kept[lastStart])) {
            lastStart--;
        }
        int headLength = kept[lastStart] < 0 ? lastStart : wanted;
        byte[] end = lastBytes(limit - wanted);
        return new String(kept, 0, headLength, UTF_8) + "\n[... " + (total - headLength - end.length)
                + " bytes left out ...]\n" + new String(end, UTF_8);
    }

    /** About the last {@code count} bytes. */
    public synchronized String latest(int count) {
        return new String(lastBytes(Math.min(count, tailSize)), UTF_8);
    }

    private byte[] lastBytes(int count) {
        byte[] bytes = copy(Math.max(0, total - count), total);
        int start = 0;
        while (start < Math.min(3, bytes.length) && continues(bytes[start])) {
            start++;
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
