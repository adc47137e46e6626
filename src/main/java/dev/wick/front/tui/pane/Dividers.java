package dev.wick.front.tui.pane;

import dev.wick.text.Line;
import dev.wick.text.Role;

/** Horizontal lines with a label at each end. */
public final class Dividers {
    private Dividers() {}

    /** Exactly {@code width} cells. The right label gives way first. */
    public static Line labelled(Line left, Line right, Role role, int width) {
        Line start = left.width() == 0
                ? left
                : Line.of("─ ", role).plus(left.truncated(width - 3)).plus(" ", role);
        Line end = right.width() == 0 || start.width() + right.width() + 3 > width
                ? Line.EMPTY
                : Line.of(" ", role).plus(right).plus(" ─", role);
        return start.plus(Line.repeated("─", width - start.width() - end.width(), role))
                .plus(end)
                .truncated(width);
    }
}
