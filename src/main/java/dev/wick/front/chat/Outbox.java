package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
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
 * Sends and edits the bot's messages in order, on a thread of its own, so that nobody waits for the app. A post
 * that changes while it waits is sent once, as it is by then.
 */
final class Outbox implements AutoCloseable {
    /** Telegram asks for at most one message a second in a chat, and streaming would make many more edits. */
    private static final long EDIT_GAP_MILLIS = 1000;

    private static final long LAST_WORDS_MILLIS = 2000;

    private static final int REMEMBERED_MESSAGES = 5000;

    private final ChatTransport transport;
    private final Time time;
    private final ChatThread thread;
    private final Cancellation cancellation = new Cancellation();
    private final ChatLanguages languages;
    private final Map<List<Long>, String> sessionByMessage = new LinkedHashMap<>();
    private final Consumer<Phrase> report;
    private final Set<Post> waiting = new LinkedHashSet<>();
    private final Thread sender = Threads.daemon("chat send", this::sendAll);
    private volatile boolean closing;
    private long chat;
    private long lastCall;
    private String lastRefusal = "";

    Outbox(ChatBot.Setup setup, ChatLanguages languages, ChatThread thread) {
        this.transport = setup.transport();
        this.time = setup.time();
        this.report = setup.report();
        this.languages = languages;
        this.thread = thread;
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

    ChatThread thread() {
        return thread;
    }

    /** Waits until the file has been sent, so the chat's thread must not call it. */
    void upload(long to, String sessionId, String name, byte[] content, String caption) throws ChatFailure {
        remember(to, transport.upload(to, name, content, caption, cancellation), sessionId);
    }

    private synchronized void remember(long inChat, long messageId, String sessionId) {
        sessionByMessage.put(List.of(inChat, messageId), sessionId);
        if (sessionByMessage.size() > REMEMBERED_MESSAGES) {
            sessionByMessage.remove(sessionByMessage.keySet().iterator().next());
        }
    }

    /** The id, or the start of it, of the session whose message this one replies to. */
    synchronized Optional<String> sessionOf(Incoming reply) {
        String known = sessionByMessage.getOrDefault(List.of(reply.sender(), reply.repliesTo()), "");
        return known.isEmpty() ? SessionSender.sessionIn(reply.repliedText()) : Optional.of(known);
    }

    void say(Phrase text) {
        long to = chat;
        say(to, RichText.of(Sanitizer.clean(languages.of(to).text(text))));
    }

    void say(long to, RichText text) {
        text.pages().forEach(page -> show(new Post(to, false, ""), page, List.of()));
    }

    /** {@code page} must fit a message. */
    synchronized void show(Post post, RichText page, List<List<ChatTransport.Button>> buttons) {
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
            time.join(sender, LAST_WORDS_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        cancellation.cancel();
    }

    private void sendAll() {
        for (Post post = take(); post != null; post = take()) {
            long early = lastCall + EDIT_GAP_MILLIS - time.now();
            if (post.messageId != 0 && early > 0 && !closing) {
                time.sleep(Duration.ofMillis(Math.min(early, EDIT_GAP_MILLIS)), cancellation);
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
            post.shown = ChatFailure.retrying(Integer.MAX_VALUE, time, cancellation, () -> update(post, post.wanted));
            post.delivery.complete(true);
        } catch (ChatFailure e) {
            post.delivery.complete(false);
            if (!cancellation.isCancelled() && !e.getMessage().equals(lastRefusal)) {
                lastRefusal = e.getMessage();
                report.accept(Phrase.sentences(
                        phrase("Cannot write to user {0} ({1}).", post.chat, e.explanation()), e.advice()));
            }
        }
    }

    private Post.Content update(Post post, Post.Content content) throws ChatFailure {
        if (content.equals(post.shown)) {
            return content;
        }
        if (!content.text().plain().isBlank()) {
            post.messageId = transport.show(
                    new ChatTransport.Outgoing(
                            post.chat,
                            post.messageId,
                            content.text(),
                            content.buttons(),
                            !post.shown.buttons().isEmpty(),
                            post.silent),
                    cancellation);
            remember(post.chat, post.messageId, post.sessionId);
            lastCall = time.now();
        } else if (post.messageId != 0) {
            transport.delete(post.chat, post.messageId, cancellation);
            post.messageId = 0;
        }
        return content;
    }
}
