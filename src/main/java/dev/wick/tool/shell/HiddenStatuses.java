package dev.wick.tool.shell;

import dev.wick.base.Untranslated;
import dev.wick.os.process.Shell;
import dev.wick.policy.shell.CheckCommands;
import dev.wick.policy.shell.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the exit statuses that a command line's own status hides: that of a test command in the middle of the line, and those inside
 * its last pipe. The shell notes them in a file, and runs the line as it is.
 */
final class HiddenStatuses {

    private static final int BROKEN_PIPE = 141;
    private static final int MAX_NOTE_BYTES = 100_000;
    private static final List<String> WRAPPERS = List.of("timeout", "env", "nice", "stdbuf");
    private static final Pattern NOTE = Pattern.compile("(?s)(\\d{1,3}) (.*)");

    /** A function in place of a program would change what these do: a look-up of its name, or a job in the background. */
    private static final Pattern SEES_FUNCTIONS = Pattern.compile("\\b(command -[vV]|type|hash) |(?<![&>|])&(?![&>])");

    private static final Pattern BRANCHES = Pattern.compile("\\|\\||[;\\n]\\s*(do|then)\\s");
    private static final Pattern NEGATION = Pattern.compile("(^|[;&|({\n])\\s*!\\s");

    /** The status of one command of the line. */
    record Status(String command, int exit) {}

    /** {@code check} is the last test or build command that failed, or else the last that ran. */
    record Found(Optional<Status> check, Optional<Status> failureInPipe) {}

    private final String line;
    private final List<Invocation> parts;
    private final List<Invocation> checks;
    private final boolean isNegated;
    private Optional<Shell.SharedFile> notes = Optional.empty();

    HiddenStatuses(String line) {
        this.line = line;
        this.parts = CheckCommands.partsOf(line);
        this.isNegated = NEGATION.matcher(line).find();
        this.checks = parts.stream().filter(CheckCommands::isOne).toList();
    }

    /** What must stand in front of the line. It has no line end, so the line's numbers stay. */
    @Untranslated
    String setUp(Shell shell, boolean confined) {
        boolean isBash = shell.interpreter().endsWith("bash");
        boolean hasPipe = isBash && !isNegated && parts.stream().anyMatch(Invocation::piped);
        List<String> programs = isPlain() || SEES_FUNCTIONS.matcher(line).find()
                ? List.of()
                : checks.stream()
                        .flatMap(check -> Stream.concat(
                                Stream.of(check.texts().get(0)), check.wrapped() ? WRAPPERS.stream() : Stream.empty()))
                        .filter(name -> name.matches(isBash ? "[\\w./][\\w./-]*" : "[a-z]\\w*"))
                        .distinct()
                        .toList();
        notes = hasPipe || !programs.isEmpty() ? shell.shareFile(confined) : Optional.empty();
        if (notes.isEmpty()) {
            return "";
        }
        StringBuilder text =
                new StringBuilder("wick_notes=" + Shell.quote(notes.get().forCommand()) + "; ");
        programs.forEach(name ->
                text.append(name).append("() { wick_noting ").append(name).append(" \"$@\"; }; "));
        return text + (hasPipe ? "trap 'wick_note pipe \"${PIPESTATUS[*]}\"' EXIT; " : "");
    }

    /** Whether the line's own status is that of its only command. */
    private boolean isPlain() {
        return parts.size() == 1 && !isNegated;
    }

    /** Whether nothing that may change a file follows the last test or build command, apart from its pipe. */
    boolean endsWithCheck() {
        return afterChecks().dropWhile(Invocation::piped).allMatch(CheckCommands::changesNoFile);
    }

    /** A model may put its changes aside to see what failed before them. Only a test before that has run on the files that are left. */
    private List<Status> onTheFilesThatAreLeft(List<Status> ran) {
        if (afterChecks().noneMatch(CheckCommands::bringsFilesBack)) {
            return ran;
        }
        if (ran.size() != checks.size() || parts.stream().noneMatch(CheckCommands::putsFilesAside)) {
            return List.of();
        }
        return ran.subList(0, (int) parts.stream()
                .takeWhile(part -> !CheckCommands.putsFilesAside(part))
                .filter(checks::contains)
                .count());
    }

    private Stream<Invocation> afterChecks() {
        return parts.stream().skip(checks.isEmpty() ? 0 : parts.lastIndexOf(checks.get(checks.size() - 1)) + 1L);
    }

    /** A line that runs its checks again in the same way, and fails if one of them does. It is "" if wick knows none. */
    String lineToRepeat() {
        boolean isOneChain = checks.size() == 1 || !line.strip().matches("(?s).*[;|\\n].*");
        boolean showsStatus = isOneChain
                && !isNegated
                && !BRANCHES.matcher(line).find()
                && afterChecks().allMatch(Invocation::piped);
        if (showsStatus && parts.stream().allMatch(part -> checks.contains(part) || CheckCommands.isRepeatable(part))) {
            return line.strip();
        }
        boolean standAlone = parts.stream().noneMatch(CheckCommands::setsScene)
                && checks.stream()
                        .flatMap(part -> part.texts().stream())
                        .allMatch(word -> word.matches("[\\w./=:@,+-]+"));
        return standAlone ? checks.stream().map(Invocation::text).distinct().collect(Collectors.joining(" && ")) : "";
    }

    /** Whether all that the line prints comes from test and build commands. */
    boolean onlyChecks() {
        return !checks.isEmpty()
                && parts.stream()
                        .allMatch(part -> checks.contains(part)
                                || part.words().isEmpty()
                                || part.program().equals("cd"));
    }

    /** Call it once, when the line has ended. */
    Found read(int exit) {
        List<Status> ran = new ArrayList<>();
        if (isPlain() && checks.size() == 1) {
            ran.add(new Status(line.strip(), exit));
        }
        Optional<Status> failure = Optional.empty();
        for (String note :
                notes.map(file -> file.take(MAX_NOTE_BYTES)).orElse("").split("\0", -1)) {
            Matcher noted = NOTE.matcher(note);
            if (note.matches("pipe( \\d{1,3})+")) {
                failure = failureAmong(Stream.of(note.split(" ", -1))
                        .skip(1)
                        .map(Integer::valueOf)
                        .toList());
            } else if (noted.matches()
                    && CheckCommands.partsOf(noted.group(2)).stream().anyMatch(CheckCommands::isOne)) {
                ran.add(new Status(noted.group(2).strip(), Integer.parseInt(noted.group(1))));
            }
        }
        return new Found(
                onTheFilesThatAreLeft(ran).stream().reduce((last, next) -> hides(next, last) ? last : next), failure);
    }

    private static boolean hides(Status next, Status last) {
        return next.exit() == 0 && last.exit() != 0 && !last.command().equals(next.command());
    }

    /** The last status is the line's own. */
    private Optional<Status> failureAmong(List<Integer> statuses) {
        List<Invocation> commands =
                parts.stream().filter(part -> !part.words().isEmpty()).toList();
        for (int at = 0; at < statuses.size() - 1 && statuses.size() <= commands.size(); at++) {
            Invocation part = commands.get(commands.size() - statuses.size() + at);
            int exit = statuses.get(at);
            if (exit != 0 && exit != BROKEN_PIPE && !(exit == 1 && CheckCommands.answersWithOne(part))) {
                return Optional.of(new Status("command " + (at + 1) + " of the pipe", exit));
            }
        }
        return Optional.empty();
    }
}
