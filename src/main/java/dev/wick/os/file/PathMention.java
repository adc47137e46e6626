package dev.wick.os.file;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * A path that a text names as {@code @path} or {@code @"path with spaces"}.
 *
 * @param word what follows the @, which may run on into punctuation or into the next word of a language without spaces
 */
public record PathMention(String word, boolean isQuoted) {
    private static final int MAX_MENTIONS = 1000;

    /** Not after an ASCII letter, as in a mail address; Chinese and Japanese put no space before it. */
    private static final Pattern MENTION =
            Pattern.compile("(?<![\\w.@])@(?:\"([^\"\\n]{1,300})\"|([^\\s\u3000@]{1,300}))");

    public static List<PathMention> allIn(String text) {
        return MENTION.matcher(text)
                .results()
                .limit(MAX_MENTIONS)
                .map(found -> new PathMention(found.group(found.group(1) != null ? 1 : 2), found.group(1) != null))
                .toList();
    }

    /** What {@code existing} gives for the longest name that the word may mean. */
    public Optional<Path> find(Function<String, Optional<Path>> existing) {
        Optional<Path> path = existing.apply(word);
        for (int end = word.length() - 1; end > 0 && path.isEmpty() && !isQuoted; end--) {
            char next = word.charAt(end);
            boolean endsSentence =
                    next == '.' && (end + 1 == word.length() || !Character.isLetterOrDigit(word.charAt(end + 1)));
            boolean atBoundary = endsSentence || next >= 0x2000 || ",;:!?)]}'\"`*".indexOf(next) >= 0;
            // Without the second test, a mistyped name would mean the folder that it is in.
            if (atBoundary && word.charAt(end - 1) != '/') {
                path = existing.apply(word.substring(0, end));
            }
        }
        return path;
    }
}
