package dev.wick.front.tui.window;

import static dev.wick.base.UserLanguage.tr;

import com.googlecode.lanterna.graphics.TextGraphics;
import dev.wick.front.tui.term.Pane;
import dev.wick.front.tui.term.Theme;
import dev.wick.protocol.Preview;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.util.List;
import java.util.stream.IntStream;

/** The model's checklist: as many items as fit, from the one in hand, with the count on the first line. */
record TodoPane(Preview.Checklist list) implements Pane {
    @Override
    public List<Line> draw(TextGraphics area, Theme theme, long now) {
        List<Preview.Item> items = list.items();
        List<Preview.Status> statuses = items.stream().map(Preview.Item::status).toList();
        int current = statuses.indexOf(Preview.Status.IN_PROGRESS);
        if (current < 0) {
            current = (int)
                    statuses.stream().takeWhile(Preview.Status.DONE::equals).count();
        }
        int rows = area.getSize().getRows();
        int first = Math.max(0, Math.min(current, items.size() - rows));
        Line count = Line.of(tr("todo {0}/{1}", list.done(), items.size()), Role.MUTED);
        return theme.drawAtBottom(
                area,
                IntStream.range(first, Math.min(items.size(), first + rows))
                        .mapToObj(i -> look(items.get(i))
                                .spread(
                                        i == first ? count : Line.EMPTY,
                                        area.getSize().getColumns()))
                        .toList());
    }

    private static Line look(Preview.Item item) {
        String text = Sanitizer.clean(item.text());
        return switch (item.status()) {
            case DONE -> Line.of("✓ ", Role.SUCCESS).plus(text, Role.MUTED);
            case IN_PROGRESS -> Line.of("▸ ", Role.ACCENT).plus(text, Role.TEXT.bold());
            case PENDING -> Line.of("○ ", Role.MUTED).plus(text, Role.TEXT);
        };
    }
}
