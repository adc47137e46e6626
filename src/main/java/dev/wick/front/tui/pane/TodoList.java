package dev.wick.front.tui.pane;

import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.util.List;
import java.util.stream.IntStream;

/** The model's latest checklist. It leaves the screen with the next message once every item is done. */
public final class TodoList {
    private List<String> items = List.of();

    public void accept(Event event) {
        if (event instanceof Event.ToolCalled called && called.preview().kind() == Preview.Kind.CHECKLIST) {
            items = called.preview()
                    .text()
                    .lines()
                    .filter(line -> line.length() > 4)
                    .toList();
        } else if (event instanceof Event.Rewound
                || (event instanceof Event.UserSaid && items.stream().allMatch(TodoList::isDone))) {
            items = List.of();
        }
    }

    /** As many items as fit, from the one in hand, with the count on the first line. */
    public List<Line> lines(int width, int rows) {
        if (items.isEmpty()) {
            return List.of();
        }
        int current = IntStream.range(0, items.size())
                .filter(i -> items.get(i).startsWith("[>]"))
                .findFirst()
                .orElseGet(
                        () -> (int) items.stream().takeWhile(TodoList::isDone).count());
        int first = Math.max(0, Math.min(current, items.size() - rows));
        Line count =
                Line.of("todo " + items.stream().filter(TodoList::isDone).count() + "/" + items.size(), Role.MUTED);
        return IntStream.range(first, Math.min(items.size(), first + rows))
                .mapToObj(i -> look(items.get(i)).spread(i == first ? count : Line.EMPTY, width))
                .toList();
    }

    private static Line look(String item) {
        String text = Sanitizer.clean(item.substring(4));
        return isDone(item)
                ? Line.of("✓ ", Role.SUCCESS).plus(text, Role.MUTED)
                : item.startsWith("[>]")
                        ? Line.of("▸ ", Role.ACCENT).plus(text, Role.TEXT.bold())
                        : Line.of("○ ", Role.MUTED).plus(text, Role.TEXT);
    }

    private static boolean isDone(String item) {
        return item.startsWith("[x]");
    }
}
