package dev.wick.undo.scan;

import dev.wick.base.HeadAndTail;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/** A command line, or "" for a tool that may change anything, and the real paths that it names. They need not exist. */
public record WatchedCommand(String line, Collection<Path> read, Collection<Path> mayChange) {
    private static final int MAX_LOGGED_BYTES = 200;

    /** For a command in the background, beside which the user may well edit the very files that it names. */
    public WatchedCommand namingNoChange() {
        return new WatchedCommand(line, read, List.of());
    }

    /** As much of a line as the log keeps beside its changes. */
    public static String shortened(String line) {
        return HeadAndTail.cut(line, MAX_LOGGED_BYTES);
    }
}
