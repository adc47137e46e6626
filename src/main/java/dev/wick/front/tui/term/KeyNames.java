package dev.wick.front.tui.term;

/** Names the control characters and escape sequences that keys send. */
final class KeyNames {
    /** The terminal's answer to a request for its cursor position. It is no key. */
    static final String CURSOR_POSITION = "cursor-position";

    private static final int WHEEL_UP = 64;
    private static final int WHEEL_DOWN = 65;

    private KeyNames() {}

    static String control(int c) {
        return switch (c) {
            case '\r' -> "enter";
            case '\t' -> "tab";
            case 0x1B -> "esc";
            case '\b', 0x7F -> "backspace";
            default -> "ctrl+" + Character.toLowerCase((char) (c + '@'));
        };
    }

    /** {@code sequence} is what follows the ESC. Returns "" for one that means nothing to wick. */
    static String sequence(String sequence) {
        char last = sequence.charAt(sequence.length() - 1);
        String[] parameters = sequence.substring(1, sequence.length() - 1).split(";", -1);
        if (parameters[0].startsWith("<")) {
            int button = number(parameters[0].substring(1));
            return button == WHEEL_UP ? "wheel-up" : button == WHEEL_DOWN ? "wheel-down" : "";
        }
        int first = number(parameters[0]);
        if (last == 'R' && parameters.length == 2) {
            // F3 with a modifier looks like the first row, where the cursor never is while a dialog is open.
            return first == 1 && number(parameters[1]) > 1 ? "" : CURSOR_POSITION;
        }
        String name = switch (last) {
            case 'A' -> "up";
            case 'B' -> "down";
            case 'C' -> "right";
            case 'D' -> "left";
            case 'H' -> "home";
            case 'F' -> "end";
            case 'Z' -> "shift+tab";
            case 'u' -> reported(first);
            case '~' -> first == 27 && parameters.length == 3 ? reported(number(parameters[2])) : numbered(first);
            default -> "";
        };
        int modifiers = parameters.length > 1 ? Math.max(0, number(parameters[1]) - 1) : 0;
        return name.isEmpty()
                ? ""
                : ((modifiers & 4) != 0 ? "ctrl+" : "")
                        + ((modifiers & 2) != 0 ? "alt+" : "")
                        + ((modifiers & 1) != 0 ? "shift+" : "")
                        + name;
    }

    private static String numbered(int number) {
        return switch (number) {
            case 1, 7 -> "home";
            case 3 -> "delete";
            case 4, 8 -> "end";
            case 5 -> "pgup";
            case 6 -> "pgdn";
            default -> "";
        };
    }

    /** A key given by its character code, as terminals that tell Shift+Enter from Enter do. */
    private static String reported(int code) {
        return code <= 0 || code > 0x7F ? "" : code < ' ' || code == 0x7F ? control(code) : Character.toString(code);
    }

    private static int number(String digits) {
        return digits.matches("\\d{1,6}") ? Integer.parseInt(digits) : 0;
    }
}
