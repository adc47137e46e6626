package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.protocol.Command;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Live;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.Update;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Follows one session's log on a thread of its own, and passes it on to the chat. */
final class Relay {
    /** Streaming text is laid out at most this often. */
    private static final Duration BATCH_TIME = Duration.ofMillis(150);

    /** What a session is to the chat. */
    enum Role {
        /** The chat opened or joined it, and stands in for its screen. */
        OWN,
        /** It is the session of the screen that runs this bot. */
        MIRROR,
        /** It is mirrored for a screen in another process. */
        GUEST,
        /** Only its questions and the ends of its turns are told. */
        WATCHED
    }

    final Port port;
    final Path folder;
    final Role role;
    final Voice voice;
    /** How long a question waits before it is refused; zero for no limit. */
    final Duration patience;
    /** The questions in a row that nobody answered in time. */
    final AtomicInteger timeOuts = new AtomicInteger();

    private final Narrator narrator;
    private final Questions questions;
    private final SessionState state = new SessionState();
    private final Cancellation stopped = new Cancellation();

    /** The ids of the open questions that are in the chat. */
    private final Set<String> shown = new HashSet<>();

    /** Entries up to this number only feed {@link #state}. */
    private long quietUpTo = Long.MAX_VALUE;

    private long seq;

    Relay(Port port, Path folder, Role role, Duration patience, Narrator narrator, Questions questions) {
        this.port = port;
        this.folder = folder;
        this.role = role;
        this.voice = narrator.voice();
        this.patience = patience;
        this.narrator = narrator;
        this.questions = questions;
    }

    /**
     * Nothing reaches the chat until one of the {@code show} methods is called.
     *
     * @param onChange runs on the relay's thread each time that it has caught up
     */
    void start(Time time, Runnable onChange) {
        Threads.start("telegram-relay", () -> follow(time, onChange));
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

    void say(Command.Say message) {
        synchronized (this) {
            narrator.expect(message.text());
        }
        port.send(message);
    }

    synchronized <T> T state(Function<SessionState, T> reader) {
        catchUp();
        return reader.apply(state);
    }

    /** Whether nothing is running, and all that has run is told. */
    boolean isIdle() {
        return port.state() == Port.State.IDLE && !state(SessionState::inTurn);
    }

    /** Passes on what is left. The thread ends at the feed's next change, since an interrupt could close the log's file. */
    synchronized void stop() {
        catchUp();
        stopped.cancel();
        questions.withdraw(this);
    }

    private void follow(Time time, Runnable onChange) {
        try {
            while (time.sleep(BATCH_TIME, stopped)) {
                long revision = catchUp();
                onChange.run();
                if (port.hasEnded()) {
                    onChange.run();
                    return;
                }
                if (!stopped.isCancelled()) {
                    port.feed().await(revision);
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
            if (role != Role.WATCHED) {
                narrator.show(update.liveText(Live.Kind.REPLY));
            }
            List<Question> unshown = state.questions().stream()
                    .filter(question -> shown.add(question.id()))
                    .toList();
            if (!unshown.isEmpty() || !state.inTurn()) {
                narrator.breakOff();
            }
            unshown.forEach(question -> questions.show(this, question));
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
            questions.answered(this, answered);
        } else if (role == Role.WATCHED) {
            narrator.acceptBriefly(entry, seq > quietUpTo);
        } else if (seq > quietUpTo) {
            // How a session starts out is no news. It sets its mode first, and then its model.
            if (!model.model().isEmpty() && !StatusText.model(model).equals(StatusText.model(state.model()))) {
                narrator.note(phrase("Model: {0}", StatusText.model(state.model())));
            } else if (!model.backend().isEmpty()
                    && !model.effort().equals(state.model().effort())) {
                String effort = state.model().effort();
                narrator.note(
                        phrase("Effort: {0}", effort.isEmpty() ? phrase("the model decides") : Phrase.plain(effort)));
            } else if (!model.backend().isEmpty() && !mode.equals(state.mode())) {
                narrator.note(StatusText.mode(state.mode()));
            }
            narrator.accept(entry, state.turnStart());
        }
    }
}
