package dev.wick.front.tui.pane;

import dev.wick.text.Line;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A window on a list of blocks, most with a blank line between them. It follows the end until it is scrolled; then it is
 * anchored to a place in the text, which neither new lines nor a new width can move. It lays out only what it shows.
 */
public final class Scroller {
    /** Line -1 is the blank one before a block. */
    private record Place(int block, int line) implements Comparable<Place> {
        @Override
        public int compareTo(Place other) {
            return block != other.block ? Integer.compare(block, other.block) : Integer.compare(line, other.line);
        }
    }

    private static final Place START = new Place(0, 0);
    private static final int OVERLAP_FROM_ROWS = 14;

    private final List<Block> blocks;
    private final boolean followsEnd;
    private final Set<Block> laidOut = new HashSet<>();
    private int width = 80;
    private int height = 1;
    private boolean following;
    private Place top = START;
    /** The letters in the top block above the window, which is the same at any width. */
    private int lettersAbove;
    /** The end of the content when new lines were last counted. */
    private Place counted = START;

    private int newLines;
    private String query = "";
    private @Nullable Place match;

    /** {@code blocks} may grow at its end. */
    public Scroller(List<Block> blocks, boolean followsEnd) {
        this.blocks = blocks;
        this.followsEnd = followsEnd;
        this.following = followsEnd;
    }

    /** At most {@code rows} lines. */
    public List<Line> view(int columns, int rows) {
        boolean resized = columns != width;
        width = columns;
        height = Math.max(1, rows);
        if (blocks.isEmpty() || rows < 1) {
            return List.of();
        }
        if (following || top.block() >= blocks.size()) {
            top = lastTop();
        } else if (resized) {
            top = new Place(top.block(), TextSearch.lineAfterLetters(lines(top.block()), lettersAbove));
            match = null;
        }
        countNewLines(resized);
        List<Line> shown = new ArrayList<>();
        Place last = top;
        for (Place at = top; at != null && shown.size() < rows; at = next(at)) {
            Line line = at.line() < 0 || at.line() >= lines(at.block()).size()
                    ? Line.EMPTY
                    : lines(at.block()).get(at.line());
            shown.add(query.isEmpty() ? line : TextSearch.highlighted(line, query, at.equals(match)));
            last = at;
        }
        releaseOutside(top.block(), last.block());
        return shown;
    }

    public void scroll(int distance) {
        if (blocks.isEmpty()) {
            return;
        }
        Place end = lastTop();
        moveTo(moved(following ? end : top, distance), end);
    }

    public void showStartOf(int block) {
        if (block < blocks.size()) {
            moveTo(new Place(block, 0), lastTop());
        }
    }

    public void showEnd() {
        if (!blocks.isEmpty()) {
            moveTo(lastTop(), lastTop());
        }
    }

    /** Moves to the next of the top block's stops, or with -1 to the one before. After the last comes the end. */
    public void jump(int direction) {
        if (blocks.isEmpty()) {
            return;
        }
        Block block = blocks.get(Math.min(top.block(), blocks.size() - 1));
        NavigableSet<Integer> stops = new TreeSet<>(block.stops(width));
        if (!stops.isEmpty()) {
            stops.pollFirst(); // it is on the first screen, below the totals
            Integer stop = direction > 0 ? stops.higher(top.line()) : stops.lower(top.line());
            int beyond = direction > 0 ? block.lines(width).size() : 0;
            moveTo(new Place(top.block(), stop == null ? beyond : stop), lastTop());
        }
    }

    /** On a small screen every row counts, so no row of the last page is shown again. */
    public int pageSize() {
        return height < OVERLAP_FROM_ROWS && !followsEnd ? height : Math.max(1, height - 1);
    }

    /** The lines below the window; meant for a single block. */
    public int linesBelow() {
        return blocks.isEmpty() ? 0 : Math.max(0, lines(0).size() - linesAbove() - height);
    }

    public boolean hasStops() {
        return blocks.size() == 1 && blocks.get(0).stops(width).size() > 1;
    }

