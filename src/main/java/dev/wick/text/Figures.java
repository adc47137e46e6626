package dev.wick.text;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Numbers in the few cells that a status line can spare. */
public final class Figures {
    private Figures() {}

    public static String duration(long millis) {
        if (millis < 1000) {
            return millis + "ms";
        }
        return millis < 10_000 ? tenths(millis / 100) + "s" : seconds(millis);
    }

    public static String seconds(long millis) {
        long seconds = millis / 1000;
        return seconds < 60 ? seconds + "s" : seconds / 60 + "m" + (seconds % 60 < 10 ? "0" : "") + seconds % 60 + "s";
    }

    /** Like {@link #seconds}, for a time that may be hours. */
    public static String span(long seconds) {
        return seconds < 3600 ? seconds(1000 * Math.max(0, seconds)) : seconds / 3600 + "h" + seconds % 3600 / 60 + "m";
    }

    public static String tokens(long count) {
        if (count < 1000) {
            return String.valueOf(count);
        }
        return count < 1_000_000 ? tenths(count / 100) + "k" : tenths(count / 100_000) + "M";
    }

    public static String dollars(double amount) {
        return amount > 0 && amount < 0.0001
                ? "<$0.0001"
                : "$"
                        + BigDecimal.valueOf(amount)
                                .setScale(amount < 0.001 ? 4 : amount < 1 ? 3 : 2, RoundingMode.HALF_UP)
                                .toPlainString();
    }

    /** How long ago, in its largest unit. */
    public static String age(long millis) {
        long minutes = Math.max(0, millis) / 60_000;
        return minutes < 1
                ? "just now"
                : (minutes < 60 ? minutes + "m" : minutes < 48 * 60 ? minutes / 60 + "h" : minutes / (24 * 60) + "d")
                        + " ago";
    }

    private static String tenths(long tenths) {
        return tenths / 10 + "." + tenths % 10;
    }

    /** "1 line", "2 lines". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
