package dev.wick.front.wechat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.front.chat.ChatFailure;
import java.time.Duration;
import java.util.Optional;

/** A call that WeChat refused or never answered. */
final class WeChatFailure extends ChatFailure {
    enum Kind {
        /** No answer came. */
        OUTAGE,
        /** The server failed, perhaps after it had taken the message. */
        SERVER_ERROR,
        /** WeChat gives no reason that can be relied on, and each further try may lengthen a block. */
        REFUSAL,
        STALE_SIGN_IN
    }

    private static final long serialVersionUID = 1L;
    private static final int SERVER_ERRORS_IN_A_ROW = 3;

    final Kind kind;

    WeChatFailure(Kind kind, Phrase explanation) {
        super(explanation);
        this.kind = kind;
    }

    @Override
    public Optional<Duration> pauseBeforeRetry(int count) {
        return kind == Kind.OUTAGE || (kind == Kind.SERVER_ERROR && count < SERVER_ERRORS_IN_A_ROW)
                ? Optional.of(backOff(count))
                : Optional.empty();
    }

    @Override
    public boolean lastsUntilUserWrites() {
        return true;
    }

    @Override
    public Phrase advice() {
        return phrase("The message waits until you next write in the chat.");
    }
}
