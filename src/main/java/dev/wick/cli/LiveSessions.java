package dev.wick.cli;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Threads;
import dev.wick.config.ConfigException;
import dev.wick.live.LiveSession;
import dev.wick.live.RemoteSession;
import dev.wick.live.Sockets;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import dev.wick.session.SessionStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The sessions that screens move between: those that this process keeps alive, those of others, and the stored ones. */
final class LiveSessions implements Sessions {
    /** How long a screen gets to notice that its session was stopped. One on a dead link never will. */
    private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(3);

    /** A screen that only joins another process needs no model, and so no wiring, until it opens a session itself. */
    interface LazyWiring {
        Wiring get() throws ConfigException, IOException;
    }

    private final Host host;
    private final SessionStore store;
    private final Sockets sockets;
    private final LazyWiring lazyWiring;
    private final List<LiveSession> hosted = new CopyOnWriteArrayList<>();
    private @Nullable Wiring wiring;

    LiveSessions(Host host, Path workspace, LazyWiring lazyWiring) {
        this.host = host;
        this.store = Wiring.store(host.environment(), workspace);
        this.sockets = new Sockets(host.environment());
        this.lazyWiring = lazyWiring;
    }

    /** The session that the flags ask for. */
    Port openFirst() throws Unavailable {
        return keep(wiring().openFirst());
    }

    boolean isHosting() {
        return hosted.stream().anyMatch(session -> !session.hasEnded());
    }

    void awaitEnd() throws InterruptedException {
        for (LiveSession session : hosted) {
            session.awaitEnd();
        }
    }

    /** What to print once the screen has left {@code port}. */
    Optional<String> farewell(Port port) {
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
    static List<Summary> list(SessionStore store, Sockets sockets) {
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
        return keep(wiring().create());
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
        return keep(wiring().resume(id));
    }

    @Override
    public Port fork(String id) throws Unavailable {
        return keep(wiring().fork(id));
    }

    private Port keep(Port agent) throws Unavailable {
        Wiring parts = wiring();
        LiveSession session = host.cleanup()
                .add(new LiveSession(
                        agent,
                        new LiveSession.Site(
                                sockets,
                                store.workspace(),
                                store.folder(),
                                store::has,
                                parts.secrets(),
                                parts::mirror,
                                this::exitSoon)));
        hosted.removeIf(LiveSession::hasEnded);
        hosted.add(session);
        return session.firstSeat();
    }

    private void exitSoon() {
        Threads.start("exit", () -> {
            new Cancellation().sleep(TIME_TO_LEAVE);
            if (!isHosting()) {
                host.cleanup().exitIfStillOpen();
            }
        });
    }

    private Wiring wiring() throws Unavailable {
        try {
            wiring = wiring == null ? lazyWiring.get() : wiring;
            return wiring;
        } catch (ConfigException e) {
            throw new Unavailable(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw new Unavailable(IoErrors.describe(e));
        }
    }
}
