package dev.wick.policy;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.policy.rule.Places;
import dev.wick.policy.rule.Rule;
import dev.wick.policy.shell.Braces;
import dev.wick.policy.shell.CommandPattern;
import dev.wick.policy.shell.Dangers;
import dev.wick.policy.shell.Expanded;
import dev.wick.policy.shell.Invocation;
import dev.wick.policy.shell.Offers;
import dev.wick.policy.shell.Readers;
import dev.wick.policy.shell.ShellLine;
import dev.wick.policy.shell.Word;
import java.util.ArrayList;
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
    private static final Set<String> HARMLESS_FILES = Set.of("/dev/null", "/dev/stdout", "/dev/stderr");
    private static final Set<String> PRINTERS = Set.of("echo", "printf", ":");
    private static final List<CommandPattern> CHANGERS =
            Resources.json("plan-mode.json").get("changes").items(CommandPattern::from);
    private static final List<String> BLIND_PROGRAMS =
            Resources.json("secrets.json").get("blindPrograms").items(Json::text);
    private static final String HOME = Word.reference("HOME");

    private final Assessment assessment;
    private final FileSurvey files;
    private final Expansion expansion;
    private final String text;
    private final ShellLine line;
    private final WorkingFolders folders;

    CommandAssessment(Assessment assessment, String text) {
        this.assessment = assessment;
        this.files = new FileSurvey(assessment);
        this.text = text.strip();
        this.line = new ShellLine(text);
        this.expansion = new Expansion(line.variables(), files);
        this.folders = new WorkingFolders(line, files, expansion);
    }

    void run() {
        boolean ruledWhole = assessment.allows(rule -> rule.subject().equals(Rule.RUN)
                && (rule.coversAll() || rule.pattern().equals(text)));
        Set<Assessment.Need> before = Set.copyOf(assessment.needs);
        assessment.restrict(rule -> rule.restrictsCommand(text));
        for (int at = 0; at < line.parts().size(); at++) {
            if (line.startsChain(at)) {
                folders.startChain();
            }
            add(withTildeForHome(line.parts().get(at)));
        }
        assessment.isCutShort |= folders.areTooMany();
        if (line.isObscure()) {
            assessment.readOnly = false;
            assessment.cautions.add(phrase("wick cannot tell all that this line does"));
            assessment.need(Assessment.Need.OTHER, "");
        }
        if (ruledWhole) {
            assessment.needs.retainAll(before);
            assessment.runsUnruledCommand = false;
        }
    }

    /** "$HOME/bin/tool" is the program "~/bin/tool", and the same rules cover it. */
    private Invocation withTildeForHome(Invocation part) {
        if (part.words().isEmpty() || !line.variables().valuesOf("HOME").isEmpty()) {
            return part;
        }
        Word program = part.words().get(0);
        if (!program.computed()
                || !program.text().matches(Pattern.quote(HOME) + "/[\\w./+-]+")
                || !files.places.home().matches("[^\\s*?\\[]+")) {
            return part;
        }
        Word same = Word.literal("~" + program.text().substring(HOME.length()));
        return part.withWords(
                Stream.concat(Stream.of(same), part.arguments().stream()).toList());
    }

    private void add(Invocation part) {
        List<Expanded> commands = expansionsOf(part);
        assessment.restrict(rule -> !part.words().isEmpty()
                && (rule.restrictsCommand(part.text())
                        || commands.stream().anyMatch(each -> rule.restrictsCommand(each.text()))));
        Predicate<Rule> covers = rule -> !part.words().isEmpty()
                && part.words().get(0).isLiteral()
                && part.hasPlainEnvironment()
                && rule.coversCommand(part.text());
        Optional<Phrase> danger = dangerOf(part, commands);
        danger.filter(why -> assessment.rules.allow().stream().noneMatch(covers.and(Rule::namesProgram)))
                .ifPresent(assessment.dangers::add);
        part.reads().forEach(target -> redirect(target, assessment::read));
        part.writes().forEach(target -> redirect(target, assessment::write));

        // A rule that was remembered for a harmless form must not cover a word that may turn out to be --force.
        boolean uncertain = commands.stream().anyMatch(Dangers::mayHideOne);
        boolean ruled = assessment.allows(
                covers.and(rule -> !uncertain || assessment.rules.allow().contains(rule)));
        assessment.mayHideDanger |= uncertain && !ruled;
        assessment.runsUnruledCommand |= !ruled && !part.words().isEmpty();
        Optional<Set<String>> missingRules = part.hasPlainEnvironment() ? reads(part) : Optional.empty();
        if (missingRules.isEmpty()) {
            assessment.readOnly = false;
            assessment.plainlyChanges |= danger.isPresent() || commands.stream().anyMatch(CommandAssessment::isChanger);
            restrictOperands(part, commands);
            if (commands.stream().anyMatch(this::reachesCheckout)
                    && assessment.rules.allow().stream().noneMatch(covers.and(Rule::namesProgram))) {
                assessment.dangers.add(phrase("it may change the main checkout, outside this task's tree"));
            }
        }
        if (!ruled) {
            missingRules
                    .orElseGet(() -> Set.of(uncertain ? "" : Offers.forCommand(part)))
                    .forEach(rule -> assessment.need(Assessment.Need.OTHER, rule));
        }
        folders.pass(part, assessment.readOnly);
    }

    private boolean isInTask() {
        return files.places.twinOf(files.places.root()).isPresent();
    }

    /** Whether a task's command runs in the checkout, or is given a path there, as by "git -C". */
    private boolean reachesCheckout(Expanded command) {
        return isInTask()
                && Stream.concat(
                                Stream.of("."),
                                command.words().stream()
                                        .skip(1)
                                        .map(word -> word.substring(word.indexOf('=') + 1))
                                        .filter(word -> word.matches("(?s)(/|~|\\.\\./).*")))
                        .anyMatch(path -> files.places.isInCheckout(
                                files.find(command.folder(), path).real()));
    }

    private static boolean isChanger(Expanded command) {
        return CHANGERS.stream()
                .anyMatch(changer -> changer.match(command.words()).isPresent());
    }

    private List<Expanded> expansionsOf(Invocation part) {
        return folders.possible().stream()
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
            for (String folder : folders.possible()) {
                expansion.of(deleted, folder).forEach(path -> files.restrictNamed(Rule.WRITE, folder, path, true));
            }
        }
    }

    private Optional<Phrase> dangerOf(Invocation part, List<Expanded> commands) {
        if (!part.words().isEmpty() && !isKnownProgram(part.words().get(0))) {
            return Optional.of(phrase("the program's name is computed, so it could be anything"));
        }
        if (removesOnlyOwnFiles(part)) {
            return Optional.empty();
        }
        Checkouts checkouts = new Checkouts(files, expansion);
        boolean elsewhere = line.wanders() || folders.areTooMany();
        return Dangers.ofUnseenCode(part, line)
                .or(() -> commands.stream()
                        .flatMap(expanded -> Dangers.of(expanded)
                                .or(() -> isInTask() ? Dangers.inTask(expanded) : Optional.empty())
                                .or(() -> checkouts.danger(expanded, elsewhere))
                                .stream())
                        .findFirst());
    }

    /** An earlier part that plainly changes files may have put something else at those paths. */
    private boolean removesOnlyOwnFiles(Invocation part) {
        if (!part.program().matches("rm|unlink")
                || !part.isSystemProgram()
                || part.wrapped()
                || !line.isStraight()
                || folders.hasLostTrack()
                || folders.areTooMany()
                || assessment.plainlyChanges
                || !part.words().stream().allMatch(Word::isLiteral)) {
            return false;
        }
        List<String> names = part.argumentTexts().stream()
                .dropWhile(word -> word.matches("-[fv]+"))
                .toList();
        return !names.isEmpty()
                && folders.possible().stream()
                        .flatMap(folder -> names.stream().map(name -> files.find(folder, name)))
                        .allMatch(place ->
                                place.real().equals(place.spelled()) && files.places.isDisposable(place.real()))
                && names.stream().noneMatch(name -> name.startsWith("-"));
    }

    /** In "$JAVA_HOME/bin/java" only the folder is computed. If wick can work that out, the name is as good as written. */
    private boolean isKnownProgram(Word program) {
        if (program.isLiteral()) {
            return true;
        }
        String ending = "/" + Places.nameOf(program.text());
        return !program.glob()
                && ending.matches("/[\\w.+-]+")
                && folders.possible().stream()
                        .flatMap(folder -> expansion.of(program, folder).stream())
                        .allMatch(path -> path.endsWith(ending) && !path.contains(Word.UNKNOWN));
    }

    /** Empty unless the part only reads; then, the rules that it still needs to run unasked. */
    private Optional<Set<String>> reads(Invocation part) {
        if (part.words().isEmpty()) {
            return Optional.of(Set.of());
        }
        // Only the line's own shell has the git function that disarms a repository's settings.
        if (!part.isSystemProgram()
                || (part.program().equals("git")
                        && (part.wrapped() || !part.words().get(0).text().equals("git")))) {
            return Optional.empty();
        }
        Set<String> missingRules = new LinkedHashSet<>();
        for (String folder : folders.possible()) {
            for (List<Word> arguments : withAndWithoutBraces(part.arguments())) {
                Optional<Readers.Reading> reading = reading(part, arguments, folder);
                if (reading.isEmpty() || mayBeSteered(reading.get(), folder)) {
                    return Optional.empty();
                }
                checkReach(part, reading.get(), folder, missingRules);
            }
        }
        return Optional.of(folders.hasLostTrack() ? Set.of(Offers.forCommand(part)) : missingRules);
    }

    /** The file that steers a program may also be one that this very line writes. */
    private boolean mayBeSteered(Readers.Reading reading, String folder) {
        if (reading.steeredBy().isEmpty()) {
            return false;
        }
        boolean writes = line.parts().stream()
                .flatMap(part -> part.writes().stream())
                .anyMatch(target -> !HARMLESS_FILES.contains(target.text()));
        return writes || files.hasAtOrAbove(folder, reading.steeredBy());
    }

    /** Some shells leave braces as they are, so a command with braces must only read either way. */
    private static List<List<Word>> withAndWithoutBraces(List<Word> words) {
        if (words.stream().noneMatch(Word::onlyBraces)) {
            return List.of(words);
        }
        return List.of(
                words,
                words.stream()
                        .map(word -> word.onlyBraces() ? new Word(word.text(), false, word.glob(), false) : word)
                        .toList());
    }

    private void checkReach(Invocation part, Readers.Reading reading, String folder, Set<String> missingRules) {
        List<Places.Place> reached = new ArrayList<>(List.of(files.find(folder, ".")));
        for (String path : reading.paths()) {
            Places.Place place = files.find(folder, path);
            assessment.restrict(Rule.READ, place);
            boolean mayBeThere = place.exists() || part.program().equals("git") || !assessment.readOnly;
            if (mayBeThere && showsContent(part) && assessment.isWithheld(place)) {
                missingRules.add(assessment.ruleForSecret(place));
            }
            if (!HARMLESS_FILES.contains(path)) {
                reached.add(place);
            }
        }
        boolean isFree = true;
        for (Places.Place place : reached) {
            if (!assessment.isFreeToRead(place)) {
                assessment.cautions.add(phrase("outside the workspace"));
                missingRules.add(Offers.forReading(place, files.places));
                isFree = false;
            }
        }
        if (reading.follows() && !(isFree && files.linksStayFree(folder, reading.paths()))) {
            assessment.cautions.add(phrase("it follows links, which may lead out of the workspace"));
            missingRules.add(Offers.forCommand(part));
        }
        if (reading.searches()) {
            FileSurvey.Reach reach = reading.follows() ? FileSurvey.Reach.THROUGH_LINKS : FileSurvey.Reach.ALL;
            files.restrictSearch(
                    folder, reading.paths(), part.program().equals("git") ? FileSurvey.Reach.TRACKED : reach);
            passOverSecrets(part, files.searched(folder, reading.paths()), missingRules);
        }
    }

    private static boolean showsContent(Invocation part) {
        return !BLIND_PROGRAMS.contains(part.program())
                && !BLIND_PROGRAMS.contains(
                        String.join(" ", part.texts().stream().limit(2).toList()));
    }

    /** The line's own shell makes a search pass over files of secrets. It cannot do so for one that another program starts. */
    private void passOverSecrets(Invocation part, List<Places.Place> searched, Set<String> missingRules) {
        if (part.program().equals("git")) {
            return;
        }
        List<String> tops = searched.stream()
                .filter(Places.Place::isFolder)
                .map(Places.Place::real)
                .toList();
        if (!part.wrapped() && part.words().get(0).text().equals(part.program())) {
            assessment.searched.addAll(tops);
        } else if (!files.secretsBelow(tops, new Cancellation()).isEmpty()) {
            assessment.cautions.add(phrase("it searches files that may hold secrets"));
            missingRules.add(Offers.forCommand(part));
        }
    }

    private Optional<Readers.Reading> reading(Invocation part, List<Word> arguments, String folder) {
        if (PRINTERS.contains(part.program())) {
            // printf can assign, with -v or %n.
            boolean assigns = part.program().equals("printf")
                    && arguments.stream()
                            .limit(1)
                            .anyMatch(format ->
                                    !format.isLiteral() || format.text().matches("(?s)-.*|.*%[^a-zA-Z%]*[hlL]*n.*"));
            return assigns
                    ? Optional.empty()
                    : Optional.of(Readers.Reading.of(arguments.stream()
                            .filter(Word::glob)
                            .map(Word::text)
                            .toList()));
        }
        if (arguments.stream().anyMatch(word -> word.computed() && !Braces.expandsExactly(word))) {
            return Optional.empty();
        }
        if (part.program().equals("cd")) {
            return folders.targetsOf(part).map(Readers.Reading::of);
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
        if (!target.isLiteral() || folders.hasLostTrack() || target.text().startsWith("/dev/")) {
            assessment.readOnly = false;
            assessment.need(Assessment.Need.OTHER, "");
        }
        folders.possible()
                .forEach(folder ->
                        expansion.of(target, folder).forEach(path -> access.accept(files.find(folder, path))));
    }
}
