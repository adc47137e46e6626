package dev.wick.session;

import dev.wick.protocol.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes on a stored log's events as long as their numbers rise. Compaction, rewinding and undo refer to events by
 * number, so a line that is repeated or whose number is damaged must be left out rather than shift those after it.
 */
final class Sequence {
    /** How far a number may be ahead of its line's, which keeps those after it from overflowing. */
    private static final long MAX_LOST_EVENTS = Integer.MAX_VALUE;

    private record Stored(Entry entry, Journal.Place place, int line) {}

    private final BiConsumer<Entry, Journal.Place> reader;
    private final List<Integer> damagedLines = new ArrayList<>();
    private long last;
    /** An event after a gap. Only the next one tells whether events were lost, or its own number is too high. */
    private @Nullable Stored doubtful;

    Sequence(BiConsumer<Entry, Journal.Place> reader) {
        this.reader = reader;
    }

    void offer(Entry entry, Journal.Place place, int line) {
        if (entry.seq() <= last || entry.seq() - line > MAX_LOST_EVENTS) {
            markDamaged(line);
            return;
        }
        settleBefore(entry.seq());
        doubtful = new Stored(entry, place, line);
        if (entry.seq() == last + 1) {
            settleBefore(Long.MAX_VALUE);
        }
    }

    void markDamaged(int line) {
        damagedLines.add(line);
    }

    /** Returns the numbers of the damaged lines. */
    List<Integer> finish() {
        settleBefore(Long.MAX_VALUE);
        Collections.sort(damagedLines);
        return damagedLines;
    }

    private void settleBefore(long next) {
        if (doubtful == null) {
            return;
        }
        if (doubtful.entry().seq() < next) {
            last = doubtful.entry().seq();
            reader.accept(doubtful.entry(), doubtful.place());
        } else {
            markDamaged(doubtful.line());
        }
        doubtful = null;
    }
}
