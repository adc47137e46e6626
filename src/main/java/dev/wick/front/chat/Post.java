package dev.wick.front.chat;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One message of the bot's: what it should show, and what it does. The {@link Outbox} brings the two together. */
final class Post {
    /** {@code buttons} holds the keyboard's rows. A message without text is deleted. */
    record Content(RichText text, List<List<ChatTransport.Button>> buttons) {
        static final Content NONE = new Content(RichText.EMPTY, List.of());
    }

    final long chat;

    /** Whether it arrives without a sound. */
    final boolean silent;

    /** Completes when it is first sent, with false if it never will be. */
    final CompletableFuture<Boolean> delivery = new CompletableFuture<>();

    volatile Content wanted = Content.NONE;

    /** 0 while it is not in the chat. */
    volatile long messageId;

    /** Only the outbox's thread uses this. */
    Content shown = Content.NONE;

    /** The session that it is about, or "". */
    final String sessionId;

    Post(long chat, boolean silent, String sessionId) {
        this.sessionId = sessionId;
        this.chat = chat;
        this.silent = silent;
    }
}
