package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;

import dev.wick.config.ConfigException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The parsed command line.
 *
 * @param command is empty for a task
 * @param values holds each value of each flag that was given, in order
 * @param words the task, or what follows the subcommand
 */
record Options(Optional<Subcommand> command, Map<Flag, List<String>> values, List<String> words) {
    static final List<String> FORMATS = List.of("text", "result", "json", "stream-json");

    boolean has(Flag flag) {
        return values.containsKey(flag);
    }

    /** For a flag that can be repeated. */
    List<String> all(Flag flag) {
        return values.getOrDefault(flag, List.of());
    }

    /** The last value that was given. One that was left out is "". */
    Optional<String> value(Flag flag) {
        return all(flag).stream().reduce((earlier, later) -> later);
    }

    String text(Flag flag, String fallback) {
        return value(flag).orElse(fallback);
    }

    String task() {
        return String.join(" ", words);
    }

    Options with(Flag flag, String value) {
        Map<Flag, List<String>> changed = new LinkedHashMap<>(values);
        changed.put(flag, List.of(value));
        return new Options(command, changed, words);
    }

    /** With no task, and with -r {@code id}, or -c if that is "". */
    Options resuming(String id) {
        Map<Flag, List<String>> others = new LinkedHashMap<>(values);
        others.keySet().removeAll(List.of(Flag.CONTINUE, Flag.RESUME));
        return new Options(command, others, List.of()).with(id.isEmpty() ? Flag.CONTINUE : Flag.RESUME, id);
    }

    boolean picksSession() {
        return value(Flag.RESUME).equals(Optional.of(""));
    }

    void requireAtMostOne(List<Flag> flags) throws ConfigException {
        List<Flag> given = flags.stream().filter(this::has).toList();
        if (given.size() > 1) {
            throw new ConfigException(phrase(
                    "{0} and {1} contradict each other. Give only one.",
                    given.get(0).longName(), given.get(1).longName()));
        }
    }
}
