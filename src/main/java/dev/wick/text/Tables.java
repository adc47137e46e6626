package dev.wick.text;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.node.Node;
import org.jspecify.annotations.Nullable;

/** Lays out a Markdown table in columns, or as a list of "heading: value" where columns would be too narrow to read. */
public final class Tables {
    private static final int MIN_COLUMN = 14;
    private static final int GAP = 3;

    private record Cell(List<Line> lines, TableCell.@Nullable Alignment alignment) {
        int width() {
            return lines.stream().mapToInt(Line::width).max().orElse(0);
        }

        Line joined() {
            return lines.stream()
                    .reduce((a, b) -> a.plus(Line.spaces(1)).plus(b))
                    .orElse(Line.EMPTY);
        }
    }

    private Tables() {}

    public static List<Line> render(Node table, int width) {
        List<List<Cell>> rows = Markdown.children(table).stream()
                .flatMap(section -> Markdown.children(section).stream())
                .map(row -> Markdown.children(row).stream()
                        .map(node -> cell((TableCell) node))
                        .toList())
                .toList();
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> Math.max(
                        1,
                        rows.stream()
                                .mapToInt(row -> row.get(column).width())
                                .max()
                                .orElse(0)))
                .toArray();
        int excess = IntStream.of(widths).sum() + GAP * (widths.length - 1) - width;
        for (; excess > 0; excess--) {
            int widest = IntStream.range(0, widths.length)
                    .reduce((a, b) -> widths[b] > widths[a] ? b : a)
                    .orElseThrow();
            if (widths[widest] <= MIN_COLUMN) {
                return asList(rows, width);
            }
            widths[widest]--;
        }
        List<Line> lines = new ArrayList<>(row(rows.get(0), widths));
        lines.add(Line.of(IntStream.of(widths).mapToObj("─"::repeat).collect(joining("─┼─")), Role.BORDER));
        rows.stream().skip(1).forEach(row -> lines.addAll(row(row, widths)));
        return lines;
    }

    private static Cell cell(TableCell node) {
        return new Cell(
                Inlines.lines(node, node.isHeader() ? Role.TEXT.bold() : Role.TEXT.style()), node.getAlignment());
    }

    private static List<Line> row(List<Cell> cells, int[] widths) {
        List<List<Line>> wrapped = IntStream.range(0, widths.length)
                .mapToObj(column -> cells.get(column).lines().stream()
                        .flatMap(line -> Wrapper.words(line, widths[column]).stream())
                        .toList())
                .toList();
        int height = wrapped.stream().mapToInt(List::size).max().orElse(1);
        List<Line> lines = new ArrayList<>();
        for (int y = 0; y < height; y++) {
            Line line = Line.EMPTY;
            for (int x = 0; x < widths.length; x++) {
                Line content = y < wrapped.get(x).size() ? wrapped.get(x).get(y) : Line.EMPTY;
                int spare = widths[x] - content.width();
                int indent = indent(cells.get(x).alignment(), spare);
                line = line.plus(x == 0 ? "" : " │ ", Role.BORDER)
                        .plus(Line.spaces(indent).plus(content).fitted(widths[x]));
            }
            lines.add(line);
        }
        return lines;
    }

    private static List<Line> asList(List<List<Cell>> rows, int width) {
        List<Cell> head = rows.get(0);
        List<Line> lines = new ArrayList<>();
        for (List<Cell> row : rows.size() == 1 ? rows : rows.subList(1, rows.size())) {
            List<Line> item = new ArrayList<>();
            for (int x = 0; x < row.size(); x++) {
                Line label = rows.size() == 1 || head.get(x).width() == 0
                        ? Line.EMPTY
                        : Line.of(head.get(x).joined().text() + ": ", Role.MUTED);
                item.addAll(Wrapper.words(label.plus(row.get(x).joined()), width < 4 ? width : width - 2));
            }
            lines.addAll(width < 4 ? item : Wrapper.hanging(Line.of("• ", Role.ACCENT), item));
        }
        return lines;
    }

    private static int indent(TableCell.@Nullable Alignment alignment, int spare) {
        if (alignment == TableCell.Alignment.RIGHT) {
            return spare;
        }
        return alignment == TableCell.Alignment.CENTER ? spare / 2 : 0;
    }
}
