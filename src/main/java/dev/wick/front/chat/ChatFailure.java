package dev.wick.front.chat;

import dev.wick.base.Cancellation;
import dev.wick.base.ExplainedException;
import dev.wick.base.Phrase;
import java.time.Duration;
import java.util.Optional;

/** Something that a chat app refused or never answered. It has no cause, since a cause's text could hold a token. */
public class ChatFailure extends ExplainedException {
    private static final long serialVersionUID = 1L;
    private static final long MAX_BACK_OFF_SECONDS = 30;

    public interface Attempt<T> {
        T run() throws ChatFailure;
    }

    public ChatFailure(Phrase explanation) {
        super(explanation);
    }

    /** Repeats an attempt for as long as its failures name a pause. */
    public static <T> T retrying(int attempts, Time time, Cancellation cancellation, Attempt<T> attempt)
            throws ChatFailure {
        for (int count = 1; ; count++) {
            try {
                return attempt.run();
            } catch (ChatFailure e) {
                Optional<Duration> pause = count < attempts ? e.pauseBeforeRetry(count) : Optional.empty();
                if (pause.isEmpty() || !time.sleep(pause.get(), cancellation)) {
                    throw e;
                }
            }
        }
    }

    /** For failure number {@code count} in a row. Empty if trying again will not help. */
    public Optional<Duration> pauseBeforeRetry(int count) {
        return Optional.empty();
    }

    /** The usual pause after failure number {@code count} in a row. */
    public static Duration backOff(int count) {
        return Duration.ofSeconds(Math.min(1L << Math.min(count - 1, 10), MAX_BACK_OFF_SECONDS));
    }

    /** Whether an app with an {@link ChatTransport#allowance} takes nothing more until the user has written. */
    public boolean lastsUntilUserWrites() {
        return false;
    }

    /** What the person at the terminal can do about it, or empty. */
    public Phrase advice() {
        return Phrase.NONE;
    }
}
