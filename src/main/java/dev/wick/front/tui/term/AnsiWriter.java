package dev.wick.front.tui.term;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.googlecode.lanterna.SGR;
import com.googlecode.lanterna.TextCharacter;
import com.googlecode.lanterna.TextColor;
import com.googlecode.lanterna.screen.ScreenBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes escape sequences in as few bytes as it can, by knowing where the terminal's cursor is and which pen it holds. */
final class AnsiWriter {
    /** Lanterna has no dim, so a modifier that terminals lack stands for it. */
    static final SGR DIM = SGR.FRAKTUR;

    private static final TextCharacter BLANK = Cell.BLANK;
    private static final int UNKNOWN = -1;

    private final StringBuilder out = new StringBuilder();
    private TextCharacter pen = BLANK;
    private int column = UNKNOWN;
    private int row = UNKNOWN;
    private final Map<String, String> standIns = new HashMap<>();
    /** By how many cells the terminal may find this row's text wider than wick does. */
    private int doubt;

    private boolean mayWrap;

    static boolean showsOnSpace(TextCharacter pen) {
        return !isDefault(pen.getBackgroundColor()) || pen.isUnderlined() || pen.isReversed() || pen.isCrossedOut();
    }

    void standIn(String glyph, String ascii) {
        standIns.put(glyph, ascii);
    }

    /**
     * What has been written since the last call. Wrapping at the edge is off only inside an update that may reach it, so that
     * a link which drops between two leaves a usable shell.
     */
    String take() {
        String written = mayWrap ? "\033[?7l" + out + "\033[?7h" : out.toString();
        mayWrap = false;
        out.setLength(0);
        return written;
    }

    void clearScreen() {
        out.append("\033[m\033[2J");
        pen = BLANK;
        column = UNKNOWN;
        row = UNKNOWN;
    }

    /** Moves the rows from {@code first} to {@code last} up by {@code distance}, or down if it is negative. */
    void scroll(int first, int last, int distance) {
        use(BLANK);
        out.append("\033[" + (first + 1) + ";" + (last + 1) + "r\033[" + ((distance > 0 ? last : first) + 1) + "H");
        out.append((distance > 0 ? "\n" : "\033M").repeat(Math.abs(distance))).append("\033[r");
        column = 0;
        row = 0;
    }

    /** Writes the cells of row {@code y} that differ. A wide character covers the cell on its right. */
    @SuppressWarnings("ReferenceEquality") // most rows hold the very same cells, and this is the quickest test for that
    void updateRow(ScreenBuffer shown, ScreenBuffer wanted, int y) {
        int columns = wanted.getSize().getColumns();
        int untouched = 0;
        while (untouched < columns && wanted.getCharacterAt(untouched, y) == shown.getCharacterAt(untouched, y)) {
            untouched++;
        }
        if (untouched == columns) {
            return;
        }
        doubt = 0;
        boolean wasCovered = false;
        boolean isCovered = false;
        for (int x = 0; x < columns; x++) {
            TextCharacter cell = wanted.getCharacterAt(x, y);
            TextCharacter old = shown.getCharacterAt(x, y);
            boolean same = cell.equals(old) || (isBlank(cell) && isBlank(old));
            if (!isCovered && (wasCovered || !same)) {
                moveTo(wanted, x, y);
                use(cell);
                if (isBlankFrom(wanted, x, y)) {
                    out.append("\033[K");
                    return;
                }
                put(cell, columns);
            }
            wasCovered = old.isDoubleWidth();
            isCovered = cell.isDoubleWidth();
        }
    }

    void moveTo(ScreenBuffer wanted, int x, int y) {
        if (y == row && x == column) {
            return;
        }
        if (y == row && column != UNKNOWN && x > column) {
            boolean overOneBlank = x == column + 1
                    && isBlank(wanted.getCharacterAt(column, y))
                    && (column == 0 || !wanted.getCharacterAt(column - 1, y).isDoubleWidth());
            out.append(overOneBlank && !showsOnSpace(pen) ? " " : "\033[" + (x - column) + "C");
        } else if (x == 0 && row != UNKNOWN && (y == row || y == row + 1)) {
            out.append(y == row ? "\r" : "\r\n");
        } else {
            out.append("\033[" + (y + 1) + (x == 0 ? "" : ";" + (x + 1)) + "H");
        }
        column = x;
        row = y;
    }

    private void put(TextCharacter cell, int columns) {
        String text = cell.getCharacterString();
        String ascii = standIns.get(text);
        if (ascii != null) {
            text = cell.isDoubleWidth() ? ascii + " " : ascii;
        }
        out.append(text);
        column += cell.isDoubleWidth() ? 2 : 1;
        doubt += text.length() > 1 || text.charAt(0) > '~' ? text.length() : 0;
        mayWrap |= column + doubt >= columns;
        // If the terminal disagrees on an unusual glyph's width, placing the next one afresh keeps the row straight.
        boolean unusual = text.length() > 1 || (text.charAt(0) >= 0x2600 && text.charAt(0) < 0x2E80);
        if (unusual || column >= columns) {
            column = UNKNOWN;
        }
    }

    /** Writes the shortest sequence after which the terminal can draw {@code next}. */
    private void use(TextCharacter next) {
        if (isBlank(next) && !showsOnSpace(pen)) {
            return;
        }
        boolean reset = !next.getModifiers().containsAll(pen.getModifiers())
                || (isDefault(next.getForegroundColor()) && !isDefault(pen.getForegroundColor()))
                || (isDefault(next.getBackgroundColor()) && !isDefault(pen.getBackgroundColor()));
        TextCharacter from = reset ? BLANK : pen;
        List<String> codes = new ArrayList<>();
        for (SGR modifier : next.getModifiers()) {
            if (!from.getModifiers().contains(modifier)) {
                codes.add(code(modifier));
            }
        }
        if (!next.getForegroundColor().equals(from.getForegroundColor())) {
            codes.add(new String(next.getForegroundColor().getForegroundSGRSequence(), UTF_8));
        }
        if (!next.getBackgroundColor().equals(from.getBackgroundColor())) {
            codes.add(new String(next.getBackgroundColor().getBackgroundSGRSequence(), UTF_8));
        }
        if (reset || !codes.isEmpty()) {
            out.append(reset && !codes.isEmpty() ? "\033[0;" : "\033[")
                    .append(String.join(";", codes))
                    .append('m');
        }
        pen = next;
    }

    private static boolean isBlank(TextCharacter cell) {
        return BLANK.equals(cell) || (cell.getCharacterString().equals(" ") && !showsOnSpace(cell));
    }

    private static boolean isBlankFrom(ScreenBuffer buffer, int first, int y) {
        for (int x = first; x < buffer.getSize().getColumns(); x++) {
            if (!isBlank(buffer.getCharacterAt(x, y))) {
                return false;
            }
        }
        return true;
    }

    private static String code(SGR modifier) {
        return switch (modifier) {
            case BOLD -> "1";
            case FRAKTUR -> "2";
            case ITALIC -> "3";
            case UNDERLINE -> "4";
            case BLINK -> "5";
            case REVERSE -> "7";
            case CROSSED_OUT -> "9";
            case BORDERED -> "51";
            case CIRCLED -> "52";
        };
    }

    private static boolean isDefault(TextColor color) {
        return color.equals(TextColor.ANSI.DEFAULT);
    }
}
