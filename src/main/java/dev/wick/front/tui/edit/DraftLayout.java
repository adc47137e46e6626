package dev.wick.front.tui.edit;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import dev.wick.text.Wrapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** A draft wrapped to a width, with the place of every possible caret. */
public final class DraftLayout {
    /** A grapheme or a fold, as drawn. */
    private record Unit(int offset, Line look) {}

    private final List<List<Unit>> rows = new ArrayList<>();
    private int caretRow;
    private int caretColumn;

    public DraftLayout(Draft draft, int width) {
        String text = draft.text();
        List<Unit> row = new ArrayList<>();
        int used = 0;
        int breakAt = 0;
        // One step past the end, so that the caret has a cell there too.
        for (int at = 0; at <= text.length(); at = at == text.length() ? at + 1 : draft.after(at)) {
            boolean endsLine = at == text.length()
                    || (text.charAt(at) == '\n' && draft.foldAt(at).isEmpty());
            Line look = endsLine ? Line.EMPTY : look(draft, at).truncated(Math.max(2, width));
            if (!endsLine
                    && at > 0
                    && text.charAt(at) != ' '
                    && Wrapper.mayBreak(text.codePointBefore(at), text.codePointAt(at))) {
                breakAt = row.size();
            }
            while (!row.isEmpty() && used + Math.max(1, look.width()) > width) {
                int cut = breakAt > 0 && !endsLine ? breakAt : row.size();
                rows.add(List.copyOf(row.subList(0, cut)));
                row = new ArrayList<>(row.subList(cut, row.size()));
                used = row.stream().mapToInt(unit -> unit.look().width()).sum();
                breakAt = 0;
            }
            row.add(new Unit(at, look));
            used += look.width();
            if (endsLine) {
                rows.add(row);
                row = new ArrayList<>();
                used = 0;
                breakAt = 0;
            }
        }
        locate(draft.caret());
    }

    public int height() {
        return rows.size();
    }

    public int caretRow() {
        return caretRow;
    }

    public int caretColumn() {
        return caretColumn;
    }

    public Line line(int row) {
        return Line.of(rows.get(row).stream()
                .flatMap(unit -> unit.look().spans().stream())
                .toList());
    }

    /** The offset straight above or below the caret; empty beyond the first or last row. */
    public OptionalInt offsetRowsAway(int distance) {
        int target = caretRow + distance;
        if (target < 0 || target >= rows.size()) {
            return OptionalInt.empty();
        }
        int offset = 0;
        int column = 0;
        for (Unit unit : rows.get(target)) {
            offset = column <= caretColumn ? unit.offset() : offset;
            column += unit.look().width();
        }
        return OptionalInt.of(offset);
    }

    private void locate(int caret) {
        for (int y = 0; y < rows.size(); y++) {
            int column = 0;
            for (Unit unit : rows.get(y)) {
                if (unit.offset() <= caret) {
                    caretRow = y;
                    caretColumn = column;
                }
                column += unit.look().width();
            }
        }
    }

    private static Line look(Draft draft, int at) {
        Optional<Draft.Fold> fold = draft.foldAt(at);
        if (fold.isPresent()) {
            return Line.of(tr(fold.get().label()), Role.CODE);
        }
        String grapheme = draft.text().substring(at, draft.after(at));
        Line line = Line.of(grapheme, Role.TEXT);
        return line.width() > 0 ? line : Line.of(Sanitizer.escaped(grapheme), Role.WARNING);
    }
}
