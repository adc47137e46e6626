package dev.wick.text;

import dev.wick.base.Hunk;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Colours a hunk: the syntax of the lines that will be in the file, and the words that differ between old and new. */
public final class HunkColours {
    private static final Pattern WORD = Pattern.compile("[A-Za-z0-9_]+|\\s+|\\P{M}\\p{M}*");
    private static final int LONGEST_COMPARED = 400;

    /** {@code sign} is that of a line of a {@link Hunk}. */
    public record Row(char sign, Line text) {
        public Role role() {
            return roleOf(sign);
        }
    }

    private HunkColours() {}

    public static List<Row> of(String path, Hunk hunk) {
        Highlighter syntax = Highlighter.ofFile(path);
        List<Row> rows = new ArrayList<>();
        for (String line : hunk.lines()) {
            char sign = line.isEmpty() ? ' ' : line.charAt(0);
            String text = Sanitizer.escaped(line.isEmpty() ? "" : line.substring(1));
            rows.add(new Row(sign, sign == '\\' ? Line.of(text.strip(), Role.MUTED) : coloured(sign, text, syntax)));
        }
        for (int start = 0; start < rows.size(); ) {
            int removed = run(rows, start, '-');
            int added = run(rows, start + removed, '+');
            for (int i = start; i < start + Math.min(removed, added); i++) {
                markDifferences(rows, i, i + removed);
            }
            start += Math.max(1, removed + added);
        }
        return rows;
    }

    private static Role roleOf(char sign) {
        return switch (sign) {
            case '+' -> Role.ADDED;
            case '-' -> Role.REMOVED;
            default -> Role.TEXT;
        };
    }

    /** Trailing spaces on a changed line may be the whole change. A comment is not dimmed, since it too must be read. */
    private static Line coloured(char sign, String text, Highlighter syntax) {
        String visible = sign == ' ' ? text : text.stripTrailing();
        Line line = sign == '-' ? Line.of(visible, Role.TEXT) : syntax.next(visible);
        return line.restyled(style -> style.role() == Role.TEXT || (style.role() == Role.COMMENT && sign == '+')
                        ? style.as(roleOf(sign))
                        : style)
                .plus("·".repeat(text.length() - visible.length()), Role.MUTED);
    }

    private static int run(List<Row> rows, int from, char sign) {
        int end = from;
        while (end < rows.size() && rows.get(end).sign() == sign) {
            end++;
        }
        return end - from;
    }

    /** Lines that have less than half in common are different lines, and marks would be noise. */
    private static void markDifferences(List<Row> rows, int oldIndex, int newIndex) {
        Line old = rows.get(oldIndex).text();
        Line now = rows.get(newIndex).text();
        if (old.width() > LONGEST_COMPARED || now.width() > LONGEST_COMPARED) {
            return;
        }
        List<String> a =
                WORD.matcher(old.text()).results().map(MatchResult::group).toList();
        List<String> b =
                WORD.matcher(now.text()).results().map(MatchResult::group).toList();
        int[][] common = new int[a.size() + 1][b.size() + 1];
        for (int i = a.size() - 1; i >= 0; i--) {
            for (int j = b.size() - 1; j >= 0; j--) {
                int matched = a.get(i).equals(b.get(j))
                        ? common[i + 1][j + 1] + Math.max(1, a.get(i).strip().length())
                        : 0;
                common[i][j] = Math.max(matched, Math.max(common[i + 1][j], common[i][j + 1]));
            }
        }
        if (2 * common[0][0]
                < Math.min(old.text().strip().length(), now.text().strip().length())) {
            return;
        }
        BitSet keptOld = new BitSet();
        BitSet keptNew = new BitSet();
        for (int i = 0, j = 0; i < a.size() && j < b.size(); ) {
            if (a.get(i).equals(b.get(j))) {
                keptOld.set(i++);
                keptNew.set(j++);
            } else if (common[i + 1][j] >= common[i][j + 1]) {
                i++;
            } else {
                j++;
            }
        }
        rows.set(oldIndex, new Row('-', marked(old, a, keptOld, Role.REMOVED)));
        rows.set(newIndex, new Row('+', marked(now, b, keptNew, Role.ADDED)));
    }

    private static Line marked(Line line, List<String> words, BitSet kept, Role role) {
        Line result = Line.EMPTY;
        int at = 0;
        for (int i = 0; i < words.size(); i++) {
            Line word = line.slice(at, at + words.get(i).length());
            result = result.plus(kept.get(i) ? word : word.restyled(style -> new Style(role, Style.REVERSE)));
            at += words.get(i).length();
        }
        return result.plus(line.slice(at, line.text().length()));
    }
}
