package dev.wick.text;

import java.util.ArrayList;
import java.util.List;

/**
 * Lays out a text that only grows at its end. What can no longer change is laid out once, so a frame costs the same
 * however long the text has become.
 */
public abstract class GrowingText {
    private final List<Line> lines = new ArrayList<>();
    private final int width;
    /** How many characters of the text, and how many of the lines, are final. */
    private int settledChars;

    private int settledLines;
    private int laidOutChars = -1;

    GrowingText(int width) {
        this.width = width;
    }

    public static GrowingText markdown(int width) {
        return new GrowingMarkdown(width);
    }

    public static GrowingText plain(Style style, int width) {
        return new GrowingText(width) {
            @Override
            int settle(String text, int from, List<Line> out) {
                int end = text.stripTrailing().lastIndexOf('\n');
                if (end < from) {
                    return from;
                }
                out.addAll(Wrapper.paragraphs(text.substring(from, end), style, width));
                return end + 1;
            }

            @Override
            List<Line> draft(String rest) {
                return Wrapper.paragraphs(rest.stripTrailing(), style, width);
            }
        };
    }

    public final int width() {
        return width;
    }

    /** {@code text} must start with the text last given. The list is valid until the next call. */
    public final List<Line> lines(String text) {
        if (text.length() != laidOutChars) {
            laidOutChars = text.length();
            lines.subList(settledLines, lines.size()).clear();
            settledChars = settle(text, settledChars, lines);
            settledLines = lines.size();
            lines.addAll(draft(text.substring(settledChars)));
        }
        return lines;
    }

    /** Adds the lines of as much text after {@code from} as is final, and returns where that ends. */
    abstract int settle(String text, int from, List<Line> out);

    /** Lays out the rest, changing no state. */
    abstract List<Line> draft(String rest);
}
