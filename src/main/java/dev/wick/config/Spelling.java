package dev.wick.config;

import dev.wick.base.EditDistance;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;

/** Suggests what a mistyped name was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** {@code Did you mean "x"?} with the nearest of {@code known}, which is not empty. */
    public static String suggest(String typed, Collection<String> known) {
        String lower = typed.toLowerCase(Locale.ROOT);
        return "Did you mean \""
                + Collections.min(
                        known,
                        Comparator.comparingInt(name -> EditDistance.between(lower, name.toLowerCase(Locale.ROOT))))
                + "\"?";
    }
}
