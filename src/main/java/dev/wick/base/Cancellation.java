package dev.wick.base;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A one-way signal to stop. Interrupting a thread will not do: it frees no socket read, and it closes files. */
public final class Cancellation {
    /** Undoes {@link #onCancel}. */
    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    private final CountDownLatch cancelled = new CountDownLatch(1);
    private final Set<Runnable> actions = ConcurrentHashMap.newKeySet();

    public void cancel() {
        cancelled.countDown();
        for (Runnable action : actions) {
            runOnce(action);
        }
    }

    public boolean isCancelled() {
        return cancelled.getCount() == 0;
    }

    /** Runs {@code action}, which must not block, on cancellation; at once if that has already happened. */
    public Registration onCancel(Runnable action) {
        actions.add(action);
        if (isCancelled()) {
            runOnce(action);
        }
        return () -> actions.remove(action);
    }

    /** Sleeps, and returns whether the whole time passed uncancelled. */
    public boolean sleep(Duration time) {
        try {
            return !cancelled.await(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void runOnce(Runnable action) {
        if (actions.remove(action)) {
            action.run();
        }
    }
}
