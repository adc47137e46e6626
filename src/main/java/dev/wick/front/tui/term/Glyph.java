package dev.wick.front.tui.term;

import dev.wick.text.Cells;
import dev.wick.text.Line;
import java.util.ArrayList;
import java.util.List;

/** A character with its marks, as the terminal will show it in {@code width} cells. */
record Glyph(String text, int width, Pen pen) {
    /** As much of {@code line} as fits in {@code columns}. */
    static List<Glyph> row(Line line, Theme theme, int columns) {
        List<Glyph> glyphs = new ArrayList<>(line.width());
        int x = 0;
        for (Line.Span span : line.spans()) {
            Pen pen = theme.pen(span.style());
            for (int start = 0; start < span.text().length(); ) {
                int end = Cells.glyphEnd(span.text(), start);
                int width = Cells.width(span.text(), start, end);
                if (width > 0 && x + width <= columns) {
                    glyphs.add(new Glyph(span.text().substring(start, end), width, pen));
                    x += width;
                }
                start = end;
            }
        }
        return glyphs;
    }

    boolean isBlank() {
        return text.equals(" ") && !pen.showsOnSpace();
    }
}
