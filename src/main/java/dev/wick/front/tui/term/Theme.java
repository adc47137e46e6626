package dev.wick.front.tui.term;

import com.googlecode.lanterna.SGR;
import com.googlecode.lanterna.TextCharacter;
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
