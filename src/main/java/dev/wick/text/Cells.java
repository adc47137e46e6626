package dev.wick.text;

/** How many terminal cells text takes. A glyph is a character with the zero-width marks that follow it. */
public final class Cells {
    /** A fact about the one terminal that this process draws on, set before the first frame. */
    private static volatile boolean ambiguousIsWide;

    private Cells() {}

    public static void setAmbiguousWide(boolean wide) {
        ambiguousIsWide = wide;
    }

    static boolean ambiguousIsWide() {
        return ambiguousIsWide;
    }

    public static int width(int codePoint) {
        if (codePoint < 0xA1) {
            return 1;
        }
        if (codePoint >= 0x2500 && codePoint <= 0x254B) {
            return ambiguousIsWide ? 2 : 1; // box drawing, of which every frame has whole rows
        }
        int type = Character.getType(codePoint);
        boolean joinsHangul =
                (codePoint >= 0x1160 && codePoint <= 0x11FF) || (codePoint >= 0xD7B0 && codePoint <= 0xD7FF);
        if (type == Character.NON_SPACING_MARK || type == Character.ENCLOSING_MARK || joinsHangul) {
            return 0;
        }
        return WidthTable.isWide(codePoint) || (ambiguousIsWide && WidthTable.isAmbiguous(codePoint)) ? 2 : 1;
    }

    public static int width(String text) {
        return width(text, 0, text.length());
    }

    public static int width(String text, int from, int to) {
        int cells = 0;
        for (int i = from; i < to; ) {
            int c = text.codePointAt(i);
            cells += width(c);
            i += Character.charCount(c);
        }
        return cells;
    }

    /** Where the glyph that starts at {@code start} ends. The two halves of a flag are one glyph. */
    public static int glyphEnd(String text, int start) {
        int first = text.codePointAt(start);
        int end = start + Character.charCount(first);
        if (isFlagHalf(first) && end < text.length() && isFlagHalf(text.codePointAt(end))) {
            end += 2;
        }
        while (end < text.length() && width(text.codePointAt(end)) == 0) {
            end += Character.charCount(text.codePointAt(end));
        }
        return end;
    }

    /** The end of the longest run of whole glyphs from {@code start} that fits in {@code cells}. */
    public static int fit(String text, int start, int cells) {
        int end = start;
        for (int used = 0; end < text.length(); ) {
            int next = glyphEnd(text, end);
            used += width(text, end, next);
            if (used > cells) {
                break;
            }
            end = next;
        }
        return end;
    }

    private static boolean isFlagHalf(int codePoint) {
        return codePoint >= 0x1F1E6 && codePoint <= 0x1F1FF;
    }
}
