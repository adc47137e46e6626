package dev.wick.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Compares what a check printed before and after an edit. It knows no checker's format. */
final class NewErrors {
    /** An edit moves the errors below it, and changes totals such as "2 errors". */
    private static final Pattern NUMBER = Pattern.compile("\\b\\d++(?:( \\p{L}+?)s?\\b)?");
    /** The source that checkers quote around an error, and their marks under it. */
    private static final Pattern QUOTED_SOURCE = Pattern.compile("[\\s>]*+\\d*+\\s*+[|│].*|[\\s^~]*+");

    private NewErrors() {}

    /** The lines of {@code after} that {@code before} lacks, apart from their numbers. */
    static List<String> between(String before, String after) {
        if (before.isEmpty()) {
            return after.stripTrailing().lines().toList();
        }
        List<String> old = new ArrayList<>(before.lines().toList());
        List<String> changed = lacking(old, after.lines().toList(), UnaryOperator.identity());
        old.replaceAll(NewErrors::withoutNumbers);
        List<String> added = lacking(old, changed, NewErrors::withoutNumbers);
        return added.stream().allMatch(QUOTED_SOURCE.asMatchPredicate()) ? List.of() : added;
    }

    /** Takes each line that it finds out of {@code old}, so that one more of the same error counts as new. */
    private static List<String> lacking(List<String> old, List<String> lines, UnaryOperator<String> spelling) {
        List<String> lacking = new ArrayList<>();
        for (String line : lines) {
            if (!old.remove(spelling.apply(line))) {
                lacking.add(line);
            }
        }
        return lacking;
    }

    private static String withoutNumbers(String line) {
        return NUMBER.matcher(line).replaceAll("0$1").replaceAll("\\s+", " ");
    }
}
