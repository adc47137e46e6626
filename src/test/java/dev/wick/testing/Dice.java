package dev.wick.testing;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Choices that follow from a seed, so that a fuzz test sees the same inputs on every run. */
public final class Dice {
    /** Unlike Random, it starts far apart for neighbouring seeds. */
    private final SplittableRandom random;

    public Dice(long seed) {
        this.random = new SplittableRandom(seed);
    }

    public int below(int bound) {
        return random.nextInt(bound);
    }

    public boolean oneIn(int chances) {
        return below(chances) == 0;
    }

    public <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    public String pick(String... choices) {
        return pick(List.of(choices));
    }

    /** From one to {@code most} values. */
    public <T> List<T> several(int most, Supplier<T> next) {
        return Stream.generate(next).limit(1L + below(most)).toList();
    }

    /** From one to {@code most} of the pieces, joined. */
    public String text(int most, String... pieces) {
        return several(most, () -> pick(pieces)).stream().collect(joining());
    }

    public byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    /** Cuts {@code whole} as a network might, with no regard for characters. No piece is empty. */
    public List<byte[]> chunks(byte[] whole, int longest) {
        List<byte[]> chunks = new ArrayList<>();
        for (int at = 0; at < whole.length; ) {
            int end = Math.min(whole.length, at + 1 + below(longest));
            chunks.add(Arrays.copyOfRange(whole, at, end));
            at = end;
        }
        return chunks;
    }
}
