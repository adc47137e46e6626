package dev.wick.front.tui.pane;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.text.Cells;
import dev.wick.text.Line;
import dev.wick.text.Role;
import java.util.List;
import java.util.Optional;

/** A pane that has the whole screen above the prompt. Typing still goes to the draft or the dialog, unless it {@link #takesLetters}. */
public interface Overlay {
    Phrase title();

    /** The keys that work here, in a few words. */
    String hint();

    /** The row above the pane. It is asked for after {@link #lines}. */
    default Line heading(int width) {
        Line title = Line.of(tr(title()), Role.ACCENT.bold());
        String hint = hint();
        // The last key, which leads back, stays the longest.
        while (title.width() + Cells.width(hint) + 6 > width && hint.contains(" · ")) {
            hint = hint.substring(hint.indexOf(" · ") + " · ".length());
        }
        return Dividers.labelled(title, Line.of(hint, Role.MUTED), Role.BORDER, width);
    }

    List<Line> lines(int width, int height);

    /** Moves by lines; {@link #pageSize} of them make a page. */
    void move(int distance);

    int pageSize();

    /** Home with -1, and End with 1. */
    default void moveToEdge(int direction) {
        move(direction * (Integer.MAX_VALUE / 2));
    }

    /** Left with -1, and Right with 1, with an empty draft. */
    default void jump(int direction) {}

    /** Whether letters are its keys just now. Then a small screen also gives it the rows of the prompt. */
    default boolean takesLetters() {
        return false;
    }

    default void letter(char letter) {}

    /** What the prompt asks for, if the next message is for this pane and not for the model. */
    default Optional<Phrase> prompt() {
        return Optional.empty();
    }

    /** The answer to {@link #prompt}, which is "" if the user has given up. */
    default void answer(String text) {}

    /** Enter, with an empty draft. */
    default void choose() {}

    /** It is being closed. */
    default void closed() {}
}
