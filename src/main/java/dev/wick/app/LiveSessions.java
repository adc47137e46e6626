package dev.wick.app;

import dev.wick.base.Cancellation;
import dev.wick.base.Threads;
import dev.wick.live.LiveSession;
import dev.wick.live.RemoteSession;
import dev.wick.live.Sockets;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import dev.wick.session.SessionStore;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** The sessions that screens move between: those that this process keeps alive, those of others, and the stored ones. */
public final class LiveSessions implements Sessions {
    /** How long a screen gets to notice that its session was stopped. One on a dead link never will. */
    private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(3);

    private final Wiring wiring;
    private final SessionStore store;
    private final Sockets sockets;
    private final Runnable onStopped;
    private final List<LiveSession> hosted = new CopyOnWriteArrayList<>();

    /** {@code onStopped} runs when {@code wick stop} has ended the last session that this object keeps alive. */
    public LiveSessions(Wiring wiring, Runnable onStopped) {
        this.wiring = wiring;
        this.store = wiring.store();
        this.sockets = new Sockets(wiring.application().environment());
        this.onStopped = onStopped;
        wiring.application().scope().onClose(() -> hosted.forEach(LiveSession::close));
    }

    /** See {@link Wiring#openFirst}. */
    public Port openFirst(String id) throws Unavailable {
        return keep(wiring.openFirst(id));
    }

    public boolean isHosting() {
        return hosted.stream().anyMatch(session -> !session.hasEnded());
    }

    public void awaitEnd() throws InterruptedException {
        for (LiveSession session : hosted) {
            session.awaitEnd();
        }
    }

    /** What to print once the screen has left {@code port}. */
    public Optional<String> farewell(Port port) {
        String id = port.sessionId();
        if (!port.hasEnded()) {
            return Optional.of("The session goes on. To join it: wick attach " + id + "\nTo end it: wick stop " + id);
        }
        return store.has(id) ? Optional.of("To go on: wick -r " + id) : Optional.empty();
    }

    /** Without this process's own session, while it has no message. */
    @Override
    public List<Summary> list() {
        return list(store, sockets).stream()
                .filter(summary -> store.has(summary.id())
                        || hosted.stream().noneMatch(own -> own.id().equals(summary.id())))
                .toList();
    }

    /** Live sessions that have no log yet come first. */
    public static List<Summary> list(SessionStore store, Sockets sockets) {
        Map<String, Summary> summaries = new LinkedHashMap<>();
        List<Sockets.Found> live = sockets.find(id -> true);
        for (Sockets.Found found : live) {
            if (found.workspace().equals(Optional.of(store.workspace())) && !store.has(found.id())) {
                summaries.put(found.id(), new Summary(found.id(), "(no message)", System.currentTimeMillis(), ""));
            }
        }
        store.list().forEach(summary -> summaries.put(summary.id(), summary));
        live.forEach(found -> summaries.computeIfPresent(
                found.id(), (id, stored) -> new Summary(id, stored.title(), stored.modified(), found.label())));
        return List.copyOf(summaries.values());
    }

    @Override
    public Optional<Summary> cutShort() {
        return store.latestIfCutShort()
                .filter(latest -> sockets.find(latest.id()::equals).isEmpty());
    }

    @Override
    public Port create() throws Unavailable {
        return keep(wiring.create());
    }

    @Override
    public Port resume(String id) throws Unavailable {
        List<String> stored = store.idsStarting(id);
        String full = stored.size() == 1 ? stored.get(0) : id;
        for (Sockets.Found found : sockets.find(full::equals)) {
            Optional<Port> joined = RemoteSession.join(sockets, found);
            if (joined.isPresent()) {
                return joined.get();
            }
        }
        return keep(wiring.resume(id));
    }

    @Override
    public Port fork(String id) throws Unavailable {
        return keep(wiring.fork(id));
    }

    private Port keep(Port agent) {
        TelegramMirror mirror =
                new TelegramMirror(wiring.application(), wiring.spec().settings(), store.workspace());
        LiveSession session = new LiveSession(
                agent,
                new LiveSession.Site(
                        sockets,
                        store.workspace(),
                        store.folder(),
                        store::has,
                        wiring.secrets(),
                        mirror,
                        this::stopped));
        hosted.removeIf(LiveSession::hasEnded);
        hosted.add(session);
        return session.firstSeat();
    }

    private void stopped() {
        Threads.start("stopped", () -> {
            new Cancellation().sleep(TIME_TO_LEAVE);
            if (!isHosting()) {
                onStopped.run();
            }
        });
    }
}
