package dev.wick.text;

import dev.wick.base.Hunk;
import dev.wick.protocol.Preview;
import java.util.ArrayList;
import java.util.List;

/** Lays out changes to files, with line numbers and with invisible characters shown as escapes. */
public final class DiffLines {
    private static final int NUMBERS_FROM_WIDTH = 20;

    private final List<Line> lines = new ArrayList<>();
    private final int width;
    private final int digits;

    private DiffLines(int width, int digits) {
        this.width = width;
        this.digits = digits;
    }

    public static List<Line> render(Preview.Diff diff, int width) {
        int last = diff.files().stream()
                .flatMap(file -> file.hunks().stream())
                .mapToInt(hunk -> Math.max(hunk.oldStart() + hunk.oldCount(), hunk.newStart() + hunk.newCount()) - 1)
                .max()
                .orElse(0);
        DiffLines layout = new DiffLines(
                width, width < NUMBERS_FROM_WIDTH ? 0 : String.valueOf(last).length());
        diff.warnings().forEach(warning -> layout.words(warning, Role.WARNING.style()));
        diff.files().forEach(layout::file);
        diff.notes().forEach(note -> layout.words(note, Role.MUTED.style()));
        return layout.lines;
    }

    private void file(Preview.File file) {
        words(file.heading(), Role.HEADING.bold());
        for (int i = 0; i < file.hunks().size(); i++) {
            if (i > 0) {
                row(0, '⋮', "");
            }
            hunk(file.hunks().get(i));
        }
        words(file.warning(), Role.WARNING.style());
        words(file.note(), Role.MUTED.style());
    }

    /** A removed line has its number in the old file; the others have theirs in the new. */
    private void hunk(Hunk hunk) {
        int oldNumber = Math.max(1, hunk.oldStart());
        int newNumber = Math.max(1, hunk.newStart());
        for (String line : hunk.lines()) {
            char sign = line.isEmpty() ? ' ' : line.charAt(0);
            String text = line.isEmpty() ? "" : line.substring(1);
            if (sign == '\\') {
                words(text, Role.MUTED.style());
            } else {
                row(sign == '-' ? oldNumber : newNumber, sign, escaped(text));
                oldNumber += sign == '+' ? 0 : 1;
                newNumber += sign == '-' ? 0 : 1;
            }
        }
    }

    private void row(int number, char sign, String text) {
        Role role = switch (sign) {
            case '+' -> Role.ADDED;
            case '-' -> Role.REMOVED;
            case ' ' -> Role.TEXT;
            default -> Role.MUTED;
        };
        String label = number == 0 ? "" : String.valueOf(number);
        Line gutter = digits == 0
                ? Line.EMPTY
                : Line.spaces(Math.max(0, digits - label.length())).plus(label + " ", Role.MUTED);
        gutter = gutter.plus(sign + " ", role);
        // Trailing spaces on a changed line may be the whole change.
        String visible = sign == ' ' ? text : text.stripTrailing();
        Line content = Line.of(visible, role).plus("·".repeat(text.length() - visible.length()), Role.MUTED);
        lines.addAll(Wrapper.hanging(gutter, Wrapper.exact(content, Math.max(2, width - gutter.width()))));
    }

    private void words(String text, Style style) {
        if (!text.isBlank()) {
            lines.addAll(Wrapper.words(Line.of(escaped(text.strip()), style), width));
        }
    }

    private static String escaped(String text) {
        return Sanitizer.escaped(text).replace("\n", "\\n");
    }
}
