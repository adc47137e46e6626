package dev.wick.provider;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Repeats a request that failed for a passing reason, waiting twice as long each time. */
record Backoff(Duration firstDelay) {
    static final Backoff STANDARD = new Backoff(Duration.ofMillis(500));
    static final int MAX_RETRIES = 5;

    /** With the standard delay these last over a minute, so that a limit for the minute has been lifted. */
    static final int MAX_RETRIES_WHEN_LIMITED = 10;

    private static final int MAX_DOUBLINGS = 5;

    /** In first delays. With the standard one, the probes are at most 10 s apart and last about an hour. */
    private static final int LONGEST_PROBE_GAP = 20;

    private static final int MAX_PROBES = 370;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    interface Attempt {
        Reply run() throws ProviderException;
    }

    Reply retry(Attempt attempt, StreamListener listener, Cancellation cancellation) throws ProviderException {
        for (int retries = 0; ; retries++) {
            try {
                return onceOnline(attempt, listener, cancellation);
            } catch (ProviderException e) {
                if (e.kind() != ProviderException.Kind.TRANSIENT && e.kind() != ProviderException.Kind.RATE_LIMITED) {
                    throw e;
                }
                int allowed = e.kind() == ProviderException.Kind.RATE_LIMITED ? MAX_RETRIES_WHEN_LIMITED : MAX_RETRIES;
                Duration delay = delayAfter(e, retries, allowed);
                String seconds = String.format(Locale.ROOT, "%.1f", delay.toMillis() / 1000.0);
                listener.retrying(Phrase.sentences(
                        asSentence(e), phrase("Retry {0} of {1} in {2} s.", retries + 1, allowed, seconds)));
                if (!cancellation.sleep(delay)) {
                    throw ProviderException.cancelled();
                }
            }
        }
    }

    /** Time without a network uses up no retries, and is reported once. */
    private Reply onceOnline(Attempt attempt, StreamListener listener, Cancellation cancellation)
            throws ProviderException {
        for (int probes = 0; ; probes++) {
            try {
                return attempt.run();
            } catch (ProviderException e) {
                if (e.kind() != ProviderException.Kind.OFFLINE) {
                    throw e;
                }
                if (probes == MAX_PROBES) {
                    throw new ProviderException(
                            ProviderException.Kind.LASTING,
                            phrase(
                                    "{0}\nThe network did not come back. Check it and the address (--api-base), then send a message to go on.",
                                    asSentence(e)));
                }
                if (probes == 0) {
                    listener.retrying(Phrase.sentences(
                            asSentence(e), phrase("Waiting for the network; the turn goes on when it is back.")));
                }
                if (!cancellation.sleep(firstDelay.multipliedBy(Math.min(probes + 1, LONGEST_PROBE_GAP)))) {
                    throw ProviderException.cancelled();
                }
            }
        }
    }

    /** A server's own words may or may not end with a full stop. */
    private static Phrase asSentence(ProviderException failure) {
        return failure.getMessage().endsWith(".") ? failure.explanation() : phrase("{0}.", failure.explanation());
    }

    private Duration delayAfter(ProviderException failure, int retries, int allowed) throws ProviderException {
        if (retries >= allowed) {
            throw new ProviderException(
                    ProviderException.Kind.LASTING,
                    phrase("{0}\nGave up after {1} retries. Try again later.", failure.explanation(), retries));
        }
        if (failure.retryAfter().compareTo(LONGEST_WAIT) > 0) {
            throw new ProviderException(
                    ProviderException.Kind.LASTING,
                    phrase(
                            "{0}\nTry again in {1} minutes, as the server asks.",
                            failure.explanation(), failure.retryAfter().toMinutes()));
        }
        double jitter = 1 - ThreadLocalRandom.current().nextDouble(0.25);
        long millis = (long) ((firstDelay.toMillis() << Math.min(retries, MAX_DOUBLINGS)) * jitter);
        // Some servers ask for one second each time, however long their limit lasts.
        return Duration.ofMillis(Math.max(millis, failure.retryAfter().toMillis()));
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
