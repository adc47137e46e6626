package dev.wick.front.tui.term;

import com.googlecode.lanterna.TerminalPosition;
import com.googlecode.lanterna.TerminalSize;
import com.googlecode.lanterna.input.KeyStroke;
import com.googlecode.lanterna.screen.AbstractScreen;

/**
 * Lanterna's double-buffered screen, with a refresh that spends as few bytes as it can: it erases to the end of a line,
 * moves by the shortest sequence and keeps its colours between frames, none of which {@code TerminalScreen} does.
 */
final class AnsiScreen extends AbstractScreen {
    private static final int UNKNOWN = -1;

    private final StringBuilder out;
    private final int columns;
    private Pen pen = Pen.PLAIN;
    private int column = UNKNOWN;
    private int row = UNKNOWN;

    /** Appends its sequences to {@code out}. */
    AnsiScreen(Device.Size size, StringBuilder out) {
        super(new TerminalSize(size.columns(), size.rows()), Cell.BLANK);
        this.out = out;
        this.columns = size.columns();
    }

    @Override
    public void startScreen() {
        out.append("\033[m\033[2J");
    }

    @Override
    public void stopScreen() {
        use(Pen.PLAIN);
    }

    /** Moves the rows on the terminal itself, so that the next refresh sends only those that are new. */
    @Override
    public void scrollLines(int first, int last, int distance) {
        use(pen.showsOnSpace() ? Pen.PLAIN : pen);
        out.append("\033[")
                .append(first + 1)
                .append(';')
                .append(last + 1)
                .append("r\033[")
                .append((distance > 0 ? last : first) + 1)
                .append('H');
        out.append((distance > 0 ? "\n" : "\033M").repeat(Math.abs(distance))).append("\033[r");
        column = 0;
        row = 0;
        getFrontBuffer().scrollLines(first, last, distance);
    }

    @Override
    public void refresh(RefreshType type) {
        for (int y = 0; y < getTerminalSize().getRows(); y++) {
            refreshRow(y);
        }
        getBackBuffer().copyTo(getFrontBuffer());
        TerminalPosition caret = getCursorPosition();
        moveTo(caret.getColumn(), caret.getRow());
    }

    /** Keys come from {@link Keyboard}, never from the screen. */
    @Override
    public KeyStroke readInput() {
        throw new UnsupportedOperationException();
    }

    @Override
    public KeyStroke pollInput() {
        throw new UnsupportedOperationException();
    }

    private void refreshRow(int y) {
        int end = columns;
        while (end > 0 && wanted(end - 1, y).equals(Cell.BLANK)) {
            end--;
        }
        for (int x = 0; x < columns; x++) {
            Cell cell = wanted(x, y);
            if (cell.width() == 0 || cell.equals(shown(x, y))) {
                continue;
            }
            moveTo(x, y);
            use(cell.equals(Cell.BLANK) && !pen.showsOnSpace() ? pen : cell.pen());
            if (x >= end) {
                out.append("\033[K");
                return;
            }
            String glyph = cell.getCharacterString();
            out.append(glyph);
            // If the terminal disagrees on an unusual glyph's width, placing the next one afresh keeps the row
            // straight.
            boolean unusual = glyph.length() > 1 || (glyph.charAt(0) >= 0x2600 && glyph.charAt(0) < 0x2E80);
            column = unusual || x + cell.width() >= columns ? UNKNOWN : x + cell.width();
        }
    }

    private void moveTo(int x, int y) {
        if (y == row && x == column) {
            return;
        }
        if (y == row && column != UNKNOWN && x > column) {
            boolean oneSpace = x == column + 1 && wanted(column, y).equals(Cell.BLANK) && !pen.showsOnSpace();
            out.append(oneSpace ? " " : "\033[" + (x - column) + "C");
        } else if (x == 0 && row != UNKNOWN && (y == row || y == row + 1)) {
            out.append(y == row ? "\r" : "\r\n");
        } else {
            out.append("\033[")
                    .append(y + 1)
                    .append(x == 0 ? "" : ";" + (x + 1))
                    .append('H');
        }
        column = x;
        row = y;
    }

    private void use(Pen next) {
        out.append(next.sequenceFrom(pen));
        pen = next;
    }

    private Cell wanted(int x, int y) {
        return (Cell) getBackCharacter(x, y);
    }

    /** Rows that scrolled in hold Lanterna's own blank. */
    private Cell shown(int x, int y) {
        return getFrontCharacter(x, y) instanceof Cell cell ? cell : Cell.BLANK;
    }
}
