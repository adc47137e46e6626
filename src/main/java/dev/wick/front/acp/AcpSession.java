package dev.wick.front.acp;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.base.UserLanguage;
import dev.wick.front.common.YesOrNo;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Follower;
import dev.wick.protocol.LinkedEntry;
import dev.wick.protocol.Port;
import dev.wick.protocol.Report;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.Stop;
import dev.wick.text.TurnReport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/** Follows one session's log for the client, and answers a prompt when all that it started has ended. */
final class AcpSession {
    private static final Duration BATCH_TIME = Duration.ofMillis(30);
    private static final Event.TurnEnded DONE = new Event.TurnEnded(Event.TurnEnded.Outcome.DONE, Phrase.NONE);

    private final Port port;
    private final Wire wire;
    private final AcpNarrator narrator;
    private final AcpQuestions questions;
    private final Follower follower;
    private final SessionState state;
    private final SessionOptions options;
    private final Cancellation closed = new Cancellation();

    /** Guards all that changes here. It is held while sending, so that the client gets the log in its order. */
    private final Lock reading = new ReentrantLock();

    /** Where the notices of errors go. */
    private Consumer<String> errors;

    /** Of the entries from earlier runs, those that the client is told. */
    private LongPredicate replays = seq -> false;

    private Json offeredCommands = Json.ABSENT;

    /** The id of the prompt that waits for its answer. */
    private Json prompt = Json.ABSENT;

    /** Of the latest slash command, which may hold the lock while it waits for a report. */
    private volatile Cancellation command = new Cancellation();

    private boolean cancelled;
    private Event.TurnEnded ending = DONE;
    private Stop lastStop = Stop.COMPLETE;

    AcpSession(Port port, Path folder, Wire wire) {
        Updates updates = new Updates(folder);
        this.port = port;
        this.wire = wire;
        this.follower = new Follower(port.feed(), 0, this::accept);
        this.state = follower.state();
        this.narrator = new AcpNarrator(updates, port.feed(), update -> wire.update(port.sessionId(), update));
        this.errors = narrator::say;
        this.questions = new AcpQuestions(port, wire, updates, narrator, this::act);
        this.options = new SessionOptions(port, state, new ArrayList<>());
    }

    /** Tells the stored conversation if asked to, and returns the session's modes and options. */
    Json arrive(boolean replaysHistory) {
        BitSet rewound = new BitSet();
        Follower present = new Follower(port.feed(), 0, linked -> {
            if (linked.event() instanceof Event.Rewound back
                    && back.to() >= 0
                    && back.to() < linked.entry().seq()) {
                rewound.set((int) back.to(), (int) linked.entry().seq());
            }
        });
        present.catchUp();
        replays = seq -> replaysHistory && !rewound.get((int) seq);
        follower.catchUpTo(port.resumedAt());
        SessionOptions now = new SessionOptions(port, present.state(), List.of());
        return Json.object("modes", now.modes(), "configOptions", now.all());
    }

    /** Call this once the client knows of the session. */
    void start() {
        offerCommands();
        if (port.resumedAt() > 0) {
            send(Updates.usage(state));
        }
        Threads.start("acp models", this::listModels);
        follower.keepUp("acp", port, () -> closed.sleep(BATCH_TIME), this::catchUp);
    }

    void prompt(Json id, Prompts.Prompt given) throws Wire.Refusal {
        reading.lock();
        try {
            catchUp();
            if (prompt.isPresent()) {
                throw new Wire.Refusal(
                        Wire.INVALID_REQUEST,
                        tr("A prompt is still running in this session. Wait for it, or cancel it."));
            }
            cancelled = false;
            ending = DONE;
            lastStop = Stop.COMPLETE;
            narrator.userSpoke();
            command = new Cancellation();
            if (!new EditorControls(port, state, narrator::say, command).runs(given.typed())) {
                deliver(given.message(), given.typed().strip());
            }
            prompt = id;
            catchUp();
        } finally {
            reading.unlock();
        }
    }

    /** Returns all the options as they then are. */
    Json setOption(String option, String value) throws Wire.Refusal {
        reading.lock();
        try {
            catchUp();
            options.set(option, value);
            // The session tells of a model that it cannot take by a notice, which the client needs as an error.
            List<String> refusals = new ArrayList<>();
            errors = refusals::add;
            catchUp();
            errors = narrator::say;
            if (!refusals.isEmpty()) {
                throw new Wire.Refusal(Wire.INVALID_PARAMS, String.join("\n", refusals));
            }
            return options.all();
        } finally {
            reading.unlock();
        }
    }

    /** Returns at once. */
    void cancelCommand() {
        command.cancel();
    }

    void cancel() {
        act(() -> {
            cancelled = true;
            port.send(new Command.Interrupt());
        });
    }

    /** Does nothing unless {@code id} is that of the running prompt. */
    void cancel(Json id) {
        act(() -> {
            if (prompt.isPresent() && prompt.equals(id)) {
                cancel();
            }
        });
    }

    void close() {
        closed.cancel();
        cancel();
        port.close();
        catchUp();
    }

