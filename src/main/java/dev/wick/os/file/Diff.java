package dev.wick.os.file;

import dev.wick.base.Hunk;
import java.util.List;

/** The hunks of a unified diff, and how many lines they add and remove. Time and size are bounded for any text. */
public record Diff(List<Hunk> hunks, int added, int removed, int hiddenLines) {
    public static final int PREVIEW_BYTES = 256 << 10;

    /** Replaces whole lines. The offsets count characters: two in the old text, then two in the new. */
    public record Edit(int start, int end, int newStart, int newEnd) {}

    /** Past {@code maxBytes}, lines are only counted. {@code added} and {@code removed} count all of them. */
    public static Diff between(String before, String after, int maxBytes) {
        return new Hunks(before, after, maxBytes).write(edits(before, after));
    }

    /** The edits are in order, with at least one unchanged line between two. They are the fewest only if that is cheap. */
    public static List<Edit> edits(String before, String after) {
        return new EditSearch(before, after).run();
    }
}
