package dev.wick.front.common;

import dev.wick.os.Environment;
import dev.wick.os.file.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.text.Normalizer;
import java.util.Objects;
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

    private static final Pattern SHELL = Pattern.compile("(?s)！[\\s\u3000]*(([^\\s\u3000;|&<>]+).*)");
    /** A first word that only a shell command has, though no program on the PATH has its name. */
    private static final Pattern SHELL_WORD =
            Pattern.compile("cd|echo|export|for|if|pwd|source|time|type|while|\\w+=.*|[$({].*|[\\w.~-]*/.*");

    private static final Pattern MENTION = Pattern.compile("＠\"([^\"\\n]{1,300})\"|＠([^\\s\u3000]{1,300})");
    private static final String WIDE_MARKS = "／、！？＠";
    private static final String ASCII_MARKS = "//!?@";

    private InputMethod() {}

    /** For a menu that opens while the user types: the first mark in its ASCII form, whatever follows. */
    public static String withAsciiMark(String text) {
        int mark = text.isEmpty() ? -1 : WIDE_MARKS.indexOf(text.charAt(0));
        return mark < 0 ? text : ASCII_MARKS.charAt(mark) + text.substring(1);
    }

    /** Turns "／quit" into "/quit". {@code isCommand} gets the name without its slash. */
    public static String withSlash(String text, Predicate<String> isCommand) {
        Matcher parts = SLASH.matcher(text);
        if (!parts.matches()) {
            return text;
        }
        String name = Normalizer.normalize(parts.group(1), Normalizer.Form.NFKC);
        return isCommand.test(name) ? "/" + name + parts.group(2) : text;
    }

    /** Turns "！ls" into "!ls", if a shell would know the first word. */
    public static String withShellMark(String text, Environment environment) {
        Matcher parts = SHELL.matcher(text);
        if (!parts.matches()) {
            return text;
        }
        String word = parts.group(2);
        boolean isCommand = SHELL_WORD.matcher(word).matches()
                || (word.matches("[\\w.+-]+") && environment.program(word).isPresent());
        return isCommand ? "!" + parts.group(1) : text;
    }

    /** Turns "＠a.txt" into "@a.txt", if the file exists. Its name may run straight into the next word. */
    public static String withMention(String text, Workspace workspace) {
        Matcher parts = MENTION.matcher(text);
        if (!parts.lookingAt()) {
            return text;
        }
        String word = Objects.requireNonNullElse(parts.group(1), parts.group(2));
        for (int end = word.length(); end > 0; end--) {
            boolean endsName =
                    end == word.length() || !word.substring(end, end + 1).matches("[\\w/-]");
            if (endsName && exists(word.substring(0, end), workspace)) {
                return withAsciiMark(text);
            }
        }
        return text;
    }

    private static boolean exists(String name, Workspace workspace) {
        try {
            return Files.exists(workspace.resolve(name));
        } catch (IOException notAPath) {
            return false;
        }
    }
}
