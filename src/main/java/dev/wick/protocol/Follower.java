package dev.wick.protocol;

import dev.wick.base.Threads;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Reads a session's log for one front end, and keeps the {@link SessionState} that follows from it. One thread at a time may use it. */
public final class Follower {
    private final Feed feed;
    private final Consumer<LinkedEntry> reader;
    private final SessionState state = new SessionState();
    private long seq;
    private volatile long revision;

    /** {@code reader} gets each entry numbered above {@code after}, once the state has taken it in. */
    public Follower(Feed feed, long after, Consumer<LinkedEntry> reader) {
        this.feed = feed;
        this.seq = after;
        this.reader = reader;
    }

    public SessionState state() {
        return state;
    }

    /** The number of the last entry that it has read. */
    public long seq() {
        return seq;
    }

    /** Reads up to the entry with this number, which must exist. */
    public void catchUpTo(long last) {
        feed.forEachAfter(seq, entry -> {
            if (entry.seq() <= last) {
                take(entry);
            }
        });
    }

    private void take(Entry entry) {
        seq = entry.seq();
        reader.accept(state.accept(entry));
    }

    /** Reads all that is new. What it returns holds the text that is still streaming. */
    public Update catchUp() {
        Update update = feed.read(seq);
        while (!update.entries().isEmpty()) {
            update.entries().forEach(this::take);
            update = feed.read(seq);
        }
        revision = update.revision();
        return update;
    }

    /**
     * Starts a thread that runs {@code onNews} at first and whenever there is news, the last time when the session has ended.
     * {@code onNews} must call {@link #catchUp}.
     *
     * @param pause waits before each run, so that streaming text comes in batches. It returns false to end the thread
     */
    public Thread keepUp(String name, Port port, BooleanSupplier pause, Runnable onNews) {
        return Threads.start(name, () -> {
            try {
                while (pause.getAsBoolean()) {
                    boolean hasEnded = port.hasEnded();
                    onNews.run();
                    if (hasEnded) {
                        return;
                    }
                    if (!port.hasEnded()) {
                        feed.await(revision);
                    }
                }
            } catch (InterruptedException stopped) {
                // Its owner no longer follows the session.
            }
        });
    }
}
