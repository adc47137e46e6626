package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.file.OutgoingFiles;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The sessions that the chat follows, and the one that gets a message which replies to none. */
final class Relays {
    /** Past this many, sessions of the chat's own that are idle are closed. A reply opens one again. */
    private static final int MAX_IDLE = 8;

    private final ChatBot.Setup setup;
    private final Outbox outbox;
    private final Admission admission;
    private final Questions questions;
    private final Runnable onNoneLeft;
    private final Map<String, Relay> byId = new LinkedHashMap<>();
    private Consumer<Relay> onChange = relay -> {};
    private @Nullable Relay current;
    private boolean closed;

    /** {@code onNoneLeft} runs when the last session that the bot exists for has ended. */
    Relays(ChatBot.Setup setup, Outbox outbox, Admission admission, Questions questions, Runnable onNoneLeft) {
        this.setup = setup;
        this.outbox = outbox;
        this.admission = admission;
        this.questions = questions;
        this.onNoneLeft = onNoneLeft;
    }

    /** Tells of the turns that the last run left unfinished. The session that is {@code resumed} tells of its own. */
    void reportInterrupted(String resumed) {
        for (Json session : saved().working()) {
            SessionSender sender = new SessionSender(
                    outbox, session.get("id").text(), session.get("project").text());
            if (!sender.sessionId().equals(resumed)) {
                sender.say(Phrase.sentences(
                        phrase("wick was stopped during this turn."), phrase("Reply to this message to continue it.")));
            }
            saved().keepWorking(sender.sessionId(), sender.project(), false);
        }
    }

    private BotRecord saved() {
        return outbox.languages().saved();
    }

    private void noteWhetherWorking(Relay relay) {
        if (relay.role == Relay.Role.OWN && !relay.runsInAnotherProcess()) {
            saved().keepWorking(
                            relay.sender.sessionId(),
                            relay.sender.project(),
                            relay.state().inTurn());
        }
    }

    void onChange(Consumer<Relay> listener) {
        onChange = listener;
    }

    Relay current() {
        return Objects.requireNonNull(current);
    }

    void turnTo(Relay relay) {
        current = relay;
    }

    List<Relay> all() {
        return List.copyOf(byId.values());
    }

    /** By its id, or the start of it. */
    Optional<Relay> find(String id) {
        return byId.values().stream()
                .filter(relay -> relay.sender.sessionId().startsWith(id))
                .findFirst();
    }

    /** Only a session that the chat alone is responsible for has {@code patience}. */
    Relay follow(Port port, Path folder, Relay.Role role, Duration patience) {
        find(port.sessionId()).ifPresent(this::drop);
        SessionSender sender = new SessionSender(outbox, port.sessionId(), folder.getFileName() + taskOf(port));
        Narrator narrator = new Narrator(sender, OutgoingFiles.of(setup.environment()), role == Relay.Role.OWN);
        Relay relay = new Relay(port, folder, role, patience, narrator, questions);
        List<Relay> spare = all().stream().filter(this::isSpare).toList();
        spare.subList(0, Math.max(0, spare.size() - MAX_IDLE + 1)).forEach(this::drop);
        byId.put(port.sessionId(), relay);
        if (admission.hasUsers() && role == Relay.Role.OWN) {
            relay.showSinceOpening(saved());
        } else if (admission.hasUsers()) {
            relay.showFromNow();
        }
        relay.start(setup.time(), () -> changed(relay));
        return relay;
    }

    /** A session's task is among its first events. */
    private static String taskOf(Port port) {
        return LongStream.rangeClosed(1, Math.min(port.feed().lastSeq(), 20))
                .boxed()
                .flatMap(seq -> port.feed().event(seq, Event.TaskSet.class).stream())
                .findFirst()
                .map(task -> "/" + task.name())
                .orElse("");
    }

    /** Whether closing it would lose nothing. */
    boolean isSpare(Relay relay) {
        return relay.role == Relay.Role.OWN
                && !relay.equals(current)
                && relay.isIdle()
                && relay.state().reminders().isEmpty();
    }

    /** Closes a session of the chat's own, and leaves any other as it is. */
    void drop(Relay relay) {
        if (!byId.remove(relay.sender.sessionId(), relay)) {
            return;
        }
        boolean isElsewhere = relay.runsInAnotherProcess();
        if (relay.role == Relay.Role.OWN && !isElsewhere) {
            relay.port.close();
        }
        relay.stop();
        noteWhetherWorking(relay);
        if (isElsewhere) {
            relay.port.detach();
        }
        if (relay.equals(current) && !closed) {
            Optional<Relay> next =
                    all().stream().filter(Relay::keepsTheBotRunning).findFirst();
            next.ifPresentOrElse(
                    other -> {
                        current = other;
                        other.sender.say(phrase("Messages now go to this session."));
                    },
                    onNoneLeft);
        }
    }

    void close() {
        closed = true;
        for (Relay relay : all()) {
            if (relay.isMirroredForAnotherProcess()) {
                relay.port.send(new Command.Mirror(setup.transport().name(), false));
            }
            drop(relay);
        }
    }

    private void changed(Relay relay) {
        if (!relay.equals(byId.get(relay.sender.sessionId()))) {
            return;
        }
        noteWhetherWorking(relay);
        if (!relay.port.hasEnded()) {
            onChange.accept(relay);
            return;
        }
        drop(relay);
        if (all().stream().noneMatch(Relay::keepsTheBotRunning)) {
            onNoneLeft.run();
        }
    }
}
