package dev.wick.front.tui.term;

import com.googlecode.lanterna.TextCharacter;
import dev.wick.text.Cells;
import org.jspecify.annotations.Nullable;

/** A glyph in Lanterna's buffer. Its own class splits astral characters, guesses widths wrongly and has no dim. */
final class Cell extends TextCharacter {
    static final Cell BLANK = new Cell(" ", Pen.PLAIN);
    /** The right half of a wide glyph. */
    static final Cell COVERED = new Cell("", Pen.PLAIN);

    private static final long serialVersionUID = 1L;

    private final String glyph;
    private final transient Pen pen;
    private final int width;

    @SuppressWarnings("deprecation") // the only constructors open to a subclass
    Cell(String glyph, Pen pen) {
        super(' ');
        this.glyph = glyph;
        this.pen = pen;
        this.width = Cells.width(glyph);
    }

    Pen pen() {
        return pen;
    }

    int width() {
        return width;
    }

    @Override
    public String getCharacterString() {
        return glyph;
    }

    @Override
    public boolean isDoubleWidth() {
        return width == 2;
    }

    /** The buffer calls this to fill the cell that a wide glyph covers. */
    @Override
    public TextCharacter withCharacter(char filler) {
        return COVERED;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Cell cell && glyph.equals(cell.glyph) && pen.looksLike(cell.pen));
    }

    @Override
    public int hashCode() {
        return glyph.hashCode();
    }
}
