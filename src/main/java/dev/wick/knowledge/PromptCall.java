package dev.wick.knowledge;

import dev.wick.os.process.Shell;
import dev.wick.protocol.PromptArguments;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A prompt command as it was called. The commands in its template, as in !`git status`, stand for their output.
 *
 * @param isTrusted whether the template counts as the user's own words
 */
public record PromptCall(String template, String arguments, boolean isTrusted) {
    private static final Pattern COMMAND =
            Pattern.compile("(?<![\\w`!])!`([^`\n]++)`|(?m:^)```![ \t]*+\n(?s:(.*?))\n```");

    /** The words in which a mention attaches a file. {@code ownArguments} are those that the user wrote. */
    public String ownWords(String ownArguments) {
        return isTrusted ? new PromptCall(template, ownArguments, true).prompt(command -> "") : ownArguments;
    }

    public long count() {
        return COMMAND.matcher(template).results().count();
    }

    /** The commands are found before the arguments go in, so an argument can never become one. */
    public String prompt(UnaryOperator<String> outputOf) {
        PromptArguments given = new PromptArguments(template, arguments);
        StringBuilder prompt = new StringBuilder();
        int end = 0;
        for (MatchResult found : COMMAND.matcher(template).results().toList()) {
            String command = Objects.requireNonNullElse(found.group(1), String.valueOf(found.group(2)));
            prompt.append(given.fill(template.substring(end, found.start())));
            prompt.append(outputOf.apply(given.fill(command, (place, words) -> quoted(command, place, words))));
            end = found.end();
        }
        return given.complete(prompt.append(given.fill(template.substring(end))).toString());
    }

    /** An argument stays text for the shell. Inside quotes, they are closed before it and opened again after it. */
    private static String quoted(String command, MatchResult place, List<String> words) {
        Deque<String> outer = new ArrayDeque<>(); // each $( ) has quotes of its own
        String quote = "";
        for (int at = 0; at < place.start(); at++) {
            String next = command.substring(at, at + 1);
            if (next.equals(quote) || quote.equals("'")) {
                quote = next.equals(quote) ? "" : quote;
            } else if (next.equals("\\") && ++at == place.start()) {
                return place.group(); // its dollar sign is escaped
            } else if (quote.isEmpty() && "'\"".contains(next)) {
                quote = next;
            } else if (next.equals("(") && (quote.isEmpty() || command.startsWith("$", at - 1))) {
                outer.push(quote);
                quote = "";
            } else if (next.equals(")") && quote.isEmpty() && !outer.isEmpty()) {
                quote = outer.pop();
            }
        }
        if (quote.isEmpty()) {
            return words.stream().map(Shell::quote).collect(Collectors.joining(" "));
        }
        return quote + Shell.quote(String.join(" ", words)) + quote;
    }
}
