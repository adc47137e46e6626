package dev.wick.base;

import java.time.Duration;
import java.util.Locale;

/** Times as the user's clock shows them. */
public final class LocalClock {
    private LocalClock() {}

    /** With the date, if it is not within the next 20 hours. */
    public static String show(long epochMillis) {
        boolean isSoon =
                epochMillis - System.currentTimeMillis() < Duration.ofHours(20).toMillis();
        return String.format(Locale.ROOT, isSoon ? "%tR" : "%1$tF %1$tR", epochMillis);
    }
}
