package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Cancellation;
import dev.wick.base.Threads;
import dev.wick.config.ConfigException;
import dev.wick.os.file.Encoding;
import dev.wick.os.file.TextFile;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;

/** Reads what was piped to wick. */
final class PipedInput {
    private static final int MAX_BYTES = 8 << 20;
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private PipedInput() {}

    /** {@code notes} is told if the pipe stays open and empty, which looks like a hang. */
    static String read(Host host, Encoding encoding, Consumer<String> notes) throws IOException, ConfigException {
        if (host.inIsTerminal()) {
            return "";
        }
        Cancellation arrived = new Cancellation();
        Threads.start("stdin watch", () -> {
            if (arrived.sleep(PATIENCE)) {
                notes.accept(tr("Waiting for standard input to end. If there is none, add </dev/null."));
            }
        });
        byte[] bytes = host.in().readNBytes(MAX_BYTES + 1);
        arrived.cancel();
        if (bytes.length > MAX_BYTES) {
            throw new ConfigException(phrase(
                    "Standard input is over {0} MB. Save it to a file, and name the file in the task.",
                    MAX_BYTES >> 20));
        }
        String text = bytes.length == 0
                ? ""
                : TextFile.of(bytes, encoding)
                        .orElseThrow(() -> new ConfigException(phrase(
                                "Standard input is not text. Save it to a file, and name the file in the task.")))
                        .text();
        return text.isBlank() ? "" : text;
    }
}
