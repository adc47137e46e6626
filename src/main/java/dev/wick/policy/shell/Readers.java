package dev.wick.policy.shell;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Knows the commands that plainly only read, and which paths they read. What it does not know, it declines. */
public final class Readers {
    /**
     * What a command reads.
     *
     * @param searches whether it reads the content of files below its paths, not just the paths
     * @param follows whether it follows the links below its paths
     * @param steeredBy the names of files by which a project can make it start another program
     */
    public record Reading(List<String> paths, boolean searches, boolean follows, List<String> steeredBy) {
        public static Reading of(List<String> paths) {
            return new Reading(paths, false, false, List.of());
        }

        Reading withPaths(List<String> others) {
            return new Reading(others, searches, follows, steeredBy);
        }
    }

    /** {@code options} holds the letters and the long names, without hyphens. {@code mayBeValues} are the operands after a long option that may take one. */
    private record Arguments(Set<String> options, List<String> operands, List<String> mayBeValues) {
        boolean hasAny(Json names) {
            return names.text().equals("always") || wordsOf(names).stream().anyMatch(options::contains);
        }
    }

    private static final int MAX_GIT_OPTIONS = 16;
    private static final int MAX_NAME_WORDS = 4;
    private static final Map<String, Json> TABLE = table();
    private static final Set<String> GIT_SUMMARIES = Set.of("stat", "numstat", "shortstat", "name-only", "name-status");
    private static final Pattern FIND_TEST = Pattern.compile(
            "-(i?name|i?path|i?wholename|i?regex|regextype|type|maxdepth|mindepth|size|mtime|mmin|newermt|perm|user|printf)");
    private static final Pattern FIND_OPERATOR = Pattern.compile(
            "-(print0?|ls|prune|empty|executable|readable|writable|depth|xdev|not|o|or|a|and|quit)|[()!]");

    private Readers() {}

    /** {@code words} are the program's bare name and its arguments, all literal. */
    public static Optional<Reading> of(List<String> words) {
        List<String> arguments = words.subList(1, words.size());
        return switch (words.get(0)) {
            case "git" -> git(arguments, 0);
            case "find" -> find(arguments);
            case "test" -> test(arguments);
            case "[", "[[" -> test(arguments.subList(0, Math.max(0, arguments.size() - 1)));
            default -> byTable(words);
        };
    }

    private static Optional<Reading> test(List<String> condition) {
        List<String> words = condition.indexOf("!") == 0 ? condition.subList(1, condition.size()) : condition;
        if (words.size() != 2 || !words.get(0).matches("-[defhrswxL]")) {
            return Optional.empty();
        }
        return Optional.of(Reading.of(List.of(words.get(1))));
    }

    /** Takes only the global options that the shell's git function understands. */
    private static Optional<Reading> git(List<String> arguments, int optionsTaken) {
        if (optionsTaken > MAX_GIT_OPTIONS) {
            return Optional.empty();
        }
        if (arguments.size() > 1 && arguments.get(0).equals("--no-pager")) {
            return git(arguments.subList(1, arguments.size()), optionsTaken + 1);
        }
        if (arguments.size() > 2 && arguments.get(0).equals("-C")) {
            String folder = arguments.get(1);
            return git(arguments.subList(2, arguments.size()), optionsTaken + 1)
                    .map(reading -> reading.withPaths(Stream.concat(
                                    Stream.of(folder),
                                    reading.paths().stream()
                                            .map(path -> path.startsWith("/") || path.startsWith("~")
                                                    ? path
                                                    : folder + "/" + path))
                            .toList()));
        }
        // "HEAD:secret" names a file too.
        return byTable(Stream.concat(Stream.of("git"), arguments.stream()).toList())
                .map(reading -> reading.withPaths(reading.paths().stream()
                        .flatMap(path -> Stream.of(path, path.substring(path.lastIndexOf(':') + 1))
                                .distinct())
                        .toList()));
    }

    private static Optional<Reading> find(List<String> arguments) {
        List<String> paths = arguments.stream()
                .takeWhile(word -> !word.startsWith("-") && !word.matches("[(!]"))
                .toList();
        for (int at = paths.size(); at < arguments.size(); at++) {
            if (FIND_TEST.matcher(arguments.get(at)).matches()) {
                at++;
            } else if (!FIND_OPERATOR.matcher(arguments.get(at)).matches()) {
                return Optional.empty();
            }
        }
        return Optional.of(Reading.of(paths));
    }

