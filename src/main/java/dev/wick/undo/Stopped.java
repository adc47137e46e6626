package dev.wick.undo;

import dev.wick.base.Cancellation;
import java.io.IOException;

/** The user ended a scan, a diff or an undo. */
public final class Stopped extends IOException {
    private static final long serialVersionUID = 1L;

    Stopped() {
        super("you stopped it");
    }

    static void check(Cancellation cancellation) throws Stopped {
        if (cancellation.isCancelled()) {
            throw new Stopped();
        }
    }
}
