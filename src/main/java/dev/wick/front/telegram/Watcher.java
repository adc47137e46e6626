package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Scope;
import dev.wick.base.Threads;
import dev.wick.live.Marks;
import dev.wick.live.RemoteSession;
import dev.wick.live.Sockets;
import dev.wick.protocol.Event;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.Sessions;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Brings the sessions of other processes into the chat: those that ask to be mirrored, and those that nobody attends to. */
final class Watcher {
    /** A question that has waited this long on a screen goes to the chat too. */
    private static final Duration WAIT = Duration.ofMinutes(1);

    private final Marks marks;
    private final Sockets sockets;
    private final String mirrorMark;
    private final Relays relays;
    private final Gate gate;
    private final Time time;
    private boolean watching;
    private Cancellation timer = new Cancellation();

    Watcher(TelegramBot.Setup setup, Relays relays, Gate gate, Time time) {
        this.marks = new Marks(setup.environment());
        this.sockets = new Sockets(setup.environment());
        this.mirrorMark = mirrorMark(setup.settings().botId());
        this.watching = setup.settings().watch();
        this.relays = relays;
        this.gate = gate;
        this.time = time;
    }

    /** A session with this mark asks that bot to mirror it. */
    static String mirrorMark(String botId) {
        return "mirror-" + botId;
    }

    void start(Scope scope) {
        relays.onChange(this::letGoIfDone);
        marks.watch(scope, this::look);
        scope.onClose(() -> timer.cancel());
    }

    boolean isWatching() {
        return watching;
    }

    void setWatching(boolean on) {
        watching = on;
        look();
    }

    void look() {
        relays.whileOpen(() -> {
            Set<String> guests = marks.find(mirrorMark).keySet();
            for (Relay relay : relays.all()) {
                if (relay.role == Relay.Role.GUEST && !guests.contains(relay.voice.sessionId())) {
                    relay.voice.say(phrase("This chat no longer mirrors the session."));
                    relays.drop(relay);
                } else if (relay.role == Relay.Role.WATCHED && !watching) {
                    relays.drop(relay);
                }
            }
            if (gate.hasUsers()) {
                guests.forEach(this::mirror);
                unattended().forEach(this::watch);
            }
        });
    }

    /** Follows a live session, if the chat watches those. */
    Optional<Relay> watch(String id) {
        if (!watching || relays.find(id).isPresent()) {
            return relays.find(id);
        }
        return visit(id, Relay.Role.WATCHED);
    }

    private void mirror(String id) {
        if (relays.find(id).filter(known -> known.role != Relay.Role.WATCHED).isPresent()) {
            return;
        }
        visit(id, Relay.Role.GUEST).ifPresent(relay -> {
            relays.turnTo(relay);
            relay.voice.say(phrase("This chat now mirrors this session, and messages go to it."));
            TelegramBot.notify(
                    relay.port, Event.Noticed.Level.INFO, phrase("The bot that is running now mirrors this session."));
        });
    }

    /** Also sets a timer for the next question that will have waited long enough. */
    private Set<String> unattended() {
        timer.cancel();
        if (!watching) {
            return Set.of();
        }
        Set<String> ids = new HashSet<>(marks.find(Marks.ALONE).keySet());
        long soonest = Long.MAX_VALUE;
        for (Map.Entry<String, Long> waiting : marks.find(Marks.WAITING).entrySet()) {
            long left = waiting.getValue() + WAIT.toMillis() - time.now();
            if (left <= 0) {
                ids.add(waiting.getKey());
            } else {
                soonest = Math.min(soonest, left);
            }
        }
        if (soonest != Long.MAX_VALUE) {
            Cancellation own = new Cancellation();
            Duration pause = Duration.ofMillis(soonest);
            timer = own;
            Threads.start("telegram-watch", () -> {
                if (time.sleep(pause, own)) {
                    look();
                }
            });
        }
        return ids;
    }

    private Optional<Relay> visit(String id, Relay.Role role) {
        for (Sockets.Found found : sockets.find(each -> each.startsWith(id))) {
            try {
                if (found.workspace().isPresent()) {
                    return RemoteSession.visit(sockets, found)
                            .map(session -> relays.follow(
                                    session.hold(), found.workspace().get(), role, Duration.ZERO));
                }
            } catch (Sessions.Unavailable stuck) {
                // It is tried again when its marks change.
            }
        }
        return Optional.empty();
    }

    /** A session with no screen stays watched between its reminders. */
    private void letGoIfDone(Relay relay) {
        if (relay.role == Relay.Role.WATCHED
                && !relay.state(SessionState::inTurn)
                && relay.isIdle()
                && (relay.state(SessionState::reminders).isEmpty()
                        || !marks.find(Marks.ALONE).containsKey(relay.voice.sessionId()))) {
            relays.drop(relay);
        }
    }
}
