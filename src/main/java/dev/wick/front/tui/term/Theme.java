package dev.wick.front.tui.term;

import com.googlecode.lanterna.SGR;
import com.googlecode.lanterna.TextCharacter;
import com.googlecode.lanterna.graphics.TextGraphics;
import com.googlecode.lanterna.screen.Screen;
import dev.wick.text.Cells;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Style;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How each {@link Role} looks on this terminal. A look is held as a pen: a space with those colours and modifiers. */
public final class Theme {
    /** In the order of their bits in {@link Style}. */
    static final List<SGR> MODIFIERS =
            List.of(SGR.BOLD, AnsiWriter.DIM, SGR.ITALIC, SGR.UNDERLINE, SGR.REVERSE, SGR.CROSSED_OUT);

    private static final int MAX_CACHED_CELLS = 4096;

    private final String name;
    private final Map<Role, TextCharacter> pens;

    /** Making a cell is slow, because Lanterna checks each with a BreakIterator. */
    private final Map<Line.Span, TextCharacter> cells = new HashMap<>();

    Theme(String name, Map<Role, TextCharacter> pens) {
        this.name = name;
        this.pens = pens;
    }

    public String name() {
        return name;
    }

    /** Returns the lines that fit, which are the last. */
    public List<Line> drawAtBottom(TextGraphics area, List<Line> lines) {
        int rows = area.getSize().getRows();
        List<Line> shown = lines.subList(Math.max(0, lines.size() - rows), lines.size());
        draw(area, rows - shown.size(), shown);
        return shown;
    }

    /** A line that is too wide ends with an ellipsis. */
    public void draw(TextGraphics area, int top, List<Line> lines) {
        for (int y = 0; y < lines.size() && top + y < area.getSize().getRows(); y++) {
            int x = 0;
            for (Line.Span span :
                    lines.get(y).truncated(area.getSize().getColumns()).spans()) {
                x = draw(area, x, top + y, span);
            }
        }
    }

    /** Lanterna's {@code putString} would split emoji and guess widths. Returns the column after the span. */
    private int draw(TextGraphics area, int left, int y, Line.Span span) {
        int x = left;
        for (int start = 0; start < span.text().length(); ) {
            int end = Cells.glyphEnd(span.text(), start);
            int width = Cells.width(span.text(), start, end);
            if (width > 0) {
                area.setCharacter(x, y, cell(span.text().substring(start, end), span.style()));
            }
            x += width;
            start = end;
        }
        return x;
    }

    /** {@code glyph} is one character with its marks. */
    TextCharacter cell(String glyph, Style style) {
        if (cells.size() > MAX_CACHED_CELLS) {
            cells.clear();
        }
        return cells.computeIfAbsent(new Line.Span(glyph, style), this::newCell);
    }

    private TextCharacter newCell(Line.Span glyph) {
        TextCharacter pen = pens.getOrDefault(glyph.style().role(), Screen.DEFAULT_CHARACTER);
        for (int bit = 0; bit < MODIFIERS.size(); bit++) {
            if ((glyph.style().attributes() & (1 << bit)) != 0) {
                pen = pen.withModifier(MODIFIERS.get(bit));
            }
        }
        if (glyph.text().equals(" ") && !AnsiWriter.showsOnSpace(pen)) {
            return Cell.BLANK;
        }
        return new Cell(glyph.text(), Cells.width(glyph.text()) == 2, pen);
    }
}
