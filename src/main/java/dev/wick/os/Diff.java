package dev.wick.os;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The hunks of a unified diff, and how many lines they add and remove. Time and size are bounded for any text. */
public record Diff(String hunks, int added, int removed) {
    public static final int PREVIEW_BYTES = 256 << 10;

    /** Finding the shortest diff takes time quadratic in the changed lines; past this many, a longer one will do. */
    private static final int MAX_CHANGED_LINES = 3000;

    /** Replaces whole lines. The offsets count characters: two in the old text, then two in the new. */
    public record Edit(int start, int end, int newStart, int newEnd) {}

    public static Diff between(String before, String after) {
        return between(before, after, PREVIEW_BYTES);
    }

    /** Past {@code maxBytes}, the hunks end with a "!" line that says how much is missing. The counts are of all. */
    public static Diff between(String before, String after, int maxBytes) {
        return new Hunks(before, after, maxBytes).write(edits(before, after));
    }

    /** The edits are in order, with at least one unchanged line between two. They are the fewest only if that is cheap. */
    public static List<Edit> edits(String before, String after) {
        return new EditSearch(before, after).run();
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
