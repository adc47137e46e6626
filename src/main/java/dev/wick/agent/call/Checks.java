package dev.wick.agent.call;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Hashes;
import dev.wick.base.HeadAndTail;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.Settings;
import dev.wick.os.file.TextFile;
import dev.wick.os.file.Workspace;
import dev.wick.os.process.Shell;
import dev.wick.tool.FilePattern;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Runs the commands of the setting "checks" on the files that an edit changes. Each runs before the edit too, unless its
 * result for that content is known, so that the model hears only of errors that are new.
 */
public final class Checks {
    private static final long DEFAULT_SECONDS = 10;
    private static final long MAX_SECONDS = 600;
    private static final int MAX_REMEMBERED = 200;
    private static final int MAX_REPORT_BYTES = 4000;
    /** A shell's statuses for a program that it cannot start. */
    private static final Set<Integer> NOT_STARTED = Set.of(126, 127);

    /** An edit moves the errors below it, and changes totals such as "2 errors". */
    private static final Pattern NUMBER = Pattern.compile("\\b\\d++(?:(\\p{L}+?)s?\\b)?");

    /** The source that checkers quote around an error, and their marks under it. */
    private static final Pattern QUOTED_SOURCE = Pattern.compile("[\\s>]*+\\d*+\\s*+[|│].*|[\\s^~]*+");

    interface Baseline {
        /** What to add to the edit's result, or "". */
        String newErrors(Cancellation cancellation);
    }

    private record Check(FilePattern files, String command, Duration limit) {}

    private record Job(Check check, Path file) {}

    /** What a check printed for a file with this content: "" if it passed, and empty if it gave no verdict. */
    private record Finding(String hash, Optional<String> errors) {}

    private final List<Check> checks = new ArrayList<>();
    private final Workspace workspace;
    private final Shell shell;
    private final Consumer<Phrase> warnings;
    private final Map<Job, Finding> latest = new ConcurrentHashMap<>();
    private final Set<Phrase> warned = ConcurrentHashMap.newKeySet();

    /** A check may run code that the model wrote, so {@code shell} is the model's own, with its sandbox. */
    public Checks(List<Settings.Check> configured, Workspace workspace, Shell shell, Consumer<Phrase> warnings) {
        this.workspace = workspace;
        this.shell = shell;
        this.warnings = warnings;
        for (Settings.Check check : configured) {
            Json entry = Json.object("files", check.files(), "command", check.command());
            try {
                String command = check.command().strip();
                if (command.isEmpty()) {
                    warnings.accept(phrase("The check {0} is skipped, because it has no \"command\".", entry));
                    continue;
                }
                Duration limit = Duration.ofSeconds(
                        Math.min(MAX_SECONDS, check.seconds() > 0 ? check.seconds() : DEFAULT_SECONDS));
                checks.add(new Check(new FilePattern(check.files()), command, limit));
            } catch (ToolException e) {
                warnings.accept(phrase("The check {0} is skipped. {1}", entry, String.valueOf(e.getMessage())));
            }
        }
    }

    /** Call this just before the files, given by their real paths, are changed. */
    Baseline before(List<Path> files, Cancellation cancellation) {
        Map<Job, Finding> found = new LinkedHashMap<>();
        for (Check check : checks) {
            long deadline = System.nanoTime() + check.limit().toNanos();
            for (Path file : files) {
                if (workspace.contains(file) && check.files().matches(workspace.describe(file))) {
                    Job job = new Job(check, file);
                    found.put(job, find(job, deadline, cancellation));
                }
            }
        }
        return later -> compare(found, later);
    }

