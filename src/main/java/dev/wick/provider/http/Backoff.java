package dev.wick.provider.http;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.provider.ProviderException;
import dev.wick.provider.ProviderException.Kind;
import dev.wick.provider.Reply;
import dev.wick.provider.StreamListener;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The one policy for trying a request again: at once if it can be changed to suit the server, and else after ever longer pauses. */
record Backoff(Duration firstDelay) {
    static final Backoff STANDARD = new Backoff(Duration.ofMillis(500));

    private static final int MAX_RETRIES = 5;

    /** With the standard delay these last over a minute, so that a limit for the minute has been lifted. */
    private static final int MAX_RETRIES_WHEN_LIMITED = 10;

    private static final int MAX_DOUBLINGS = 5;
    private static final int MAX_CHANGES = 8;

    /** In first delays. With the standard one, the probes are at most 10 s apart and last about an hour. */
    private static final int LONGEST_PROBE_GAP = 20;

    private static final int MAX_PROBES = 370;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    interface Attempt {
        Reply run() throws ProviderException;

        /** If the next run will send something that may suit the server better, returns what to tell the user. */
        default Optional<Phrase> change(ProviderException refusal) {
            return Optional.empty();
        }
    }

    /** A failure that waiting has not mended is thrown as {@link Kind#UNAVAILABLE}. */
    Reply retry(Attempt attempt, StreamListener listener, Cancellation cancellation) throws ProviderException {
        int retries = 0;
        int probes = 0;
        int changes = 0;
        while (true) {
            try {
                return attempt.run();
            } catch (ProviderException e) {
                Duration pause = Duration.ZERO;
                boolean mayPass =
                        e.kind() == Kind.OFFLINE || e.kind() == Kind.TRANSIENT || e.kind() == Kind.RATE_LIMITED;
                if (mayPass && !listener.wantsRetry(retries + probes)) {
                    throw new ProviderException(Kind.UNAVAILABLE, asSentence(e), e.retryAfter());
                }
                if (e.kind() == Kind.OFFLINE) {
                    pause = whileOffline(e, probes++, listener);
                } else if (mayPass) {
                    probes = 0;
                    pause = whileBusy(e, retries++, listener);
                } else {
                    Optional<Phrase> change = changes++ < MAX_CHANGES ? attempt.change(e) : Optional.empty();
                    listener.retrying(change.orElseThrow(() -> e));
                }
                if (!listener.pause(pause, cancellation)) {
                    throw ProviderException.cancelled();
                }
            }
        }
    }

    /** Time without a network uses up no retries, and is reported once. */
    private Duration whileOffline(ProviderException failure, int probes, StreamListener listener)
            throws ProviderException {
        if (probes == MAX_PROBES) {
            throw new ProviderException(
                    Kind.UNAVAILABLE,
                    phrase(
                            "{0}\nThe network did not come back. Check it and the address (--api-base), then send a message to go on.",
                            asSentence(failure)));
        }
        if (probes == 0) {
            listener.retrying(Phrase.sentences(
                    asSentence(failure), phrase("Waiting for the network; the turn goes on when it is back.")));
        }
        return firstDelay.multipliedBy(Math.min(probes + 1, LONGEST_PROBE_GAP));
    }

    private Duration whileBusy(ProviderException failure, int retries, StreamListener listener)
            throws ProviderException {
        int allowed = failure.kind() == Kind.RATE_LIMITED ? MAX_RETRIES_WHEN_LIMITED : MAX_RETRIES;
        Duration asked = failure.retryAfter();
        if (retries >= allowed) {
            throw new ProviderException(
                    Kind.UNAVAILABLE,
                    phrase("{0}\nGave up after {1} retries. Try again later.", failure.explanation(), retries));
        }
        if (asked.compareTo(LONGEST_WAIT) > 0) {
            throw new ProviderException(
                    Kind.UNAVAILABLE,
                    phrase(
                            "{0}\nTry again in {1} minutes, as the server asks.",
                            failure.explanation(), asked.toMinutes()),
                    asked);
        }
        double jitter = 1 - ThreadLocalRandom.current().nextDouble(0.25);
        // Some servers ask for one second each time, however long their limit lasts.
        long millis = Math.max(
                asked.toMillis(), (long) ((firstDelay.toMillis() << Math.min(retries, MAX_DOUBLINGS)) * jitter));
        String seconds = String.format(Locale.ROOT, "%.1f", millis / 1000.0);
        listener.retrying(Phrase.sentences(
                asSentence(failure), phrase("Retry {0} of {1} in {2} s.", retries + 1, allowed, seconds)));
        return Duration.ofMillis(millis);
    }

    /** A server's own words may or may not end with a full stop. */
    private static Phrase asSentence(ProviderException failure) {
        return failure.getMessage().endsWith(".") ? failure.explanation() : phrase("{0}.", failure.explanation());
    }

    /** The wait that the headers {@code retry-after-ms} and {@code retry-after} ask for, or zero. */
    static Duration requested(@Nullable String millis, @Nullable String secondsOrDate) {
        String number = "\\d{1,12}(\\.\\d+)?";
        if (millis != null && millis.matches(number)) {
            return Duration.ofMillis((long) Math.ceil(Double.parseDouble(millis)));
        }
        if (secondsOrDate == null) {
            return Duration.ZERO;
        }
        if (secondsOrDate.matches(number)) {
            return Duration.ofMillis((long) Math.ceil(1000 * Double.parseDouble(secondsOrDate)));
        }
        try {
            Duration left = Duration.between(
                    Instant.now(), ZonedDateTime.parse(secondsOrDate, DateTimeFormatter.RFC_1123_DATE_TIME));
            return left.isNegative() ? Duration.ZERO : left;
        } catch (DateTimeParseException e) {
            return Duration.ZERO;
        }
    }
}
