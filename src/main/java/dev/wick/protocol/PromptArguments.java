package dev.wick.protocol;

import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts the words after a prompt command into its template, part by part, and keeps track of those that were used. */
public final class PromptArguments {
    private static final Pattern PLACE = Pattern.compile("\\$ARGUMENTS(?:\\[(\\d)])?|\\$(\\d)(?![\\d.,]?\\d)");

    /** Decides how the {@code words} are written at one place of the template. */
    public interface Speller {
        String spell(MatchResult place, List<String> words);
    }

    private final String arguments;
    private final List<String> words;
    private final int first;
    private final BitSet used = new BitSet();

    /** $1 is the first argument, unless the template uses $0. */
    public PromptArguments(String template, String arguments) {
        this.arguments = arguments;
        this.words = Pattern.compile("\"([^\"]*)\"|([^\\s\u3000]+)")
                .matcher(arguments)
                .results()
                .map(word -> Objects.requireNonNullElse(word.group(1), word.group()))
                .toList();
        this.first = Pattern.compile("\\$0(?![\\d.,]?\\d)").matcher(template).find() ? 0 : 1;
    }

    public String fill(String text) {
        return fill(text, (place, meant) -> place.group().equals("$ARGUMENTS") ? arguments : meant.get(0));
    }

    /** A number with no argument stays, since it may be a price. */
    public String fill(String text, Speller speller) {
        return PLACE.matcher(text).replaceAll(place -> Matcher.quoteReplacement(valueAt(place, speller)));
    }

    /** No argument is lost: if the template left one out, all of them follow the prompt. */
    public String complete(String filled) {
        return used.nextClearBit(0) >= words.size() ? filled : (filled + "\n\n" + arguments).strip();
    }

    private String valueAt(MatchResult place, Speller speller) {
        if (place.group(1) == null && place.group(2) == null) {
            used.set(0, words.size());
            return speller.spell(place, words);
        }
        int index =
                place.group(1) != null ? Integer.parseInt(place.group(1)) : Integer.parseInt(place.group(2)) - first;
        if (index < 0 || index >= words.size()) {
            return place.group();
        }
        used.set(index);
        return speller.spell(place, List.of(words.get(index)));
    }
}
