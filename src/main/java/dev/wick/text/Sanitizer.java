package dev.wick.text;

import dev.wick.base.TerminalText;
import java.util.Locale;

/** The one place where text from a model, file or command is made harmless to a terminal. */
public final class Sanitizer {
    private static final int ZERO_WIDTH_JOINER = 0x200D;
    private static final int ZERO_WIDTH_NON_JOINER = 0x200C;
    private static final int TAB_STOP = 4;
    /** wick's own ornaments are of ambiguous width; where that means two cells, these stand in for them. */
    private static final String ORNAMENTS = "─│┌┐└┘╭╮╰╯┼┬┴├┤·•…↑↓▌●○◆›";

    private static final String PLAIN_ORNAMENTS = "-|+++++++++++++.*~^v|*o*>";

    private Sanitizer() {}

    /**
     * For reading: drops escape sequences and control characters, and shows only the last state of a line that was
     * redrawn after a carriage return. Keeps line feeds and tabs.
     */
    public static String clean(String text) {
        StringBuilder out = new StringBuilder(text.length());
        int lineStart = 0;
        boolean returned = false;
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            i += Character.charCount(c);
            if (c == TerminalText.ESC) {
                i = TerminalText.endOfSequence(text, i);
            } else if (c == '\r') {
                returned = true;
            } else if (c == '\n') {
                lineStart = out.append('\n').length();
                returned = false;
            } else if (c == '\b') {
                out.setLength(out.length() > lineStart ? out.offsetByCodePoints(out.length(), -1) : lineStart);
            } else if (c == '\t' || c == ZERO_WIDTH_JOINER || c == ZERO_WIDTH_NON_JOINER || !isInvisible(c)) {
                out.setLength(returned ? lineStart : out.length());
                returned = false;
                out.appendCodePoint(c);
            }
        }
        return out.toString();
    }

    /** For approving: hides nothing, and writes whatever would not show as an escape. Keeps line feeds and tabs. */
    public static String escaped(String text) {
        StringBuilder out = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            int c = text.codePointAt(i);
            boolean posesAsSpace = c != ' ' && c != 0x3000 && (Character.isSpaceChar(c) || c == 0x3164 || c == 0x2800);
            if (c == '\n' || c == '\t' || !(isInvisible(c) || posesAsSpace)) {
                out.appendCodePoint(c);
            } else {
                out.append(c == '\r' ? "\\r" : String.format(Locale.ROOT, c < 0x100 ? "\\x%02x" : "\\u{%04x}", c));
            }
        }
        return out.toString();
    }

    /**
     * For one row of cells, starting at {@code column}: expands tabs, and leaves nothing whose width terminals disagree
     * on, so an emoji sequence is drawn as its first character.
     */
    public static String drawable(String text, int column) {
        if (isPlainAscii(text)) {
            return text;
        }
        StringBuilder out = new StringBuilder(text.length());
        int cells = column;
        int previous = 0;
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            i += Character.charCount(c);
            boolean joinedEmoji = previous == ZERO_WIDTH_JOINER && Character.getType(c) == Character.OTHER_SYMBOL;
            boolean restylesEmoji = c == 0xFE0F || c == 0xFE0E || (c >= 0x1F3FB && c <= 0x1F3FF && previous > 0x2000);
            previous = c;
            if (c == '\t' || c == '\n') {
                int spaces = c == '\t' ? TAB_STOP - cells % TAB_STOP : 1;
                out.append(" ".repeat(spaces));
                cells += spaces;
            } else if (!isInvisible(c) && !joinedEmoji && !restylesEmoji) {
                int ornament = Cells.ambiguousIsWide() ? ORNAMENTS.indexOf(c) : -1;
                int drawn = ornament >= 0 ? PLAIN_ORNAMENTS.charAt(ornament) : c;
                out.appendCodePoint(drawn);
                cells += Cells.width(drawn);
            }
        }
        return out.toString();
    }

    private static boolean isPlainAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~') {
                return false;
            }
        }
        return true;
    }

    /** Controls, direction marks and other formatting characters, and halves of surrogate pairs. */
    private static boolean isInvisible(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> true;
            default -> false;
        };
    }
}
