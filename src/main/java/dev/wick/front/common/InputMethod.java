package dev.wick.front.common;

import java.text.Normalizer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads what a Chinese or Japanese input method types in place of the marks that start a command. Ordinary text can start with
 * such a mark too, so it counts only when a command or a path follows. Any other text comes back unchanged.
 */
public final class InputMethod {
    /** A Chinese input method types 、 for the / key. */
    private static final Pattern SLASH = Pattern.compile("(?sU)[／、](\\S*)(.*)");

    private InputMethod() {}

    /** Turns "／quit" into "/quit". {@code isCommand} gets the name without its slash. */
    public static String withSlash(String text, Predicate<String> isCommand) {
        Matcher parts = SLASH.matcher(text);
        if (!parts.matches()) {
            return text;
        }
        String name = Normalizer.normalize(parts.group(1), Normalizer.Form.NFKC);
        return isCommand.test(name) ? "/" + name + parts.group(2) : text;
    }
}
