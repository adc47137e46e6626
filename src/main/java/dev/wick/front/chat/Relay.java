package dev.wick.front.chat;

import dev.wick.base.Cancellation;
import dev.wick.live.RemoteSession;
import dev.wick.protocol.Command;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Follower;
import dev.wick.protocol.LinkedEntry;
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

/** Follows one session's log, and passes it on to the chat. The bot is a client of the session, as a screen is. */
final class Relay {
    /** Streaming text is laid out at most this often. */
    private static final Duration BATCH_TIME = Duration.ofMillis(150);

    /** What a session is to the chat. */
    enum Role {
        /** The chat opened or joined it, and stands in for its screen. */
        OWN,
        /** The chat shows all of it beside its screen. */
        MIRRORED,
        /** Only its questions and the ends of its turns are told. */
        WATCHED
    }

    final Port port;
    final Path folder;
    final Role role;
    final SessionSender sender;

    /** How long a question waits before it is refused; zero for no limit. */
    final Duration patience;

    /** The questions in a row that nobody answered in time. */
    int timeOuts;

    private final Narrator narrator;
    private final Questions questions;
    private final Follower follower;
    private final Cancellation stopped = new Cancellation();

    /** The ids of the open questions that are in the chat. */
    private final Set<String> shown = new HashSet<>();

    /** Entries up to this number are not told. */
    private long quietUpTo = Long.MAX_VALUE;

    Relay(Port port, Path folder, Role role, Duration patience, Narrator narrator, Questions questions) {
        this.port = port;
        this.folder = folder;
        this.role = role;
        this.sender = narrator.sender();
        this.patience = patience;
        this.narrator = narrator;
        this.questions = questions;
        this.follower = new Follower(port.feed(), 0, this::accept);
    }

    /** Nothing reaches the chat until one of the {@code show} methods is called. {@code onChange} runs each time that it has caught up. */
    void start(Time time, Runnable onChange) {
        follower.keepUp("chat", port, () -> time.sleep(BATCH_TIME, stopped), () -> {
            port.state(); // a suspended session holds up this thread here, and not the chat's
            sender.outbox().thread().await(() -> {
                catchUp();
                onChange.run();
            });
        });
    }

    /** Includes what opening the session found, such as a turn that a crash cut short. Call it before {@link #start}. */
    void showSinceOpening(BotRecord saved) {
        quietUpTo = port.resumedAt();
        // Opening does not write the log, so it finds the same turn cut short at every start.
        for (Entry entry : port.feed().read(quietUpTo).entries()) {
            if (entry.event() instanceof Event.TurnEnded ended
                    && ended.outcome() == Event.TurnEnded.Outcome.INTERRUPTED) {
                if (saved.hasToldOf(port.sessionId() + ":" + port.resumedAt())) {
                    quietUpTo = entry.seq();
                }
                return;
            }
        }
    }

    /** Includes the questions that are already open. */
    void showFromNow() {
        catchUp();
        quietUpTo = follower.seq();
        catchUp();
    }

    void say(Command.Say message) {
        narrator.expect(message.text());
        port.send(message);
    }

    /** The user has given a command, so what the session says next is not held back. */
    void expectFeedback() {
        narrator.expectFeedback();
    }

    SessionState state() {
        catchUp();
        return follower.state();
    }

    /** Whether nothing is running, and all that has run is told. */
    boolean isIdle() {
        return port.state() == Port.State.IDLE && !state().inTurn();
    }

    boolean runsInAnotherProcess() {
        return port instanceof RemoteSession;
    }

    boolean isMirroredForAnotherProcess() {
        return role == Role.MIRRORED && runsInAnotherProcess();
    }

    /** A bot does not stay for the sessions that it only visits. */
    boolean keepsTheBotRunning() {
        return role == Role.OWN || !runsInAnotherProcess();
    }

    /** Passes on what is left. The feed's thread ends at its next change, since an interrupt could close the log's file. */
    void stop() {
        catchUp();
        stopped.cancel();
        questions.withdraw(this);
    }

    private void catchUp() {
        if (stopped.isCancelled()) {
            return;
        }
        Update update = follower.catchUp();
        if (follower.seq() < quietUpTo) {
            return;
        }
        if (role != Role.WATCHED) {
            narrator.show(update.liveText(Live.Kind.REPLY), follower.state().inTurn());
        }
        List<Question> unshown = follower.state().questions().stream()
                .filter(question -> shown.add(question.id()))
                .toList();
        if (sender.outbox().isInteractive()
                && (!unshown.isEmpty() || !follower.state().inTurn())) {
            narrator.breakOff();
        }
        if (unshown.stream().anyMatch(question -> question.kind() == Question.Kind.OPEN)) {
            narrator.introduceQuestion();
        }
        unshown.forEach(question -> questions.show(this, question));
    }

    private void accept(LinkedEntry linked) {
        boolean isNews = linked.entry().seq() > quietUpTo;
        narrator.noteSettings(follower.state(), isNews && role != Role.WATCHED);
        if (linked.event() instanceof Event.Answered answered) {
            shown.remove(answered.questionId());
            questions.answered(this, answered);
        } else if (isNews && role == Role.WATCHED) {
            narrator.holdWords(linked);
            narrator.acceptBriefly(linked.event(), follower.state());
        } else if (isNews) {
            narrator.accept(linked, follower.state());
        }
    }
}
