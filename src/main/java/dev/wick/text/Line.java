package dev.wick.text;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One row of styled text. Everything put into it passes through {@link Sanitizer#drawable}, so any line is safe to draw. */
public final class Line {
    public static final Line EMPTY = new Line(List.of(), 0);

    public record Span(String text, Style style) {}

    private final List<Span> spans;
    private final int width;

    private Line(List<Span> spans, int width) {
        this.spans = spans;
        this.width = width;
    }

    public static Line of(String text, Role role) {
        return EMPTY.plus(text, role);
    }

    public static Line of(String text, Style style) {
        return EMPTY.plus(text, style);
    }

    public static Line spaces(int count) {
        return repeated(" ", count, Role.TEXT);
    }

    /** A rule or a gap, for which {@code glyph} is cleaned and measured only once. */
    public static Line repeated(String glyph, int count, Role role) {
        String drawable = Sanitizer.drawable(glyph, 0);
        return count < 1 || drawable.isEmpty()
                ? EMPTY
                : new Line(List.of(new Span(drawable.repeat(count), role.style())), count * Cells.width(drawable));
    }

    /** Joins many spans at once. */
    public static Line of(List<Span> spans) {
        List<Span> drawable = new ArrayList<>(spans.size());
        int width = 0;
        for (Span span : spans) {
            String text = Sanitizer.drawable(span.text(), width);
            if (!text.isEmpty()) {
                drawable.add(new Span(text, span.style()));
            }
            width += Cells.width(text);
        }
        return new Line(drawable, width);
    }

    public List<Span> spans() {
        return Collections.unmodifiableList(spans);
    }

    public int width() {
        return width;
    }

    public String text() {
        StringBuilder text = new StringBuilder();
        for (Span span : spans) {
            text.append(span.text());
        }
        return text.toString();
    }

    public Line plus(String text, Role role) {
        return plus(text, role.style());
    }

    public Line plus(String text, Style style) {
        String drawable = Sanitizer.drawable(text, width);
        return drawable.isEmpty() ? this : plus(new Line(List.of(new Span(drawable, style)), Cells.width(drawable)));
    }

    public Line plus(Line other) {
        if (spans.isEmpty() || other.spans.isEmpty()) {
            return spans.isEmpty() ? other : this;
        }
        List<Span> joined = new ArrayList<>(spans);
        joined.addAll(other.spans);
        return new Line(joined, width + other.width);
    }

    /** The part between two offsets into {@link #text()}. */
    public Line slice(int from, int to) {
        return new Slicer().slice(from, to);
    }

    /** Takes slices from left to right, without passing the earlier spans again for each. */
    final class Slicer {
        private int first;
        private int firstOffset;

        Line slice(int from, int to) {
            while (first < spans.size() && firstOffset + spans.get(first).text().length() <= from) {
                firstOffset += spans.get(first++).text().length();
            }
            List<Span> part = new ArrayList<>();
            int cells = 0;
            int offset = firstOffset;
            for (int i = first; i < spans.size() && offset < to; i++) {
                Span span = spans.get(i);
                int start = Math.max(0, from - offset);
                int end = Math.min(span.text().length(), to - offset);
                if (start < end) {
                    part.add(new Span(span.text().substring(start, end), span.style()));
                    cells += Cells.width(span.text(), start, end);
                }
                offset += span.text().length();
            }
            return new Line(part, cells);
        }
    }

    /** At most {@code cells} wide, ending in an ellipsis if something was cut. */
    public Line truncated(int cells) {
        if (width <= cells) {
            return this;
        }
        return cells < 1 ? EMPTY : slice(0, Cells.fit(text(), 0, cells - 1)).plus("…", Role.MUTED);
    }

    /** At most {@code cells} wide, starting with an ellipsis if something was cut. */
    public Line truncatedAtStart(int cells) {
        if (width <= cells || cells < 1) {
            return truncated(cells);
        }
        String text = text();
        int start = 0;
        for (int excess = width - cells + 1; excess > 0; start = Cells.glyphEnd(text, start)) {
            excess -= Cells.width(text, start, Cells.glyphEnd(text, start));
        }
        return Line.of("…", spans.get(0).style()).plus(slice(start, text.length()));
    }

    /** Exactly {@code cells} wide. */
    public Line fitted(int cells) {
        Line cut = truncated(cells);
        return cut.plus(spaces(cells - cut.width));
    }

    /** This line on the left and {@code right} on the right of {@code cells}; the left one gives way. */
    public Line spread(Line right, int cells) {
        return right.width == 0 || right.width + 2 > cells
                ? truncated(cells)
                : fitted(cells - right.width - 1).plus(spaces(1)).plus(right);
    }

    public Line restyled(UnaryOperator<Style> change) {
        return new Line(
                spans.stream()
                        .map(span -> new Span(span.text(), change.apply(span.style())))
                        .toList(),
                width);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Line line && width == line.width && spans.equals(line.spans));
    }

    @Override
    public int hashCode() {
        return spans.hashCode();
    }

    @Override
    public String toString() {
        return text();
    }
}
