package dev.wick.config;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.EditDistance;
import dev.wick.base.Phrase;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;

/** Suggests what a mistyped name was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** {@code Did you mean "x"?} with the nearest of {@code known}, which is not empty. */
    public static Phrase suggest(String typed, Collection<String> known) {
        String lower = typed.toLowerCase(Locale.ROOT);
        return phrase(
                "Did you mean \"{0}\"?",
                Collections.min(
                        known,
                        Comparator.comparingInt(name -> EditDistance.between(lower, name.toLowerCase(Locale.ROOT)))));
    }

    /** Like {@link #suggest}, but empty if no name is near, since the word may then mean something that wick does not have. */
    static Phrase suggestIfNear(String typed, Collection<String> known) {
        String lower = typed.toLowerCase(Locale.ROOT);
        boolean isNear = known.stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .anyMatch(name ->
                        EditDistance.between(lower, name) <= Math.max(2, typed.length() / 3) || name.contains(lower));
        return isNear ? suggest(typed, known) : Phrase.NONE;
    }
}
