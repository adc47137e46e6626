package dev.wick.front.tui.term;

import com.googlecode.lanterna.TerminalPosition;
import com.googlecode.lanterna.screen.Screen;
import dev.wick.text.Cells;
import dev.wick.text.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts frames on a {@link Screen}. It serves one size and one theme, and its first frame clears the terminal. */
final class Painter {
    /** Scrolling costs about this many bytes, so it must save more. */
    private static final int SCROLL_COST = 24;

    private final Screen screen;
    private final Theme theme;

    /** What each row of the screen holds. */
    private final List<Line> shown;

    private @Nullable Frame previous;

    Painter(Screen screen, Theme theme) {
        this.screen = screen;
        this.theme = theme;
        this.shown =
                new ArrayList<>(Collections.nCopies(screen.getTerminalSize().getRows(), Line.EMPTY));
    }

    void paint(Frame frame) throws IOException {
        if (previous == null) {
            screen.clear();
        } else if (!frame.rows().equals(previous.rows())) {
            scrollIfCheaper(previous, frame);
        }
        for (int y = 0; y < shown.size(); y++) {
            if (!frame.row(y).equals(shown.get(y))) {
                setRow(y, frame.row(y));
            }
        }
        screen.setCursorPosition(new TerminalPosition(frame.caretColumn(), frame.caretRow()));
        screen.refresh(previous == null ? Screen.RefreshType.COMPLETE : Screen.RefreshType.DELTA);
        previous = frame;
    }

    private void setRow(int y, Line line) {
        int columns = screen.getTerminalSize().getColumns();
        int x = 0;
        for (Line.Span span : line.spans()) {
            for (int start = 0; start < span.text().length(); ) {
                int end = Cells.glyphEnd(span.text(), start);
                int width = Cells.width(span.text(), start, end);
                if (width > 0 && x + width <= columns) {
                    screen.setCharacter(x, y, theme.cell(span.text().substring(start, end), span.style()));
                    x += width;
                }
                start = end;
            }
        }
        for (; x < Math.min(columns, shown.get(y).width()); x++) {
            screen.setCharacter(x, y, Cell.BLANK);
        }
        shown.set(y, line);
    }

    private void scrollIfCheaper(Frame before, Frame frame) {
        int top = frame.scrollingTop();
        int height = Math.min(frame.scrolling().size(), before.scrolling().size());
        if (top != before.scrollingTop() || top + height > shown.size()) {
            return;
        }
        int best = 0;
        int bestKept = kept(before, frame, 0, height) + SCROLL_COST;
        int all = 0;
        for (Line line : frame.scrolling()) {
            all += line.width();
        }
        for (int distance = 1 - height; distance < height && bestKept < all; distance++) {
            int kept = kept(before, frame, distance, height);
            if (kept > bestKept) {
                best = distance;
                bestKept = kept;
            }
        }
        if (best != 0) {
            screen.scrollLines(top, top + height - 1, best);
            List<Line> region = shown.subList(top, top + height);
            Collections.rotate(region, -best);
            Collections.fill(best > 0 ? region.subList(height - best, height) : region.subList(0, -best), Line.EMPTY);
        }
    }

    /** How many cells would already be right after scrolling up by {@code distance}. */
    private static int kept(Frame before, Frame frame, int distance, int height) {
        int cells = 0;
        for (int y = Math.max(0, -distance); y < Math.min(height, height - distance); y++) {
            Line line = frame.scrolling().get(y);
            cells += line.equals(before.scrolling().get(y + distance)) ? line.width() : 0;
        }
        return cells;
    }
}
