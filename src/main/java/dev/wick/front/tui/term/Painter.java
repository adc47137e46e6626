package dev.wick.front.tui.term;

import dev.wick.text.Line;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts frames on one screen of a fixed size and theme, and returns the sequences that bring the terminal up to date. */
public final class Painter {
    /** Scrolling costs about this many bytes, so it must save more. */
    private static final int SCROLL_COST = 24;

    /** A smaller update arrives in one piece, and needs no guard against tearing. */
    private static final int TEARING_FROM = 300;

    private final Device.Size size;
    private final Theme theme;
    private final AnsiWriter writer;

    /** What each row of the terminal shows. */
    private final List<Line> shown = new ArrayList<>();

    /** Lanterna's classes are slow to load, and the first frame has nothing to be compared with, so this waits for a change. */
    private @Nullable AnsiScreen screen;

    private Frame previous = Frame.EMPTY;

    /** The first frame clears the terminal. */
    public Painter(Device.Size size, Theme theme) {
        this.size = size;
        this.theme = theme;
        this.writer = new AnsiWriter(size.columns());
    }

    /** "" if nothing changed. */
    public String paint(Frame frame) {
        if (shown.isEmpty()) {
            paintWhole(frame);
        } else if (!frame.rows().equals(previous.rows())) {
            paintChanges(frame);
        }
        previous = frame;
        writer.moveTo(
                Math.min(frame.caretColumn(), size.columns() - 1),
                Math.max(0, Math.min(frame.caretRow(), size.rows() - 1)),
                screen != null && screen.isBlank(frame.caretColumn() - 1, frame.caretRow()));
        String update = writer.take();
        return update.length() < TEARING_FROM ? update : "\033[?2026h\033[?25l" + update + "\033[?25h\033[?2026l";
    }

    private void paintWhole(Frame frame) {
        writer.clearScreen();
        for (int y = 0; y < size.rows(); y++) {
            shown.add(frame.row(y));
            int x = 0;
            boolean afterBlank = false;
            for (Glyph glyph : glyphs(frame.row(y))) {
                if (!glyph.isBlank()) {
                    writer.moveTo(x, y, afterBlank);
                    writer.put(glyph);
                }
                afterBlank = glyph.isBlank();
                x += glyph.width();
            }
        }
    }

    private void paintChanges(Frame frame) {
        if (screen == null) {
            screen = new AnsiScreen(
                    size, writer, shown.stream().map(this::glyphs).toList());
        }
        scrollIfCheaper(frame, screen);
        for (int y = 0; y < size.rows(); y++) {
            if (!frame.row(y).equals(shown.get(y))) {
                screen.setRow(y, glyphs(frame.row(y)));
                shown.set(y, frame.row(y));
            }
        }
        screen.refresh(AnsiScreen.RefreshType.DELTA);
    }

    private void scrollIfCheaper(Frame frame, AnsiScreen target) {
        int top = frame.scrollingTop();
        int height = Math.min(frame.scrolling().size(), previous.scrolling().size());
        if (top != previous.scrollingTop() || top + height > size.rows()) {
            return;
        }
        int best = 0;
        int bestKept = kept(frame, 0, height) + SCROLL_COST;
        int all = 0;
        for (Line line : frame.scrolling()) {
            all += line.width();
        }
        for (int distance = 1 - height; distance < height && bestKept < all; distance++) {
            int kept = kept(frame, distance, height);
            if (kept > bestKept) {
                best = distance;
                bestKept = kept;
            }
        }
        if (best != 0) {
            target.scrollLines(top, top + height - 1, best);
            List<Line> region = shown.subList(top, top + height);
            Collections.rotate(region, -best);
            Collections.fill(best > 0 ? region.subList(height - best, height) : region.subList(0, -best), Line.EMPTY);
        }
    }

    /** How many cells would already be right after scrolling up by {@code distance}. */
    private int kept(Frame frame, int distance, int height) {
        int cells = 0;
        for (int y = Math.max(0, -distance); y < Math.min(height, height - distance); y++) {
            Line line = frame.scrolling().get(y);
            cells += line.equals(previous.scrolling().get(y + distance)) ? line.width() : 0;
        }
        return cells;
    }

    private List<Glyph> glyphs(Line line) {
        return Glyph.row(line, theme, size.columns());
    }
}
