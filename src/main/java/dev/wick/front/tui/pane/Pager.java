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
        return "↑↓ · Esc back";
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
}
