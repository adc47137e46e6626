package dev.wick.config;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Suggests what a mistyped name was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** {@code Did you mean "x"?} with the nearest of {@code known}, which is not empty. */
    public static String suggest(String typed, Collection<String> known) {
        String lower = typed.toLowerCase(Locale.ROOT);
        return "Did you mean \""
                + Collections.min(
                        known, Comparator.comparingInt(name -> distance(lower, name.toLowerCase(Locale.ROOT))))
                + "\"?";
    }

    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, 1 + Math.min(row[j], row[j - 1]));
            }
        }
        return row[b.length()];
    }
}
