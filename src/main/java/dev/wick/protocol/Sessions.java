package dev.wick.protocol;

import java.util.List;
import java.util.Optional;

/** Lets a front end move between the sessions of one workspace. */
public interface Sessions {
    /**
     * One line of a list of sessions.
     *
     * @param title the start of the first message
     * @param modified in epoch milliseconds
     * @param live what it is doing if a process has it open, or else ""
     */
    record Summary(String id, String title, long modified, String live) {}

    /** A session that cannot be opened. The message names the cause and the remedy. */
    final class Unavailable extends Exception {
        private static final long serialVersionUID = 1L;

        public Unavailable(String message) {
            super(message);
        }
    }

    /** Newest first. */
    List<Summary> list();

    /** The latest session, if its process was killed during a turn. */
    default Optional<Summary> cutShort() {
        return Optional.empty();
    }

    Port create() throws Unavailable;

    Port resume(String id) throws Unavailable;

    /** Opens a copy, and leaves the original as it is. */
    Port fork(String id) throws Unavailable;
}
