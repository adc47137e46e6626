package dev.wick.session;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.protocol.Codec;
import dev.wick.protocol.Command;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Port;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.Report;
import dev.wick.protocol.Update;
import java.io.File;
import java.util.List;
import java.util.Optional;

/** The last steps of a long stored session, as a port that takes no command. A screen can show them while the whole log is being read. */
public record LogEnd(@Override String sessionId, List<Entry> entries) implements Port, Feed {
    private static final long LONG_LOG_BYTES = 2 << 20;

    /** Empty for a log that is read in no time, or that cannot be read. */
    public static Optional<Port> of(Journal journal) {
        File file = journal.file().toFile();
        if (file.length() < LONG_LOG_BYTES) {
            return Optional.empty();
        }
        List<Entry> entries = StoredSessions.tailOf(file)
                .lines()
                .skip(1)
                .flatMap(line -> Codec.readEntry(Json.parseOwn(line)).stream())
                .filter(entry -> !(entry.event() instanceof Event.Asked || entry.event() instanceof Event.TurnStarted))
                .toList();
        return entries.isEmpty() ? Optional.empty() : Optional.of(new LogEnd(SessionStore.idOf(journal), entries));
    }

    @Override
    public Update read(long seq) {
        return new Update(0, seq == 0 ? entries : List.of(), List.of());
    }

    @Override
    public long lastSeq() {
        return entries.get(entries.size() - 1).seq();
    }

    @Override
    public Optional<Event> event(long seq) {
        return entries.stream().filter(entry -> entry.seq() == seq).findFirst().map(Entry::event);
    }

    @Override
    public void await(long revision) {}

    @Override
    public void awaitEvent(long seq) {}

    @Override
    public long resumedAt() {
        return Long.MAX_VALUE;
    }

    @Override
    public Report report(Report.Topic topic, Cancellation cancellation) {
        return Report.NONE;
    }

    @Override
    public List<PromptCommand> promptCommands() {
        return List.of();
    }

    @Override
    public State state() {
        return State.IDLE;
    }

    @Override
    public boolean hasEnded() {
        return true;
    }

    @Override
    public Feed feed() {
        return this;
    }

    @Override
    public void send(Command command) {}

    @Override
    public void close() {}
}
