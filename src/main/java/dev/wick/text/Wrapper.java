package dev.wick.text;

import java.util.ArrayList;
import java.util.List;

/** Breaks lines to a width. Every result has at least one line; none is too wide unless a single glyph is. */
public final class Wrapper {
    private static final String NO_LINE_START = "、。，．：；！？）］｝〕〉》」』】〙〗・ー々ゝゞヽヾぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ…‥”’,.:;!?)]}%";
    private static final String NO_LINE_END = "（［｛〔〈《「『【〘〖“‘([{";

    private enum Breaks {
        WORDS,
        CODE,
        ANYWHERE
    }

    private Wrapper() {}

    /** Cleans {@code text} and wraps each of its lines. */
    public static List<Line> paragraphs(String text, Style style, int width) {
        List<Line> lines = new ArrayList<>();
        for (String paragraph : Sanitizer.clean(text).split("\n", -1)) {
            lines.addAll(words(Line.of(paragraph, style), width));
        }
        return lines;
    }

    /** Breaks at spaces, which it drops there, and between CJK characters except around their punctuation. */
    public static List<Line> words(Line line, int width) {
        return wrap(line, width, Breaks.WORDS);
    }

    /** Drops nothing, and breaks between words unless that would leave much of a row empty. */
    public static List<Line> code(Line line, int width) {
        return wrap(line, width, Breaks.CODE);
    }

    /** Breaks at the edge and drops nothing, for code and commands. */
    public static List<Line> exact(Line line, int width) {
        return wrap(line, width, Breaks.ANYWHERE);
    }

    /** Puts {@code first} before the first line and {@code rest} before the others. */
    public static List<Line> prefixed(Line first, Line rest, List<Line> lines) {
        List<Line> result = new ArrayList<>(lines.size());
        for (Line line : lines) {
            result.add((result.isEmpty() ? first : rest).plus(line));
        }
        return result;
    }

    /** Puts {@code marker} before the first line and indents the others to match. */
    public static List<Line> hanging(Line marker, List<Line> lines) {
        return prefixed(marker, Line.spaces(marker.width()), lines);
    }

    /** Whether a line may break between these two characters. */
    public static boolean mayBreak(int before, int after) {
        if (before == ' ' || after == ' ') {
            return true;
        }
        boolean cjk = Cells.width(before) == 2 || Cells.width(after) == 2;
        return cjk && Cells.width(after) > 0 && NO_LINE_START.indexOf(after) < 0 && NO_LINE_END.indexOf(before) < 0;
    }

    private static List<Line> wrap(Line line, int width, Breaks breaks) {
        if (line.width() <= width) {
            return List.of(line);
        }
        String text = line.text();
        Line.Slicer slicer = line.new Slicer();
        List<Line> lines = new ArrayList<>();
        for (int start = 0; start < text.length(); ) {
            int edge = Math.max(Cells.fit(text, start, width), Cells.glyphEnd(text, start));
            int end = edge;
            if (edge < text.length() && breaks != Breaks.ANYWHERE) {
                end = breaks == Breaks.WORDS ? lastBreak(text, start, edge) : lastBreakInCode(text, start, edge);
            }
            end = beforeClosingMarks(text, start, end);
            lines.add(slicer.slice(start, end));
            start = end;
            while (breaks == Breaks.WORDS && start < text.length() && text.charAt(start) == ' ') {
                start++;
            }
        }
        return lines;
    }

    /** Even a break inside a word leaves no CJK closing mark at the start of a row: the character before it goes along. */
    private static int beforeClosingMarks(String text, int start, int end) {
        int at = end;
        while (at > start && at < text.length() && isWideClosingMark(text.charAt(at))) {
            at = text.offsetByCodePoints(at, -1);
        }
        return at == start || (at < end && Cells.width(text.codePointAt(at)) == 0) ? end : at;
    }

    private static boolean isWideClosingMark(char c) {
        return c >= '、' && NO_LINE_START.indexOf(c) >= 0;
    }

    private static int lastBreak(String text, int start, int edge) {
        int firstWord = start;
        while (firstWord < edge && text.charAt(firstWord) == ' ') {
            firstWord++;
        }
        for (int at = edge; at > firstWord; at = text.offsetByCodePoints(at, -1)) {
            if (mayBreak(text.codePointBefore(at), text.codePointAt(at))) {
                return at;
            }
        }
        return edge;
    }

    /** A space goes to the start of the next row, where it can be seen. */
    private static int lastBreakInCode(String text, int start, int edge) {
        for (int at = edge; at > start + (edge - start) * 3 / 5; at = text.offsetByCodePoints(at, -1)) {
            int before = text.codePointBefore(at);
            int after = text.codePointAt(at);
            if (before != ' '
                    && (mayBreak(before, after) || ("(,./[{".indexOf(before) >= 0 && Cells.width(after) > 0))) {
                return at;
            }
        }
        return edge;
    }
}
