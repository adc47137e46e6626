package dev.wick.protocol;

import dev.wick.base.Phrase;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A slash command that stands for a prompt. */
public record PromptCommand(String name, Phrase description, String template) {
    private static final String SPACE = "[\\s\u3000]+";

    /** The prompt for {@code line}, if it has the form "/name arguments" and names one of {@code commands}. */
    public static Optional<String> expand(String line, List<PromptCommand> commands) {
        return find(line, commands).map(command -> command.with(argumentsIn(line)));
    }

    /** The command that {@code line} calls. */
    public static Optional<PromptCommand> find(String line, List<PromptCommand> commands) {
        String first = line.strip().split(SPACE, 2)[0];
        return commands.stream()
                .filter(command -> first.equals("/" + command.name))
                .findFirst();
    }

    public static String argumentsIn(String line) {
        String[] words = line.strip().split(SPACE, 2);
        return words.length > 1 ? words[1] : "";
    }

    /** What to send for a message. The commands are read from disk, so they are asked for only if it could be one. */
    public static String promptFor(String message, Supplier<List<PromptCommand>> commands) {
        return message.startsWith("/") ? expand(message, commands.get()).orElse(message) : message;
    }

    private String with(String arguments) {
        PromptArguments given = new PromptArguments(template, arguments);
        return given.complete(given.fill(template));
    }
}
