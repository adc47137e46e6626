package dev.wick.front.chat;

import dev.wick.base.Phrase;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One message of the bot's: what it should show, and what it does. The {@link Outbox} brings the two together. */
final class Post {
    /** {@code buttons} holds the keyboard's rows. A message without text is deleted. */
    record Content(RichText text, List<List<ChatTransport.Button>> buttons) {
        static final Content NONE = new Content(RichText.EMPTY, List.of());
    }

    /** What it is for, which matters only where an app limits sending. */
    enum Kind {
        NOTE,
        /** It is never kept for later, since it may have closed by then. */
        QUESTION,
        /** How a turn ended. */
        RESULT
    }

    /** A file that is sent in place of a text. */
    record Attachment(String name, byte[] content) {}

    private static final Duration DELIVERY_WAIT = Duration.ofSeconds(10);

    final long chat;

    final Kind kind;

    /** Whether it arrives without a sound. */
    final boolean silent;

    /** Completes when it is first sent, with false if it never will be. */
    final CompletableFuture<Boolean> delivery = new CompletableFuture<>();

    volatile Content wanted = Content.NONE;

    volatile @Nullable Attachment attachment;

    /** Whether it is from an earlier run, so that nobody waits for its delivery. */
    volatile boolean isRestored;

    /** Whether the app may have it, although it has not said so yet. */
    volatile boolean isOnItsWay;

    /** Why it was not delivered, or empty. */
    volatile Phrase failure = Phrase.NONE;

    /** 0 while it is not in the chat. */
    volatile long messageId;

    /** Only the outbox's thread uses this. */
    Content shown = Content.NONE;

    /** The session that it is about, or "". */
    final String sessionId;

    Post(long chat, Kind kind, boolean silent, String sessionId) {
        this.kind = kind;
        this.sessionId = sessionId;
        this.chat = chat;
        this.silent = silent;
    }

    boolean isEmpty() {
        return attachment == null && wanted.text().plain().isBlank();
    }

    /** Whether {@code message} was written with this post in the chat above it. */
    boolean precedes(Incoming message) {
        // A quick answer can overtake the app's receipt for the post.
        return message.sender() == chat
                && isOnItsWay
                && delivery.copy()
                        .completeOnTimeout(false, DELIVERY_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                        .join()
                && messageId < message.messageId();
    }
}
