package dev.wick.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Keeps the start and the end of any amount of UTF-8 output in constant memory. Safe for one writer and any readers. */
public final class HeadAndTail {
    private final byte[] head;
    /** A ring: byte n of the output, past the head, is at {@code (n - head.length) % tail.length}. */
    private final byte[] tail;

    private long total;

    /** Keeps {@code limit} bytes: a third from the start, and the rest from the end, where errors are. */
    public HeadAndTail(int limit) {
        head = new byte[limit / 3];
        tail = new byte[limit - head.length];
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
        for (int from = 0; from < length; ) {
            boolean inHead = total < head.length;
            byte[] target = inHead ? head : tail;
            int at = (int) (inHead ? total : (total - head.length) % tail.length);
            int count = Math.min(length - from, target.length - at);
            System.arraycopy(bytes, from, target, at, count);
            from += count;
            total += count;
        }
    }

    public synchronized long size() {
        return total;
    }

    /** All the output if it fits; otherwise its ends, cut between characters, around a note of what is missing. */
    public synchronized String text() {
        if (total <= head.length + tail.length) {
            return new String(copy(0, total), UTF_8);
        }
        int lastStart = head.length - 1;
        while (lastStart > 0 && lastStart > head.length - 4 && continues(head[lastStart])) {
            lastStart--;
        }
        int headLength = head[lastStart] < 0 ? lastStart : head.length;
        byte[] end = lastBytes(tail.length);
        return new String(head, 0, headLength, UTF_8) + "\n[... " + (total - headLength - end.length)
                + " bytes left out ...]\n" + new String(end, UTF_8);
    }

    /** About the last {@code count} bytes. */
    public synchronized String latest(int count) {
        return new String(lastBytes(Math.min(count, tail.length)), UTF_8);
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
            long n = from + i;
            bytes[i] = n < head.length ? head[(int) n] : tail[(int) ((n - head.length) % tail.length)];
        }
        return bytes;
    }

    private static boolean continues(byte b) {
        return (b & 0xC0) == 0x80;
    }
}
