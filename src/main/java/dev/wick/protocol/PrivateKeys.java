package dev.wick.protocol;

import dev.wick.base.Untranslated;
import java.util.regex.Pattern;

/** Masks the body of a private key in a text that shows the key's first or last line. The text keeps its number of lines. */
public final class PrivateKeys {
    @Untranslated
    static final String MASK = "[masked private key]";

    @Untranslated
    private static final String NAME = "PRIVATE KEY";

    /** JSON writes a line's end as two characters, and source code has both kinds. */
    private static final Pattern AFTER_LINE = Pattern.compile("(?<=\n)|(?<=\\\\n)(?![ \t\r\"'+,;)\\\\]*+\n)");

    private static final Pattern BEGIN = Pattern.compile("-----BEGIN [A-Z ]{0,20}" + NAME);
    private static final Pattern END = Pattern.compile("-----END [A-Z ]{0,20}" + NAME);
    /** With a capital, which tells it from a hash, and not the start of a longer path. */
    private static final Pattern FULL_LINE =
            Pattern.compile("(?<![A-Za-z0-9+/])(?=[a-z0-9+/]*+[A-Z])[A-Za-z0-9+/]{60,}+=*+(?![._:]|-(?!----))");

    private static final Pattern SHORT_LINE =
            Pattern.compile("(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{2,}+=*(?=(\\\\++n)?[\\s\"'+,;\\\\]*+$)");
    /** An encrypted key has these between its first line and its body. */
    private static final int MAX_HEADER_LINES = 3;

    private PrivateKeys() {}

    public static boolean mayBeIn(String text) {
        return text.contains(NAME);
    }

    public static String mask(String text) {
        if (!mayBeIn(text)) {
            return text;
        }
        String[] lines = AFTER_LINE.split(text, -1);
        for (int first = 0; first < lines.length; first++) {
            int end = first;
            while (end < lines.length && FULL_LINE.matcher(lines[end]).find()) {
                end++;
            }
            if (end > first
                    && (has(BEGIN, lines, first - 1 - MAX_HEADER_LINES, first) || has(END, lines, end - 1, end + 1))) {
                for (int at = first; at < end; at++) {
                    lines[at] = FULL_LINE.matcher(lines[at]).replaceAll(MASK);
                }
                if (has(END, lines, end + 1, end + 1)) {
                    lines[end] = SHORT_LINE.matcher(lines[end]).replaceFirst(MASK);
                }
            }
            first = end;
        }
        return String.join("", lines);
    }

    private static boolean has(Pattern mark, String[] lines, int from, int to) {
        for (int at = Math.max(0, from); at <= to && at < lines.length; at++) {
            if (mark.matcher(lines[at]).find()) {
                return true;
            }
        }
        return false;
    }
}
