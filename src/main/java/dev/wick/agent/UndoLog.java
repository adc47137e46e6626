package dev.wick.agent;

import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.session.Channel;
import dev.wick.session.EventBus;
import dev.wick.session.SessionStore;
import dev.wick.undo.store.UndoEvents;
import java.io.IOException;
import java.util.List;

/** Gives checkpoints this session's log, and those of the other sessions in its workspace. */
public record UndoLog(EventBus bus) implements UndoEvents {
    @Override
    public Feed feed() {
        return bus;
    }

    @Override
    public void publish(String agent, Event event) {
        new Channel(bus, agent).publish(event);
    }

    @Override
    public void save() throws IOException {
        bus.save();
    }

    @Override
    public List<Entry> changesOfOthersSince(long time) throws IOException {
        return SessionStore.fileChangesBeside(bus.file(), time);
    }
}
