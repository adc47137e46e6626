package dev.wick.protocol;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A slash command that stands for a prompt. */
public record PromptCommand(String name, String description, String template) {
    private static final String PLACEHOLDER = "$ARGUMENTS";

    /** The prompt for {@code line}, if it has the form "/name arguments" and names one of {@code commands}. */
    public static Optional<String> expand(String line, List<PromptCommand> commands) {
        String[] words = line.strip().split("[\\s\u3000]+", 2);
        return commands.stream()
                .filter(command -> words[0].equals("/" + command.name))
                .findFirst()
                .map(command -> command.with(words.length > 1 ? words[1] : ""));
    }

    /** What to send for a message. The commands are read from disk, so they are asked for only if it could be one. */
    public static String promptFor(String message, Supplier<List<PromptCommand>> commands) {
        return message.startsWith("/") ? expand(message, commands.get()).orElse(message) : message;
    }

    private String with(String arguments) {
        return template.contains(PLACEHOLDER)
                ? template.replace(PLACEHOLDER, arguments)
                : (template + "\n\n" + arguments).strip();
    }
}
