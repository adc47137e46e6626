package dev.wick.undo;

import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import java.util.List;

/**
 * What one call, undo or redo changed.
 *
 * @param seq the number of its event
 * @param checkpoint the number of the message or checkpoint before it
 * @param ended when it was logged
 */
record Step(
        long seq,
        long checkpoint,
        String agent,
        long ended,
        List<Change> changes,
        List<String> skipped,
        Event.FilesChanged.Details details) {
    static Step of(Entry entry, long checkpoint, Event.FilesChanged event) {
        return new Step(
                entry.seq(),
                checkpoint,
                entry.agent(),
                entry.time(),
                Change.of(event.changes()),
                event.skipped(),
                event.details());
    }

    Step with(List<Change> others) {
        return new Step(seq, checkpoint, agent, ended, others, skipped, details);
    }

    /** Whether it is worth an undo of its own. */
    boolean mayHaveChangedFiles() {
        return !changes.isEmpty() || details.cutShort();
    }
}
