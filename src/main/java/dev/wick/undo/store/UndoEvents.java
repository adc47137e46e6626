package dev.wick.undo.store;

import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import java.io.IOException;
import java.util.List;

/** What checkpoints need of the session logs. */
public interface UndoEvents {
    Feed feed();

    void publish(String agent, Event event);

    /** Fails if an event that has been published is not on disk. */
    void save() throws IOException;

    /** The changes to files that this workspace's other sessions have logged since a time, in milliseconds. */
    List<Entry> changesOfOthersSince(long time) throws IOException;
}
