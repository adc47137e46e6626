package dev.wick.front.tui.term;

import com.googlecode.lanterna.screen.Screen;
import dev.wick.text.Line;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts frames on the screen, and scrolls the terminal when that sends less. Its first frame clears the terminal. */
final class Painter {
    /** Scrolling costs about this many bytes, so it must save more. */
    private static final int SCROLL_COST = 24;

    private final AnsiScreen screen;
    private View.@Nullable Drawn previous;

    Painter(AnsiScreen screen) {
        this.screen = screen;
    }

    void paint(View view, Theme theme) {
        View.Drawn frame = view.draw(screen.blankGraphics(), theme);
        if (previous != null && previous.scrollingTop() == frame.scrollingTop()) {
            scrollIfCheaper(frame.scrollingTop(), previous.scrolling(), frame.scrolling());
        }
        screen.setCursorPosition(frame.caret());
        screen.refresh(previous == null ? Screen.RefreshType.COMPLETE : Screen.RefreshType.DELTA);
        previous = frame;
    }

    private void scrollIfCheaper(int top, List<Line> before, List<Line> after) {
        int height = Math.min(before.size(), after.size());
        int all = after.stream().mapToInt(Line::width).sum();
        int best = 0;
        int bestKept = kept(before, after, 0, height) + SCROLL_COST;
        for (int distance = 1 - height; distance < height && bestKept < all; distance++) {
            int kept = kept(before, after, distance, height);
            if (kept > bestKept) {
                best = distance;
                bestKept = kept;
            }
        }
        if (best != 0) {
            screen.scrollTerminal(top, top + height - 1, best);
        }
    }

    /** How many cells would already be right after scrolling up by {@code distance}. */
    private static int kept(List<Line> before, List<Line> after, int distance, int height) {
        int cells = 0;
        for (int y = Math.max(0, -distance); y < Math.min(height, height - distance); y++) {
            cells +=
                    after.get(y).equals(before.get(y + distance)) ? after.get(y).width() : 0;
        }
        return cells;
    }
}
