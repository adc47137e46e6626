package dev.wick.tool.file;

import static java.util.stream.Collectors.joining;

import dev.wick.base.HeadAndTail;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;

/** Tells a model why its {@code old_string} did not pick out one place, so that the next try can. */
final class MatchHints {
    private static final int MAX_PLACES = 8;
    private static final int MAX_QUOTED_LINES = 12;
    private static final int MAX_QUOTED_BYTES = 2000;
    private static final int MIN_SHARED_CHARS = 6;

    private MatchHints() {}

    static String forAmbiguous(String text, BitSet starts) {
        String lines = starts.stream()
                .limit(MAX_PLACES)
                .mapToLong(start ->
                        1 + text.chars().limit(start).filter(c -> c == '\n').count())
                .distinct()
                .mapToObj(String::valueOf)
                .collect(joining(", "));
        return "old_string occurs " + starts.cardinality() + " times (line " + lines
                + (starts.cardinality() > MAX_PLACES ? ", ..." : "")
                + "), so nothing was changed. Add nearby lines to make it unique, or set replace_all.";
    }

    static String forAbsent(String text, String old) {
        if (old.lines().allMatch(line -> line.matches("\\s*\\d+\t.*"))) {
            return "Leave out the line numbers and tabs that read_file puts before each line.";
        }

        List<String> wanted =
                old.strip().lines().map(String::strip).limit(MAX_QUOTED_LINES).toList();
        int best = 0;
        int bestScore = 0;
        // A file may have millions of lines, so only those under comparison are held.
        Iterator<String> lines = text.lines().map(String::strip).iterator();
        List<String> window = new ArrayList<>();
        for (int start = 0; !wanted.isEmpty() && (lines.hasNext() || !window.isEmpty()); start++) {
            while (lines.hasNext() && window.size() < wanted.size()) {
                window.add(lines.next());
            }
            int score = 0;
            for (int i = 0; i < window.size(); i++) {
                score += shared(window.get(i), wanted.get(i));
            }
            window.remove(0);
            if (score > bestScore) {
                best = start;
                bestScore = score;
            }
        }
        if (bestScore == 0 || bestScore < Math.min(MIN_SHARED_CHARS, old.strip().length())) {
            return "Read the file again and copy the text exactly.";
        }
        String nearest = text.lines().skip(best).limit(wanted.size()).collect(joining("\n"));
        return "The nearest text, from line " + (best + 1) + ", is below. Copy it exactly, with its spaces and tabs:\n"
                + HeadAndTail.cut(nearest, MAX_QUOTED_BYTES);
    }

    /** How many characters the two have in common at their starts and ends. */
    private static int shared(String a, String b) {
        int shortest = Math.min(a.length(), b.length());
        int head = 0;
        while (head < shortest && a.charAt(head) == b.charAt(head)) {
            head++;
        }
        int tail = 0;
        while (head + tail < shortest && a.charAt(a.length() - 1 - tail) == b.charAt(b.length() - 1 - tail)) {
            tail++;
        }
        return head + tail;
    }
}
