package dev.wick.cli;

import dev.wick.config.ConfigException;
import dev.wick.protocol.Sessions;
import java.io.IOException;

/** A picocli {@code @Command} that runs something other than a task. {@link Grammar} lists them. */
interface Subcommand {
    /** Returns the exit status. */
    int run(Host host, Options options) throws ConfigException, Sessions.Unavailable, IOException, InterruptedException;

    /** False if the words after its name show that they are a task. */
    default boolean isMeant(boolean hasStrayWords) {
        return !hasStrayWords;
    }

    default boolean opensScreen() {
        return false;
    }
}
