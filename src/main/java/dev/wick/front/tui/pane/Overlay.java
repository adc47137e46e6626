package dev.wick.front.tui.pane;

import dev.wick.text.Line;
import java.util.List;

/** A pane that has the whole screen above the prompt. Typing still goes to the draft or the dialog. */
public interface Overlay {
    String title();

    /** The keys that work here, in a few words. */
    String hint();

    List<Line> lines(int width, int height);

    /** Moves by lines; {@link #pageSize} of them make a page. */
    void move(int distance);

    int pageSize();

    /** Enter, with an empty draft. */
    default void choose() {}

    /** It is being closed. */
    default void closed() {}
}
