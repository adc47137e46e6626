package dev.wick.policy.shell;

import dev.wick.base.Json;
import dev.wick.policy.rule.Places;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Reads a git command line: the options before its subcommand, and the commands that it starts. */
public final class GitWords {
    private static final int MAX_PATH_LENGTH = 4096;
    private static final Set<String> VALUED =
            Set.of("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env");

    private static final List<CommandPattern> STARTERS = List.of(
            CommandPattern.from(Json.of("git submodule foreach")), CommandPattern.from(Json.of("git bisect run")));

    private GitWords() {}

    /** The program's bare name and its arguments; for git, from the subcommand on. */
    public static List<String> withoutGlobalOptions(List<String> words) {
        return Stream.concat(
                        words.stream().limit(1).map(GitWords::programIn),
                        words.stream().skip(1L + globalOptions(words).size()))
                .toList();
    }

    /** None unless the program is git. */
    static List<String> globalOptions(List<String> words) {
        if (words.isEmpty() || !programIn(words.get(0)).equals("git")) {
            return List.of();
        }
        int at = 1;
        while (at < words.size() && words.get(at).startsWith("-")) {
            at += VALUED.contains(words.get(at)) ? 2 : 1;
        }
        return words.subList(1, Math.min(at, words.size()));
    }

    /** The folder that the command's paths start at, when it is run in {@code folder}. */
    static String folderOf(List<String> words, String folder, Places places) {
        List<String> options = globalOptions(words);
        String result = folder;
        for (int at = 0; at < options.size() && result.length() < MAX_PATH_LENGTH; at++) {
            String option = options.get(at);
            if (option.startsWith("--work-tree=")) {
                result = places.spelled(Places.within(result, option.substring(option.indexOf('=') + 1)));
            } else if (option.matches("-C|--work-tree") && ++at < options.size()) {
                result = places.spelled(Places.within(result, options.get(at)));
            }
        }
        return result;
    }

    /** The command that "git submodule foreach" or "git bisect run" starts, or none. */
    static List<Word> startedBy(Invocation git) {
        List<String> words = withoutGlobalOptions(git.texts());
        int rest = STARTERS.stream()
                .flatMap(starter -> starter.match(words).stream())
                .mapToInt(found -> found.rest().size())
                .findFirst()
                .orElse(0);
        return git.words().stream()
                .skip(git.words().size() - (long) rest)
                .dropWhile(word -> word.text().startsWith("-"))
                .toList();
    }

    /** The scripts that "git rebase --exec" gives to a shell. */
    static List<String> scriptsOf(Invocation git) {
        List<String> words = withoutGlobalOptions(git.texts());
        List<String> scripts = new ArrayList<>();
        for (int at = 2; at < words.size() && words.get(1).equals("rebase"); at++) {
            if (words.get(at).startsWith("--exec=")) {
                scripts.add(words.get(at).substring("--exec=".length()));
            } else if (words.get(at - 1).matches("-i?x|--exec")) {
                scripts.add(words.get(at));
            }
        }
        return scripts;
    }

    /** In lower case, because some file systems find a program however it is written. */
    private static String programIn(String path) {
        return Places.nameOf(path).toLowerCase(Locale.ROOT);
    }
}
