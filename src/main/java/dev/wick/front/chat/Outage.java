package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import java.util.function.Consumer;

/** Tells the person at the terminal when a chat app can no longer be reached, and when it can again. */
public final class Outage {
    private final String section;
    private final Consumer<Phrase> report;
    private boolean isReported;

    /** {@code section} names the app's settings. */
    public Outage(String section, Consumer<Phrase> report) {
        this.section = section;
        this.report = report;
    }

    public void begin(String host, ChatFailure cause) {
        if (!isReported) {
            report.accept(phrase(
                    "Cannot reach {0} ({1}). wick keeps trying. If this goes on, check the network, HTTPS_PROXY and \"{2}.apiBase\".",
                    host, cause.explanation(), section));
        }
        isReported = true;
    }

    public void end() {
        if (isReported) {
            report.accept(phrase("Connected again."));
        }
        isReported = false;
    }
}
