package dev.wick.front.tui.setup;

import static dev.wick.base.UserLanguage.tr;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.front.tui.dialog.Approval;
import dev.wick.front.tui.pane.KeyLabels;
import dev.wick.front.tui.pane.Picker;
import dev.wick.front.tui.term.Frame;
import dev.wick.front.tui.term.Keys;
import dev.wick.front.tui.term.Terminal;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Wrapper;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** What the pages of the set-up have in common: a heading, a margin, and the keys of a list. */
record SetupPage(Terminal terminal) {
    private static final int SPACIOUS_FROM_ROWS = 14;

    static void steer(Picker picker, KeyStroke key) {
        if (Keys.isTyped(key)) {
            picker.letter(Approval.letterOf(key));
        } else if (Keys.is(key, "enter")) {
            picker.choose();
        } else if (Keys.is(key, "down", "wheel-down", "tab")) {
            picker.move(1);
        } else if (Keys.is(key, "up", "wheel-up")) {
            picker.move(-1);
        }
    }

    /** {@code list} gets a width and a height. */
    Frame list(String question, BiFunction<Integer, Integer, List<Line>> list, String hint) {
        List<Line> rows = heading(question);
        List<Line> foot = KeyLabels.wrapped(hint, width());
        int top = rows.size();
        rows.addAll(list.apply(width(), Math.max(1, height() - top - foot.size())));
        int caretRow = IntStream.range(top, rows.size())
                .filter(y -> rows.get(y).text().startsWith("▸"))
                .findFirst()
                .orElse(top);
        if (rows.size() + foot.size() < height()) {
            rows.add(Line.EMPTY);
        }
        rows.addAll(foot);
        return frame(rows, 0, caretRow);
    }

    List<Line> heading(String question) {
        List<Line> gap = height() >= SPACIOUS_FROM_ROWS ? List.of(Line.EMPTY) : List.of();
        List<Line> rows = new ArrayList<>();
        rows.add(Line.of("wick", Role.ACCENT.bold()).plus("  " + tr("set-up"), Role.MUTED));
        rows.addAll(gap);
        rows.addAll(Wrapper.paragraphs(question, Role.TEXT.bold(), width()));
        rows.addAll(gap);
        return rows;
    }

    List<Line> paragraphs(String text, Role role) {
        return Wrapper.paragraphs(text, role.style(), width());
    }

    int width() {
        return Math.max(4, terminal.getTerminalSize().getColumns() - 1);
    }

    private int height() {
        return terminal.getTerminalSize().getRows();
    }

    Frame frame(List<Line> rows, int caretColumn, int caretRow) {
        return new Frame(Wrapper.hanging(Line.spaces(1), rows), caretColumn + 1, caretRow);
    }
}