    private String compare(Map<Job, Finding> before, Cancellation cancellation) {
        Map<Check, Long> deadlines = new HashMap<>();
        Set<String> reports = new LinkedHashSet<>();
        before.forEach((job, old) -> {
            Check check = job.check();
            long deadline = deadlines.computeIfAbsent(
                    check, first -> System.nanoTime() + check.limit().toNanos());
            Optional<String> errors = old.errors().isEmpty()
                    ? old.errors()
                    : find(job, deadline, cancellation).errors();
            if (errors.isEmpty()) {
                reports.add("\n[The check \"" + check.command()
                        + "\" did not run to its end, so this change is not checked.]");
                return;
            }
            List<String> added = newLines(old.errors().orElseThrow(), errors.get());
            if (!added.isEmpty()) {
                reports.add(
                        "\nThe change was made, but \"" + lineOf(job) + "\" now reports:\n" + String.join("\n", added));
            }
        });
        return HeadAndTail.cut(String.join("", reports), MAX_REPORT_BYTES);
    }

    private Finding find(Job job, long deadline, Cancellation cancellation) {
        String command = job.check().command();
        try {
            if (!Files.exists(job.file())) {
                return new Finding("", Optional.of(""));
            }
            String hash = Hashes.sha256(TextFile.readBytes(job.file()));
            Finding known = latest.get(job);
            if (known != null && known.hash().equals(hash)) {
                return known;
            }
            Finding finding = new Finding(hash, run(job, Duration.ofNanos(deadline - System.nanoTime()), cancellation));
            if (latest.size() >= MAX_REMEMBERED) {
                latest.clear();
            }
            if (finding.errors().isPresent()) {
                latest.put(job, finding);
            }
            return finding;
        } catch (IOException e) {
            warnOnce(phrase("The check \"{0}\" could not run: {1}", command, IoErrors.describe(e)));
            return new Finding("", Optional.empty());
        }
    }

    private Optional<String> run(Job job, Duration time, Cancellation cancellation) throws IOException {
        if (time.isNegative() || cancellation.isCancelled()) {
            return Optional.empty();
        }
        Shell.Result result = shell.run(lineOf(job), time, cancellation, output -> {});
        if (result.ending() == Shell.Ending.TIMED_OUT) {
            warnOnce(phrase(
                    "The check \"{0}\" took over {1} s and was stopped. Give it a longer \"timeout\", or use a quicker command.",
                    job.check().command(), job.check().limit().toSeconds()));
        }
        if (result.ending() != Shell.Ending.EXITED) {
            return Optional.empty();
        }
        if (NOT_STARTED.contains(result.status())) {
            throw new IOException(HeadAndTail.cut(result.output().strip(), 400));
        }
        if (result.status() == 0) {
            return Optional.of("");
        }
        return Optional.of(
                result.output().isBlank() ? "(no output, and exit status " + result.status() + ")" : result.output());
    }

    /** A name must not read as an option, or as a file of options. */
    private String lineOf(Job job) {
        String name = workspace.describe(job.file());
        return job.check().command() + " " + Shell.quote(name.matches("(?s)[-+@].*") ? "./" + name : name);
    }

    private void warnOnce(Phrase text) {
        if (warned.add(text)) {
            warnings.accept(text);
        }
    }

    /** The lines of {@code after} that {@code before} lacks, apart from their numbers. It knows no checker's format. */
    private static List<String> newLines(String before, String after) {
        if (before.isEmpty()) {
            return after.stripTrailing().lines().toList();
        }
        List<String> old = new ArrayList<>(before.lines().toList());
        List<String> changed = lacking(old, after.lines().toList(), UnaryOperator.identity());
        old.replaceAll(Checks::withoutNumbers);
        List<String> added = lacking(old, changed, Checks::withoutNumbers);
        return added.stream().allMatch(QUOTED_SOURCE.asMatchPredicate()) ? List.of() : added;
    }

    /** Takes each line that it finds out of {@code old}, so that one more of the same error counts as new. */
    private static List<String> lacking(List<String> old, List<String> lines, UnaryOperator<String> spelling) {
        List<String> lacking = new ArrayList<>();
        for (String line : lines) {
            if (!old.remove(spelling.apply(line))) {
                lacking.add(line);
            }
        }
        return lacking;
    }

    private static String withoutNumbers(String line) {
        return NUMBER.matcher(line).replaceAll("0$1").replaceAll("\\s+", " ");
    }
}