    private static Optional<Reading> byTable(List<String> words) {
        int longest = (int) words.stream()
                .limit(MAX_NAME_WORDS)
                .takeWhile(word -> !word.contains(" "))
                .count();
        for (int length = longest; length > 0; length--) {
            Json entry = TABLE.get(String.join(" ", words.subList(0, length)));
            if (entry != null) {
                return sorted(entry, words.subList(length, words.size()))
                        .filter(arguments -> hasHarmlessOperands(entry, arguments.operands()))
                        .map(arguments -> reading(entry, arguments, words.get(0).equals("git")));
            }
        }
        return Optional.empty();
    }

    /** Empty if there is an option that the entry does not list. */
    private static Optional<Arguments> sorted(Json entry, List<String> words) {
        List<String> longOptions = wordsOf(entry.get("long"));
        Arguments found = new Arguments(new HashSet<>(), new ArrayList<>(), new ArrayList<>());
        for (int at = 0; at < words.size(); at++) {
            String word = words.get(at);
            if (word.equals("--")) {
                found.operands().addAll(words.subList(at + 1, words.size()));
                break;
            } else if (word.startsWith("--")) {
                String option = word.substring(2).split("=", 2)[0];
                if (!longOptions.contains(option + "=") && !(longOptions.contains(option) && !word.contains("="))) {
                    return Optional.empty();
                }
                found.options().add(option);
                if (longOptions.contains(word.substring(2) + "=") && at + 1 < words.size()) {
                    found.mayBeValues().add(words.get(at + 1));
                }
            } else if (word.startsWith("-") && word.length() > 1) {
                int end = 1;
                while (end < word.length() && entry.get("flags").text().indexOf(word.charAt(end)) >= 0) {
                    end++;
                }
                if (end < word.length() && entry.get("valued").text().indexOf(word.charAt(end)) < 0) {
                    return Optional.empty();
                }
                word.chars()
                        .limit(end + 1L)
                        .skip(1)
                        .mapToObj(Character::toString)
                        .forEach(found.options()::add);
                // A value that looks like an option may be one, where the value is optional.
                if (end == word.length() - 1
                        && ++at < words.size()
                        && words.get(at).matches("(?s)-\\D.*")) {
                    return Optional.empty();
                }
            } else {
                found.operands().add(word);
            }
        }
        return Optional.of(found);
    }

    private static boolean hasHarmlessOperands(Json entry, List<String> operands) {
        if (operands.size() > entry.get("most").asLong(Long.MAX_VALUE)) {
            return false;
        }
        if (entry.get("never").isPresent()
                && operands.stream()
                        .anyMatch(Pattern.compile(entry.get("never").text()).asPredicate())) {
            return false;
        }
        return operands.isEmpty()
                || !entry.get("first").isPresent()
                || operands.get(0).matches(entry.get("first").text());
    }

    private static Reading reading(Json entry, Arguments arguments, boolean isGit) {
        boolean lists = arguments.hasAny(entry.get("lists"));
        long skipped = entry.get("skip").asLong(0);
        if (entry.get("skip").isText()) {
            skipped = arguments.operands().size();
        } else if (lists || arguments.options().contains("e")) {
            skipped = 0;
        }
        boolean namesOnly = lists || (isGit && isSummary(arguments.options()));
        List<String> paths =
                new ArrayList<>(arguments.operands().stream().skip(skipped).toList());
        if (entry.get("skip").isNumber()
                && !arguments.mayBeValues().isEmpty()
                && paths.size() <= arguments.mayBeValues().size()) {
            paths.add("."); // perhaps none of them is a path, and then a search takes the current folder
        }
        return new Reading(
                paths,
                arguments.hasAny(entry.get("searches")) && !namesOnly,
                arguments.hasAny(entry.get("follows")),
                wordsOf(entry.get("steeredBy")));
    }

    /** Whether git prints the names of the files and none of their lines. */
    private static boolean isSummary(Set<String> options) {
        return options.stream().anyMatch(GIT_SUMMARIES::contains)
                && options.stream().noneMatch(option -> option.matches(".|patch|unified|word-diff|check"));
    }

    private static List<String> wordsOf(Json text) {
        return text.text().isEmpty() ? List.of() : List.of(text.text().split(" ", -1));
    }

    private static Map<String, Json> table() {
        Map<String, Json> byName = new HashMap<>();
        Resources.json("read-only.json")
                .fields()
                .forEach((names, entry) -> Stream.of(names.split("\\|", -1)).forEach(name -> byName.put(name, entry)));
        return byName;
    }
}
