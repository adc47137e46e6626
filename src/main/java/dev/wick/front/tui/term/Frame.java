package dev.wick.front.tui.term;

import dev.wick.text.Line;
import java.util.List;

/**
 * What the screen should show.
 *
 * @param scrolling the content of the pane that scrolls, which starts at row {@code scrollingTop}; only a hint
 */
public record Frame(List<Line> rows, int caretColumn, int caretRow, int scrollingTop, List<Line> scrolling) {

    Line row(int y) {
        return y < rows.size() ? rows.get(y) : Line.EMPTY;
    }
}
