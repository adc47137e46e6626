package dev.wick.front.tui.term;

import com.googlecode.lanterna.TerminalPosition;
import com.googlecode.lanterna.graphics.TextGraphics;
import dev.wick.text.Line;
import java.util.List;

/** Draws one whole frame. */
public interface View {
    /** {@code scrolling} is the content of the pane that scrolls, from the row {@code scrollingTop}. It only helps to send less. */
    record Drawn(TerminalPosition caret, int scrollingTop, List<Line> scrolling) {}

    /** {@code screen} is blank. */
    Drawn draw(TextGraphics screen, Theme theme);
}
