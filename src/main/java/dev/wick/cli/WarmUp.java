package dev.wick.cli;

import dev.wick.base.Resources;
import dev.wick.base.Threads;
import dev.wick.front.tui.term.Themes;
import dev.wick.provider.Providers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
        });
        String archive = System.getProperty("wick.archive");
        if (archive != null && !System.getProperty("java.vm.info", "").contains("sharing")) {
            renew(archive);
        }
    }

    /**
     * This Java has refused the launcher's class archive. The launcher cannot see an upgrade behind a fixed "java", such as
     * macOS and version managers have. Without the record of its size, it builds the archive again. The mark limits that to
     * once for each Java, since the cause may be another one.
     */
    private static void renew(String archive) {
        int java = (System.getProperty("java.home") + System.getProperty("java.vm.version")).hashCode();
        try {
            Files.createFile(Path.of(archive + ".refused-" + Integer.toHexString(java)));
            Files.delete(Path.of(archive + ".size"));
        } catch (IOException triedBeforeOrReadOnly) {
            // wick only starts more slowly.
        }
    }

    /** Loads OkHttp while the session is built. The full screen leaves this out, since it may stay idle for long. */
    static void forRequest() {
        Threads.start("load OkHttp", Providers::loadClient);
    }
}
