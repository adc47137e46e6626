package dev.wick.front.tui.term;

import com.googlecode.lanterna.TerminalSize;
import com.googlecode.lanterna.input.KeyStroke;
import com.googlecode.lanterna.screen.AbstractScreen;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lanterna's double-buffered screen, with a refresh that looks only at the rows that changed and sends them through an
 * {@link AnsiWriter}. {@code TerminalScreen} compares every cell, and spends many more bytes.
 */
final class AnsiScreen extends AbstractScreen {
    private static final int MAX_CACHED_CELLS = 4096;

    private final AnsiWriter writer;
    private final int columns;
    private final BitSet changedRows = new BitSet();

    /** Making a cell is slow, because Lanterna validates each with a BreakIterator. */
    private final Map<Glyph, Cell> cells = new HashMap<>();

    /** The terminal already shows {@code rows}. */
    AnsiScreen(Device.Size size, AnsiWriter writer, List<List<Glyph>> rows) {
        super(new TerminalSize(size.columns(), size.rows()), Cell.BLANK);
        this.writer = writer;
        this.columns = size.columns();
        for (int y = 0; y < rows.size(); y++) {
            setRow(y, rows.get(y));
        }
        getBackBuffer().copyTo(getFrontBuffer());
    }

    void setRow(int y, List<Glyph> glyphs) {
        if (cells.size() > MAX_CACHED_CELLS) {
            cells.clear();
        }
        int x = 0;
        for (Glyph glyph : glyphs) {
            set(x, y, glyph.isBlank() ? Cell.BLANK : cells.computeIfAbsent(glyph, Cell::new));
            x += glyph.width();
        }
        for (; x < columns; x++) {
            set(x, y, Cell.BLANK);
        }
        changedRows.set(y);
    }

    boolean isBlank(int x, int y) {
        return x >= 0 && wanted(x, y).equals(Cell.BLANK);
    }

    /** Moves the rows on the terminal itself, so that the next refresh sends only those that are new. */
    @Override
    public void scrollLines(int first, int last, int distance) {
        writer.scroll(first, last, distance);
        getFrontBuffer().scrollLines(first, last, distance);
        getBackBuffer().scrollLines(first, last, distance);
    }

    @Override
    public void refresh(RefreshType type) {
        for (int y = changedRows.nextSetBit(0); y >= 0; y = changedRows.nextSetBit(y + 1)) {
            refreshRow(y);
            getBackBuffer().copyTo(getFrontBuffer(), y, 1, 0, columns, y, 0);
        }
        changedRows.clear();
    }

    /** The {@link Terminal} enters and leaves the screen. */
    @Override
    public void startScreen() {}

    @Override
    public void stopScreen() {}

    /** Keys come from {@link Keyboard}, never from the screen. */
    @Override
    public KeyStroke readInput() {
        throw new UnsupportedOperationException();
    }

    @Override
    public KeyStroke pollInput() {
        throw new UnsupportedOperationException();
    }

    private void set(int x, int y, Cell cell) {
        if (!cell.equals(wanted(x, y))) {
            getBackBuffer().setCharacterAt(x, y, cell);
        }
    }

    private void refreshRow(int y) {
        int end = columns;
        while (end > 0 && wanted(end - 1, y).equals(Cell.BLANK)) {
            end--;
        }
        for (int x = 0; x < columns; x++) {
            Cell cell = wanted(x, y);
            if (cell.glyph().width() == 0 || cell.equals(shown(x, y))) {
                continue;
            }
            writer.moveTo(x, y, isBlank(x - 1, y));
            if (x >= end) {
                writer.eraseToEndOfRow();
                return;
            }
            writer.put(cell.glyph());
        }
    }

    /** Rows that scrolled in hold Lanterna's own blank. */
    private Cell wanted(int x, int y) {
        return getBackBuffer().getCharacterAt(x, y) instanceof Cell cell ? cell : Cell.BLANK;
    }

    private Cell shown(int x, int y) {
        return getFrontBuffer().getCharacterAt(x, y) instanceof Cell cell ? cell : Cell.BLANK;
    }
}
