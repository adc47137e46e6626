package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.config.ConfigException;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Sends and edits the bot's messages in order, on a thread of its own, so that nobody waits for the app. A post
 * that changes while it waits is sent once, as it is by then.
 */
final class Outbox implements AutoCloseable {
    /** The apps take about one message a second in a chat. Streaming would make many more edits, and a held queue a burst. */
    private static final long GAP_MILLIS = 1000;

    private static final long LAST_WORDS_MILLIS = 2000;

    private static final int REMEMBERED_MESSAGES = 5000;
    private static final int UPLOAD_ATTEMPTS = 3;

    private final ChatTransport transport;
    private final Time time;
    private final ChatThread thread;
    private final Cancellation cancellation = new Cancellation();
    private final ChatLanguages languages;
    private final Map<List<Long>, String> sessionByMessage = new LinkedHashMap<>();
    private final Consumer<Phrase> report;
    private final SendQueue queue;
    private final boolean isRationed;
    private final Thread sender = Threads.daemon("chat send", this::sendAll);
    private volatile boolean closing;
    private long chat;
    private long lastCall;
    private String lastRefusal = "";

    Outbox(ChatBot.Setup setup, ChatLanguages languages, ChatThread thread) throws ConfigException, IOException {
        this.transport = setup.transport();
        this.time = setup.time();
        this.report = setup.report();
        this.languages = languages;
        this.thread = thread;
        this.isRationed = transport.allowance().isPresent();
        Path held = BotRecord.folder(setup.environment(), transport.name()).resolve(transport.account() + ".held");
        this.queue = isRationed
                ? new RationedQueue(transport.allowance().getAsInt(), new HeldPosts(held, report), this::giveUp)
                : new SendQueue();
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

    boolean isInteractive() {
        return transport.isInteractive();
    }

    /** Renews the app's allowance, if it has one. */
    synchronized void userWrote() {
        queue.userWrote();
        notifyAll();
    }

    /** Waits until the file has been sent, so the chat's thread must not call it. It queues only where sends are counted. */
    void upload(Post post, Post.Attachment file, String caption) throws ChatFailure {
        if (!isRationed) {
            remember(
                    post.chat,
                    transport.upload(post.chat, file.name(), file.content(), caption, cancellation),
                    post.sessionId);
            return;
        }
        post.attachment = file;
        show(post, RichText.of(caption), List.of());
        if (!post.delivery.join()) {
            throw new ChatFailure(post.failure);
        }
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
        text.pages().forEach(page -> show(new Post(to, Post.Kind.NOTE, false, ""), page, List.of()));
    }

    /** {@code page} must fit a message. */
    synchronized void show(Post post, RichText page, List<List<ChatTransport.Button>> buttons) {
        Post.Content content = new Post.Content(page, isInteractive() ? buttons : List.of());
        if (closing) {
            post.delivery.complete(false);
        } else if (!content.equals(post.wanted)) {
            post.wanted = content;
            queue.add(post);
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
        for (Optional<Post> next = take(); next.isPresent(); next = take()) {
            long early = lastCall + GAP_MILLIS - time.now();
            if (early > 0 && (isRationed || (next.get().messageId != 0 && !closing))) {
                time.sleep(Duration.ofMillis(Math.min(early, GAP_MILLIS)), cancellation);
            }
            deliver(next.get());
        }
    }

    /** Empty once it is closed and nothing more can be sent. */
    private synchronized Optional<Post> take() {
        Optional<Post> next = nextUnlessCancelled();
        try {
            while (next.isEmpty() && !closing) {
                wait();
                next = nextUnlessCancelled();
            }
        } catch (InterruptedException e) {
            return Optional.empty();
        }
        return next;
    }

    private Optional<Post> nextUnlessCancelled() {
        return isRationed && cancellation.isCancelled() ? Optional.empty() : queue.next();
    }

    private void deliver(Post post) {
        try {
            int attempts = post.attachment == null ? Integer.MAX_VALUE : UPLOAD_ATTEMPTS;
            post.shown = ChatFailure.retrying(attempts, time, cancellation, () -> attempt(post));
            settle(post, true);
        } catch (ChatFailure e) {
            if (cancellation.isCancelled()) {
                post.delivery.complete(false); // a queue that keeps it on disk sends it in the next run
                return;
            }
            post.failure = e.explanation();
            if (!(e.lastsUntilUserWrites() && hold(post))) {
                giveUp(post);
            }
            if (!e.getMessage().equals(lastRefusal)) {
                lastRefusal = e.getMessage();
                report.accept(Phrase.sentences(
                        transport.owner().isPresent()
                                ? phrase("Cannot write to the chat ({0}).", e.explanation())
                                : phrase("Cannot write to user {0} ({1}).", post.chat, e.explanation()),
                        e.advice()));
            }
        }
    }

    private synchronized boolean hold(Post post) {
        return queue.hold(post);
    }

    private synchronized void settle(Post post, boolean isDelivered) {
        queue.finish(post, isDelivered);
        post.delivery.complete(isDelivered);
    }

    /** A message that has waited for its turn is not dropped in silence. */
    private synchronized void giveUp(Post post) {
        settle(post, false);
        if (isRationed && post.kind != Post.Kind.QUESTION && (post.attachment == null || post.isRestored)) {
            // Only its first line, which names the session, since the rest may be what the app refuses.
            String label = Narrator.excerpt(
                    post.wanted.text().plain().lines().findFirst().orElse(""), 60);
            say(
                    post.chat,
                    RichText.of(languages
                            .forCode("")
                            .tr(
                                    "A message or file could not be sent ({0}): {1}. /export has the whole session.",
                                    post.failure, label)));
        }
    }

    private synchronized RichText footer() {
        return RichText.of(languages.forCode("").text(queue.footer()), RichText.Mark.ITALIC);
    }

    private Post.Content attempt(Post post) throws ChatFailure {
        post.isOnItsWay = true;
        try {
            return update(post, post.wanted);
        } catch (ChatFailure e) {
            post.isOnItsWay = post.messageId != 0;
            throw e;
        }
    }

    private Post.Content update(Post post, Post.Content content) throws ChatFailure {
        if (content.equals(post.shown)) {
            return content;
        }
        Post.Attachment file = post.attachment;
        if (file != null) {
            post.messageId = transport.upload(
                    post.chat, file.name(), file.content(), content.text().plain(), cancellation);
            remember(post.chat, post.messageId, post.sessionId);
            lastCall = time.now();
        } else if (!content.text().plain().isBlank()) {
            post.messageId = transport.show(
                    new ChatTransport.Outgoing(
                            post.chat,
                            post.messageId,
                            content.text().plus("\n", footer()),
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
