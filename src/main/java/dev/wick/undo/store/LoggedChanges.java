package dev.wick.undo.store;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import java.util.List;
import java.util.Set;

/**
 * What one call, undo or redo changed.
 *
 * @param seq the number of its event
 * @param checkpoint the number of the message or checkpoint before it
 * @param ended when it was logged
 * @param named those of the details, for looking up
 */
public record LoggedChanges(
        long seq,
        long checkpoint,
        String agent,
        long ended,
        List<Change> changes,
        List<Phrase> skipped,
        Event.FilesChanged.Details details,
        Set<String> named) {
    /**
     * How many changes undo holds in memory, for one call and for all the steps in force. It grows with the heap, so that a
     * small machine does not crash and a large one covers any workspace that can be scanned.
     */
    public static final int MAX_CHANGES =
            (int) Math.min(1_000_000, Runtime.getRuntime().maxMemory() / 8192);

    LoggedChanges(
            long seq,
            long checkpoint,
            String agent,
            long ended,
            List<Change> changes,
            List<Phrase> skipped,
            Event.FilesChanged.Details details) {
        this(seq, checkpoint, agent, ended, changes, skipped, details, Set.copyOf(details.named()));
    }

    /** Whether a file tool made this change, or the command named its path. Any other only happened while the command ran. */
    public boolean isSurelyOwn(Change change) {
        return details.exact() || named.contains(change.path());
    }

    public boolean overlaps(LoggedChanges other) {
        return details.started() <= other.ended && other.details.started() <= ended;
    }

    public static LoggedChanges of(Entry entry, long checkpoint, Event.FilesChanged event) {
        return new LoggedChanges(
                entry.seq(),
                checkpoint,
                entry.agent(),
                entry.time(),
                Change.of(event.changes()),
                event.skipped(),
                event.details());
    }

    public LoggedChanges with(List<Change> others) {
        return with(others, named);
    }

    public LoggedChanges with(List<Change> others, Set<String> surePaths) {
        return new LoggedChanges(seq, checkpoint, agent, ended, others, skipped, details, surePaths);
    }

    /** The same step, as if its changes had not been recorded. */
    LoggedChanges forgotten() {
        Phrase why = phrase("An older call stays as it is, because too many files have changed since.");
        return new LoggedChanges(
                seq,
                checkpoint,
                agent,
                ended,
                List.of(),
                skipped,
                Event.FilesChanged.unrecorded(details.started(), why).details());
    }

    /** Whether it is worth an undo of its own. */
    public boolean mayHaveChangedFiles() {
        return !changes.isEmpty() || details.cutShort();
    }
}
