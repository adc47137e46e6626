package dev.wick.front.telegram;

import java.time.Duration;

/** A call that Telegram refused or never answered. It has no cause, since a cause's text could hold the token. */
final class ApiFailure extends Exception {
    /** The code when nothing came back, or something that is not the Bot API's. */
    static final int NO_ANSWER = 0;

    private static final long serialVersionUID = 1L;
    private static final long MAX_BACK_OFF_SECONDS = 30;

    private final int code;
    private final long retryAfterSeconds;

    ApiFailure(int code, String description, long retryAfterSeconds) {
        super(description);
        this.code = code;
        this.retryAfterSeconds = retryAfterSeconds;
    }

    int code() {
        return code;
    }

    String description() {
        return String.valueOf(getMessage());
    }

    boolean says(String words) {
        return description().contains(words);
    }

    boolean mayPass() {
        return code == NO_ANSWER || code == 429 || code >= 500;
    }

    /** How long to wait, if this is failure number {@code count} in a row. */
    Duration pause(int count) {
        return Duration.ofSeconds(
                retryAfterSeconds > 0
                        ? retryAfterSeconds
                        : Math.min(1L << Math.min(count - 1, 10), MAX_BACK_OFF_SECONDS));
    }
}
