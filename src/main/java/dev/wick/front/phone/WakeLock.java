package dev.wick.front.phone;

import dev.wick.os.device.Termux;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Android's wake lock, which Termux does not count: it is held here while anything in this process needs it. */
public final class WakeLock implements AutoCloseable {
    private final Termux termux;
    private final Set<Object> holders = new HashSet<>();
    private boolean closed;

    public WakeLock(Termux termux) {
        this.termux = termux;
    }

    public synchronized void set(Object holder, boolean needed) {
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

    @Override
    public synchronized void close() {
        closed = true;
        List.copyOf(holders).forEach(holder -> set(holder, false));
    }
}
