package dev.wick.policy.shell;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import dev.wick.policy.rule.Places;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Knows test and build commands, and their files, by {@code checks.json}. */
public final class CheckCommands {
    private record Kind(CommandPattern command, String files) {}

    private static final Json TABLE = Resources.json("checks.json");
    private static final List<Kind> KINDS = TABLE.get("commands")
            .items(entry ->
                    new Kind(CommandPattern.from(entry), entry.get("files").text()));
    private static final Pattern TESTS = Pattern.compile(TABLE.get("tests").text());
    private static final Pattern LEFTOVERS =
            Pattern.compile(TABLE.get("leftovers").text());
    private static final int MAX_RUNNERS = 3;

    private CheckCommands() {}

    /** None if the line is too large to read. */
    public static List<Invocation> partsOf(String line) {
        try {
            return new ShellLine(line).parts();
        } catch (ShellLimits.Exceeded e) {
            return List.of();
        }
    }

    public static boolean isOne(Invocation part) {
        return part.argumentTexts().stream()
                        .noneMatch(word -> word.matches(TABLE.get("onlyInforms").text()))
                && kindsOf(part.texts(), MAX_RUNNERS).findAny().isPresent();
    }

    /** Whether a path is a test, a script that {@code line} runs, or a file that says what one of its programs does. */
    public static Predicate<String> filesOf(String line) {
        List<Invocation> parts = partsOf(line);
        Set<String> scripts = new HashSet<>();
        for (Invocation part : parts) {
            int count = part.program().matches("(ba)?sh|python[\\d.]*|node|ruby|perl") ? 2 : 1;
            part.texts().stream().limit(count).forEach(word -> scripts.add(word.replaceFirst("^\\./", "")));
        }
        List<Pattern> own = parts.stream()
                .flatMap(part -> kindsOf(part.texts(), MAX_RUNNERS))
                .map(kind -> Pattern.compile(kind.files()))
                .toList();
        return path -> TESTS.matcher(path).find()
                || scripts.stream().anyMatch(script -> ("/" + path).endsWith("/" + script))
                || own.stream()
                        .anyMatch(name -> name.matcher(Places.nameOf(path)).matches());
    }

    public static boolean isLeftover(String path) {
        return LEFTOVERS.matcher(path).find();
    }

    public static boolean onlyBuilds(String command) {
        return finds("onlyBuilds", command);
    }

    public static boolean changesNoFile(Invocation part) {
        return part.words().isEmpty()
                ? part.writes().isEmpty()
                : part.text().matches("(?s)" + TABLE.get("harmless").text())
                        && part.writes().stream().allMatch(file -> file.text().startsWith("/dev/"));
    }

    public static boolean setsScene(Invocation part) {
        return part.program().matches(TABLE.get("setsScene").text())
                || !part.assigned().isEmpty();
    }

    /** Whether running it once more beside a check changes nothing. */
    public static boolean isRepeatable(Invocation part) {
        return part.program()
                        .matches(TABLE.get("setsScene").text() + "|"
                                + TABLE.get("repeatable").text() + "|")
                && part.writes().stream().allMatch(file -> file.text().startsWith("/dev/"));
    }

    public static boolean putsFilesAside(Invocation part) {
        return part.text().matches(TABLE.get("putsFilesAside").text());
    }

    public static boolean bringsFilesBack(Invocation part) {
        return part.text().matches(TABLE.get("bringsFilesBack").text());
    }

    public static boolean announcesServer(String text) {
        return finds("announcesServer", text);
    }

    private static boolean finds(String pattern, String text) {
        return Pattern.compile(TABLE.get(pattern).text()).matcher(text).find();
    }

    public static boolean answersWithOne(Invocation part) {
        return part.program().matches(TABLE.get("answersWithOne").text());
    }

    private static Stream<Kind> kindsOf(List<String> given, int runnersLeft) {
        if (given.isEmpty() || runnersLeft < 0) {
            return Stream.empty();
        }
        List<String> words = new ArrayList<>(given);
        words.set(0, Places.nameOf(words.get(0)));
        Stream<Kind> started = Dangers.RUNNERS.stream()
                .flatMap(runner -> runner.match(words).stream())
                .flatMap(runner -> Expanded.commandsAfterOptions(runner.rest()).stream())
                .flatMap(command -> kindsOf(command, runnersLeft - 1));
        return Stream.concat(
                KINDS.stream().filter(kind -> kind.command().match(words).isPresent()), started);
    }
}
