package dev.wick.tool.search;

import static dev.wick.base.Phrase.phrase;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Phrase;
import dev.wick.os.Environment;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import dev.wick.tool.file.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Finds files by name. */
public record GlobFiles(Workspace workspace, Environment environment) implements Tool {
    private static final int MAX_RESULTS = 500;

    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("pattern", "string", "Such as src/**/*.{ts,tsx}; one without / matches names at any depth")
                .optional("path", "string", "The folder to search")
                .describing("glob_files", "Find files by name. Skips what .gitignore ignores.");
    }

    @Override
    public Optional<Correction> correct(Arguments arguments) throws ToolException, IOException {
        return Target.correctLookAlike("glob_files", workspace, arguments);
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException, IOException {
        String pattern = arguments.text("pattern");
        Target target = Target.of(workspace, arguments.text("path", "."));
        if (pattern.isEmpty() || pattern.startsWith("/") || pattern.startsWith("../")) {
            throw new ToolException("Give a pattern that starts below path, and put the folder in path.");
        }
        return new Prepared(
                pattern, target.reading(), new Preview.Text(phrase("{0} in {1}", pattern, target.name())), context -> {
                    List<Path> files = SearchScope.files(target, pattern, environment, context);
                    String text = files.stream()
                            .limit(MAX_RESULTS)
                            .map(workspace::describe)
                            .collect(joining("\n"));
                    String more = files.size() > MAX_RESULTS
                            ? "\n[" + (files.size() - MAX_RESULTS) + " more; narrow the pattern]"
                            : "";
                    return Output.done(
                            files.isEmpty() ? "No file matches." : text + more,
                            Phrase.count(files.size(), "{0} file", "{0} files"));
                });
    }
}
