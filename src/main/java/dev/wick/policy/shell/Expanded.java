package dev.wick.policy.shell;

import dev.wick.policy.rule.Places;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One way that a command may run, with its variables filled in.
 *
 * @param words the program's bare name and its arguments; for git, from the subcommand on
 * @param gitOptions the options that stood before git's subcommand
 * @param folder where its relative paths start
 */
public record Expanded(List<String> words, List<String> gitOptions, String folder) {
    private static final int MAX_RUNNERS = 3;

    /** The command itself, and any that it starts as a runner such as npx does. */
    public static Stream<Expanded> allOf(List<String> words, String folder, Places places) {
        return withStarted(words, folder, places, MAX_RUNNERS);
    }

    public String text() {
        return String.join(" ", words);
    }

    private static Stream<Expanded> withStarted(List<String> words, String folder, Places places, int runnersLeft) {
        if (words.isEmpty()) {
            return Stream.empty();
        }
        Expanded own = new Expanded(
                GitWords.withoutGlobalOptions(words),
                GitWords.globalOptions(words),
                GitWords.folderOf(words, folder, places));
        Stream<Expanded> started = Dangers.RUNNERS.stream()
                .filter(runner -> runnersLeft > 0)
                .flatMap(runner -> runner.match(own.words()).stream())
                .flatMap(runner -> commandsAfterOptions(runner.rest()).stream())
                .flatMap(command -> withStarted(command, folder, places, runnersLeft - 1));
        return Stream.concat(Stream.of(own), started);
    }

    /** The first word after a long option may be its value, so the command may start after that too. */
    static List<List<String>> commandsAfterOptions(List<String> words) {
        List<List<String>> commands = new ArrayList<>();
        for (int at = 0; at < words.size() && commands.size() < MAX_RUNNERS; at++) {
            if (words.get(at).startsWith("-")) {
                continue;
            }
            commands.add(Stream.concat(
                            Stream.of(words.get(at).replaceFirst("(?<=.)@.*", "")),
                            words.stream().skip(at + 1L))
                    .toList());
            if (at == 0 || !words.get(at - 1).matches("--[\\w-]+|-[np]")) {
                break;
            }
        }
        return commands;
    }
}
