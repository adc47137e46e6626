package dev.wick.provider.repair;

import dev.wick.base.Json;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The pieces in which a call's arguments came. Some servers send a piece twice, or everything again. */
record Pieces(List<String> all) {
    private static final int MAX_PIECES = 100_000;
    private static final int MAX_GUESSES = 20;

    /** Returns {@code text}, unless it is no JSON and a repetition among its pieces explains why. */
    static String join(String text, BitSet starts) {
        if (starts.cardinality() > MAX_PIECES || isObject(text)) {
            return text;
        }
        List<String> pieces = new ArrayList<>();
        for (int start = 0; start < text.length(); ) {
            int next = starts.nextSetBit(start + 1);
            int end = next < 0 ? text.length() : next;
            pieces.add(text.substring(start, end));
            start = end;
        }
        return new Pieces(pieces)
                .readings(text)
                .filter(Pieces::isObject)
                .findFirst()
                .orElse(text);
    }

    static boolean areSame(String arguments, String others) {
        if (arguments.equals(others)) {
            return true;
        }
        Json parsed = Json.parseOrAbsent(arguments);
        return parsed.isObject() && parsed.equals(Json.parseOrAbsent(others));
    }

    private Stream<String> readings(String text) {
        List<String> readings = new ArrayList<>();
        int end = JsonNesting.endOfObject(text, 0);
        if (end > 0 && (text.startsWith("{}") || areSame(text.substring(0, end), text.substring(end)))) {
            readings.add(text.substring(end)); // a placeholder came first, or everything came again
        }
        String last = all.get(all.size() - 1);
        if (all.stream().allMatch(last::startsWith)) {
            readings.add(last); // each piece held all that had come before
        }
        if (all.size() % 2 == 0 && IntStream.range(0, all.size() / 2).allMatch(i -> repeatsAt(2 * i + 1))) {
            readings.add(without(i -> i % 2 == 1));
        }
        // Equal neighbours are common in honest text, so only one is taken out at a time.
        return Stream.concat(
                readings.stream(),
                IntStream.range(1, all.size())
                        .filter(this::repeatsAt)
                        .limit(MAX_GUESSES)
                        .mapToObj(repeat -> without(i -> i == repeat)));
    }

    private boolean repeatsAt(int i) {
        return all.get(i).equals(all.get(i - 1));
    }

    private String without(IntPredicate skipped) {
        return IntStream.range(0, all.size())
                .filter(skipped.negate())
                .mapToObj(all::get)
                .collect(Collectors.joining());
    }

    private static boolean isObject(String text) {
        return Json.parseOrAbsent(text).isObject();
    }
}