    private void deliver(Command.Say message, String typed) throws Wire.Refusal {
        if (questions.wantWords() && !message.pictures().isEmpty()) {
            throw new Wire.Refusal(
                    Wire.INVALID_PARAMS, tr("Answer the question in words first, and then send the picture."));
        }
        if (questions.wantWords() && (YesOrNo.isEither(typed) || typed.matches("\\p{Nd}{1,2}"))) {
            questions.answerWith(typed);
        } else if (questions.wantWords()) {
            // An answer is all the user's own words, so an embedded file in it must not be able to mention another.
            questions.answerWith(
                    message.text().equals(message.ownWords())
                            ? message.text()
                            : message.text().replace('@', '＠'));
        } else {
            port.send(message);
        }
    }

    /** The list can change, as when an MCP server has started. */
    private void offerCommands() {
        Json commands = EditorControls.offer(port.promptCommands());
        if (!commands.equals(offeredCommands)) {
            offeredCommands = commands;
            send(Json.object("sessionUpdate", "available_commands_update", "availableCommands", commands));
        }
    }

    /** This asks the model's server, so it does not hold up the start of the session. */
    private void listModels() {
        if (port.report(Report.Topic.MODELS, closed) instanceof Report.Models models) {
            act(() -> {
                catchUp();
                if (!closed.isCancelled()) {
                    options.listed().addAll(models.names());
                    sendOptions();
                }
            });
        }
    }

    private void act(Runnable action) {
        reading.lock();
        try {
            action.run();
            catchUp();
        } finally {
            reading.unlock();
        }
    }

    private void catchUp() {
        reading.lock();
        try {
            narrator.follow(follower.catchUp());
            if (prompt.isPresent() && hasNothingMoreToTell()) {
                answerPrompt();
            }
        } finally {
            reading.unlock();
        }
    }

    private void accept(LinkedEntry linked) {
        if (linked.entry().seq() > port.resumedAt()) {
            narrator.tell(linked);
            if (linked.isMain()) {
                take(linked);
            }
        } else if (replays.test(linked.entry().seq())) {
            narrator.replay(linked);
        }
    }

    private boolean hasNothingMoreToTell() {
        boolean rests = port.state() == Port.State.IDLE || port.hasEnded() || (questions.wantWords() && !cancelled);
        return rests && port.feed().lastSeq() == follower.seq(); // asked last, so that no event slips in between
    }

    private void take(LinkedEntry linked) {
        Event event = linked.event();
        if (event instanceof Event.Replied replied) {
            lastStop = replied.stop();
            send(Updates.usage(state));
        } else if (event instanceof Event.Compacted) {
            send(Updates.usage(state));
        } else if (event instanceof Event.Asked asked) {
            questions.ask(asked.question(), linked.call().map(narrator::describe));
        } else if (event instanceof Event.Answered answered) {
            questions.answered(answered);
        } else if (event instanceof Event.Noticed notice && notice.level() == Event.Noticed.Level.ERROR) {
            errors.accept(tr(notice.text()));
        } else if (event instanceof Event.Noticed notice) {
            narrator.say(tr(notice.text()));
        } else if (event instanceof Event.ContextAdded added && added.source() == Event.ContextAdded.Source.UNDO) {
            narrator.say(tr(added.label()));
        } else if (event instanceof Event.ModeChanged mode) {
            if (prompt.isPresent() && !state.inTurn()) { // the answer to a command such as /plan
                narrator.say(tr(
                        mode.planning()
                                ? phrase("Plan mode is on.")
                                : phrase(
                                        "Mode: {0} ({1})",
                                        mode.mode().label(), mode.mode().meaning())));
            }
            send(Json.object("sessionUpdate", "current_mode_update", "currentModeId", options.mode()));
            sendOptions();
        } else if (event instanceof Event.ModelSelected) {
            sendOptions();
        } else if (event instanceof Event.GoalSet set) {
            narrator.say(tr(set.goal().describe()));
        } else if (event instanceof Event.TurnEnded ended) {
            narrator.say(tr(TurnReport.of(state, UserLanguage.current())).replace("\n", "\n\n"));
            takeEnding(ended);
        }
    }

    /** A change of model that waited for the turn ends like a turn too, so the first bad ending counts. */
    private void takeEnding(Event.TurnEnded ended) {
        if (ending.outcome() == Event.TurnEnded.Outcome.DONE) {
            ending = ended;
        }
        boolean becomesError =
                prompt.isPresent() && ended.equals(ending) && stopReason().isEmpty();
        if (!becomesError) {
            narrator.say(tr(ended.message()));
        }
    }

    private void answerPrompt() {
        if (!closed.isCancelled()) {
            offerCommands();
        }
        if (stopReason().isEmpty()) {
            wire.fail(prompt, Wire.FAILED, tr(ending.message()));
        } else {
            if (narrator.isSilent() && stopReason().equals("end_turn")) {
                narrator.say(tr("Done.")); // after a reply with no words, CodeCompanion sends an empty prompt
            }
            wire.reply(prompt, Json.object("stopReason", stopReason()));
        }
        prompt = Json.ABSENT;
    }

    /** "" for a failure, for which the protocol has no reason. */
    private String stopReason() {
        if (cancelled) {
            return "cancelled";
        }
        return switch (ending.outcome()) {
            case DONE -> "end_turn";
            case INTERRUPTED -> "cancelled";
            case LIMIT -> lastStop == Stop.LENGTH ? "max_tokens" : "max_turn_requests";
            case FAILED -> ""; // "refusal" would promise that the prompt is left out from now on
        };
    }

    private void sendOptions() {
        send(Json.object("sessionUpdate", "config_option_update", "configOptions", options.all()));
    }

    private void send(Json update) {
        wire.update(port.sessionId(), update);
    }
}
