package dev.wick.policy.shell;

import dev.wick.base.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The "command", "when" and "unless" of an entry in a table such as {@code dangers.json}. */
public record CommandPattern(List<Pattern> names, String when, String unless) {
    /**
     * A command that fits.
     *
     * @param name the program and its subcommands
     * @param options those that stood between them
     * @param rest the words that follow
     */
    public record Match(String name, List<String> options, List<String> rest) {}

    public static CommandPattern from(Json entry) {
        return new CommandPattern(
                Stream.of(entry.get("command").or(entry).text().split(" ", -1))
                        .map(Pattern::compile)
                        .toList(),
                entry.get("when").text(),
                entry.get("unless").text());
    }

    /** {@code words} start with the program's bare name. */
    public Optional<Match> match(List<String> words) {
        return matchName(words).filter(found -> {
            String arguments = Stream.concat(found.options().stream(), found.rest().stream())
                    .map(word -> word.replaceAll("\\s", "_") + " ")
                    .collect(Collectors.joining("", " ", ""));
            return Pattern.compile(when).matcher(arguments).find()
                    && (unless.isEmpty()
                            || !Pattern.compile(unless).matcher(arguments).find());
        });
    }

    /** Whether further words could make these the command. */
    boolean mayStartWith(List<String> words) {
        long plain = words.stream().filter(word -> !word.startsWith("-")).count();
        return new CommandPattern(names.stream().limit(plain).toList(), "", "")
                .matchName(words)
                .isPresent();
    }

    /** Which options take a value is not known, so any word after one is skipped unless it is the subcommand. */
    private Optional<Match> matchName(List<String> words) {
        List<String> name = new ArrayList<>();
        List<String> options = new ArrayList<>();
        boolean mayBeValue = false;
        int at = 0;
        for (; at < words.size() && name.size() < names.size(); at++) {
            String word = words.get(at);
            boolean isOption = at > 0 && (word.startsWith("-") || word.startsWith("+") || word.equals(Word.UNKNOWN));
            if (!isOption && names.get(name.size()).matcher(word).matches()) {
                name.add(word);
            } else if (isOption || mayBeValue) {
                options.add(word);
            } else {
                return Optional.empty();
            }
            mayBeValue = isOption && !word.contains("=");
        }
        return name.size() == names.size()
                ? Optional.of(new Match(String.join(" ", name), options, words.subList(at, words.size())))
                : Optional.empty();
    }
}
