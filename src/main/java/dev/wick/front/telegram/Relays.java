package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.live.RemoteSession;
import dev.wick.os.file.OutgoingFiles;
import dev.wick.protocol.Command;
import dev.wick.protocol.Port;
import dev.wick.protocol.SessionState;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The sessions that the chat follows, and the one that gets a message which replies to none. */
final class Relays {
    /** Past this many, sessions of the chat's own that are idle are closed. A reply opens one again. */
    private static final int MAX_IDLE = 8;

    /** Held by whichever thread changes what the chat follows, or passes a message on. */
    final Lock busy = new ReentrantLock();

    private final TelegramBot.Setup setup;
    private final Outbox outbox;
    private final Gate gate;
    private final Questions questions;
    private final Runnable onNoneLeft;
    private final Map<String, Relay> byId = new LinkedHashMap<>();
    private Consumer<Relay> onChange = relay -> {};
    private @Nullable Relay current;
    private boolean closed;

    /** {@code onNoneLeft} runs when the last session that the bot exists for has ended. */
    Relays(TelegramBot.Setup setup, Outbox outbox, Gate gate, Questions questions, Runnable onNoneLeft) {
        this.setup = setup;
        this.outbox = outbox;
        this.gate = gate;
        this.questions = questions;
        this.onNoneLeft = onNoneLeft;
    }

    /** Runs {@code work} under {@link #busy}, unless the bot has been closed. */
    void whileOpen(Runnable work) {
        busy.lock();
        try {
            if (!closed) {
                work.run();
            }
        } finally {
            busy.unlock();
        }
    }

    /** Tells of the turns that the last run left unfinished. The session that is {@code resumed} tells of its own. */
    void reportInterrupted(String resumed) {
        for (Json session : ledger().working()) {
            Voice voice = new Voice(
                    outbox, session.get("id").text(), session.get("project").text());
            if (!voice.sessionId().equals(resumed)) {
                voice.say(Phrase.sentences(
                        phrase("wick was stopped during this turn."), phrase("Reply to this message to continue it.")));
            }
            ledger().keepWorking(voice.sessionId(), voice.project(), false);
        }
    }

    private Ledger ledger() {
        return outbox.languages().ledger();
    }

    private void noteWhetherWorking(Relay relay) {
        if (relay.role == Relay.Role.OWN && !(relay.port instanceof RemoteSession)) {
            ledger().keepWorking(relay.voice.sessionId(), relay.voice.project(), relay.state(SessionState::inTurn));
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
                .filter(relay -> relay.voice.sessionId().startsWith(id))
                .findFirst();
    }

    /** Only a session that the chat alone is responsible for has {@code patience}. */
    Relay follow(Port port, Path folder, Relay.Role role, Duration patience) {
        find(port.sessionId()).ifPresent(this::drop);
        Voice voice = new Voice(outbox, port.sessionId(), String.valueOf(folder.getFileName()));
        Narrator narrator = new Narrator(voice, OutgoingFiles.of(setup.environment()), role == Relay.Role.OWN);
        Relay relay = new Relay(port, folder, role, patience, narrator, questions);
        List<Relay> spare = all().stream().filter(this::isSpare).toList();
        spare.subList(0, Math.max(0, spare.size() - MAX_IDLE + 1)).forEach(this::drop);
        byId.put(port.sessionId(), relay);
        if (gate.hasUsers() && role == Relay.Role.OWN) {
            relay.showSinceOpening();
        } else if (gate.hasUsers()) {
            relay.showFromNow();
        }
        relay.start(outbox.api().time(), () -> whileOpen(() -> changed(relay)));
        return relay;
    }

    /** Whether closing it would lose nothing. */
    boolean isSpare(Relay relay) {
        return relay.role == Relay.Role.OWN
                && !relay.equals(current)
                && relay.isIdle()
                && relay.state(SessionState::reminders).isEmpty();
    }

    /** Closes a session of the chat's own, and leaves any other as it is. */
    void drop(Relay relay) {
        if (!byId.remove(relay.voice.sessionId(), relay)) {
            return;
        }
        boolean isElsewhere = relay.port instanceof RemoteSession;
        if (relay.role == Relay.Role.OWN && !isElsewhere) {
            relay.port.close();
        }
        relay.stop();
        noteWhetherWorking(relay);
        if (isElsewhere) {
            relay.port.detach();
        }
        if (relay.equals(current) && !closed) {
            Optional<Relay> next = all().stream()
                    .filter(other -> other.role == Relay.Role.OWN || other.role == Relay.Role.MIRROR)
                    .findFirst();
            next.ifPresentOrElse(
                    other -> {
                        current = other;
                        other.voice.say(phrase("Messages now go to this session."));
                    },
                    onNoneLeft);
        }
    }

    void close() {
        whileOpen(() -> {
            closed = true;
            for (Relay relay : all()) {
                if (relay.role == Relay.Role.GUEST) {
                    relay.port.send(new Command.Mirror(false));
                }
                drop(relay);
            }
        });
    }

    private void changed(Relay relay) {
        if (!relay.equals(byId.get(relay.voice.sessionId()))) {
            return;
        }
        noteWhetherWorking(relay);
        if (!relay.port.hasEnded()) {
            onChange.accept(relay);
            return;
        }
        drop(relay);
        boolean hasReasonToRun =
                all().stream().anyMatch(other -> other.role == Relay.Role.OWN || other.role == Relay.Role.MIRROR);
        if (!hasReasonToRun) {
            onNoneLeft.run();
        }
    }
}
