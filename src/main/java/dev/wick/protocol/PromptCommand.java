package dev.wick.protocol;

import dev.wick.base.Phrase;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * A slash command that stands for a prompt, which the session fills in. A front end's own commands win a name, and then the
 * first of these that has it. Any other is called with its source in front, as in /project:NAME.
 *
 * @param source "user" or "project", or "" for one of wick's or of a server's
 */
public record PromptCommand(String name, String source, Phrase description) {
    private static final String SPACE = "[\\s\u3000]+";

    /** The command that {@code line}, of the form "/name arguments", calls. */
    public static Optional<PromptCommand> find(String line, List<PromptCommand> commands) {
        String first = line.split(SPACE, 2)[0];
        return commands.stream()
                .filter(command -> first.equals("/" + command.name) || first.equals("/" + command.fullName()))
                .findFirst();
    }

    public static String argumentsIn(String line) {
        String[] words = line.strip().split(SPACE, 2);
        return words.length > 1 ? words[1] : "";
    }

    /** The commands by the names that call them in a front end whose own names are {@code taken}. */
    public static Map<String, PromptCommand> byName(List<PromptCommand> commands, Predicate<String> taken) {
        Map<String, PromptCommand> named = new TreeMap<>();
        for (PromptCommand command : commands) {
            boolean isTaken = taken.test(command.name) || named.containsKey(command.name);
            named.putIfAbsent(isTaken ? command.fullName() : command.name, command);
        }
        return named;
    }

    public String fullName() {
        return source.isEmpty() ? name : source + ":" + name;
    }
}
