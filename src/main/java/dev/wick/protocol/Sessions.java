package dev.wick.protocol;

import java.util.List;

/** Lets a front end move between the sessions of one workspace. */
public interface Sessions {
    /** {@code title} is the start of the first message, and {@code modified} is in epoch milliseconds. */
    record Summary(String id, String title, long modified) {}

    /** A session that cannot be opened. The message names the cause and the remedy. */
    final class Unavailable extends Exception {
        private static final long serialVersionUID = 1L;

        public Unavailable(String message) {
            super(message);
        }
    }

    /** Newest first. */
    List<Summary> list();

    Port create() throws Unavailable;

    Port resume(String id) throws Unavailable;

    /** Opens a copy, and leaves the original as it is. */
    Port fork(String id) throws Unavailable;
}
