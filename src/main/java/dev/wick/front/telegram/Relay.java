package dev.wick.front.telegram;

import dev.wick.base.Cancellation;
import dev.wick.base.Threads;
import dev.wick.protocol.Command;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Live;
import dev.wick.protocol.Port;
import dev.wick.protocol.Update;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Follows one session's log on a thread of its own, and passes it on to the chat. */
final class Relay {
    /** Streaming text is laid out at most this often. */
    private static final Duration BATCH_TIME = Duration.ofMillis(150);

    final Port port;
    final Questions questions;

    private final Narrator narrator;
    private final Time time;
    private final SessionFacts facts = new SessionFacts();
    private final Cancellation stopped = new Cancellation();

    /** Questions that are open, and not yet in the chat. */
    private final Map<String, Runnable> unshown = new LinkedHashMap<>();

    /** Entries up to this number only feed {@link #facts} and {@link #unshown}. */
    private long quietUpTo = Long.MAX_VALUE;

    private long seq;

    Relay(Port port, Narrator narrator, Questions questions, Time time) {
        this.port = port;
        this.narrator = narrator;
        this.questions = questions;
        this.time = time;
    }

    /** Nothing reaches the chat until one of the {@code show} methods is called. */
    void start(Runnable onSessionEnd) {
        Threads.start("telegram-relay", () -> follow(onSessionEnd));
    }

    /** Includes what opening the session found, such as a turn that a crash cut short. Call it before {@link #start}. */
    synchronized void showSinceOpening() {
        quietUpTo = port.resumedAt();
    }

    /** Includes the questions that are already open. */
    synchronized void showFromNow() {
        catchUp();
        quietUpTo = seq;
        catchUp();
    }

    void say(String message) {
        synchronized (this) {
            narrator.expect(message);
        }
        port.send(new Command.Say(message));
    }

    synchronized <T> T facts(Function<SessionFacts, T> reader) {
        catchUp();
        return reader.apply(facts);
    }

    /** Passes on what is left. The thread ends at the feed's next change, since an interrupt could close the log's file. */
    synchronized void stop() {
        catchUp();
        stopped.cancel();
        questions.withdraw();
    }

    private void follow(Runnable onSessionEnd) {
        try {
            while (time.sleep(BATCH_TIME, stopped)) {
                long revision = catchUp();
                if (!port.hasEnded()) {
                    port.feed().await(revision);
                } else if (!stopped.isCancelled()) {
                    onSessionEnd.run();
                    return;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns the revision that it has reached. */
    private synchronized long catchUp() {
        Update update = port.feed().read(seq);
        if (stopped.isCancelled()) {
            return update.revision();
        }
        for (; !update.entries().isEmpty(); update = port.feed().read(seq)) {
            update.entries().forEach(this::accept);
        }
        if (seq >= quietUpTo) {
            narrator.show(update.liveText(Live.Kind.REPLY));
            if (!unshown.isEmpty() || !facts.inTurn()) {
                narrator.breakOff();
            }
            unshown.values().forEach(Runnable::run);
            unshown.clear();
        }
        return update.revision();
    }

    private void accept(Entry entry) {
        seq = entry.seq();
        Optional<String> news = facts.accept(entry);
        if (entry.event() instanceof Event.Asked asked) {
            unshown.put(asked.question().id(), () -> questions.show(entry.agent(), asked.question()));
        } else if (entry.event() instanceof Event.Answered answered) {
            unshown.remove(answered.questionId());
            questions.answered(answered);
        } else if (seq > quietUpTo) {
            news.ifPresent(narrator::note);
            narrator.accept(entry, facts.turnStart());
        }
    }
}
