package dev.wick.front.tui.window;

import static dev.wick.base.UserLanguage.tr;

import com.googlecode.lanterna.TerminalSize;
import com.googlecode.lanterna.graphics.TextGraphics;
import dev.wick.front.tui.pane.Dividers;
import dev.wick.front.tui.pane.Transcript;
import dev.wick.front.tui.term.Pane;
import dev.wick.front.tui.term.Theme;
import dev.wick.text.Line;
import dev.wick.text.Role;
import java.util.List;

/** The model's latest thinking, in dim magenta. */
record ThinkingPane(Transcript transcript) implements Pane {
    @Override
    public List<Line> draw(TextGraphics area, Theme theme, long now) {
        return theme.drawAtBottom(area, lines(area.getSize()));
    }

    /** For the side column. */
    Pane fromTop() {
        return (area, theme, now) -> theme.drawAtBottom(
                area, ReplyPane.padded(lines(area.getSize()), area.getSize().getRows()));
    }

    private List<Line> lines(TerminalSize size) {
        return transcript.thinking().view(size.getColumns(), size.getRows());
    }

    Line heading(int columns) {
        return Dividers.labelled(Line.of(tr("thinking"), Role.THINKING), Line.EMPTY, Role.BORDER, columns);
    }

    /** For a small screen: the end of the latest thought. */
    Pane asOneLine() {
        return (area, theme, now) -> theme.drawAtBottom(
                area,
                List.of(Line.of("~ ", Role.THINKING)
                        .plus(transcript.latestThought(area.getSize().getColumns() - 2))));
    }
}
