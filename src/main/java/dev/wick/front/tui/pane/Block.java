package dev.wick.front.tui.pane;

import dev.wick.text.LaidOut;
import dev.wick.text.Line;
import java.util.List;
import java.util.function.IntFunction;

/** One item of a scrolling pane, such as a message. It keeps its layout only while it is near the screen. */
public interface Block {
    List<Line> lines(int width);

    /** The lines that are worth jumping to, such as the starts of hunks. */
    default List<Integer> stops(int width) {
        return List.of();
    }

    /** Whether it follows the item before it without a blank line. */
    default boolean isTight() {
        return false;
    }

    /** Drops what can be worked out again. */
    void release();

    static Block of(IntFunction<List<Line>> layout) {
        return new CachedBlock(width -> new LaidOut(layout.apply(width), List.of()), false);
    }

    static Block tight(IntFunction<List<Line>> layout) {
        return new CachedBlock(width -> new LaidOut(layout.apply(width), List.of()), true);
    }

    static Block withStops(IntFunction<LaidOut> layout) {
        return new CachedBlock(layout, false);
    }
}
