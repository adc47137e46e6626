package dev.wick.front.tui.term;

import com.googlecode.lanterna.TerminalPosition;
import com.googlecode.lanterna.graphics.TextGraphics;
import dev.wick.text.Line;
import java.util.List;

/** A page of plain rows, from the top of the screen. */
public record Frame(List<Line> rows, int caretColumn, int caretRow) implements View {
    @Override
    public Drawn draw(TextGraphics screen, Theme theme) {
        theme.draw(screen, 0, rows);
        return new Drawn(new TerminalPosition(caretColumn, caretRow), 0, List.of());
    }
}
