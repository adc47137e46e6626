package dev.wick.text;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import dev.wick.protocol.Event;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The few lines of a command's output that matter. */
public final class OutputExcerpt {
    private static final int FAILURE_LINES = 4;
    private static final int SUCCESS_LINES = 2;
    private static final int SEARCHED_CHARS = 40_000;
    private static final int LINE_CHARS = 500;
    private static final Json TABLE = Resources.json("failures.json");
    private static final List<Pattern> CAUSES =
            TABLE.get("causes").items(cause -> Pattern.compile(cause.text(), Pattern.MULTILINE));
    private static final Pattern TOTAL = Pattern.compile(TABLE.get("total").text());
    private static final Pattern FAILURE = Pattern.compile(TABLE.get("word").text());

    private OutputExcerpt() {}

    /** Of a failure, the lines that name one, and otherwise just the last lines. They are clean text. */
    public static List<String> of(Event.ToolFinished finished) {
        String text = finished.output();
        List<String> all = Sanitizer.clean(text.substring(Math.max(0, text.length() - SEARCHED_CHARS)))
                .lines()
                .filter(line -> line.codePoints().anyMatch(Character::isLetterOrDigit))
                .map(line ->
                        line.substring(0, Math.min(line.length(), LINE_CHARS)).strip())
                .toList();
        if (finished.status() == Event.ToolFinished.Status.DONE) {
            return last(all, SUCCESS_LINES);
        }
        String searched = String.join("\n", all);
        for (Pattern cause : CAUSES) {
            List<String> why = cause.matcher(searched)
                    .results()
                    .flatMap(found -> found.group().lines())
                    .distinct()
                    .toList();
            if (!why.isEmpty()) {
                List<String> total = why.size() == FAILURE_LINES
                        ? List.of()
                        : last(all.stream().filter(TOTAL.asMatchPredicate()).toList(), 1);
                return Stream.concat(why.stream().limit(FAILURE_LINES - total.size()), total.stream())
                        .toList();
            }
        }
        List<String> failures = all.stream()
                .filter(line -> FAILURE.matcher(line).find())
                .distinct()
                .toList();
        if (failures.isEmpty()) {
            return last(all, FAILURE_LINES);
        }
        // The first is often the cause, and the last line the sum.
        Set<String> chosen = new LinkedHashSet<>(failures.subList(0, Math.min(2, failures.size())));
        chosen.addAll(last(failures, 1));
        chosen.addAll(last(all, 1));
        return List.copyOf(chosen);
    }

    private static List<String> last(List<String> lines, int count) {
        return lines.subList(Math.max(0, lines.size() - count), lines.size());
    }
}
