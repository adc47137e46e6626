package dev.wick.tool.search;

import static java.util.stream.Collectors.joining;

import dev.wick.os.Environment;
import dev.wick.os.file.TextFile;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Secrets;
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
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Searches the content of files. */
public record GrepFiles(Workspace workspace, Environment environment) implements Tool {
    private static final int MAX_MATCHES = 200;
    private static final int MAX_LINE_CHARS = 300;
    /** Files are searched this many at a time, on all cores, so that a search with many matches can stop early. */
    private static final int BATCH = 2000;

    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("pattern", "string", "RE2 syntax, without look-around; (?i) ignores case")
                .optional("path", "string", "A file or folder")
                .optional("include_glob", "string", "Such as *.java")
                .describing(
                        "grep_files",
                        "Find the lines that match a regular expression. Skips binary files and what .gitignore ignores.");
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException, IOException {
        String pattern = arguments.text("pattern");
        LineSearch search = new LineSearch(pattern);
        Target target = Target.of(workspace, arguments.text("path", "."));
        String include = arguments.text("include_glob", "");
        return new Prepared(pattern, target.reading(), Preview.text(pattern + " in " + target.name()), context -> {
            List<Path> files = SearchScope.files(target, include, environment, context);
            if (files.isEmpty() && !include.isEmpty()) {
                throw new ToolException(
                        "No file matches include_glob, so nothing was searched. Write it like *.py or src/**/*.{ts,tsx}.");
            }
            List<String> found = new ArrayList<>();
            for (int start = 0;
                    start < files.size()
                            && found.size() <= MAX_MATCHES
                            && !context.cancellation().isCancelled();
                    start += BATCH) {
                List<Path> batch = Ripgrep.narrow(
                        environment, pattern, files.subList(start, Math.min(files.size(), start + BATCH)));
                batch.parallelStream()
                        .flatMap(file -> {
                            synchronized (TextFile.lockFor(file)) {
                                return context.cancellation().isCancelled()
                                        ? Stream.empty()
                                        : matchesIn(file, search, context.secrets()).stream();
                            }
                        })
                        .limit(MAX_MATCHES + 1)
                        .toList()
                        .forEach(found::add);
            }
            if (context.cancellation().isCancelled()) {
                throw new ToolException("Interrupted by the user.");
            }
            String text = found.stream().limit(MAX_MATCHES).collect(joining("\n"))
                    + (found.size() > MAX_MATCHES ? "\n[More lines match; narrow the search.]" : "");
            return Output.done(
                    found.isEmpty() ? "No line matches." : text,
                    found.size() > MAX_MATCHES ? MAX_MATCHES + "+ lines" : Output.count(found.size(), "line"));
        });
    }

    private List<String> matchesIn(Path file, LineSearch search, Secrets secrets) {
        try {
            return search.in(TextFile.readBytes(file), MAX_MATCHES + 1).stream()
                    .map(hit -> workspace.describe(file) + ":" + hit.number() + ":"
                            + excerpt(secrets.mask(hit.line()), hit.column()))
                    .toList();
        } catch (IOException unreadableOrHuge) {
            return List.of();
        }
    }

    private static String excerpt(String line, int column) {
        int start =
                line.length() <= MAX_LINE_CHARS ? 0 : Math.max(0, Math.min(column, line.length()) - MAX_LINE_CHARS / 3);
        int end = Math.min(line.length(), start + MAX_LINE_CHARS);
        return (start > 0 ? "..." : "") + line.substring(start, end) + (end < line.length() ? "..." : "");
    }
}
