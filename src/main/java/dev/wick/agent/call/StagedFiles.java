package dev.wick.agent.call;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Untranslated;
import dev.wick.os.process.Shell;
import dev.wick.policy.shell.CheckCommands;
import dev.wick.policy.shell.CommandPattern;
import dev.wick.policy.shell.Invocation;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** What a commit's dialog says of the repository, since the command itself does not show what it would take. */
final class StagedFiles {
    @Untranslated
    private static final CommandPattern COMMIT = CommandPattern.from(Json.of("git commit"));

    private static final Duration TIME_LIMIT = Duration.ofSeconds(5);
    private static final int NAMED = 12;

    private StagedFiles() {}

    /** Empty unless one of the lines commits in the workspace. What is not staged is named too, since the same line may add it. */
    static Phrase of(List<String> lines, Shell shell) {
        List<Invocation> parts = lines.stream()
                .flatMap(line -> CheckCommands.partsOf(line).stream())
                .toList();
        if (parts.stream().noneMatch(part -> COMMIT.match(part.texts()).isPresent())
                || parts.stream()
                        .anyMatch(part -> part.program().equals("cd")
                                || part.texts().stream().limit(2).anyMatch("-C"::equals))) {
            return Phrase.NONE;
        }
        try {
            @Untranslated
            Shell.Result status = shell.query("git status --porcelain --no-renames -z | tr '\\0' '\\n'", TIME_LIMIT);
            List<String> entries = status.output()
                    .lines()
                    .filter(line -> line.matches("[ A-Z?]{2} .+"))
                    .toList();
            List<String> staged = entries.stream()
                    .filter(line -> Character.isLetter(line.charAt(0)))
                    .map(line -> line.substring(3))
                    .toList();
            List<String> rest = entries.stream()
                    .filter(line -> line.charAt(1) != ' ')
                    .map(line -> line.substring(3))
                    .toList();
            if (entries.isEmpty()) {
                return Phrase.NONE;
            }
            return Phrase.clauses(List.of(
                    staged.isEmpty() ? phrase("nothing is staged yet") : phrase("staged: {0}", some(staged)),
                    rest.isEmpty() ? Phrase.NONE : phrase("not staged: {0}", some(rest))));
        } catch (IOException e) {
            return Phrase.NONE;
        }
    }

    private static Phrase some(List<String> names) {
        Phrase first = Phrase.list(names.stream().limit(NAMED).toList());
        return names.size() > NAMED ? phrase("{0} and {1} more", first, names.size() - NAMED) : first;
    }
}
