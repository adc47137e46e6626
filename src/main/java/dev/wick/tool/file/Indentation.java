package dev.wick.tool.file;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Gives new lines the file's indentation, when the model's copy of the old lines had another. */
final class Indentation {
    private static final int TAB_WIDTH = 4;
    private static final Set<Integer> USUAL_STEPS = Set.of(2, 3, 4, 8);
    private static final int SAMPLE_LINES = 2000;

    /** How one old line is indented in the model's copy, and in the file. */
    private record Pair(String given, String real) {}

    private final List<Pair> pairs = new ArrayList<>();
    /** The numbers of the pairs, by the width that the model gave them. */
    private final NavigableMap<Integer, NavigableSet<Integer>> byWidth = new TreeMap<>();

    private final boolean fileUsesTabs;
    private final int fileStep;
    private final int givenStep;
    private final boolean agrees;

    /** {@code given} and {@code real} are the same lines, none of them blank. */
    Indentation(List<String> given, List<String> real, List<String> added, String file) {
        for (int i = 0; i < given.size(); i++) {
            pairs.add(new Pair(of(given.get(i)), of(real.get(i))));
            byWidth.computeIfAbsent(width(of(given.get(i))), key -> new TreeSet<>())
                    .add(i);
        }
        List<String> sample = indents(file.lines().limit(SAMPLE_LINES));
        List<String> nearby = indents(real.stream());
        List<String> telling = nearby.stream().allMatch(String::isEmpty) ? sample : nearby;
        fileUsesTabs =
                2 * telling.stream().filter(indent -> indent.startsWith("\t")).count()
                        > telling.stream().filter(indent -> !indent.isEmpty()).count();
        fileStep = fileUsesTabs ? TAB_WIDTH : usualStep(sample);
        givenStep = usualStep(indents(Stream.concat(given.stream(), added.stream())));
        agrees = pairs.stream().allMatch(pair -> pair.given().equals(pair.real()));
    }

    static String of(String line) {
        int end = 0;
        while (end < line.length() && isSpace(line.charAt(end))) {
            end++;
        }
        return line.substring(0, end);
    }

    /** Any kind of space within a line, the no-break ones too. */
    static boolean isSpace(char c) {
        return c != '\n' && (Character.isWhitespace(c) || Character.isSpaceChar(c));
    }

    /** @param near the number of the old line in whose place, or before which, the new one goes */
    String fit(String line, int near) {
        String given = of(line);
        if (agrees || given.length() == line.length() || line.charAt(given.length()) == '\n') {
            return line;
        }
        Pair nearest = Stream.of(byWidth.floorEntry(width(given)), byWidth.ceilingEntry(width(given)))
                .filter(Objects::nonNull)
                .flatMap(alike ->
                        Stream.of(alike.getValue().floor(near), alike.getValue().ceiling(near)))
                .filter(Objects::nonNull)
                .sorted()
                .min(Comparator.<Integer>comparingInt(
                                i -> Math.abs(width(pairs.get(i).given()) - width(given)))
                        .thenComparingInt(i -> Math.abs(i - near)))
                .map(pairs::get)
                .orElseThrow();
        int more = width(given) - width(nearest.given());
        if (more == 0) {
            return nearest.real() + line.substring(given.length());
        }
        if (USUAL_STEPS.contains(givenStep) && USUAL_STEPS.contains(fileStep)) {
            more = more / givenStep * fileStep + more % givenStep;
        }
        int width = Math.max(0, width(nearest.real()) + more);
        String indent =
                fileUsesTabs ? "\t".repeat(width / TAB_WIDTH) + " ".repeat(width % TAB_WIDTH) : " ".repeat(width);
        return indent + line.substring(given.length());
    }

    private static List<String> indents(Stream<String> lines) {
        return lines.filter(line -> !line.isBlank()).map(Indentation::of).toList();
    }

    /** The most frequent rise from one line to the next, or 0. A rise of 1 only aligns a comment's stars. */
    private static int usualStep(List<String> indents) {
        Map<Integer, Integer> counts = new TreeMap<>();
        for (int i = 1; i < indents.size(); i++) {
            int rise = width(indents.get(i)) - width(indents.get(i - 1));
            if (rise > 1) {
                counts.merge(rise, 1, Integer::sum);
            }
        }
        return counts.isEmpty()
                ? 0
                : Collections.max(counts.entrySet(), Map.Entry.comparingByValue())
                        .getKey();
    }

    private static int width(String indent) {
        return indent.chars().map(c -> c == '\t' ? TAB_WIDTH : 1).sum();
    }
}
