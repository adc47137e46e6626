package dev.wick.undo.store;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.IoFailure;

/** The user ended a scan, a diff or an undo. */
public final class Stopped extends IoFailure {
    private static final long serialVersionUID = 1L;

    public Stopped() {
        super(phrase("you stopped it"));
    }

    public static void check(Cancellation cancellation) throws Stopped {
        if (cancellation.isCancelled()) {
            throw new Stopped();
        }
    }
}
