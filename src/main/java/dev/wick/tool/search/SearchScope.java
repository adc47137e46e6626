package dev.wick.tool.search;

import dev.wick.os.Environment;
import dev.wick.os.file.FileTree;
import dev.wick.tool.FilePattern;
import dev.wick.tool.Prepared;
import dev.wick.tool.ToolException;
import dev.wick.tool.file.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The files that a search covers: regular ones that are neither ignored nor hidden by a rule. */
final class SearchScope {
    private static final int MAX_FILES = 500_000;

    private SearchScope() {}

    /** In the order of their paths. {@code pattern} may be "" for all. */
    static List<Path> files(Target target, String pattern, Environment environment, Prepared.Context context)
            throws ToolException, IOException {
        target.requireUnmoved();
        target.requireExists(context.hidden());
        if (!Files.isDirectory(target.path())) {
            return Files.isRegularFile(target.path()) ? List.of(target.path()) : List.of();
        }
        FilePattern names = new FilePattern(pattern);
        List<Path> files = new ArrayList<>();
        boolean whole = new FileTree(environment).walkStrictly(target.path(), (path, attributes) -> {
            // Models write the pattern from the folder searched, or from the workspace.
            boolean wanted = attributes.isRegularFile()
                    && (pattern.isEmpty()
                            || names.matches(
                                    target.path().relativize(path).toString(),
                                    target.workspace().describe(path)));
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
}
