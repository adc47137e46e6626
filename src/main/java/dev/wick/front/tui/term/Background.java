package dev.wick.front.tui.term;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a terminal has said of its background. */
enum Background {
    UNKNOWN,
    DARK,
    LIGHT;

    /** {@code colour} is the answer to OSC 11, as in "rgb:ffff/ffff/dddd". Each part has one to four digits. */
    static Background of(String colour) {
        Matcher parts = Pattern.compile("rgba?:(\\p{XDigit}{1,4})/(\\p{XDigit}{1,4})/(\\p{XDigit}{1,4})(/.*)?")
                .matcher(colour);
        if (!parts.matches()) {
            return UNKNOWN;
        }
        double brightness = 0.3 * share(parts.group(1)) + 0.59 * share(parts.group(2)) + 0.11 * share(parts.group(3));
        return brightness > 0.5 ? LIGHT : DARK;
    }

    private static double share(String digits) {
        return Integer.parseInt(digits, 16) / (Math.pow(16, digits.length()) - 1);
    }
}
