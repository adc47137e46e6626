package dev.wick.front.tui.pane;

import dev.wick.text.Line;
import dev.wick.text.Role;
import java.util.List;

/** A row that names keys, each as in "[y]es" or "[n] take back". */
public final class KeyLabels {
    private KeyLabels() {}

    /** As many as fit, from the first. "[?]" stays in any case, and comes last. */
    public static Line fitting(List<String> labels, int width) {
        boolean hasHelp = labels.contains("[?]");
        Line line = Line.EMPTY;
        for (String label : labels) {
            Line longer = line.plus(line.width() == 0 ? "" : " ", Role.TEXT).plus(of(label));
            if (longer.width() + (hasHelp ? 4 : 0) > width && !label.equals("[?]")) {
                break;
            }
            line = label.equals("[?]") ? line : longer;
        }
        return hasHelp ? line.plus(" ", Role.TEXT).plus(of("[?]")) : line;
    }

    public static Line of(String label) {
        int keyEnd = label.indexOf(']') < 0 ? label.length() : label.indexOf(']') + 1;
        return Line.of(label.substring(0, keyEnd), Role.ACCENT.bold()).plus(label.substring(keyEnd), Role.TEXT);
    }
}
