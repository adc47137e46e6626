package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The queue for an app that takes only so many messages after each of the user's. What cannot be sent waits on disk,
 * and the last few sends are kept for results. Questions go first.
 *
 * <p>A post that was refused twice may itself be the cause. Such a suspect goes last, and its refusal holds up no other post.
 * If the app then takes another, the suspect is given up.
 */
final class RationedQueue extends SendQueue {
    private static final int KEPT_FOR_RESULTS = 2;

    private final int allowance;
    private final HeldPosts held;

    private final Consumer<Post> onGivenUp;
    private final Map<Post, Integer> refusals = new HashMap<>();

    /** The suspect that has been refused since the user last wrote. */
    private @Nullable Post refusedSuspect;

    private int left;

    /** A refusal says nothing about an allowance that began after the post had set out. */
    private boolean isRefilledSinceLastSend;

    RationedQueue(int allowance, HeldPosts held, Consumer<Post> onGivenUp) throws ConfigException, IOException {
        this.onGivenUp = onGivenUp;
        this.allowance = allowance;
        this.held = held;
        left = held.sendsLeft();
        waiting.addAll(held.restore());
    }

    @Override
    void add(Post post) {
        waiting.add(post);
        if (post.kind != Post.Kind.QUESTION && post.messageId == 0) {
            held.keep(post);
        }
    }

    @Override
    Optional<Post> next() {
        List<Post> byTurn = waiting.stream()
                .sorted(Comparator.comparing((Post post) -> post.kind != Post.Kind.QUESTION)
                        .thenComparing(this::isSuspect))
                .toList();
        for (Post post : byTurn) {
            boolean fits = left > (post.kind == Post.Kind.RESULT ? 0 : KEPT_FOR_RESULTS);
            if (post.isEmpty() || post.messageId != 0 || (!fits && post.kind == Post.Kind.QUESTION)) {
                waiting.remove(post);
                finish(post, false);
                post.delivery.complete(false);
            } else if (fits && (refusedSuspect == null || !isSuspect(post))) {
                joinFollowers(post);
                waiting.remove(post);
                isRefilledSinceLastSend = false;
                setLeft(left - 1);
                return Optional.of(post);
            }
        }
        return Optional.empty();
    }

    @Override
    Phrase footer() {
        return left > KEPT_FOR_RESULTS
                ? Phrase.NONE
                : phrase("Further messages may have to wait until you write. Send /status to get them.");
    }

    @Override
    void finish(Post post, boolean isSent) {
        refusals.remove(post);
        held.forget(post);
        Post suspect = refusedSuspect;
        if (isSent && suspect != null) {
            refusedSuspect = null;
            waiting.remove(suspect);
            onGivenUp.accept(suspect);
        }
    }

    @Override
    boolean hold(Post post) {
        if (isSuspect(post)) {
            refusedSuspect = post;
        } else if (!isRefilledSinceLastSend) {
            setLeft(0);
        }
        if (post.kind == Post.Kind.QUESTION) {
            return false;
        }
        List<Post> all = new ArrayList<>(waiting);
        refusals.merge(post, 1, Integer::sum);
        all.add(0, post);
        waiting.clear();
        waiting.addAll(all);
        return true;
    }

    @Override
    void userWrote() {
        isRefilledSinceLastSend = true;
        refusedSuspect = null;
        setLeft(allowance);
    }

    /** Texts of one session that wait in a row go as one message, as far as they fit. */
    private void joinFollowers(Post first) {
        List<Post> all = List.copyOf(waiting);
        for (Post next : all.subList(all.indexOf(first) + 1, all.size())) {
            RichText both = first.wanted.text().plus("\n\n", next.wanted.text());
            if (!isJoinable(first)
                    || !isJoinable(next)
                    || !next.sessionId.equals(first.sessionId)
                    || both.plain().length() > RichText.PAGE_CHARS) {
                return;
            }
            first.wanted = new Post.Content(both, List.of());
            held.keep(first);
            waiting.remove(next);
            finish(next, false);
        }
    }

    /** Nothing is joined to a post whose place in the chat matters to an answer, or to a refused one, which may be given up. */
    private boolean isJoinable(Post post) {
        return post.attachment == null && post.kind != Post.Kind.QUESTION && !refusals.containsKey(post);
    }

    private boolean isSuspect(Post post) {
        return refusals.getOrDefault(post, 0) > 1;
    }

    private void setLeft(int sends) {
        left = sends;
        held.keepSendsLeft(sends);
    }
}
