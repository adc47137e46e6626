package dev.wick.tool.search;

import dev.wick.tool.ToolException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses a regular expression that the engine would run out of stack or memory on: it copies what a count repeats. */
final class PatternLimits {
    private static final int MAX_NESTING = 50;
    private static final int MAX_SIZE = 2000;
    /** A count, a class, an escape or one character. */
    static final Pattern ELEMENT = Pattern.compile(String.join(
            "|",
            "(?s)\\{(?<least>\\d{1,4})(?:,(?<most>\\d{1,4})?)?}",
            "\\\\Q.*?(?:\\\\E|\\z)",
            "\\\\[pPx]\\{\\^?\\w*}",
            "\\\\.",
            "\\[\\^?+]?+(?:\\[:\\^?\\w+:]|\\\\.|[^]])*+]",
            "."));

    private PatternLimits() {}

    static void check(String expression) throws ToolException {
        requireSmall(expression.length());
        Deque<Integer> groupStarts = new ArrayDeque<>();
        int size = 0;
        int lastStart = 0;
        for (Matcher element = ELEMENT.matcher(expression); element.find(); requireSmall(size)) {
            String text = element.group();
            if (element.group("least") != null) {
                int copies =
                        Integer.parseInt(Objects.requireNonNullElse(element.group("most"), element.group("least")));
                size += (size - lastStart) * Math.max(0, copies - 1);
                continue;
            }
            if (text.equals("(")) {
                groupStarts.push(size);
            }
            if (groupStarts.size() > MAX_NESTING) {
                throw new ToolException(
                        "The pattern has over " + MAX_NESTING + " groups inside one another. Use a simpler one.");
            }
            lastStart = text.equals(")") && !groupStarts.isEmpty() ? groupStarts.pop() : size;
            size += text.startsWith("\\Q") ? text.length() : 1;
        }
    }

    private static void requireSmall(int size) throws ToolException {
        if (size > MAX_SIZE) {
            throw new ToolException(
                    "The pattern has over " + MAX_SIZE
                            + " characters once its counts are written out. Use + or * for large counts, or search in several calls.");
        }
    }
}
