package dev.wick.front.tui.term;

import com.googlecode.lanterna.TerminalPosition;
import dev.wick.text.Cells;
import dev.wick.text.Line;
import java.util.HashMap;
import java.util.Map;

/** Puts frames on one screen of a fixed size and theme, and returns the sequences that bring the terminal up to date. */
public final class Painter {
    /** Scrolling costs about this many bytes, so it must save more. */
    private static final int SCROLL_COST = 24;
    /** A smaller update arrives in one piece, and needs no guard against tearing. */
    private static final int TEARING_FROM = 300;

    private static final int MAX_CACHED_CELLS = 4096;

    private final StringBuilder out = new StringBuilder();
    private final Device.Size size;
    private final Theme theme;
    private final AnsiScreen screen;
    /** Making a cell is slow, because Lanterna validates each with a BreakIterator. */
    private final Map<String, Map<String, Cell>> cellsByLook = new HashMap<>();

    private int cachedCells;
    private Frame previous = Frame.EMPTY;

    /** The first frame clears the terminal. */
    public Painter(Device.Size size, Theme theme) {
        this.size = size;
        this.theme = theme;
        this.screen = new AnsiScreen(size, out);
        screen.startScreen();
    }

    /** "" if nothing changed. */
    public String paint(Frame frame) {
        scrollIfCheaper(frame);
        for (int y = 0; y < size.rows(); y++) {
            if (!frame.row(y).equals(previous.row(y))) {
                put(frame.row(y), y);
            }
        }
        previous = frame;
        screen.setCursorPosition(new TerminalPosition(frame.caretColumn(), frame.caretRow()));
        screen.refresh(AnsiScreen.RefreshType.DELTA);
        String update =
                out.length() < TEARING_FROM ? out.toString() : "\033[?2026h\033[?25l" + out + "\033[?25h\033[?2026l";
        out.setLength(0);
        return update;
    }

    private void scrollIfCheaper(Frame frame) {
        int height = Math.min(frame.scrolling().size(), previous.scrolling().size());
        if (frame.scrollingTop() != previous.scrollingTop() || frame.scrollingTop() + height > size.rows()) {
            return;
        }
        int best = 0;
        int bestKept = kept(frame, 0, height) + SCROLL_COST;
        for (int distance = 1 - height; distance < height; distance++) {
            int kept = kept(frame, distance, height);
            if (kept > bestKept) {
                best = distance;
                bestKept = kept;
            }
        }
        if (best != 0) {
            screen.scrollLines(frame.scrollingTop(), frame.scrollingTop() + height - 1, best);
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

    private void put(Line line, int y) {
        if (cachedCells > MAX_CACHED_CELLS) {
            cellsByLook.clear();
            cachedCells = 0;
        }
        int x = 0;
        for (Line.Span span : line.spans()) {
            Pen pen = theme.pen(span.style());
            Map<String, Cell> cells = cellsByLook.computeIfAbsent(
                    span.style().role().name() + span.style().attributes(), look -> new HashMap<>());
            for (int start = 0; start < span.text().length(); ) {
                int end = Cells.glyphEnd(span.text(), start);
                Cell cell = cell(cells, span.text().substring(start, end), pen);
                if (cell.width() > 0 && x + cell.width() <= size.columns()) {
                    screen.setCharacter(x, y, cell);
                    x += cell.width();
                }
                start = end;
            }
        }
        for (; x < size.columns(); x++) {
            screen.setCharacter(x, y, Cell.BLANK);
        }
    }

    private Cell cell(Map<String, Cell> cells, String glyph, Pen pen) {
        Cell cell = glyph.equals(" ") && !pen.showsOnSpace() ? Cell.BLANK : cells.get(glyph);
        if (cell == null) {
            cell = new Cell(glyph, pen);
            cells.put(glyph, cell);
            cachedCells++;
        }
        return cell;
    }
}
