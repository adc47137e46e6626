package dev.wick.front.tui.term;

import com.googlecode.lanterna.TextCharacter;
import org.jspecify.annotations.Nullable;

/** A glyph in Lanterna's buffer. Its own class splits astral characters, guesses widths wrongly and has no dim. */
final class Cell extends TextCharacter {
    static final Cell BLANK = new Cell(new Glyph(" ", 1, Pen.PLAIN));

    /** The right half of a wide glyph. */
    private static final Cell COVERED = new Cell(new Glyph("", 0, Pen.PLAIN));

    private static final long serialVersionUID = 1L;

    private final transient Glyph glyph;

    @SuppressWarnings("deprecation") // the only constructors open to a subclass
    Cell(Glyph glyph) {
        super(' ');
        this.glyph = glyph;
    }

    Glyph glyph() {
        return glyph;
    }

    @Override
    public String getCharacterString() {
        return glyph.text();
    }

    @Override
    public boolean isDoubleWidth() {
        return glyph.width() == 2;
    }

    /** The buffer calls this to fill the cell that a wide glyph covers. */
    @Override
    public TextCharacter withCharacter(char filler) {
        return COVERED;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Cell cell && glyph.equals(cell.glyph));
    }

    @Override
    public int hashCode() {
        return glyph.hashCode();
    }
}
