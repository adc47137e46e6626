package dev.wick.policy;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Knows the commands that plainly only read, and which paths they read. What it does not know, it declines. */
final class Readers {
    /** {@code searches} says that it reads the content of files below its paths, not just the paths. */
    record Reading(List<String> paths, boolean searches) {}

    private static final int MAX_GIT_OPTIONS = 16;
    private static final Json TABLE = Resources.json("read-only.json");
    /** Printing lines by number or pattern, or one substitution: nothing that writes a file or runs a command. */
    private static final Pattern SED_SCRIPT = Pattern.compile(
            "((\\d+|\\$|/[^/\\\\\\[\n]*/)(,(\\+?\\d+|\\$|/[^/\\\\\\[\n]*/))?[pdq];?){1,20}|s/[^/\\\\\\[\n]*/[^/\\\\\n]*/[gp]?");

    private static final Pattern FIND_TEST =
            Pattern.compile("-(i?name|i?path|i?regex|type|maxdepth|mindepth|size|mtime|mmin|perm|user|printf)");
    private static final Pattern FIND_OPERATOR =
            Pattern.compile("-(print0?|ls|prune|empty|executable|not|o|or|a|and|quit)|[()!]");

    private Readers() {}

    /** {@code words} are the program's bare name and its arguments, all literal. */
    static Optional<Reading> of(List<String> words) {
        List<String> arguments = words.subList(1, words.size());
        return switch (words.get(0)) {
            case "git" -> git(arguments, 0);
            case "find" -> find(arguments);
            case "test", "[" ->
                arguments.size() == (words.get(0).equals("[") ? 3 : 2)
                                && arguments.get(0).matches("-[defrswxL]")
                        ? Optional.of(new Reading(List.of(arguments.get(1)), false))
                        : Optional.empty();
            default -> words.get(0).contains(" ") ? Optional.empty() : byTable(words.get(0), arguments);
        };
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
                    .map(reading -> new Reading(
                            Stream.concat(
                                            Stream.of(folder),
                                            reading.paths().stream()
                                                    .map(path -> path.startsWith("/") || path.startsWith("~")
                                                            ? path
                                                            : folder + "/" + path))
                                    .toList(),
                            reading.searches()));
        }
        // "HEAD:secret" names a file too.
        return arguments.isEmpty()
                ? Optional.empty()
                : byTable("git " + arguments.get(0), arguments.subList(1, arguments.size()))
                        .map(reading -> new Reading(
                                reading.paths().stream()
                                        .flatMap(path -> Stream.of(path, path.substring(path.lastIndexOf(':') + 1))
                                                .distinct())
                                        .toList(),
                                reading.searches()));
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
        return Optional.of(new Reading(paths, false));
    }

    private static Optional<Reading> byTable(String name, List<String> arguments) {
        Json entry = TABLE.get(name);
        List<String> longOptions = List.of(entry.get("long").text().split(" ", -1));
        List<String> operands = new ArrayList<>();
        StringBuilder flags = new StringBuilder();
        for (int at = 0; entry.isPresent() && at < arguments.size(); at++) {
            String word = arguments.get(at);
            if (word.equals("--")) {
                operands.addAll(arguments.subList(at + 1, arguments.size()));
                break;
            } else if (word.startsWith("--")) {
                String option = word.substring(2).split("=", 2)[0];
                if (!longOptions.contains(option + "=") && !(longOptions.contains(option) && !word.contains("="))) {
                    return Optional.empty();
                }
            } else if (word.startsWith("-") && word.length() > 1) {
                int end = 1;
                while (end < word.length() && entry.get("flags").text().indexOf(word.charAt(end)) >= 0) {
                    end++;
                }
                if (end < word.length() && entry.get("valued").text().indexOf(word.charAt(end)) < 0) {
                    return Optional.empty();
                }
                flags.append(word, 1, Math.min(word.length(), end + 1));
                // A value that looks like an option may be one, where the value is optional.
                if (end == word.length() - 1
                        && ++at < arguments.size()
                        && arguments.get(at).matches("(?s)-\\D.*")) {
                    return Optional.empty();
                }
            } else {
                operands.add(word);
            }
        }
        boolean namesOnly = name.startsWith("git ")
                && flags.isEmpty()
                && arguments.stream().anyMatch(word -> word.matches("--(stat|numstat|shortstat|name-only|name-status)"))
                && arguments.stream().noneMatch(word -> word.matches("--(unified|word-diff|check).*"));
        return entry.isPresent()
                ? reading(name, entry, operands, flags.toString())
                        .map(found -> new Reading(found.paths(), found.searches() && !namesOnly))
                : Optional.empty();
    }

    private static Optional<Reading> reading(String name, Json entry, List<String> operands, String flags) {
        if (operands.size() > entry.get("most").asLong(Long.MAX_VALUE)
                || (name.equals("sed")
                        && (operands.isEmpty()
                                || !SED_SCRIPT.matcher(operands.get(0)).matches()))) {
            return Optional.empty();
        }
        long skipped = entry.get("skip").isText()
                ? operands.size()
                : flags.contains("e") ? 0 : entry.get("skip").asLong(0);
        String searches = entry.get("searches").text();
        return Optional.of(new Reading(
                operands.stream().skip(skipped).toList(),
                searches.equals("always") || (!searches.isEmpty() && flags.contains(searches))));
    }
}
