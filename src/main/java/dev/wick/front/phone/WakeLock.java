package dev.wick.front.phone;

import dev.wick.base.Threads;
import dev.wick.os.device.Termux;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Android's wake lock, which Termux does not count: it is held here while anything in this process needs it. */
public final class WakeLock implements AutoCloseable {
    private final Termux termux;

    /** Termux's programs are slow, so no caller runs them. Only this thread uses the fields below; it ends when idle. */
    private final Executor worker = new ThreadPoolExecutor(
            0, 1, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> Threads.daemon("wake lock", work));

    private final Set<Object> holders = new HashSet<>();
    private boolean closed;

    public WakeLock(Termux termux) {
        this.termux = termux;
    }

    /** Returns at once. */
    public void set(Object holder, boolean needed) {
        worker.execute(() -> apply(holder, needed));
    }

    /** Returns when the lock has been given back. */
    @Override
    public void close() {
        CompletableFuture.runAsync(
                        () -> {
                            closed = true;
                            List.copyOf(holders).forEach(holder -> apply(holder, false));
                        },
                        worker)
                .join();
    }

    private void apply(Object holder, boolean needed) {
        boolean wasHeld = !holders.isEmpty();
        if (needed && !closed) {
            holders.add(holder);
        } else {
            holders.remove(holder);
        }
        if (wasHeld == holders.isEmpty()) {
            try {
                termux.run(wasHeld ? "wake-unlock" : "wake-lock", List.of(), "");
            } catch (IOException e) {
                // Without the lock, work only pauses while the phone sleeps.
            }
        }
    }
}
