package dev.wick.front.tui.window;

import static dev.wick.base.UserLanguage.tr;

import com.googlecode.lanterna.graphics.TextGraphics;
import dev.wick.base.Phrase;
import dev.wick.front.tui.pane.Scroller;
import dev.wick.front.tui.term.Pane;
import dev.wick.front.tui.term.Theme;
import dev.wick.text.Line;
import dev.wick.text.Role;
import java.util.List;
import java.util.stream.IntStream;

/** The conversation, with the reply as it streams. It fills its area. */
record ReplyPane(Scroller chat) implements Pane {
    /** The row that says how much is below stays in its place, so it is not among the rows that are returned. */
    @Override
    public List<Line> draw(TextGraphics area, Theme theme, long now) {
        int rows = area.getSize().getRows();
        List<Line> lines = padded(chat.view(Math.max(2, area.getSize().getColumns()), rows), rows);
        if (!chat.isFollowing() && rows > 1) {
            String below = chat.newLines() == 0
                    ? tr("more below")
                    : tr(Phrase.count(chat.newLines(), "{0} new line", "{0} new lines"));
            theme.drawAtBottom(area, List.of(Line.of(" ↓ " + below + " ", Role.SELECTED)));
            lines = lines.subList(0, rows - 1);
        }
        theme.draw(area, 0, lines);
        return lines;
    }

    static List<Line> padded(List<Line> lines, int rows) {
        return IntStream.range(0, rows)
                .mapToObj(y -> y < lines.size() ? lines.get(y) : Line.EMPTY)
                .toList();
    }
}
