package dev.wick.os.device;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.os.Environment;
import java.util.Optional;
import java.util.stream.Stream;

/** tmux, GNU screen and mosh answer the request of {@link Receipts} on the server, so behind them the reply proves nothing. */
public final class Multiplexer {
    /** For how long after an answer the next key may be a repeat of it. */
    private static final long REPEAT_MILLIS = 5000;

    private Multiplexer() {}

    /** Until when a question needs Tab before its answer. The times are in milliseconds, on the caller's clock. */
    public static long needsTabUntil(Environment environment, boolean dangerous, long lastAnsweredAt) {
        if (!isPresent(environment)) {
            return Long.MIN_VALUE;
        }
        return dangerous ? Receipts.NEVER : lastAnsweredAt + REPEAT_MILLIS;
    }

    public static Phrase whyTabIsNeeded() {
        return phrase("Behind tmux, screen or mosh, wick cannot tell whether you have seen this.");
    }

    /** TERM does not tell, because ssh passes on that of a tmux on the user's own machine. */
    private static boolean isPresent(Environment environment) {
        return environment.has("TMUX")
                || environment.has("STY")
                || Stream.iterate(
                                ProcessHandle.current().parent(),
                                Optional::isPresent,
                                process -> process.flatMap(ProcessHandle::parent))
                        .flatMap(
                                process -> process.flatMap(found -> found.info().command()).stream())
                        .anyMatch(command -> command.contains("/mosh-server"));
    }
}
