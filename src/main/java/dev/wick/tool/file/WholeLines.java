package dev.wick.tool.file;

import dev.wick.os.file.TextFile;
import java.util.ArrayList;
import java.util.List;

/** Changes that replace whole lines with lines that each end in a line feed. */
final class WholeLines {
    private WholeLines() {}

    /** Adjusts them for a text whose last line has no line feed, so that this stays so. They are in order. */
    static List<TextFile.Change> keepingEnd(String text, List<TextFile.Change> changes) {
        int first = changes.size();
        int start = text.length();
        String lines = "";
        while (first > 0 && changes.get(first - 1).end() == start) {
            TextFile.Change change = changes.get(--first);
            start = change.start();
            lines = change.replacement() + lines;
        }
        if (text.isEmpty() || text.endsWith("\n") || first == changes.size()) {
            return changes;
        }
        if (start == text.length()) {
            lines = "\n" + lines;
        } else if (lines.isEmpty() && start > 0) {
            start--;
        }
        List<TextFile.Change> adjusted = new ArrayList<>(changes.subList(0, first));
        adjusted.add(new TextFile.Change(
                start, text.length(), lines.endsWith("\n") ? lines.substring(0, lines.length() - 1) : lines));
        return adjusted;
    }
}
