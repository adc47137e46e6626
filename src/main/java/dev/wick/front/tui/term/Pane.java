package dev.wick.front.tui.term;

import com.googlecode.lanterna.graphics.TextGraphics;
import dev.wick.text.Line;
import java.util.List;

/** A part of the screen. The window gives it an area, and it uses as many rows at the bottom of that as it needs. */
public interface Pane {
    /** Returns the rows that it has drawn. {@code now} is {@link Terminal#now}. */
    List<Line> draw(TextGraphics area, Theme theme, long now);

    /** If there is not room for all the lines, the last are shown. */
    static Pane of(List<Line> lines) {
        return (area, theme, now) -> theme.drawAtBottom(area, lines);
    }
}
