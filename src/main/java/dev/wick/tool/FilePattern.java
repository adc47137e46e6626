package dev.wick.tool;

import dev.wick.base.Glob;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A pattern for files, such as {@code *.py}, {@code src/*.{ts,tsx}} or {@code !*.md}. One without a slash matches at any depth. */
public final class FilePattern {
    private static final int MAX_ALTERNATIVES = 64;
    private static final Pattern BRACES = Pattern.compile("\\{([^{}]*,[^{}]*)}");

    private final boolean negated;
    private final List<Glob> globs;

    /** "" matches every file. */
    public FilePattern(String pattern) throws ToolException {
        negated = pattern.startsWith("!");
        String list =
                pattern.isEmpty() ? "*" : pattern.substring(negated ? 1 : 0).replaceFirst("^\\./", "");
        globs =
                alternatives(list.contains(",") && !list.contains("{") ? "{" + list.replace(", ", ",") + "}" : list)
                        .stream()
                        .map(glob -> new Glob(glob.contains("/") ? glob : "**/" + glob))
                        .toList();
    }

    /** Takes one file's path from each of the folders that the pattern may start at. */
    public boolean matches(String... paths) {
        return negated != Stream.of(paths).anyMatch(path -> globs.stream().anyMatch(glob -> glob.matches(path)));
    }

    private static List<String> alternatives(String pattern) throws ToolException {
        Deque<String> open = new ArrayDeque<>(List.of(pattern));
        List<String> done = new ArrayList<>();
        while (!open.isEmpty()) {
            String glob = open.pop();
            Matcher braces = BRACES.matcher(glob);
            if (braces.find()) {
                for (String choice : braces.group(1).split(",", -1)) {
                    open.add(glob.substring(0, braces.start()) + choice + glob.substring(braces.end()));
                }
            } else {
                done.add(glob);
            }
            if (open.size() + done.size() > MAX_ALTERNATIVES) {
                throw new ToolException(
                        "The pattern has over " + MAX_ALTERNATIVES + " alternatives. Use fewer braces.");
            }
        }
        return done;
    }
}
