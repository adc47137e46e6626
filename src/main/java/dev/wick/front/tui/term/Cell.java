package dev.wick.front.tui.term;

import com.googlecode.lanterna.TextCharacter;
import org.jspecify.annotations.Nullable;

/** A character with its marks and its true width. Lanterna's own class splits emoji sequences and guesses widths wrongly. */
final class Cell extends TextCharacter {
    /** Lanterna's own blank looks its width up in Unicode's tables each time. */
    static final Cell BLANK = new Cell(" ", false, DEFAULT_CHARACTER);

    private static final long serialVersionUID = 1L;

    private final String text;
    private final boolean wide;
    private final TextCharacter pen;

    @SuppressWarnings("deprecation") // the only constructors open to a subclass
    Cell(String text, boolean wide, TextCharacter pen) {
        super(text.charAt(0), pen.getForegroundColor(), pen.getBackgroundColor(), pen.getModifiers());
        this.text = text;
        this.wide = wide;
        this.pen = pen;
    }

    @Override
    public String getCharacterString() {
        return text;
    }

    @Override
    public boolean isDoubleWidth() {
        return wide;
    }

    /** The buffer asks for a space to put under each wide character, and the pen is one already. */
    @Override
    public TextCharacter withCharacter(char other) {
        return pen.withCharacter(other);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Cell cell && text.equals(cell.text) && pen.equals(cell.pen));
    }

    @Override
    public int hashCode() {
        return 31 * text.hashCode() + pen.hashCode();
    }
}
