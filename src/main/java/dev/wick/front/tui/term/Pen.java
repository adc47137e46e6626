package dev.wick.front.tui.term;

import dev.wick.text.Style;
import java.util.StringJoiner;

/** A look as the terminal takes it: SGR parameters for the colours ("" for the default) and {@link Style} attributes. */
record Pen(String foreground, String background, int attributes) {
    static final Pen PLAIN = new Pen("", "", 0);

    /** The SGR parameter for each attribute, from the lowest bit. */
    private static final int[] ATTRIBUTE_CODES = {1, 2, 3, 4, 7, 9};

    boolean showsOnSpace() {
        return !background.isEmpty() || (attributes & (Style.UNDERLINE | Style.REVERSE | Style.STRIKE)) != 0;
    }

    /** The shortest sequence that changes {@code current} into this pen. */
    String sequenceFrom(Pen current) {
        if (equals(current)) {
            return "";
        }
        boolean reset = (current.attributes & ~attributes) != 0
                || (foreground.isEmpty() && !current.foreground.isEmpty())
                || (background.isEmpty() && !current.background.isEmpty());
        Pen from = reset ? PLAIN : current;
        StringJoiner parameters = new StringJoiner(";", "\033[", "m");
        if (reset) {
            parameters.add(equals(PLAIN) ? "" : "0");
        }
        for (int bit = 0; bit < ATTRIBUTE_CODES.length; bit++) {
            if ((attributes & ~from.attributes & (1 << bit)) != 0) {
                parameters.add(String.valueOf(ATTRIBUTE_CODES[bit]));
            }
        }
        if (!foreground.equals(from.foreground)) {
            parameters.add(foreground);
        }
        if (!background.equals(from.background)) {
            parameters.add(background);
        }
        return parameters.toString();
    }
}
