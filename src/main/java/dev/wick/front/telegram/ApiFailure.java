package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.base.Untranslated;
import dev.wick.front.chat.ChatFailure;
import java.time.Duration;
import java.util.Optional;

/** A call that Telegram refused or never answered. */
final class ApiFailure extends ChatFailure {
    /** The code when nothing came back, or something that is not the Bot API's. */
    static final int NO_ANSWER = 0;

    private static final long serialVersionUID = 1L;

    private final int code;
    private final long retryAfterSeconds;

    ApiFailure(int code, Phrase explanation, long retryAfterSeconds) {
        super(explanation);
        this.code = code;
        this.retryAfterSeconds = retryAfterSeconds;
    }

    int code() {
        return code;
    }

    boolean says(String words) {
        return getMessage().contains(words);
    }

    /** The user has blocked the bot, or has never written to it. */
    @Override
    public Phrase advice() {
        @Untranslated boolean isShutOut = code == 403 || says("chat not found");
        return isShutOut ? phrase("They must open the bot's chat and press Start.") : Phrase.NONE;
    }

    @Untranslated
    boolean isMessageGone() {
        return says("message to edit not found") || says("message can't be edited");
    }

    @Untranslated
    boolean isMessageUnchanged() {
        return says("message is not modified");
    }

    @Override
    public Optional<Duration> pauseBeforeRetry(int count) {
        return code == NO_ANSWER || code == 429 || code >= 500 ? Optional.of(pause(count)) : Optional.empty();
    }

    /** How long to wait, if this is failure number {@code count} in a row. */
    Duration pause(int count) {
        return retryAfterSeconds > 0 ? Duration.ofSeconds(retryAfterSeconds) : backOff(count);
    }
}
