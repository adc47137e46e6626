package dev.wick.tool.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a text as a shell would. Nothing in it is expanded. */
final class Words {
    private static final Pattern PIECE =
            Pattern.compile("(?s)'([^']*)'|\"((?:[^\"\\\\]++|\\\\.)*+)\"|\\\\(.)|(\\s+)|(.)");

    private Words() {}

    static List<String> of(String text) {
        List<StringBuilder> words = new ArrayList<>();
        boolean inWord = false;
        for (Matcher piece = PIECE.matcher(text); piece.find(); inWord = piece.group(4) == null) {
            if (piece.group(4) == null) {
                if (!inWord) {
                    words.add(new StringBuilder());
                }
                words.get(words.size() - 1).append(meaningOf(piece));
            }
        }
        return words.stream().map(StringBuilder::toString).toList();
    }

    private static String meaningOf(Matcher piece) {
        if (piece.group(1) != null) {
            return piece.group(1);
        }
        if (piece.group(2) != null) {
            return piece.group(2).replaceAll("\\\\([\"\\\\$`])", "$1");
        }
        return Objects.requireNonNullElse(piece.group(3), piece.group());
    }
}
