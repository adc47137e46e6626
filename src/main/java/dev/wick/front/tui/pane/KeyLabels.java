package dev.wick.front.tui.pane;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Wrapper;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Rows that name keys. A key is the same in every language, and only the word beside it is translated. */
public final class KeyLabels {
    /** As in "[y]es" or "[n] take back". {@code word} is what follows the bracket, or "". */
    public record Label(String key, String word) {
        public static final Label HELP = new Label("?", "");

        /** A word that starts with its key goes on from it. */
        public static Label of(String key, String gap, Phrase meaning) {
            String word = tr(meaning);
            return new Label(key, word.startsWith(key) ? word.substring(key.length()) : gap + word);
        }

        public Label bare() {
            return new Label(key, "");
        }

        public Line line() {
            return Line.of("[" + key + "]", Role.ACCENT.bold()).plus(word, Role.TEXT);
        }
    }

    private KeyLabels() {}

    /** As in "Enter saves · Esc back". */
    public static String hints(Phrase... hints) {
        return tr(Phrase.join(" · ", List.of(hints)));
    }

    /** Breaks what {@link #hints} made between two hints, so that a key stays with its words. */
    public static List<Line> wrapped(String hints, int width) {
        List<Line> rows = new ArrayList<>();
        Line row = Line.EMPTY;
        for (String hint : hints.split(" · ", -1)) {
            Line longer = row.plus(row.width() == 0 ? hint : " · " + hint, Role.MUTED);
            if (longer.width() > width && row.width() > 0) {
                rows.addAll(Wrapper.words(row, width));
                longer = Line.of(hint, Role.MUTED);
            }
            row = longer;
        }
        rows.addAll(Wrapper.words(row, width));
        return rows;
    }

    public static Line row(List<Label> labels, Function<Label, Line> look) {
        Line line = Line.EMPTY;
        for (Label label : labels) {
            line = line.plus(line.width() == 0 ? "" : " ", Role.TEXT).plus(look.apply(label));
        }
        return line;
    }

    public static int width(List<Label> labels) {
        return row(labels, Label::line).width();
    }

    /** Keeps every key. From the last to the first, they lose their words until the row fits. */
    public static List<Label> shortened(List<Label> labels, int width) {
        List<Label> result = new ArrayList<>(labels);
        for (int i = result.size() - 1; i >= 0 && width(result) > width; i--) {
            result.set(i, result.get(i).bare());
        }
        return result;
    }

    /** The first {@code essential} keys, as many of the others as fit, and then the key for help. */
    static Line fitting(List<Label> labels, int essential, int width) {
        int room = width - 1 - Label.HELP.line().width();
        int count = labels.size();
        while (count > essential && width(labels.subList(0, count)) > room) {
            count--;
        }
        List<Label> shown = shortened(labels.subList(0, count), room);
        shown.add(Label.HELP);
        return row(shown, Label::line);
    }
}
