package dev.wick.front.tui.window;

import static dev.wick.base.UserLanguage.tr;

import com.googlecode.lanterna.graphics.TextGraphics;
import dev.wick.front.tui.term.Pane;
import dev.wick.front.tui.term.Theme;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.util.ArrayList;
import java.util.List;

/** The latest of the messages that wait for the model's next step. */
record QueuePane(List<String> queued) implements Pane {
    @Override
    public List<Line> draw(TextGraphics area, Theme theme, long now) {
        int width = area.getSize().getColumns();
        List<Line> lines = new ArrayList<>();
        for (int i = Math.max(0, queued.size() - area.getSize().getRows()); i < queued.size(); i++) {
            String text = queued.get(i).substring(0, Math.min(queued.get(i).length(), 2 * width));
            Line label = Line.of((queued.size() == 1 ? tr("queued") : tr("queued {0}", i + 1)) + " ", Role.WARNING);
            Line hint = Line.of(i == queued.size() - 1 ? "/unqueue" : "", Role.MUTED);
            lines.add(label.plus(Sanitizer.clean(text), Role.TEXT).spread(hint, width));
        }
        return theme.drawAtBottom(area, lines);
    }
}
