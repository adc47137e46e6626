package dev.wick.policy;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Adds a command line to an {@link Assessment}, part by part. */
final class CommandAssessment {
    private static final int MAX_FOLDERS = 16;

    private static final Set<String> HARMLESS_FILES = Set.of("/dev/null", "/dev/stdout", "/dev/stderr");
    private static final Set<String> PRINTERS = Set.of("echo", "printf", ":");
    /** The word after one of these is a path, never a subcommand. */
    private static final Set<String> WRITERS =
            Set.of("tee", "mv", "touch", "rm", "mkdir", "rmdir", "truncate", "chmod", "chown", "shred", "unlink");
    /** A rule for any of these with any arguments would allow everything. */
    private static final Pattern RUNS_ANYTHING =
            Pattern.compile("(ba|da|z)?sh|python[\\d.]*|perl|ruby|node|php|awk|env|eval|exec|source|\\.|ssh|nohup");

    private final Assessment assessment;
    private final FileSurvey files;
    private final Expansion expansion;
    private final String text;
    private final ShellLine line;
    /** Every folder that a part may run in: any cd may or may not have happened by then. */
    private final Set<String> folders = new LinkedHashSet<>(List.of("."));

    private boolean lostTrack;

    CommandAssessment(Assessment assessment, String text) {
        this.assessment = assessment;
        this.files = new FileSurvey(assessment);
        this.text = text.strip();
        this.line = new ShellLine(text);
        this.expansion = new Expansion(line.variables(), files);
    }

    void run() {
        boolean ruledWhole = assessment.allows(rule -> rule.subject().equals(Rule.RUN)
                && (rule.coversAll() || rule.pattern().equals(text)));
        Set<Assessment.Need> before = Set.copyOf(assessment.needs);
        assessment.restrict(rule -> rule.coversCommand(text));
        line.parts().forEach(this::add);
        if (line.isObscure()) {
            assessment.readOnly = false;
            assessment.cautions.add("wick cannot tell all that this line does");
            assessment.need(Assessment.Need.OTHER, "");
        }
        if (ruledWhole) {
            assessment.needs.retainAll(before);
            assessment.runsUnruledCommand = false;
        }
    }

    private void add(Invocation part) {
        List<Expanded> commands = expansionsOf(part);
        assessment.restrict(rule -> !part.words().isEmpty()
                && (rule.coversCommand(part.text())
                        || commands.stream().anyMatch(each -> rule.coversCommand(each.text()))));
        Predicate<Rule> covers = rule -> !part.words().isEmpty()
                && part.words().get(0).isLiteral()
                && part.hasPlainEnvironment()
                && rule.coversCommand(part.text());
        dangerOf(part, commands)
                .filter(why -> assessment.rules.allow().stream().noneMatch(covers.and(Rule::namesProgram)))
                .ifPresent(assessment.dangers::add);
        part.reads().forEach(target -> redirect(target, assessment::read));
        part.writes().forEach(target -> redirect(target, assessment::write));

        // A rule that was remembered for a harmless form must not cover a word that may turn out to be --force.
        boolean uncertain = commands.stream().anyMatch(Dangers::mayHideOne);
        boolean ruled = assessment.allows(
                covers.and(rule -> !uncertain || assessment.rules.allow().contains(rule)));
        assessment.runsUnruledCommand |= !ruled && !part.words().isEmpty();
        Optional<Boolean> free = part.hasPlainEnvironment() ? reads(part) : Optional.empty();
        if (free.isEmpty()) {
            assessment.readOnly = false;
            restrictOperands(part, commands);
        }
        if (!ruled && !free.orElse(false)) {
            assessment.need(Assessment.Need.OTHER, uncertain ? "" : suggestion(part));
        }
        if (List.of("cd", "pushd", "popd").contains(part.program())) {
            changeFolder(part);
        }
    }

    private List<Expanded> expansionsOf(Invocation part) {
        return folders.stream()
                .flatMap(folder -> expansion.readings(part.words(), folder).stream()
                        .flatMap(words -> Expanded.allOf(words, folder, files.places)))
                .distinct()
                .toList();
    }

    private void restrictOperands(Invocation part, List<Expanded> commands) {
        if (!PRINTERS.contains(part.program())) {
            commands.forEach(command -> new Operands(command, files, expansion).restrict());
        }
        if (part.program().equals("find") && part.argumentTexts().contains("-delete")) {
            Word deleted = Word.quoted(line.variables().outputOf(part));
            for (String folder : folders) {
                expansion.of(deleted, folder).forEach(path -> files.restrictNamed(Rule.WRITE, folder, path, true));
            }
        }
    }

    private Optional<String> dangerOf(Invocation part, List<Expanded> commands) {
        Checkouts checkouts = new Checkouts(files, expansion);
        boolean elsewhere = line.wanders() || folders.size() > MAX_FOLDERS;
        return Dangers.ofUnseenCode(part, line)
                .or(() -> commands.stream()
                        .flatMap(expanded ->
                                Dangers.of(expanded).or(() -> checkouts.danger(expanded, elsewhere)).stream())
                        .findFirst());
    }

