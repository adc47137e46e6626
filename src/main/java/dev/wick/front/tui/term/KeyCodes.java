package dev.wick.front.tui.term;

import com.googlecode.lanterna.input.KeyStroke;
import com.googlecode.lanterna.input.KeyType;
import org.jspecify.annotations.Nullable;

/** The keys that control characters and escape sequences stand for. */
final class KeyCodes {

    private static final int WHEEL_UP = 64;
    private static final int WHEEL_DOWN = 65;

    private KeyCodes() {}

    static KeyStroke ascii(int code, int modifiers, long time) {
        return switch (code) {
            case '\r' -> new Keys.Timed(KeyType.Enter, modifiers, time);
            case '\t' -> new Keys.Timed(KeyType.Tab, modifiers, time);
            case 0x1B -> new Keys.Timed(KeyType.Escape, modifiers, time);
            case '\b', 0x7F -> new Keys.Timed(KeyType.Backspace, modifiers, time);
            default ->
                code < ' '
                        ? new Keys.Timed(Character.toLowerCase((char) (code + '@')), modifiers | Keys.Timed.CTRL, time)
                        : new Keys.Timed((char) code, modifiers, time);
        };
    }

    /** {@code sequence} is what follows the ESC. Returns null for one that means nothing to wick. */
    static @Nullable KeyStroke sequence(String sequence, long time) {
        String last = sequence.substring(sequence.length() - 1);
        String[] parameters = sequence.substring(1, sequence.length() - 1).split(";", -1);
        if (parameters[0].startsWith("<")) {
            int button = number(parameters[0].substring(1));
            return button == WHEEL_UP || button == WHEEL_DOWN ? Keys.wheel(button == WHEEL_UP, time) : null;
        }
        int first = number(parameters[0]);
        int modifiers = parameters.length > 1 ? Math.max(0, number(parameters[1]) - 1) : 0;
        if (last.equals("R") && parameters.length == 2) {
            // F3 with a modifier looks like the first row, where the cursor never is while a dialog is open.
            return first == 1 && modifiers > 0 ? null : new Keys.Timed(KeyType.CursorLocation, 0, time);
        }
        // Terminals that tell Shift+Enter from Enter report a key by its code, in one of two forms.
        boolean xtermForm = last.equals("~") && first == 27 && parameters.length == 3;
        if (xtermForm || last.equals("u")) {
            int code = xtermForm ? number(parameters[2]) : first;
            return code > 0 && code <= 0x7F ? ascii(code, modifiers, time) : null;
        }
        KeyType type = switch (last.equals("~") ? first + last : last) {
            case "A" -> KeyType.ArrowUp;
            case "B" -> KeyType.ArrowDown;
            case "C" -> KeyType.ArrowRight;
            case "D" -> KeyType.ArrowLeft;
            case "H", "1~", "7~" -> KeyType.Home;
            case "F", "4~", "8~" -> KeyType.End;
            case "Z" -> KeyType.ReverseTab;
            case "3~" -> KeyType.Delete;
            case "5~" -> KeyType.PageUp;
            case "6~" -> KeyType.PageDown;
            default -> null;
        };
        return type == null ? null : new Keys.Timed(type, modifiers, time);
    }

    private static int number(String digits) {
        return digits.matches("\\d{1,6}") ? Integer.parseInt(digits) : 0;
    }
}
