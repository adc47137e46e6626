package dev.wick.cli;

import dev.wick.base.Resources;
import dev.wick.base.Threads;
import dev.wick.net.HttpClients;
import java.util.List;

/** Uses a second core to load what a start will soon need. Nothing depends on this work, or waits for it. */
public final class WarmUp {
    private WarmUp() {}

    /** Reads the tables that every session needs, while the main thread reads the command line. */
    public static void forAnyStart() {
        Threads.start("warm-up", () -> {
            for (String table : List.of("models.json", "backends.json")) {
                Resources.json(table);
            }
        });
    }

    /** Loads OkHttp while the session is built. The full screen leaves this out, since it may stay idle for long. */
    static void forRequest() {
        Threads.start("load OkHttp", HttpClients::load);
    }
}
