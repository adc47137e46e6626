package dev.wick.base;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** What a process or a session holds open. Closing it closes all of that, the last added first, and forgets it. */
public final class Scope implements AutoCloseable {
    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();
    private final Lock closing = new ReentrantLock();
    private volatile boolean closed;

    /** A resource that comes after the scope was closed is closed at once. */
    public <T extends AutoCloseable> T add(T resource) {
        resources.push(resource);
        if (closed && resources.remove(resource)) {
            closeQuietly(resource); // not under the lock, which the closing thread may hold while it waits for this one
        }
        return resource;
    }

    public void onClose(Runnable action) {
        this.<AutoCloseable>add(action::run);
    }

    /** A scope that closes with this one. If it closes earlier, this one lets go of it. */
    public Scope child() {
        Scope child = new Scope();
        child.onClose(() -> resources.remove(child));
        return add(child);
    }

    public boolean isClosed() {
        return closed;
    }

    /** Returns when everything is closed, also if another thread began that. */
    @Override
    public void close() {
        closeThen(() -> {});
    }

    /** Closes everything, and runs {@code last} before another thread's {@link #close} returns. */
    public void closeThen(Runnable last) {
        closed = true;
        closing.lock();
        try {
            for (AutoCloseable resource = resources.poll(); resource != null; resource = resources.poll()) {
                closeQuietly(resource);
            }
            last.run();
        } finally {
            closing.unlock();
        }
    }

    private static void closeQuietly(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception e) {
            // The rest must still be closed, the terminal above all.
        }
    }
}
