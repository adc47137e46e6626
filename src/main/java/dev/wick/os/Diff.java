package dev.wick.os;

import static java.util.stream.Collectors.joining;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The hunks of a unified diff, and how many lines they add and remove. */
public record Diff(String hunks, int added, int removed) {
    private static final int CONTEXT_LINES = 3;
    /** Finding the shortest diff takes time quadratic in the changed lines; past this many, a longer one will do. */
    private static final int MAX_CHANGED_LINES = 3000;

    public static Diff between(String before, String after) {
        List<String> old = lines(before);
        List<String> changed = lines(after);
        Patch<String> patch = patch(old, changed);
        String hunks = UnifiedDiffUtils.generateUnifiedDiff("", "", old, patch, CONTEXT_LINES).stream()
                .skip(2)
                .map(line -> line.startsWith("@@")
                        ? line + "\n"
                        : line.endsWith("\n") ? line : line + "\n\\ No newline at end of file\n")
                .collect(joining());
        List<AbstractDelta<String>> deltas = patch.getDeltas();
        return new Diff(
                hunks,
                deltas.stream().mapToInt(delta -> delta.getTarget().size()).sum(),
                deltas.stream().mapToInt(delta -> delta.getSource().size()).sum());
    }

    public static Patch<String> patch(List<String> old, List<String> changed) {
        return differInBulk(old, changed) ? wholesale(old, changed) : DiffUtils.diff(old, changed);
    }

    /** Each line with its line end, so that a change to the last one shows. */
    public static List<String> lines(String text) {
        List<String> lines = new ArrayList<>();
        for (int start = 0; start < text.length(); ) {
            int end = text.indexOf('\n', start) < 0 ? text.length() : text.indexOf('\n', start) + 1;
            lines.add(text.substring(start, end));
            start = end;
        }
        return lines;
    }

    private static boolean differInBulk(List<String> old, List<String> changed) {
        Map<String, Integer> surplus = new HashMap<>();
        old.forEach(line -> surplus.merge(line, 1, Integer::sum));
        changed.forEach(line -> surplus.merge(line, -1, Integer::sum));
        return surplus.values().stream().mapToInt(Math::abs).sum() > MAX_CHANGED_LINES;
    }

    private static Patch<String> wholesale(List<String> old, List<String> changed) {
        Patch<String> patch = new Patch<>();
        patch.addDelta(new ChangeDelta<>(new Chunk<>(0, old), new Chunk<>(0, changed)));
        return patch;
    }
}
