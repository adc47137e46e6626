package dev.wick.front.tui.pane;

import dev.wick.text.Line;
import java.util.List;

/** Text to scroll through. */
public record Pager(String title, Scroller scroller) implements Overlay {
    public static Pager of(String title, List<Block> blocks) {
        return new Pager(title, new Scroller(blocks, false));
    }

    @Override
    public String hint() {
        return scroller.hasStops() ? "↑↓ · ←→ hunk · Esc back" : "↑↓ · Esc back";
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
