package dev.wick.cli;

import dev.wick.base.Resources;
import dev.wick.base.Threads;
import dev.wick.front.tui.term.Themes;
import java.util.List;

/** Uses a second core to do what every start needs, while the main thread builds picocli's model. */
public final class WarmUp {
    private WarmUp() {}

    public static void start(List<String> arguments) {
        Threads.start("warm-up", () -> {
            if (Grammar.hasOption(arguments)) {
                Grammar.warmUp();
            }
            List.of("themes/" + Themes.DEFAULT + ".json", "models.json", "backends.json")
                    .forEach(Resources::json);
        });
    }
}
