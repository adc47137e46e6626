package dev.wick.front.tui.term;

import dev.wick.text.Role;
import dev.wick.text.Style;
import java.util.Map;

/** How each {@link Role} looks on this terminal. */
public final class Theme {
    private final String name;
    private final Map<Role, Pen> pens;

    Theme(String name, Map<Role, Pen> pens) {
        this.name = name;
        this.pens = pens;
    }

    public String name() {
        return name;
    }

    Pen pen(Style style) {
        Pen pen = pens.getOrDefault(style.role(), Pen.PLAIN);
        return style.attributes() == 0
                ? pen
                : new Pen(pen.foreground(), pen.background(), pen.attributes() | style.attributes());
    }
}