    public boolean isFollowing() {
        return following;
    }

    public void follow() {
        following = followsEnd;
    }

    /** How many lines have been added since the window left the end. */
    public int newLines() {
        return newLines;
    }

    /** The lines above the window; meant for a single block. */
    public int linesAbove() {
        return Math.max(0, top.line());
    }

    public String query() {
        return query;
    }

    /** Starts a search from the end, or from the start in a pane that does not follow. "" ends it. */
    public boolean search(String text) {
        query = text;
        match = null;
        return findNext();
    }

    /** Shows the next match, and returns false if there is none. */
    public boolean findNext() {
        int direction = followsEnd ? -1 : 1;
        Place edge = followsEnd ? new Place(blocks.size(), 0) : new Place(0, -1);
        Place from = match != null ? match : edge;
        for (int block = Math.min(from.block(), blocks.size() - 1);
                !query.isEmpty() && block >= 0 && block < blocks.size();
                block += direction) {
            int index = block;
            Optional<Place> found = TextSearch.linesWith(lines(block), query).stream()
                    .map(line -> new Place(index, line))
                    .filter(place -> place.compareTo(from) * direction > 0)
                    .min(direction > 0 ? Comparator.<Place>naturalOrder() : Comparator.<Place>reverseOrder());
            if (found.isPresent()) {
                match = found.get();
                moveTo(moved(found.get(), -height / 2), lastTop());
                return true;
            }
            releaseOutside(top.block(), top.block());
        }
        return false;
    }

    private void moveTo(Place wanted, Place end) {
        boolean atEnd = wanted.compareTo(end) >= 0;
        top = atEnd ? end : wanted;
        following = atEnd && followsEnd;
        lettersAbove = TextSearch.lettersIn(lines(top.block())
                .subList(0, Math.max(0, Math.min(top.line(), lines(top.block()).size()))));
    }

    private void countNewLines(boolean resized) {
        if (!followsEnd) {
            return;
        }
        Place end = end();
        if (following) {
            newLines = 0;
        } else if (!resized) {
            for (Place at = counted; at != null && at.compareTo(end) < 0; at = next(at)) {
                newLines++;
            }
        }
        counted = end;
    }

    private Place end() {
        return new Place(blocks.size() - 1, Math.max(0, lines(blocks.size() - 1).size() - 1));
    }

    private Place lastTop() {
        return moved(end(), 1 - height);
    }

    private Place moved(Place from, int distance) {
        Place at = from.block() < blocks.size() ? from : end();
        for (int i = 0; i < Math.abs(distance); i++) {
            Place step = distance > 0 ? next(at) : previous(at);
            if (step == null) {
                break;
            }
            at = step;
        }
        return at;
    }

    private @Nullable Place next(Place at) {
        if (at.line() + 1 < lines(at.block()).size()) {
            return new Place(at.block(), at.line() + 1);
        }
        return at.block() + 1 < blocks.size() ? new Place(at.block() + 1, firstLine(at.block() + 1)) : null;
    }

    private @Nullable Place previous(Place at) {
        if (at.line() > firstLine(at.block())) {
            return new Place(at.block(), at.line() - 1);
        }
        return at.block() == 0
                ? null
                : new Place(at.block() - 1, lines(at.block() - 1).size() - 1);
    }

    private int firstLine(int block) {
        return block == 0 || blocks.get(block).isTight() ? 0 : -1;
    }

    private List<Line> lines(int block) {
        laidOut.add(blocks.get(block));
        return blocks.get(block).lines(width);
    }

    private void releaseOutside(int first, int last) {
        List<Block> near =
                blocks.subList(Math.min(blocks.size(), Math.max(0, first - 1)), Math.min(blocks.size(), last + 2));
        for (Iterator<Block> held = laidOut.iterator(); held.hasNext(); ) {
            Block block = held.next();
            if (!near.contains(block) && !block.equals(blocks.get(blocks.size() - 1))) {
                block.release();
                held.remove();
            }
        }
    }
}
