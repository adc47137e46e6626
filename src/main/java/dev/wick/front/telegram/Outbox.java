package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.text.Sanitizer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends and edits the bot's messages in order, on a thread of its own, so that nobody waits for Telegram. A post
 * that changes while it waits is sent once, as it is by then.
 */
final class Outbox implements AutoCloseable {
    /** Telegram asks for at most one message a second in a chat, and streaming would make many more edits. */
    private static final long EDIT_GAP_MILLIS = 1000;

    private static final long LAST_WORDS_MILLIS = 2000;

    private static final int REMEMBERED_MESSAGES = 5000;

    private final BotApi api;
    private final ChatLanguages languages;
    private final Map<List<Long>, String> sessionByMessage = new LinkedHashMap<>();
    private final Consumer<Phrase> report;
    private final Set<Post> waiting = new LinkedHashSet<>();
    private final Thread sender = Threads.daemon("telegram-send", this::sendAll);
    private volatile boolean closing;
    private volatile long chat;
    private long lastCall;
    private String lastRefusal = "";

    Outbox(BotApi api, ChatLanguages languages, Consumer<Phrase> report) {
        this.languages = languages;
        this.api = api;
        this.report = report;
    }

    void start() {
        sender.start();
    }

    /** New messages go to this user from now on. */
    void turnTo(long user) {
        chat = user;
    }

    long chat() {
        return chat;
    }

    ChatLanguages languages() {
        return languages;
    }

    /** That of the chat which new messages go to. */
    Catalogue language() {
        return languages.of(chat);
    }

    BotApi api() {
        return api;
    }

    synchronized void remember(long inChat, long messageId, String sessionId) {
        sessionByMessage.put(List.of(inChat, messageId), sessionId);
        if (sessionByMessage.size() > REMEMBERED_MESSAGES) {
            sessionByMessage.remove(sessionByMessage.keySet().iterator().next());
        }
    }

    /** The id, or the start of it, of the session whose message this one replies to. */
    synchronized Optional<String> sessionOf(Incoming reply) {
        String known = sessionByMessage.getOrDefault(List.of(reply.sender(), reply.repliesTo()), "");
        return known.isEmpty() ? Voice.sessionIn(reply.repliedText()) : Optional.of(known);
    }

    void say(Phrase text) {
        long to = chat;
        say(to, RichText.of(Sanitizer.clean(languages.of(to).text(text))));
    }

    void say(long to, RichText text) {
        text.pages().forEach(page -> show(new Post(to, false, ""), page, List.of()));
    }

    /** {@code page} must fit a message. */
    synchronized void show(Post post, RichText page, List<Json> buttons) {
        Post.Content content = new Post.Content(page, buttons);
        if (closing) {
            post.delivery.complete(false);
        } else if (!content.equals(post.wanted)) {
            post.wanted = content;
            waiting.add(post);
            notifyAll();
        }
    }

    /** Gives what still waits a moment to get out. */
    @Override
    public void close() {
        synchronized (this) {
            closing = true;
            notifyAll();
        }
        try {
            api.time().join(sender, LAST_WORDS_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        api.cancellation().cancel();
    }

    private void sendAll() {
        for (Post post = take(); post != null; post = take()) {
            long early = lastCall + EDIT_GAP_MILLIS - api.time().now();
            if (post.messageId != 0 && early > 0 && !closing) {
                api.sleep(Duration.ofMillis(Math.min(early, EDIT_GAP_MILLIS)));
            }
            deliver(post);
        }
    }

    /** Null once it is closed and empty. */
    private synchronized @Nullable Post take() {
        try {
            while (waiting.isEmpty() && !closing) {
                wait();
            }
        } catch (InterruptedException e) {
            return null;
        }
        Post first = waiting.isEmpty() ? null : waiting.iterator().next();
        waiting.remove(first);
        return first;
    }

    private void deliver(Post post) {
        try {
            post.shown = api.retrying(Integer.MAX_VALUE, () -> update(post, post.wanted));
            post.delivery.complete(true);
        } catch (ApiFailure e) {
            post.delivery.complete(false);
            if (!api.isCancelled() && !e.getMessage().equals(lastRefusal)) {
                lastRefusal = e.getMessage();
                report.accept(Phrase.sentences(
                        phrase("Cannot write to user {0} ({1}).", post.chat, e.explanation()),
                        e.isShutOut() ? phrase("They must open the bot's chat and press Start.") : Phrase.NONE));
            }
        }
    }

    private Post.Content update(Post post, Post.Content content) throws ApiFailure {
        if (content.equals(post.shown)) {
            return content;
        }
        if (content.text().plain().isBlank()) {
            remove(post);
            return content;
        }
        try {
            write(post, content, Json.object("text", content.text().html(), "parse_mode", "HTML"));
        } catch (ApiFailure e) {
            if (e.code() != 400) {
                throw e;
            }
            write(post, content, Json.object("text", content.text().plain()));
        }
        return content;
    }

    private void write(Post post, Post.Content content, Json text) throws ApiFailure {
        boolean hasKeyboard =
                !content.buttons().isEmpty() || !post.shown.buttons().isEmpty();
        Json message = text.with(
                "chat_id",
                post.chat,
                // For a preview, Telegram would fetch any address that the model wrote, with whatever it put there.
                "link_preview_options",
                Json.object("is_disabled", true),
                "reply_markup",
                hasKeyboard ? Json.object("inline_keyboard", content.buttons()) : null);
        if (post.messageId == 0 || !edit(post, message)) {
            post.messageId = api.call("sendMessage", message.with("disable_notification", post.silent))
                    .get("message_id")
                    .asLong(0);
            remember(post.chat, post.messageId, post.sessionId);
        }
        lastCall = api.time().now();
    }

    /** Returns false if the message is gone, as when the user has deleted it. */
    private boolean edit(Post post, Json message) throws ApiFailure {
        try {
            api.call("editMessageText", message.with("message_id", post.messageId));
        } catch (ApiFailure e) {
            if (e.isMessageGone()) {
                return false;
            }
            if (!e.isMessageUnchanged()) {
                throw e;
            }
        }
        return true;
    }

    private void remove(Post post) {
        if (post.messageId != 0) {
            api.tryCall("deleteMessage", Json.object("chat_id", post.chat, "message_id", post.messageId));
            post.messageId = 0;
        }
    }
}
