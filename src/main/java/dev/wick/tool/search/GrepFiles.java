package dev.wick.tool.search;

import static dev.wick.base.Phrase.phrase;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.os.Environment;
import dev.wick.os.file.Encoding;
import dev.wick.os.file.TextFile;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Preview;
import dev.wick.protocol.PrivateKeys;
import dev.wick.protocol.Secrets;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.CallingAgent;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import dev.wick.tool.file.Target;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Searches the content of files. */
public record GrepFiles(Workspace workspace, Environment environment) implements Tool {
    private static final int MAX_LINES = 200;
    private static final int MAX_LINES_WITH_CONTEXT = 600;
    private static final int MAX_CONTEXT = 50;
    private static final String GAP = "--";
    private static final int MAX_LINE_CHARS = 300;
    /** Files are searched this many at a time, on all cores, so that a search with many matches can stop early. */
    private static final int BATCH = 2000;

    private record Query(String pattern, LineSearch search, LineSearch.Around around, boolean filesOnly) {
        boolean hasContext() {
            return !filesOnly && !around.equals(LineSearch.Around.NONE);
        }

        Phrase brief(long found) {
            return filesOnly
                    ? Phrase.count(found, "{0} file", "{0} files")
                    : Phrase.count(found, "{0} line", "{0} lines");
        }

