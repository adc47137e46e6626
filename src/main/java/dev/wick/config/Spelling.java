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

    /** Like {@link #suggest}, but "" if no name is near, since the word may then mean something that wick does not have. */
    static String suggestIfNear(String typed, Collection<String> known) {
        String lower = typed.toLowerCase(Locale.ROOT);
        boolean isNear = known.stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .anyMatch(name ->
                        EditDistance.between(lower, name) <= Math.max(2, typed.length() / 3) || name.contains(lower));
        return isNear ? suggest(typed, known) : "";
    }
}
