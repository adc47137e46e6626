package dev.wick.front.tui.pane;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.text.Line;
import java.util.List;

/** Text to scroll through. */
public record Pager(Phrase title, Scroller scroller) implements Overlay {
    public static Pager of(Phrase title, List<Block> blocks) {
        return new Pager(title, new Scroller(blocks, false));
    }

    @Override
    public String hint() {
        return "↑↓ · " + KeyLabels.hints(scroller.hasStops() ? phrase("←→ hunk") : Phrase.NONE, phrase("Esc back"));
    }

    @Override
    public List<Line> lines(int width, int height) {
        return scroller.view(width, height);
    }

    @Override
    public void move(int distance) {
        scroller.scroll(distance);
    }

    @Override
    public int pageSize() {
        return scroller.pageSize();
    }

    @Override
    public void moveToEdge(int direction) {
        if (direction < 0) {
            scroller.showStartOf(0);
        } else {
            scroller.showEnd();
        }
    }

    @Override
    public void jump(int direction) {
        scroller.jump(direction);
    }
}