        int maxLines() {
            return hasContext() ? MAX_LINES_WITH_CONTEXT : MAX_LINES;
        }
    }

    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("pattern", "string", "RE2 syntax, without look-around")
                .optional("path", "string", "A file or folder")
                .optional("include_glob", "string", "Such as *.java")
                .optional("context", "integer", "Lines around each match")
                .optional("ignore_case", "boolean", "")
                .optional("files_only", "boolean", "")
                .describing(
                        "grep_files",
                        "Find the lines that match a regular expression. Skips binary files and what .gitignore ignores.");
    }

    @Override
    public Optional<Correction> correct(Arguments arguments) throws ToolException, IOException {
        return Target.correctLookAlike("grep_files", workspace, arguments);
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException, IOException {
        String pattern = arguments.text("pattern");
        Query query = queryOf(arguments);
        Target target = Target.of(workspace, arguments.text("path", "."));
        String include = arguments.text("include_glob", "");
        return new Prepared(
                pattern, target.reading(), new Preview.Text(phrase("{0} in {1}", pattern, target.name())), context -> {
                    List<Path> files = SearchScope.files(target, include, environment, context);
                    if (files.isEmpty() && !include.isEmpty()) {
                        throw new ToolException(
                                "No file matches include_glob, so nothing was searched. Write it like *.py or src/**/*.{ts,tsx}.");
                    }
                    // If the call names the secrets themselves, the user has been asked about them.
                    Predicate<Path> withheld = context.person().withheld();
                    Set<Path> secrets = new TreeSet<>(
                            withheld.test(target.path())
                                    ? List.of()
                                    : files.stream().filter(withheld).toList());
                    List<Path> others = files.stream()
                            .filter(file -> !secrets.contains(file))
                            .toList();
                    Output found = report(search(others, query, arguments.caller(), context), query);
                    return found.withText(found.text()
                            + Output.noteOnSecrets(
                                    secrets.stream().map(workspace::describe).toList()));
                });
    }

    private static Query queryOf(Arguments arguments) throws ToolException {
        String pattern = arguments.text("pattern");
        boolean ignoresCase =
                arguments.flag("ignore_case") || (arguments.has("case_sensitive") && !arguments.flag("case_sensitive"));
        if (ignoresCase && !pattern.startsWith("(?i)")) {
            pattern = "(?i)" + pattern;
        }
        long context = arguments.count("context", 0);
        LineSearch.Around around =
                new LineSearch.Around((int) Math.min(MAX_CONTEXT, arguments.count("before", context)), (int)
                        Math.min(MAX_CONTEXT, arguments.count("after", context)));
        boolean filesOnly = arguments.flag("files_only")
                || arguments.text("output_mode", "").startsWith("files");
        return new Query(pattern, new LineSearch(pattern), around, filesOnly);
    }

    /** Stops soon after it has more lines than can be shown. */
    private List<String> search(List<Path> files, Query query, CallingAgent caller, Prepared.Context context)
            throws ToolException {
        List<String> found = new ArrayList<>();
        Cancellation cancellation = context.cancellation();
        for (int start = 0;
                start < files.size() && found.size() <= query.maxLines() && !cancellation.isCancelled();
                start += BATCH) {
            List<Path> batch = files.subList(start, Math.min(files.size(), start + BATCH));
            found.addAll(batch.parallelStream()
                    .flatMap(file -> {
                        synchronized (TextFile.lockFor(file)) {
                            return cancellation.isCancelled()
                                    ? Stream.empty()
                                    : linesOf(file, query, caller, context.secrets()).stream();
                        }
                    })
                    .limit(query.maxLines() + 1L)
                    .toList());
        }
        if (cancellation.isCancelled()) {
            throw new ToolException("Interrupted by the user.");
        }
        return found;
    }

    private static Output report(List<String> found, Query query) {
        String noun = query.filesOnly() ? "file" : "line";
        if (found.isEmpty()) {
            return Output.done("No line matches.", query.brief(0));
        }
        String text = found.stream()
                .limit(query.maxLines())
                .skip(query.hasContext() ? 1 : 0)
                .collect(joining("\n"));
        if (found.size() > query.maxLines()) {
            return Output.done(
                    text + "\n[More " + noun + "s match; narrow the search.]",
                    query.filesOnly()
                            ? phrase("{0}+ files", query.maxLines())
                            : phrase("{0}+ lines", query.maxLines()));
        }
        return Output.done(
                text,
                query.brief(found.stream().filter(line -> !line.equals(GAP)).count()));
    }

    /** As grep prints them. With context, each run of lines comes after a {@link #GAP}. */
    private List<String> linesOf(Path file, Query query, CallingAgent caller, Secrets secrets) {

        List<LineSearch.Hit> hits;
        try {
            byte[] content = TextFile.readBytes(file);
            Encoding encoding = caller.encodingOf(file, workspace);
            int limit = query.filesOnly() ? 1 : query.maxLines() + 1;
            hits = query.search().in(content, encoding, limit, query.around());
            // A line of a private key cannot be told from other text once it stands alone.
            String bytes = hits.isEmpty() ? "" : new String(content, StandardCharsets.ISO_8859_1);
            if (PrivateKeys.mayBeIn(bytes)) {
                hits = query.search()
                        .in(
                                PrivateKeys.mask(bytes).getBytes(StandardCharsets.ISO_8859_1),
                                encoding,
                                limit,
                                query.around());
            }
        } catch (IOException unreadableOrHuge) {
            return List.of();
        }
        if (hits.isEmpty()) {
            return List.of();
        }
        String name = workspace.describe(file);
        if (query.filesOnly()) {
            return List.of(name);
        }
        List<String> lines = new ArrayList<>();
        int previous = -1;
        for (LineSearch.Hit hit : hits) {
            if (query.hasContext() && hit.number() != previous + 1) {
                lines.add(GAP);
            }
            previous = hit.number();
            String mark = hit.matches() ? ":" : "-";
            lines.add(name + mark + hit.number() + mark + excerpt(secrets.maskResult(hit.line()), hit.column()));
        }
        return lines;
    }

    private static String excerpt(String line, int column) {
        int start =
                line.length() <= MAX_LINE_CHARS ? 0 : Math.max(0, Math.min(column, line.length()) - MAX_LINE_CHARS / 3);
        int end = Math.min(line.length(), start + MAX_LINE_CHARS);
        return (start > 0 ? "..." : "") + line.substring(start, end) + (end < line.length() ? "..." : "");
    }
}
