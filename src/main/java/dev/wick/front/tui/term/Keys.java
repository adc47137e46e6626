package dev.wick.front.tui.term;

import com.googlecode.lanterna.TerminalPosition;
import com.googlecode.lanterna.input.KeyStroke;
import com.googlecode.lanterna.input.KeyType;
import com.googlecode.lanterna.input.MouseAction;
import com.googlecode.lanterna.input.MouseActionType;
import java.util.List;
import java.util.Locale;

/** Reads what a {@link KeyStroke} has no field for: its name, and text that is longer than one {@code char}. */
public final class Keys {
    private Keys() {}

    /** A name such as "enter", "ctrl+a" or "alt+left"; "" for text. */
    public static String name(KeyStroke key) {
        if (isText(key)) {
            return "";
        }
        if (key instanceof MouseAction wheel) {
            return wheel.getActionType() == MouseActionType.SCROLL_UP ? "wheel-up" : "wheel-down";
        }
        String name = switch (key.getKeyType()) {
            case Character -> key.getCharacter().toString();
            case Escape -> "esc";
            case PageUp -> "pgup";
            case PageDown -> "pgdn";
            case ReverseTab -> "shift+tab";
            default -> key.getKeyType().name().replace("Arrow", "").toLowerCase(Locale.ROOT);
        };
        return (key.isCtrlDown() ? "ctrl+" : "")
                + (key.isAltDown() ? "alt+" : "")
                + (key.isShiftDown() ? "shift+" : "")
                + name;
    }

    public static boolean is(KeyStroke key, String... names) {
        return List.of(names).contains(name(key));
    }

    /** Whether this is a typed character or a paste. A paste never answers or submits. */
    public static boolean isText(KeyStroke key) {
        return key instanceof Text;
    }

    /** Whether this is one character that arrived alone. */
    public static boolean isTyped(KeyStroke key) {
        return key instanceof Text text && !text.pasted;
    }

    /** What was typed or pasted, with "\n" for line ends; "" for any other key. */
    public static String text(KeyStroke key) {
        return key instanceof Text text ? text.content : "";
    }

    static KeyStroke typed(int codePoint, long time) {
        return new Text(Character.toString(codePoint), false, time);
    }

    static KeyStroke pasted(CharSequence text, long time) {
        return new Text(text.toString().replace("\r\n", "\n").replace('\r', '\n'), true, time);
    }

    static KeyStroke wheel(boolean up, long time) {
        MouseActionType direction = up ? MouseActionType.SCROLL_UP : MouseActionType.SCROLL_DOWN;
        return new MouseAction(direction, up ? 4 : 5, TerminalPosition.TOP_LEFT_CORNER) {
            @Override
            public long getEventTime() {
                return time;
            }
        };
    }

    /** Lanterna dates a key by the wall clock. The rules for approvals need its arrival in {@link Terminal#now} milliseconds. */
    static class Timed extends KeyStroke {
        /** The bits of a modifier mask, as terminals report them. */
        static final int SHIFT = 1;

        static final int ALT = 2;
        static final int CTRL = 4;

        private final long time;

        Timed(KeyType type, int modifiers, long time) {
            super(type, (modifiers & CTRL) != 0, (modifiers & ALT) != 0, (modifiers & SHIFT) != 0);
            this.time = time;
        }

        Timed(char character, int modifiers, long time) {
            super(character, (modifiers & CTRL) != 0, (modifiers & ALT) != 0, (modifiers & SHIFT) != 0);
            this.time = time;
        }

        @Override
        public long getEventTime() {
            return time;
        }
    }

    private static final class Text extends Timed {
        private final String content;
        private final boolean pasted;

        Text(String content, boolean pasted, long time) {
            super(content.isEmpty() ? '\0' : content.charAt(0), 0, time);
            this.content = content;
            this.pasted = pasted;
        }
    }
}
