package dev.wick.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lays out the hunks of a unified diff, with line numbers and with invisible characters shown as escapes. */
public final class DiffLines {
    private static final Pattern HUNK = Pattern.compile("@@ -(\\d{1,9})(?:,\\d+)? \\+(\\d{1,9})(?:,\\d+)? @@");
    private static final int NUMBERS_FROM_WIDTH = 20;

    private record Row(int number, char sign, String text) {}

    private DiffLines() {}

    public static List<Line> render(String hunks, int width) {
        List<Row> rows = rows(hunks);
        int digits = width < NUMBERS_FROM_WIDTH
                ? 0
                : String.valueOf(rows.stream().mapToInt(Row::number).max().orElse(0))
                        .length();
        List<Line> lines = new ArrayList<>();
        for (Row row : rows) {
            if (row.sign() == '#' || row.sign() == '!' || row.sign() == '\\') {
                Style style = row.sign() == '#'
                        ? Role.HEADING.bold()
                        : row.sign() == '!' ? Role.WARNING.style() : Role.MUTED.style();
                lines.addAll(Wrapper.words(Line.of(row.text().strip(), style), width));
                continue;
            }
            Role role = switch (row.sign()) {
                case '+' -> Role.ADDED;
                case '-' -> Role.REMOVED;
                case ' ' -> Role.TEXT;
                default -> Role.MUTED;
            };
            String number = row.number() == 0 ? "" : String.valueOf(row.number());
            Line gutter = (digits == 0
                            ? Line.EMPTY
                            : Line.spaces(digits - number.length()).plus(number + " ", Role.MUTED))
                    .plus(row.sign() + " ", role);
            lines.addAll(Wrapper.hanging(
                    gutter, Wrapper.exact(content(row, role), Math.max(2, width - gutter.width()))));
        }
        return lines;
    }

    /** Trailing spaces on a changed line may be the whole change. */
    private static Line content(Row row, Role role) {
        String text = row.sign() == ' ' ? row.text() : row.text().stripTrailing();
        return Line.of(text, role).plus("·".repeat(row.text().length() - text.length()), Role.MUTED);
    }

    /** A removed line has its number in the old file; the others have theirs in the new. */
    private static List<Row> rows(String hunks) {
        List<Row> rows = new ArrayList<>();
        int oldNumber = 1;
        int newNumber = 1;
        for (String line :
                Sanitizer.escaped(hunks).lines().filter(text -> !text.isEmpty()).toList()) {
            Matcher hunk = HUNK.matcher(line);
            char sign = line.charAt(0);
            if (hunk.lookingAt()) {
                oldNumber = Math.max(1, Integer.parseInt(hunk.group(1)));
                newNumber = Math.max(1, Integer.parseInt(hunk.group(2)));
                if (!rows.isEmpty() && rows.get(rows.size() - 1).sign() != '#') {
                    rows.add(new Row(0, '⋮', ""));
                }
            } else {
                rows.add(new Row(sign == '\\' ? 0 : sign == '-' ? oldNumber : newNumber, sign, line.substring(1)));
                oldNumber += sign == '-' || sign == ' ' ? 1 : 0;
                newNumber += sign == '+' || sign == ' ' ? 1 : 0;
            }
        }
        return rows;
    }
}
