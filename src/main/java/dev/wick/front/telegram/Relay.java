package dev.wick.front.telegram;

import dev.wick.base.Cancellation;
import dev.wick.base.Threads;
import dev.wick.protocol.Command;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Live;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.Update;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Follows one session's log on a thread of its own, and passes it on to the chat. */
final class Relay {
    /** Streaming text is laid out at most this often. */
    private static final Duration BATCH_TIME = Duration.ofMillis(150);

    final Port port;
    final Questions questions;

    private final Narrator narrator;
    private final Time time;
    private final SessionState state = new SessionState();
    private final Cancellation stopped = new Cancellation();

    /** The ids of the open questions that are in the chat. */
    private final Set<String> shown = new HashSet<>();

    /** Entries up to this number only feed {@link #state}. */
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

    synchronized <T> T state(Function<SessionState, T> reader) {
        catchUp();
        return reader.apply(state);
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
            List<Question> unshown = state.questions().stream()
                    .filter(question -> shown.add(question.id()))
                    .toList();
            if (!unshown.isEmpty() || !state.inTurn()) {
                narrator.breakOff();
            }
            unshown.forEach(questions::show);
        }
        return update.revision();
    }

    private void accept(Entry entry) {
        seq = entry.seq();
        Event.ModelSelected model = state.model();
        Event.ModeChanged mode = state.mode();
        state.accept(entry);
        if (entry.event() instanceof Event.Answered answered) {
            shown.remove(answered.questionId());
            questions.answered(answered);
        } else if (seq > quietUpTo) {
            // How a session starts out is no news. It sets its mode first, and then its model.
            if (!model.model().isEmpty() && !StatusText.model(model).equals(StatusText.model(state.model()))) {
                narrator.note("Model: " + StatusText.model(state.model()));
            } else if (!model.backend().isEmpty() && !mode.equals(state.mode())) {
                narrator.note(StatusText.mode(state.mode()));
            }
            narrator.accept(entry, state.turnStart());
        }
    }
}
