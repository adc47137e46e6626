package dev.wick.os.file;

import static java.util.stream.Collectors.toSet;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.algorithm.myers.MyersDiff;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.DeltaType;
import com.github.difflib.patch.Patch;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Finds the lines in which two texts differ, within a budget of work. It compares one window of lines at a time, so
 * its memory does not grow with the texts. What is left when the budget ends becomes a single edit.
 */
final class EditSearch {
    private static final int WINDOW_LINES = 50_000;

    /** In a long text, a few lines are tried first, so that the lines between scattered changes cost nothing. */
    private static final int SMALL_WINDOW_LINES = 100;

    private static final int LONG_TEXT_CHARS = 500_000;

    /** A step is about one comparison of two lines. The other costs are stated in steps. */
    private static final long MAX_STEPS = 10_000_000;

    private static final int STEPS_PER_LINE = 4;
    private static final int STEPS_PER_EDIT = 50;
    private static final int CHARS_PER_STEP = 16;

    private record Line(int start, int end, int hash) {}

    private static final class OutOfSteps extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final String before;
    private final String after;
    private final List<Diff.Edit> edits = new ArrayList<>();
    private long steps;

    /** The part of each text that is still to be compared. */
    private int start;

    private int end;
    private int newStart;
    private int newEnd;

    EditSearch(String before, String after) {
        this.before = before;
        this.after = after;
        this.end = before.length();
        this.newEnd = after.length();
    }

    List<Diff.Edit> run() {
        skipCommonStart();
        skipCommonEnd();
        try {
            while (start < end && newStart < newEnd && matchWindow()) {
                skipCommonStart();
            }
        } catch (OutOfSteps e) {
            skipCommonStart();
        }
        replaceUpTo(end, newEnd);
        return edits;
    }

    private void skipCommonStart() {
        int shortest = Math.min(end - start, newEnd - newStart);
        int same = 0;
        int wholeLines = 0;
        while (same < shortest && before.charAt(start + same) == after.charAt(newStart + same)) {
            if (before.charAt(start + same++) == '\n') {
                wholeLines = same;
            }
        }
        int skipped = start + same == end && newStart + same == newEnd ? same : wholeLines;
        start += skipped;
        newStart += skipped;
    }

    private void skipCommonEnd() {
        int shortest = Math.min(end - start, newEnd - newStart);
        int same = 0;
        while (same < shortest && before.charAt(end - 1 - same) == after.charAt(newEnd - 1 - same)) {
            same++;
        }
        if (!startsLine(before, end - same) || !startsLine(after, newEnd - same)) {
            same = end - endOfLine(before, end - same);
        }
        end -= same;
        newEnd -= same;
    }

    /** Moves past the last line that the next two windows share, and says whether there is one. */
    private boolean matchWindow() {
        boolean isLong = before.length() > LONG_TEXT_CHARS;
        return (isLong && match(SMALL_WINDOW_LINES, SMALL_WINDOW_LINES * 9 / 10)) || match(WINDOW_LINES, 1);
    }

    private boolean match(int windowLines, int fewestShared) {
        List<Line> oldWindow = window(before, start, end, windowLines);
        List<Line> newWindow = window(after, newStart, newEnd, windowLines);
        // Most changed lines are on one side only. Leaving them out spares the search, whose time is quadratic in them.
        List<Line> old = alsoIn(newWindow, oldWindow);
        List<Line> changed = alsoIn(oldWindow, newWindow);
        List<AbstractDelta<Line>> shared = shortestPatch(old, changed).getDeltas().stream()
                .filter(delta -> delta.getType() == DeltaType.EQUAL)
                .toList();
        if (shared.stream().mapToInt(run -> run.getSource().size()).sum() < fewestShared) {
            return false;
        }
        for (AbstractDelta<Line> run : shared) {
            for (int i = 0; i < run.getSource().size(); i++) {
                keep(
                        run.getSource().getLines().get(i),
                        run.getTarget().getLines().get(i));
            }
        }
        return true;
    }

    private Patch<Line> shortestPatch(List<Line> old, List<Line> changed) {
        DiffAlgorithmListener meter = new DiffAlgorithmListener() {
            @Override
            public void diffStart() {}

            @Override
            public void diffStep(int differences, int max) {
                spend(differences);
            }

            @Override
            public void diffEnd() {}
        };
        return DiffUtils.diff(old, changed, new MyersDiff<>(this::areEqual), meter, true);
    }

    private boolean areEqual(Line old, Line changed) {
        int length = old.end() - old.start();
        if (old.hash() != changed.hash() || length != changed.end() - changed.start()) {
            return false;
        }
        spend(1 + length / CHARS_PER_STEP);
        return before.regionMatches(old.start(), after, changed.start(), length);
    }

    private void keep(Line old, Line changed) {
        replaceUpTo(old.start(), changed.start());
        start = old.end();
        newStart = changed.end();
    }

    private void replaceUpTo(int oldOffset, int newOffset) {
        if (start < oldOffset || newStart < newOffset) {
            edits.add(new Diff.Edit(start, oldOffset, newStart, newOffset));
            steps += STEPS_PER_EDIT;
        }
    }

    private List<Line> window(String text, int from, int to, int maxLines) {
        List<Line> lines = new ArrayList<>();
        for (int at = from; at < to && lines.size() < maxLines; ) {
            int lineStart = at;
            int lineEnd = endOfLine(text, at);
            spend(STEPS_PER_LINE + (lineEnd - lineStart) / CHARS_PER_STEP);
            int hash = 0;
            while (at < lineEnd) {
                hash = 1_000_003 * hash + text.charAt(at++);
            }
            lines.add(new Line(lineStart, lineEnd, hash));
        }
        return lines;
    }

    private static List<Line> alsoIn(List<Line> others, List<Line> lines) {
        Set<Integer> hashes = others.stream().map(Line::hash).collect(toSet());
        return lines.stream().filter(line -> hashes.contains(line.hash())).toList();
    }

    private void spend(int cost) {
        steps += cost;
        if (steps > MAX_STEPS) {
            throw new OutOfSteps();
        }
    }

    private static boolean startsLine(String text, int offset) {
        return offset == 0 || text.charAt(offset - 1) == '\n';
    }

    /** The offset after the line end of the line that holds {@code offset}. */
    static int endOfLine(String text, int offset) {
        int lineFeed = text.indexOf('\n', offset);
        return lineFeed < 0 ? text.length() : lineFeed + 1;
    }
}
