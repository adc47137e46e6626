package dev.wick.front.tui.window;

import static dev.wick.base.UserLanguage.tr;

import com.googlecode.lanterna.TerminalSize;
import com.googlecode.lanterna.graphics.TextGraphics;
import dev.wick.front.tui.pane.Dividers;
import dev.wick.front.tui.pane.ToolLog;
import dev.wick.front.tui.term.Pane;
import dev.wick.front.tui.term.Theme;
import dev.wick.text.Line;
import dev.wick.text.Role;
import java.util.List;

/** The latest calls, with the end of a running command's output. */
record ToolLogPane(ToolLog log) implements Pane {
    @Override
    public List<Line> draw(TextGraphics area, Theme theme, long now) {
        return theme.drawAtBottom(
                area,
                log.tailOfThisTurn(area.getSize().getColumns(), area.getSize().getRows()));
    }

    /** For the side column, which has room for earlier turns and does not stand above a question. */
    Pane fromTop() {
        return (area, theme, now) -> theme.drawAtBottom(
                area, ReplyPane.padded(lines(area.getSize()), area.getSize().getRows()));
    }

    private List<Line> lines(TerminalSize size) {
        return log.tail(size.getColumns(), size.getRows());
    }

    Line heading(int columns) {
        return Dividers.labelled(Line.of(tr("tools"), Role.MUTED), Line.EMPTY, Role.BORDER, columns);
    }
}
