package dev.wick.cli;

import dev.wick.base.Resources;
import dev.wick.base.Threads;
import dev.wick.front.tui.term.Themes;
import dev.wick.provider.http.Providers;
import java.util.List;

/** Uses a second core to load what a start will soon need. Nothing depends on this work, or waits for it. */
public final class WarmUp {
    private WarmUp() {}

    /** Reads the tables that every session needs, and loads picocli's parser while the main thread builds its model. */
    public static void start(List<String> arguments) {
        Threads.start("warm-up", () -> {
            List.of("themes/" + Themes.DEFAULT + ".json", "models.json", "backends.json")
                    .forEach(Resources::json);
            if (Grammar.hasOption(arguments)) {
                Grammar.warmUp();
            }
            if (arguments.contains("-p")) {
                Providers.loadClient();
            }
        });
    }

    /** Loads OkHttp while the session is built. The full screen leaves this out, since it may stay idle for long. */
    static void forRequest() {
        Threads.start("load OkHttp", Providers::loadClient);
    }
}
