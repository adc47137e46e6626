package dev.wick.os.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Hunk;
import dev.wick.base.Untranslated;
import java.util.ArrayList;
import java.util.List;

/** Writes edits as the hunks of a unified diff, up to a number of bytes. */
@Untranslated // the remarks are lines of a diff, which models and programs read too
final class Hunks {
    private static final int CONTEXT_LINES = 3;

    /** How much is shown of a giant line that does not fit, so that the lines after it can still be seen. */
    private static final int CUT_LINE_CHARS = 2000;

    private final String before;
    private final String after;
    private final List<Hunk> shown = new ArrayList<>();
    private int room;
    private int hiddenLines;
    private int added;
    private int removed;

    /** The start of the last hunk in the old text, and the number of lines before that. */
    private int offset;

    private int linesPassed;

    Hunks(String before, String after, int maxBytes) {
        this.before = before;
        this.after = after;
        this.room = maxBytes;
    }

    Diff write(List<Diff.Edit> edits) {
        int first = 0;
        for (int next = 1; next <= edits.size(); next++) {
            if (next == edits.size()
                    || lines(before, edits.get(next - 1).end(), edits.get(next).start()) > 2 * CONTEXT_LINES) {
                hunk(edits.subList(first, next));
                first = next;
            }
        }
        return new Diff(shown, added, removed, hiddenLines);
    }

    private void hunk(List<Diff.Edit> edits) {
        Diff.Edit first = edits.get(0);
        Diff.Edit last = edits.get(edits.size() - 1);
        int from = first.start();
        int to = last.end();
        for (int i = 0; i < CONTEXT_LINES; i++) {
            from = before.lastIndexOf('\n', from - 2) + 1;
            to = EditSearch.endOfLine(before, to);
        }
        if (hiddenLines == 0) {
            linesPassed += lines(before, offset, from);
            offset = from;
            int newLines = lines(after, first.newStart() - (first.start() - from), last.newEnd() + (to - last.end()));
            Hunk hunk = new Hunk(
                    before.isEmpty() ? 0 : linesPassed + 1,
                    lines(before, from, to),
                    linesPassed + 1 + added - removed,
                    newLines,
                    new ArrayList<>());
            if (hasRoomFor(hunk.header())) {
                shown.add(hunk);
            } else {
                room = 0; // No line may follow under the header of an earlier hunk.
            }
        }
        for (Diff.Edit edit : edits) {
            rows(' ', before, from, edit.start());
            removed += rows('-', before, edit.start(), edit.end());
            added += rows('+', after, edit.newStart(), edit.newEnd());
            from = edit.end();
        }
        rows(' ', before, from, to);
    }

    /** Returns the number of lines, whether they are shown or not. */
    private int rows(char sign, String text, int from, int to) {
        int count = 0;
        for (int start = from; start < to; count++) {
            int end = EditSearch.endOfLine(text, start);
            if (hiddenLines > 0 || !(addWhole(sign, text, start, end) || addCut(sign, text, start, end))) {
                hiddenLines++;
            }
            start = end;
        }
        return count;
    }

    private boolean addWhole(char sign, String text, int start, int end) {
        if (end - start > room) {
            return false;
        }
        if (text.charAt(end - 1) == '\n') {
            return add(sign + text.substring(start, end - 1));
        }
        return add(sign + text.substring(start, end), "\\ No newline at end of file");
    }

    private boolean addCut(char sign, String text, int start, int end) {
        if (end - start <= 2 * CUT_LINE_CHARS) {
            return false;
        }
        int cut = text.offsetByCodePoints(start + CUT_LINE_CHARS - 1, 1);
        return add(sign + text.substring(start, cut), "\\ This line is too long, so only its start is shown.");
    }

    private boolean add(String... rows) {
        return hasRoomFor(String.join("\n", rows) + "\n")
                && shown.get(shown.size() - 1).lines().addAll(List.of(rows));
    }

    private boolean hasRoomFor(String text) {
        int bytes = text.getBytes(UTF_8).length;
        if (bytes > room) {
            return false;
        }
        room -= bytes;
        return true;
    }

    private static int lines(String text, int from, int to) {
        int count = 0;
        for (int at = from; at < to; at = EditSearch.endOfLine(text, at)) {
            count++;
        }
        return count;
    }
}
