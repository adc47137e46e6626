package dev.wick.cli;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.LineReader;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.mcp.SignIn;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A sign-in's user at a shell. */
final class McpPrompt implements SignIn.Person {
    private static final int MAX_LINE_BYTES = 32 << 10;

    private final Host host;
    private final LineReader lines;

    McpPrompt(Host host) {
        this.host = host;
        this.lines = new LineReader(host.in(), MAX_LINE_BYTES);
    }

    @Override
    public void show(String address) {
        host.err().println(tr("To sign in, open this address in a browser on any device:") + "\n");
        host.out().println(address);
    }

    @Override
    public String words(Phrase text) {
        return tr(text);
    }

    /** When the input ends, the browser can still answer. */
    @Override
    public Optional<String> paste(Phrase advice, Cancellation over) {
        host.err().println("\n" + tr(advice));
        CompletableFuture<Optional<String>> pasted = new CompletableFuture<>();
        Threads.start("mcp paste", () -> {
            try {
                String line = lines.next();
                if (line != null) {
                    pasted.complete(Optional.of(line));
                }
            } catch (IOException e) {
                host.report(tr(
                        "Cannot read what is pasted ({0}). Finish in a browser on this machine, or start again.",
                        IoErrors.describe(e)));
            }
        });
        Cancellation.Registration onOver = over.onCancel(() -> pasted.complete(Optional.empty()));
        try (onOver) {
            return pasted.join();
        }
    }
}
