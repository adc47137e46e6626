package dev.wick.front.tui;

import dev.wick.protocol.Feed;
import dev.wick.protocol.Threads;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Waits for news on a feed, on a thread of its own, so that the screen's loop can wait for keys and events at once. */
final class FeedWatcher implements AutoCloseable {
    private record Watch(Feed feed, long revision) {}

    private final BlockingQueue<Watch> requests = new LinkedBlockingQueue<>();
    private final AtomicReference<@Nullable Watch> current = new AtomicReference<>();
    private final Thread thread;
    private volatile boolean closed;

    FeedWatcher(Runnable onNews) {
        thread = Threads.start("feed watcher", () -> run(onNews));
    }

    /** Calls back once, when {@code feed} has moved on from {@code revision}. */
    void watch(Feed feed, long revision) {
        Watch watch = new Watch(feed, revision);
        if (current.getAndSet(watch) != null) {
            thread.interrupt(); // it is still waiting on the previous session
        }
        requests.add(watch);
    }

    /** False if {@code feed} has news, or is not being watched. */
    boolean isWaitingOn(Feed feed) {
        Watch watch = current.get();
        return watch != null && watch.feed().equals(feed);
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }

    private void run(Runnable onNews) {
        while (!closed) {
            try {
                Watch watch = requests.take();
                watch.feed().await(watch.revision());
                current.compareAndSet(watch, null);
            } catch (InterruptedException replaced) {
                current.set(null); // the loop will read the feed and ask again
            }
            onNews.run();
        }
    }
}
