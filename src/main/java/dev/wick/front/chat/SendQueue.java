package dev.wick.front.chat;

import dev.wick.base.Phrase;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/** The posts that wait to be sent, in order. Only the {@link Outbox} uses it, under its lock. */
class SendQueue {
    protected final Set<Post> waiting = new LinkedHashSet<>();

    void add(Post post) {
        waiting.add(post);
    }

    /** Takes out the post to send now, if there is one. */
    Optional<Post> next() {
        Optional<Post> first = waiting.stream().findFirst();
        first.ifPresent(waiting::remove);
        return first;
    }

    /** What to say at the end of the post that was taken out last. */
    Phrase footer() {
        return Phrase.NONE;
    }

    /** The post is sent, or never will be. */
    void finish(Post post, boolean isSent) {}

    /** The app takes nothing until the user writes. Returns whether the post waits for that. */
    boolean hold(Post post) {
        return false;
    }

    void userWrote() {}
}
