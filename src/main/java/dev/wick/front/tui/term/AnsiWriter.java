package dev.wick.front.tui.term;

/** Writes escape sequences in as few bytes as it can, by knowing where the terminal's cursor is and which pen it holds. */
final class AnsiWriter {
    private static final int UNKNOWN = -1;

    private final StringBuilder out = new StringBuilder();
    private final int columns;
    private Pen pen = Pen.PLAIN;
    private int column = UNKNOWN;
    private int row = UNKNOWN;

    AnsiWriter(int columns) {
        this.columns = columns;
    }

    /** What has been written since the last call. */
    String take() {
        String written = out.toString();
        out.setLength(0);
        return written;
    }

    void clearScreen() {
        out.append("\033[m\033[2J");
        pen = Pen.PLAIN;
    }

    /** Moves the rows from {@code first} to {@code last} up by {@code distance}, or down if it is negative. */
    void scroll(int first, int last, int distance) {
        useForBlanks();
        out.append("\033[" + (first + 1) + ";" + (last + 1) + "r\033[" + ((distance > 0 ? last : first) + 1) + "H");
        out.append((distance > 0 ? "\n" : "\033M").repeat(Math.abs(distance))).append("\033[r");
        column = 0;
        row = 0;
    }

    void eraseToEndOfRow() {
        useForBlanks();
        out.append("\033[K");
    }

    void put(Glyph glyph) {
        String text = glyph.text();
        if (glyph.isBlank()) {
            useForBlanks();
        } else {
            use(glyph.pen());
        }
        out.append(text);
        // If the terminal disagrees on an unusual glyph's width, placing the next one afresh keeps the row straight.
        boolean unusual = text.length() > 1 || (text.charAt(0) >= 0x2600 && text.charAt(0) < 0x2E80);
        column = unusual || column + glyph.width() >= columns ? UNKNOWN : column + glyph.width();
    }

    /** If the cell on the left of the new place is blank, a space may be the shortest way there. */
    void moveTo(int x, int y, boolean afterBlank) {
        if (y == row && x == column) {
            return;
        }
        if (y == row && column != UNKNOWN && x > column) {
            out.append(x == column + 1 && afterBlank && !pen.showsOnSpace() ? " " : "\033[" + (x - column) + "C");
        } else if (x == 0 && row != UNKNOWN && (y == row || y == row + 1)) {
            out.append(y == row ? "\r" : "\r\n");
        } else {
            out.append("\033[" + (y + 1) + (x == 0 ? "" : ";" + (x + 1)) + "H");
        }
        column = x;
        row = y;
    }

    private void useForBlanks() {
        use(pen.showsOnSpace() ? Pen.PLAIN : pen);
    }

    private void use(Pen next) {
        out.append(next.sequenceFrom(pen));
        pen = next;
    }
}
