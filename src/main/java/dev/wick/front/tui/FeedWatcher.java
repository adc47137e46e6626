package dev.wick.front.tui;

import dev.wick.base.Threads;
import dev.wick.protocol.Feed;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Waits for news on one feed, on a thread of its own, so that the screen's loop can wait for keys and events at once. */
final class FeedWatcher implements AutoCloseable {
    private final BlockingQueue<Long> revisions = new LinkedBlockingQueue<>();
    private final Thread thread;
    private volatile boolean hasNews = true;

    FeedWatcher(Feed feed, Runnable onNews) {
        thread = Threads.start("feed watcher", () -> run(feed, onNews));
    }

    boolean hasNews() {
        return hasNews;
    }

    /** The news has been read, up to {@code revision}. */
    void caughtUp(long revision) {
        hasNews = false;
        revisions.add(revision);
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void run(Feed feed, Runnable onNews) {
        try {
            while (true) {
                feed.await(revisions.take());
                hasNews = true;
                onNews.run();
            }
        } catch (InterruptedException closed) {
            // The screen has moved to another session, or ended.
        }
    }
}
