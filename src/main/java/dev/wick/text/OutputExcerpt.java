package dev.wick.text;

import dev.wick.protocol.Event;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The few lines of a command's output that matter. */
public final class OutputExcerpt {
    private static final int FAILURE_LINES = 4;
    private static final int SUCCESS_LINES = 2;
    private static final int SEARCHED_CHARS = 20_000;
    private static final Pattern FAILURE = Pattern.compile(
            "(?i)\\b(\\w*error|errors|fail(ed|ure|ures)?|fatal|panic(ked)?|\\w*exception|not found|denied)\\b|错误|失败|エラー|失敗");

    private OutputExcerpt() {}

    /** Of a failure, the lines that name one, and otherwise just the last lines. They are clean text. */
    public static List<String> of(Event.ToolFinished finished) {
        String text = finished.output();
        List<String> all = Sanitizer.clean(text.substring(Math.max(0, text.length() - SEARCHED_CHARS)))
                .lines()
                .filter(line -> line.codePoints().anyMatch(Character::isLetterOrDigit))
                .map(String::strip)
                .toList();
        if (finished.status() == Event.ToolFinished.Status.DONE) {
            return last(all, SUCCESS_LINES);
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
