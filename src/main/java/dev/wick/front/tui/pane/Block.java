package dev.wick.front.tui.pane;

import dev.wick.text.Line;
import java.util.List;
import java.util.function.IntFunction;

/** One item of a scrolling pane, such as a message. It keeps its layout only while it is near the screen. */
public interface Block {
    List<Line> lines(int width);

    /** Drops what can be worked out again. */
    void release();

    static Block of(IntFunction<List<Line>> layout) {
        return new Block() {
            private List<Line> lines = List.of();
            private int laidOutFor = -1;

            @Override
            public List<Line> lines(int width) {
                if (width != laidOutFor) {
                    lines = layout.apply(width);
                }
                laidOutFor = width;
                return lines;
            }

            @Override
            public void release() {
                lines = List.of();
                laidOutFor = -1;
            }
        };
    }
}
