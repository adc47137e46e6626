package dev.wick.os.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;

/** Writes edits as the hunks of a unified diff, up to a number of bytes. */
final class Hunks {
    private static final int CONTEXT_LINES = 3;

    /** How much is shown of a giant line that does not fit, so that the lines after it can still be seen. */
    private static final int CUT_LINE_CHARS = 2000;

    private final String before;
    private final String after;
    private final StringBuilder shown = new StringBuilder();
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
        if (hiddenLines > 0) {
            shown.append(String.format(
                    Locale.ROOT,
                    "! The diff is too long, so %,d more %s not shown.\n",
                    hiddenLines,
                    hiddenLines == 1 ? "line is" : "lines are"));
        }
        return new Diff(shown.toString(), added, removed);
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
            String header = "@@ -" + (before.isEmpty() ? 0 : linesPassed + 1) + "," + lines(before, from, to) + " +"
                    + (linesPassed + 1 + added - removed) + "," + newLines + " @@\n";
            if (!add(header)) {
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
        String ending = text.charAt(end - 1) == '\n' ? "" : "\n\\ No newline at end of file\n";
        return end - start <= room && add(sign + text.substring(start, end) + ending);
    }

    private boolean addCut(char sign, String text, int start, int end) {
        if (end - start <= 2 * CUT_LINE_CHARS) {
            return false;
        }
        int cut = text.offsetByCodePoints(start + CUT_LINE_CHARS - 1, 1);
        return add(sign + text.substring(start, cut) + "\n! This line is too long, so only its start is shown.\n");
    }

    private boolean add(String row) {
        int bytes = row.getBytes(UTF_8).length;
        if (bytes > room) {
            return false;
        }
        room -= bytes;
        shown.append(row);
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
