package dev.wick.agent;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import java.util.Locale;
import java.util.regex.Pattern;

/** Tells a plan from an answer or a question, by the wordings in {@code plan-mode.json}. */
final class Plans {
    private static final int MAX_LINE = 400;
    private static final Json TABLE = Resources.json("plan-mode.json");
    private static final Pattern TITLE = Pattern.compile(TABLE.get("title").text());
    private static final Pattern NOT_TITLE =
            Pattern.compile(TABLE.get("notTitle").text());
    private static final String VERB = "(" + TABLE.get("verbs").text() + ")\\b(?![._(/-]\\w)";
    /** A step may first say where, as in "- `main.py`: add a flag" or "1. In main.py, add a flag". */
    private static final Pattern STEP =
            Pattern.compile("([-+•] |\\d+[.)、．]|step \\d+[.:]?) *((in )?\\S+[:,] |(first|then|finally) )?(" + VERB
                    + "|.*(" + TABLE.get("stepWords").text() + ")).*(?<![?？])");

    private static final Pattern INTENT =
            Pattern.compile("(^|[.:,] )" + TABLE.get("intent").text() + " " + VERB);

    private Plans() {}

    static boolean isOne(String reply) {
        int steps = 0;
        boolean isFirst = true;
        for (String source :
                reply.lines().map(String::strip).filter(line -> !line.isEmpty()).toList()) {
            String line = withoutMarks(source);
            boolean isHeading = isFirst
                    || source.startsWith("#")
                    || source.startsWith("**")
                    || line.matches("(\\w+ ?)?plan:.*|.*[:：]");
            if ((isHeading
                            && TITLE.matcher(line).find()
                            && !NOT_TITLE.matcher(line).find())
                    || INTENT.matcher(line).find()) {
                return true;
            }
            steps += STEP.matcher(line).matches() ? 1 : 0;
            isFirst = false;
        }
        return steps >= 2;
    }

    private static String withoutMarks(String line) {
        return line.substring(0, Math.min(line.length(), MAX_LINE))
                .toLowerCase(Locale.ROOT)
                .replace('’', '\'')
                .replaceFirst("^\\* ", "- ")
                .replaceAll("[#*`]|\\[ ] ", "")
                .strip();
    }
}
