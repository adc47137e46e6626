package dev.wick.policy.shell;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The shell's brace expansion, as in {@code src/{a,b}.py} and {@code part{1..3}}. */
public final class Braces {
    private static final int MAX_WORDS = 256;
    private static final int MAX_LENGTH = 2000;
    /** The innermost pair, which may hold references but is not one. */
    private static final Pattern PAIR = Pattern.compile("(?<!\\$)\\{((?:\\$\\{\\w++}|[^{}])*+)}");

    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})\\.\\.(\\d{1,9})|([a-zA-Z])\\.\\.([a-zA-Z])");

    /** A range that is left as it is: one with a step, a sign or too many digits. */
    private static final Pattern OTHER_RANGE = Pattern.compile("\\{-?\\w++\\.\\.[-\\w.]++}");

    /** Pairs that do not nest, and ranges without leading zeros. */
    private static final Pattern SIMPLE =
            Pattern.compile("(?:[_=]++|\\{[_]*+(?:,[_]*+)++}|\\{(?:0|[1-9]\\d?)\\.\\.(?:0|[1-9]\\d?)})++"
                    .replace("_", "\\w\\p{L}./*@+\\-"));

    private Braces() {}

    /** {@code source} is a word as it was written. */
    static boolean areSimple(String source) {
        return source.length() <= MAX_LENGTH && SIMPLE.matcher(source).matches();
    }

    /** Whether {@link #expand} gives just the words that bash gives. */
    public static boolean expandsExactly(Word word) {
        return word.onlyBraces()
                && expand(word).stream().noneMatch(each -> each.text().equals(Word.UNKNOWN));
    }

    /** Whether {@code expanded}, which {@link #expand} has made of a word, may lack some of the shell's words. */
    public static boolean areCut(Word word, List<Word> expanded) {
        if (!word.splits() || word.text().equals(Word.UNKNOWN)) {
            return false;
        }
        String last = expanded.get(expanded.size() - 1).text();
        return last.length() > MAX_LENGTH
                ? PAIR.matcher(last).find()
                : last.equals(Word.UNKNOWN)
                        || expanded.stream()
                                .anyMatch(
                                        each -> OTHER_RANGE.matcher(each.text()).find());
    }

    /** Past the limits, the last word is an unknown one. */
    public static List<Word> expand(Word word) {
        if (!word.splits() || word.text().length() > MAX_LENGTH) {
            return List.of(word);
        }
        List<String> finished = new ArrayList<>();
        Deque<String> open = new ArrayDeque<>(List.of(word.text()));
        for (int steps = 0; !open.isEmpty() && steps < MAX_WORDS * 4 && finished.size() < MAX_WORDS; steps++) {
            String text = open.pop();
            List<String> next = expandedOnce(text);
            if (next.isEmpty()) {
                finished.add(text);
            }
            for (int at = next.size() - 1; at >= 0; at--) {
                open.push(next.get(at));
            }
        }
        if (!open.isEmpty()) {
            finished.add(Word.UNKNOWN);
        }
        return finished.stream().map(word::withText).toList();
    }

    private static List<String> expandedOnce(String text) {
        Matcher pair = PAIR.matcher(text);
        while (pair.find()) {
            List<String> choices = choicesIn(pair.group(1));
            if (!choices.isEmpty()) {
                return choices.stream()
                        .map(choice -> text.substring(0, pair.start()) + choice + text.substring(pair.end()))
                        .toList();
            }
        }
        return List.of();
    }

    private static List<String> choicesIn(String content) {
        Matcher range = RANGE.matcher(content);
        if (!range.matches()) {
            return content.contains(",") ? List.of(content.split(",", -1)) : List.of();
        }
        boolean letters = range.group(3) != null;
        int first = letters ? range.group(3).charAt(0) : Integer.parseInt(range.group(1));
        int last = letters ? range.group(4).charAt(0) : Integer.parseInt(range.group(2));
        boolean isPadded = content.matches("(.*\\.)?0\\d.*");
        int width = isPadded ? Math.max(range.group(1).length(), range.group(2).length()) : 1;
        return IntStream.iterate(first, value -> value + Integer.signum(last - first))
                .limit(Math.min(Math.abs(last - first), MAX_WORDS) + 1L)
                .mapToObj(value ->
                        letters ? Character.toString(value) : String.format(Locale.ROOT, "%0" + width + "d", value))
                .toList();
    }
}
