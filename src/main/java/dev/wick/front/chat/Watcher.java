package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Scope;
import dev.wick.live.Marks;
import dev.wick.live.RemoteSession;
import dev.wick.live.Sockets;
import dev.wick.protocol.Event;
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
    private final Admission admission;
    private final ChatThread thread;
    private final Time time;
    private final String app;
    private boolean watching;
    private volatile Cancellation timer = new Cancellation();

    Watcher(ChatBot.Setup setup, Relays relays, Admission admission, ChatThread thread) {
        this.marks = new Marks(setup.environment());
        this.sockets = new Sockets(setup.environment());
        this.mirrorMark = mirrorMark(setup.transport().account());
        this.watching = setup.settings().watch();
        this.relays = relays;
        this.admission = admission;
        this.thread = thread;
        this.time = setup.time();
        this.app = setup.transport().name();
    }

    /** A session with this mark asks that bot to mirror it. */
    static String mirrorMark(String botId) {
        return "mirror-" + botId;
    }

    void start(Scope scope) {
        relays.onChange(this::letGoIfDone);
        marks.watch(scope, () -> thread.execute(this::look));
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
        Set<String> guests = marks.find(mirrorMark).keySet();
        for (Relay relay : relays.all()) {
            if (relay.isMirroredForAnotherProcess() && !guests.contains(relay.sender.sessionId())) {
                relay.sender.say(phrase("This chat no longer mirrors the session."));
                relays.drop(relay);
            } else if (relay.role == Relay.Role.WATCHED && !watching) {
                relays.drop(relay);
            }
        }
        if (admission.hasUsers()) {
            guests.forEach(this::mirror);
            unattended().forEach(this::watch);
        }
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
        visit(id, Relay.Role.MIRRORED).ifPresent(relay -> {
            relays.turnTo(relay);
            relay.sender.say(phrase("This chat now mirrors this session, and messages go to it."));
            ChatBot.notify(
                    relay.port,
                    app,
                    Event.Noticed.Level.INFO,
                    phrase("The bot that is running now mirrors this session."));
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
            timer = new Cancellation();
            thread.after(Duration.ofMillis(soonest), timer, this::look);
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
                && !relay.state().inTurn()
                && relay.isIdle()
                && (relay.state().reminders().isEmpty()
                        || !marks.find(Marks.ALONE).containsKey(relay.sender.sessionId()))) {
            relays.drop(relay);
        }
    }
}
