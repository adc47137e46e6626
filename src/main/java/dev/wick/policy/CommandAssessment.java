package dev.wick.policy;

import dev.wick.protocol.Glob;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Adds a command line to an {@link Assessment}, part by part. */
final class CommandAssessment {
    private static final int MAX_FOLDERS = 16;
    private static final int MAX_MATCHES = 5000;
    private static final Set<String> HARMLESS_FILES = Set.of("/dev/null", "/dev/stdout", "/dev/stderr");
    private static final Set<String> PRINTERS = Set.of("echo", "printf", ":");
    private static final Set<String> WRITERS =
            Set.of("tee", "mv", "touch", "rm", "mkdir", "rmdir", "truncate", "chmod", "chown", "shred", "unlink");
    private static final Set<String> COPIERS = Set.of("cp", "ln", "install", "rsync");
    private static final Pattern OUTPUT_OPTION = Pattern.compile("-[a-zA-Z]*[oO]|-t|--output|--target-directory");
    private static final Pattern OUTPUT_WITH_VALUE = Pattern.compile("(?s)(?:--output|--target-directory|of)=(.+)");
    /** A rule for any of these with any arguments would allow everything. */
    private static final Pattern RUNS_ANYTHING =
            Pattern.compile("(ba|da|z)?sh|python[\\d.]*|perl|ruby|node|php|awk|env|eval|exec|source|\\.|ssh|nohup");

    private final Assessment assessment;
    private final Places places;
    private final String text;
    private final ShellLine line;
    /** Every folder that a part may run in: any cd may or may not have happened by then. */
    private final Set<String> folders = new LinkedHashSet<>(List.of("."));

    private boolean lostTrack;

    CommandAssessment(Assessment assessment, String text) {
        this.assessment = assessment;
        this.places = assessment.places;
        this.text = text.strip();
        this.line = new ShellLine(text);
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
        String bare = String.join(" ", GitWords.withoutGlobalOptions(part));
        assessment.restrict(
                rule -> !part.words().isEmpty() && (rule.coversCommand(part.text()) || rule.coversCommand(bare)));
        Predicate<Rule> covers = rule -> !part.words().isEmpty()
                && part.words().get(0).isLiteral()
                && part.hasPlainEnvironment()
                && rule.coversCommand(part.text());
        Dangers.of(part, line)
                .or(() -> checkoutOfFiles(part))
                .filter(why -> assessment.rules.allow().stream().noneMatch(covers.and(Rule::namesProgram)))
                .ifPresent(assessment.dangers::add);
        part.reads().forEach(target -> redirect(target, assessment::read));
        part.writes().forEach(target -> redirect(target, assessment::write));

        boolean ruled = assessment.allows(covers);
        assessment.runsUnruledCommand |= !ruled && !part.words().isEmpty();
        Optional<Boolean> free = part.hasPlainEnvironment() ? reads(part) : Optional.empty();
        if (free.isEmpty()) {
            assessment.readOnly = false;
            restrictOperands(part);
        }
        if (!ruled && !free.orElse(false)) {
            assessment.need(Assessment.Need.OTHER, suggestion(part));
        }
        if (List.of("cd", "pushd", "popd").contains(part.program())) {
            changeFolder(part);
        }
    }

