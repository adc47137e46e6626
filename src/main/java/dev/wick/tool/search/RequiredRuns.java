package dev.wick.tool.search;

import com.google.re2j.Pattern;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import org.jspecify.annotations.Nullable;

/**
 * Reads a valid RE2 pattern for runs of characters, one of which every match must hold. For {@code (get|set)\w*} they are
 * "get" and "set". A place in a run may take any character of a class, as in {@code [qz]{2}\d}.
 */
final class RequiredRuns {
    /** Flags, quoted text, characters given by number or by script, and braces that only look like a count. */
    private static final java.util.regex.Pattern NOT_FOLLOWED =
            java.util.regex.Pattern.compile("\\(\\?[a-zA-OQ-Z)-]|\\\\[QxpP0-9]|[{,]0\\d");

    private static final String IGNORE_CASE = "(?i)";
    private static final int ASCII = 128;

    /** One character of a run, or with {@code repeats} one or more. */
    record Place(BitSet characters, boolean repeats) {}

    private final Deque<String> elements = new ArrayDeque<>();
    private final boolean ignoresCase;

    private RequiredRuns(String pattern) {
        ignoresCase = pattern.startsWith(IGNORE_CASE);
        String rest = pattern.substring(ignoresCase ? IGNORE_CASE.length() : 0);
        if (!NOT_FOLLOWED.matcher(rest).find()) {
            PatternLimits.ELEMENT
                    .matcher(rest)
                    .results()
                    .map(MatchResult::group)
                    .forEach(elements::add);
        }
    }

    /** Empty if that cannot be said of the pattern. */
    static List<List<Place>> of(String pattern) {
        return new RequiredRuns(pattern).alternatives();
    }

    /** How seldom the commonest of the runs turns up by chance, in bits. */
    static double rarity(List<List<Place>> runs) {
        return runs.stream()
                .mapToDouble(run -> run.stream()
                        .mapToDouble(place ->
                                Math.log((double) ASCII / place.characters().cardinality()) / Math.log(2))
                        .sum())
                .min()
                .orElse(0);
    }

    private List<List<Place>> alternatives() {
        List<List<Place>> runs = new ArrayList<>();
        boolean eachHasOne = true;
        do {
            List<List<Place>> best = sequence();
            eachHasOne &= !best.isEmpty();
            runs.addAll(best);
        } while ("|".equals(elements.poll()));
        return eachHasOne ? runs : List.of();
    }

    private List<List<Place>> sequence() {
        List<List<Place>> best = List.of();
        List<Place> run = new ArrayList<>();
        while (!elements.isEmpty()
                && !elements.peek().equals("|")
                && !elements.peek().equals(")")) {
            String element = elements.remove();
            List<List<Place>> inner = element.equals("(") ? group() : List.of();
            BitSet characters = charactersOf(element);
            boolean repeats = isCount(elements.peek());
            int copies = leastCopies();
            if (copies > 0 && !characters.isEmpty()) {
                run.addAll(Collections.nCopies(copies, new Place(characters, repeats)));
            } else {
                best = rarer(rarer(best, List.of(run)), copies > 0 ? inner : List.of());
                run = new ArrayList<>();
            }
        }
        return rarer(best, List.of(run));
    }

    private List<List<Place>> group() {
        if ("?".equals(elements.peek())) {
            String element = "";
            while (!element.equals(":") && !element.equals(">")) {
                element = elements.remove();
            }
        }
        return alternatives();
    }

    /** Takes the counts that follow an element. */
    private int leastCopies() {
        if (!isCount(elements.peek())) {
            return 1;
        }
        String count = elements.remove();
        int least = count.equals("+") ? 1 : 0;
        if (count.startsWith("{")) {
            least = Integer.parseInt(count.split("[{,}]", -1)[1]);
        }
        if ("?".equals(elements.peek())) {
            elements.remove(); // it only asks for the shortest match
        }
        while (isCount(elements.peek())) {
            elements.remove();
            least = 0;
        }
        return least;
    }

    /** None for what is no single character, and for a class that reaches beyond ASCII. The engine itself says what a class holds. */
    private BitSet charactersOf(String element) {
        BitSet characters = new BitSet();
        if (element.length() == 1 && "(.^$".indexOf(element.charAt(0)) < 0 && !ignoresCase) {
            characters.set(element.charAt(0));
        } else if (element.matches("[ -~&&[^(.^$]]|\\\\[dswt\\p{Punct}]|\\[(?!\\^)(?!.*(\\\\[DSW]|:\\^))[ -~]*")) {
            Pattern one = Pattern.compile(element, ignoresCase ? Pattern.CASE_INSENSITIVE : 0);
            for (char c = 0; c < ASCII; c++) {
                characters.set(c, one.matches(String.valueOf(c)));
            }
        }
        return characters;
    }

    private static boolean isCount(@Nullable String element) {
        return element != null && element.matches("[*+?]|\\{.+}");
    }

    private static List<List<Place>> rarer(List<List<Place>> one, List<List<Place>> other) {
        return rarity(other) > rarity(one) ? other : one;
    }
}
