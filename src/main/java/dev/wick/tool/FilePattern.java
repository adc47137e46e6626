package dev.wick.tool;

import dev.wick.base.Glob;
import java.util.List;
import java.util.stream.Stream;

/** A pattern for files, such as {@code *.py}, {@code src/*.{ts,tsx}} or {@code !*.md}. One without a slash matches at any depth. */
public final class FilePattern {

    private final boolean negated;
    private final List<Glob> globs;

    /** "" matches every file. */
    public FilePattern(String pattern) throws ToolException {
        negated = pattern.startsWith("!");
        String list = pattern.isEmpty() ? "*" : pattern.replaceFirst("^!?(\\./)?", "");
        if (list.contains(",") && !list.contains("{")) {
            list = "{" + list.replace(", ", ",") + "}";
        }
        globs = alternatives(list).stream()
                .map(glob -> new Glob(glob.contains("/") ? glob : "**/" + glob))
                .toList();
    }

    /** Takes one file's path from each of the folders that the pattern may start at. */
    public boolean matches(String... paths) {
        return negated != Stream.of(paths).anyMatch(path -> globs.stream().anyMatch(glob -> glob.matches(path)));
    }

    private static List<String> alternatives(String pattern) throws ToolException {
        return Glob.alternatives(pattern)
                .orElseThrow(() -> new ToolException(
                        "The pattern has over " + Glob.MAX_ALTERNATIVES + " alternatives. Use fewer braces."));
    }
}
