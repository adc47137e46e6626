package dev.wick.base;

import java.util.ArrayList;
import java.util.List;

/** What a terminal would leave of a program's output: no escape sequences, and the last state of each line that was redrawn. */
public final class TerminalText {
    public static final char ESC = 0x1B;
    private static final int MAX_GAP = 40;

    private final List<StringBuilder> lines = new ArrayList<>(List.of(new StringBuilder()));
    private int row;

    /** The cursor is back at the start of the row, so the next character starts it again. */
    private boolean returned;

    private int savedRow = -1;
    private int savedLength;

    private TerminalText() {}

    public static boolean isPlain(String output) {
        return output.indexOf(ESC) < 0 && output.indexOf('\r') < 0 && output.indexOf('\b') < 0;
    }

    public static String of(String output) {
        return isPlain(output) ? output : new TerminalText().play(output);
    }

    /** {@code start} is just after an ESC. A sequence that never ends swallows no more than its line. */
    public static int endOfSequence(String text, int start) {
        int i = start;
        char kind = i < text.length() ? text.charAt(i) : '\n';
        if ("]PX^_".indexOf(kind) >= 0) {
            while (i < text.length() && text.charAt(i) != 7 && text.charAt(i) != ESC && text.charAt(i) != '\n') {
                i++;
            }
            return text.startsWith("\007", i) ? i + 1 : i; // the other terminator is a sequence of its own
        }
        i += kind == '[' ? 1 : 0;
        char lastParameter = kind == '[' ? '?' : '/';
        while (i < text.length() && text.charAt(i) >= ' ' && text.charAt(i) <= lastParameter) {
            i++;
        }
        return i < text.length() && text.charAt(i) > ' ' && text.charAt(i) <= '~' ? i + 1 : i;
    }

    private String play(String output) {
        for (int i = 0; i < output.length(); ) {
            char c = output.charAt(i++);
            StringBuilder line = lines.get(row);
            if (c == ESC) {
                int end = endOfSequence(output, i);
                if (output.startsWith("[", i) && end > i + 1) {
                    obey(output.charAt(end - 1), output.substring(i + 1, end - 1));
                } else if (output.startsWith("7", i) || output.startsWith("8", i)) {
                    obey(output.charAt(i) == '7' ? 's' : 'u', "");
                }
                i = end;
            } else if (c == '\n') {
                if (row == lines.size() - 1) {
                    lines.add(new StringBuilder());
                }
                moveTo(row + 1);
            } else if (c == '\r') {
                returned = true;
            } else if (c == '\b') {
                line.setLength(line.isEmpty() ? 0 : line.offsetByCodePoints(line.length(), -1));
            } else {
                line.setLength(returned ? 0 : line.length());
                line.append(c);
                returned = false;
            }
        }
        return String.join("\n", lines);
    }

    /** Of a terminal's commands, only those that redraw lines leave a trace. */
    private void obey(char command, String parameter) {
        int count = parameter.matches("\\d{1,6}") ? Integer.parseInt(parameter) : 0;
        switch (command) {
            case 'A', 'F' -> moveTo(row - Math.max(1, count));
            case 'B', 'E' -> moveTo(row + Math.max(1, count));
            case 's' -> {
                savedRow = row;
                savedLength = returned ? 0 : lines.get(row).length();
            }
            case 'u' -> restore(parameter);
            case 'C' -> moveRight(Math.max(1, count));
            case 'G' -> {
                returned |= count <= 1;
                moveRight(count - 1 - lines.get(row).length());
            }
            case 'D' -> returned |= Math.max(1, count) >= lines.get(row).length();
            case 'K', 'J' -> {
                if (returned || (command == 'K' && count > 0)) {
                    lines.get(row).setLength(0);
                }
                if (command == 'J') {
                    lines.subList(row + 1, lines.size()).clear();
                }
            }
            default -> {}
        }
    }

    private void moveRight(int columns) {
        if (!returned && columns > 0) {
            lines.get(row).append(" ".repeat(Math.min(MAX_GAP, columns)));
        }
    }

    /** With a parameter, the sequence is about the keyboard. */
    private void restore(String parameter) {
        if (parameter.isEmpty() && savedRow >= 0) {
            moveTo(savedRow);
            returned = savedLength == 0;
            if (!returned) {
                lines.get(row).setLength(Math.min(savedLength, lines.get(row).length()));
            }
        }
    }

    private void moveTo(int wanted) {
        row = Math.max(0, Math.min(lines.size() - 1, wanted));
        returned = true;
    }
}
