package dev.wick.tool.search;

import dev.wick.base.Glob;
import dev.wick.os.Environment;
import dev.wick.os.file.FileTree;
import dev.wick.tool.Prepared;
import dev.wick.tool.ToolException;
import dev.wick.tool.file.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that a search covers: regular ones that are neither ignored nor hidden by a rule. */
final class SearchScope {
    private static final int MAX_FILES = 500_000;
    private static final int MAX_ALTERNATIVES = 64;
    private static final Pattern BRACES = Pattern.compile("\\{([^{}]*,[^{}]*)}");

    private SearchScope() {}

    /** In the order of their paths. {@code pattern} may be "" for all. */
    static List<Path> files(Target target, String pattern, Environment environment, Prepared.Context context)
            throws ToolException, IOException {
        target.requireUnmoved();
        target.requireExists();
        if (!Files.isDirectory(target.path())) {
            return Files.isRegularFile(target.path()) ? List.of(target.path()) : List.of();
        }
        boolean negated = pattern.startsWith("!");
        String list = pattern.substring(negated ? 1 : 0).replaceFirst("^\\./", "");
        List<Glob> globs =
                alternatives(list.contains(",") && !list.contains("{") ? "{" + list.replace(", ", ",") + "}" : list)
                        .stream()
                        .map(glob -> new Glob(glob.contains("/") ? glob : "**/" + glob))
                        .toList();
        List<Path> files = new ArrayList<>();
        boolean whole = new FileTree(environment).walkStrictly(target.path(), (path, attributes) -> {
            // Models write the pattern from the folder searched, or from the workspace.
            boolean wanted = attributes.isRegularFile()
                    && (pattern.isEmpty()
                            || negated
                                    != globs.stream()
                                            .anyMatch(glob -> glob.matches(target.path()
                                                            .relativize(path)
                                                            .toString())
                                                    || glob.matches(
                                                            target.workspace().describe(path))));
            if (wanted && !context.hidden().test(path)) {
                files.add(path);
            }
            return files.size() <= MAX_FILES && !context.cancellation().isCancelled();
        });
        if (!whole) {
            throw new ToolException(
                    context.cancellation().isCancelled()
                            ? "Interrupted by the user."
                            : "There are over " + MAX_FILES + " files there. Search a smaller folder.");
        }
        return files;
    }

    private static List<String> alternatives(String pattern) throws ToolException {
        Deque<String> open = new ArrayDeque<>(List.of(pattern));
        List<String> done = new ArrayList<>();
        while (!open.isEmpty()) {
            String glob = open.pop();
            Matcher braces = BRACES.matcher(glob);
            if (braces.find()) {
                Stream.of(braces.group(1).split(",", -1))
                        .forEach(choice ->
                                open.add(glob.substring(0, braces.start()) + choice + glob.substring(braces.end())));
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
