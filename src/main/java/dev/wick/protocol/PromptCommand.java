package dev.wick.protocol;

import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A slash command that stands for a prompt. */
public record PromptCommand(String name, String description, String template) {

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

    /** $1 is the first argument, unless the template uses $0. A number with no argument stays, since it may be a price. */
    private String with(String arguments) {
        List<String> words = Pattern.compile("\"([^\"]*)\"|([^\\s\u3000]+)")
                .matcher(arguments)
                .results()
                .map(word -> Objects.requireNonNullElse(word.group(1), word.group()))
                .toList();
        int first = Pattern.compile("\\$0(?![\\d.,]?\\d)").matcher(template).find() ? 0 : 1;
        BitSet used = new BitSet();
        String filled = Pattern.compile("\\$ARGUMENTS|\\$(\\d)(?![\\d.,]?\\d)")
                .matcher(template)
                .replaceAll(place -> {
                    if (place.group(1) == null) {
                        used.set(0, words.size());
                        return Matcher.quoteReplacement(arguments);
                    }
                    int index = Integer.parseInt(place.group(1)) - first;
                    used.set(index);
                    return Matcher.quoteReplacement(index < words.size() ? words.get(index) : place.group());
                });
        return used.nextClearBit(0) >= words.size() ? filled : (filled + "\n\n" + arguments).strip();
    }
}