    /** Only the file system tells "git checkout FILE" from "git checkout BRANCH". */
    private Optional<String> checkoutOfFiles(Invocation part) {
        List<String> words = GitWords.withoutGlobalOptions(part);
        boolean checkout = words.size() > 2
                && words.subList(0, 2).equals(List.of("git", "checkout"))
                && !words.get(2).matches("-[bB]|--orphan");
        boolean namesFile = checkout
                && words.stream()
                        .skip(2)
                        .anyMatch(word -> word.contains("*")
                                || folders.stream()
                                        .anyMatch(folder -> places.find(within(folder, word))
                                                .exists()));
        return namesFile ? Optional.of("git checkout of a file discards uncommitted work") : Optional.empty();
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
                Places.Place place = places.find(within(folder, path));
                assessment.restrict(Rule.READ, place);
                boolean reachable = HARMLESS_FILES.contains(path) || assessment.isFreeToRead(place);
                if (!reachable) {
                    assessment.cautions.add("outside the workspace");
                }
                free &= reachable
                        && !(place.isFolder() && part.program().equals("diff")); // diff follows the links in a folder
            }
            free &= assessment.isFreeToRead(places.find(folder));
            if (reading.get().searches() && assessment.rules.restrictReading()) {
                restrictSearch(part, folder, reading.get().paths());
            }
        }
        return Optional.of(free);
    }

    /** A command that reads whole folders reads any file in them that a rule covers. Git reads only what it tracks. */
    private void restrictSearch(Invocation part, String folder, List<String> paths) {
        List<Places.Place> named = paths.stream()
                .map(path -> places.find(within(folder, path)))
                .filter(Places.Place::exists)
                .toList();
        for (Places.Place place : named.isEmpty() ? List.of(places.find(folder)) : named) {
            places.fileBelow(place.real(), part.program().equals("git"), assessment.rules.hiding(places))
                    .ifPresent(file -> assessment.restrict(Rule.READ, places.find(file)));
        }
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
                        Stream.of(part.program()), arguments.stream().flatMap(word -> expand(word, folder).stream()))
                .toList();
        return words.size() > MAX_MATCHES ? Optional.empty() : Readers.of(words);
    }

    /** Any program may read the files that it names; the common ones that write are known too. */
    private void restrictOperands(Invocation part) {
        List<Word> words = PRINTERS.contains(part.program()) ? List.of() : part.arguments();
        boolean inPlace = List.of("sed", "perl").contains(part.program())
                && part.argumentTexts().stream().anyMatch(word -> word.matches("-[a-zA-Z]*i.*|--in-place.*"));
        for (int i = 0; i < words.size(); i++) {
            Matcher attached = OUTPUT_WITH_VALUE.matcher(words.get(i).text());
            boolean isOutput = attached.matches()
                    || (i > 0 && OUTPUT_OPTION.matcher(words.get(i - 1).text()).matches());
            boolean written = isOutput
                    || WRITERS.contains(part.program())
                    || (COPIERS.contains(part.program()) && i == words.size() - 1);
            Word operand = attached.matches() ? Word.literal(attached.group(1)) : words.get(i);
            for (String folder : operand.text().startsWith("-") ? Set.<String>of() : folders) {
                for (String path : expand(operand, folder)) {
                    Places.Place place = places.find(within(folder, path));
                    if (place.exists()) {
                        assessment.restrict(Rule.READ, place);
                    }
                    if (written || (inPlace && place.exists())) {
                        assessment.restrict(Rule.WRITE, place);
                    }
                }
            }
        }
    }

    private void redirect(Word target, Consumer<Places.Place> access) {
        if (target.isLiteral() && HARMLESS_FILES.contains(target.text())) {
            return;
        }
        if (!target.isLiteral() || lostTrack || target.text().startsWith("/dev/")) {
            assessment.readOnly = false;
            assessment.need(Assessment.Need.OTHER, "");
        }
        folders.forEach(folder ->
                expand(target, folder).forEach(path -> access.accept(places.find(within(folder, path)))));
    }

    private void changeFolder(Invocation part) {
        lostTrack |= !isPlainCd(part) || line.hasLoop() || folders.size() > MAX_FOLDERS;
        if (part.arguments().size() == 1 && folders.size() <= MAX_FOLDERS) {
            folders.addAll(folders.stream()
                    .map(folder -> places.find(
                                    within(folder, part.argumentTexts().get(0)))
                            .real())
                    .toList());
        }
    }

    /** The shell resolves ".." by text rather than as the kernel does, so that is not plain. */
    private static boolean isPlainCd(Invocation part) {
        return part.program().equals("cd")
                && part.arguments().size() == 1
                && part.arguments().get(0).isLiteral()
                && !part.argumentTexts().get(0).matches("(?s)-.*|(.*/)?\\.\\.(/.*)?");
    }

    /** What the shell would make of a word: the paths that it matches, or else itself. */
    private List<String> expand(Word word, String folder) {
        List<String> paths = List.of("");
        for (String name : word.glob() ? word.text().split("/", -1) : new String[0]) {
            boolean wild = name.contains("*") || name.contains("?") || name.contains("[");
            // Older shells let ".*" match "..".
            paths = paths.stream()
                    .flatMap(parent -> (!wild
                                    ? Stream.of(name)
                                    : Stream.concat(Stream.of(".."), places.namesIn(within(folder, parent)).stream())
                                            .filter(found -> (name.startsWith(".") || !found.startsWith("."))
                                                    && Glob.nameMatches(name, found)))
                            .map(found -> parent + found + "/"))
                    .limit(MAX_MATCHES + 1L)
                    .toList();
        }
        return !word.glob() || paths.isEmpty()
                ? List.of(word.text())
                : paths.stream()
                        .map(path -> path.substring(0, path.length() - 1))
                        .toList();
    }

    private static String within(String folder, String path) {
        return path.startsWith("/") || path.equals("~") || path.startsWith("~/") ? path : folder + "/" + path;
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
