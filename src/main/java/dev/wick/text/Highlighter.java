package dev.wick.text;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Colours keywords, strings, comments and numbers, a line at a time. It is a lexer only, and never changes the text. */
public final class Highlighter {
    private static final int LONGEST_LINE = 1000;

    private final @Nullable Language language;
    private final boolean isDiff;
    /** What ends the comment or string that the last line left open, or "". */
    private String closer = "";

    private Highlighter(@Nullable Language language, boolean isDiff) {
        this.language = language;
        this.isDiff = isDiff;
    }

    public static Highlighter of(String languageName) {
        return new Highlighter(
                Language.named(languageName).orElse(null), languageName.equals("diff") || languageName.equals("patch"));
    }

    /** By the file's extension, or by its whole name if it has none. */
    static Highlighter ofFile(String path) {
        String name = path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('.')) + 1);
        return new Highlighter(Language.named(name).orElse(null), false);
    }

    public Line next(String line) {
        if (isDiff) {
            return Line.of(line, roleInDiff(line));
        }
        if (language == null || line.length() > LONGEST_LINE) {
            return Line.of(line, Role.TEXT);
        }
        List<Line.Span> spans = new ArrayList<>();
        for (int at = 0; at < line.length(); ) {
            Line.Span token = closer.isEmpty() ? token(language, line, at) : enclosed(line, at, at);
            spans.add(token);
            at += token.text().length();
        }
        closer = closer.equals("\"") || closer.equals("'")
                ? ""
                : closer; // a stray quote must not colour the lines below
        return Line.of(spans);
    }

    private Line.Span token(Language syntax, String line, int at) {
        boolean startsWord = at == 0 || Character.isWhitespace(line.charAt(at - 1));
        if (startsWord && line.startsWith(syntax.lineComment(), at)) {
            return new Line.Span(line.substring(at), Role.COMMENT.style());
        }
        if (syntax.blockComments() && line.startsWith("/*", at)) {
            closer = "*/";
            return enclosed(line, at, at + 2);
        }
        for (String quote : syntax.quotes()) {
            if (line.startsWith(quote, at)) {
                closer = quote;
                return enclosed(line, at, at + quote.length());
            }
        }
        int end = at;
        while (end < line.length() && isWordPart(line.charAt(end))) {
            end++;
        }
        String word = line.substring(at, Math.max(end, at + 1));
        if (Character.isDigit(word.charAt(0))) {
            return new Line.Span(word, Role.NUMBER.style());
        }
        Role role = syntax.keywords().contains(word) ? Role.KEYWORD : Role.TEXT;
        return new Line.Span(word, role.style());
    }

    private static Role roleInDiff(String line) {
        if (line.startsWith("+")) {
            return Role.ADDED;
        }
        if (line.startsWith("-")) {
            return Role.REMOVED;
        }
        return line.startsWith("@@") ? Role.MUTED : Role.TEXT;
    }

    /** From {@code start} to the closer, which is looked for from {@code from}, or to the end of the line. */
    private Line.Span enclosed(String line, int start, int from) {
        Style style = (closer.equals("*/") ? Role.COMMENT : Role.STRING).style();
        for (int at = from; at < line.length(); at += line.charAt(at) == '\\' ? 2 : 1) {
            if (line.startsWith(closer, at)) {
                int end = at + closer.length();
                closer = "";
                return new Line.Span(line.substring(start, end), style);
            }
        }
        return new Line.Span(line.substring(start), style);
    }

    /** Everything outside ASCII counts, so that no token ends inside a glyph. */
    private static boolean isWordPart(char c) {
        return c >= 0x80 || c == '_' || Character.isLetterOrDigit(c);
    }
}