    /** Empty unless the part only reads; then, whether it may do so unasked. */
    private Optional<Boolean> reads(Invocation part) {
        if (part.words().isEmpty()) {
            return Optional.of(true);
        }
        // Only the line's own shell has the git function that disarms a repository's settings.
        if (!part.isSystemProgram()
                || (part.program().equals("git")
                        && (part.wrapped() || !part.words().get(0).text().equals("git")))) {
            return Optional.empty();
        }
        boolean free = !lostTrack;
        for (String folder : folders) {
            Optional<Readers.Reading> reading = reading(part, folder);
            if (reading.isEmpty()) {
                return Optional.empty();
            }
            for (String path : reading.get().paths()) {
                Places.Place place = files.find(folder, path);
                assessment.restrict(Rule.READ, place);
                boolean reachable = HARMLESS_FILES.contains(path) || assessment.isFreeToRead(place);
                if (!reachable) {
                    assessment.cautions.add("outside the workspace");
                }
                free &= reachable;
                if (place.isFolder() && part.program().equals("diff")) {
                    free = false; // diff follows the links in a folder
                    files.restrictBelow(Rule.READ, place, FileSurvey.Reach.THROUGH_LINKS);
                }
            }
            free &= assessment.isFreeToRead(files.find(folder, "."));
            if (reading.get().searches()) {
                boolean git = part.program().equals("git");
                files.restrictSearch(
                        folder, reading.get().paths(), git ? FileSurvey.Reach.TRACKED : FileSurvey.Reach.ALL);
            }
        }
        return Optional.of(free);
    }

    private Optional<Readers.Reading> reading(Invocation part, String folder) {
        List<Word> arguments = part.arguments();
        if (PRINTERS.contains(part.program())) {
            // printf can assign, with -v or %n.
            boolean assigns = part.program().equals("printf")
                    && arguments.stream()
                            .limit(1)
                            .anyMatch(format ->
                                    !format.isLiteral() || format.text().matches("(?s)-.*|.*%[^a-zA-Z%]*[hlL]*n.*"));
            return assigns
                    ? Optional.empty()
                    : Optional.of(new Readers.Reading(
                            arguments.stream()
                                    .filter(Word::glob)
                                    .map(Word::text)
                                    .toList(),
                            false));
        }
        if (arguments.stream().anyMatch(Word::computed)) {
            return Optional.empty();
        }
        if (part.program().equals("cd")) {
            return isPlainCd(part) ? Optional.of(new Readers.Reading(part.argumentTexts(), false)) : Optional.empty();
        }
        List<String> words = Stream.concat(
                        Stream.of(part.program()),
                        arguments.stream().flatMap(word -> expansion.of(word, folder).stream()))
                .toList();
        return words.size() > Expansion.MAX_MATCHES ? Optional.empty() : Readers.of(words);
    }

    private void redirect(Word target, Consumer<Places.Place> access) {
        if (target.isLiteral() && HARMLESS_FILES.contains(target.text())) {
            return;
        }
        if (!target.isLiteral() || lostTrack || target.text().startsWith("/dev/")) {
            assessment.readOnly = false;
            assessment.need(Assessment.Need.OTHER, "");
        }
        folders.forEach(
                folder -> expansion.of(target, folder).forEach(path -> access.accept(files.find(folder, path))));
    }

    private void changeFolder(Invocation part) {
        lostTrack |= !isPlainCd(part) || line.hasLoop() || folders.size() > MAX_FOLDERS;
        if (part.program().equals("popd")) {
            return;
        }
        Word target = part.arguments().stream()
                .filter(word -> !word.text().matches("-[LPe@-]*"))
                .findFirst()
                .orElse(Word.literal(part.argumentTexts().contains("-") ? "." : "~"));
        for (String folder : List.copyOf(folders)) {
            for (String path :
                    expansion.of(target, folder).stream().limit(MAX_FOLDERS).toList()) {
                addFolder(files.find(folder, path).real());
            }
        }
    }

    /** Past the limit the oldest goes, so the workspace and the folder in which every cd has happened both stay. */
    private void addFolder(String folder) {
        folders.remove(folder);
        folders.add(folder);
        if (folders.size() > MAX_FOLDERS + 1) {
            folders.remove(List.copyOf(folders).get(1));
        }
    }

    /** The shell resolves ".." by text rather than as the kernel does, so that is not plain. */
    private static boolean isPlainCd(Invocation part) {
        return part.program().equals("cd")
                && part.arguments().size() == 1
                && part.arguments().get(0).isLiteral()
                && !part.argumentTexts().get(0).matches("(?s)-.*|(.*/)?\\.\\.(/.*)?");
    }

    private static String suggestion(Invocation part) {
        if (part.words().isEmpty()
                || !part.hasPlainEnvironment()
                || !part.words().get(0).isLiteral()) {
            return "";
        }
        if (RUNS_ANYTHING.matcher(part.program()).matches() || part.text().startsWith("git -")) {
            return part.words().stream().allMatch(Word::isLiteral)
                            && !part.text().contains("*")
                    ? "Bash(" + part.text() + ")"
                    : "";
        }
        boolean hasSubcommand = part.words().size() > 1
                && part.words().get(1).text().matches("[a-z][a-z-]+")
                && !WRITERS.contains(part.program());
        return "Bash(" + part.words().get(0).text()
                + (hasSubcommand ? " " + part.words().get(1).text() : "") + " *)";
    }
}
