package dev.wick.app;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.base.Scope;
import dev.wick.base.Threads;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.live.LiveSession;
import dev.wick.live.Marks;
import dev.wick.live.RemoteSession;
import dev.wick.live.Sockets;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import dev.wick.session.Journal;
import dev.wick.session.SessionStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** The sessions that screens move between: those that this process keeps alive, those of others, and the stored ones. */
public final class LiveSessions implements Sessions {
    /** How long a screen gets to notice that its session was stopped. One on a dead link never will. */
    private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(3);

    private static final int ATTEMPTS_TO_JOIN = 30;
    private static final Duration PAUSE_TO_JOIN = Duration.ofMillis(100);

    private interface Opening {
        Port open() throws Unavailable;
    }

    private final Wiring wiring;
    private final SessionStore store;
    private final Sockets sockets;
    private final Runnable onStopped;
    private volatile boolean hasOpened;
    /** Shared by the objects of all folders, as is {@code byFolder}. */
    private final List<LiveSession> hosted;

    private final Map<Path, LiveSessions> byFolder;

    /** {@code onStopped} runs when {@code wick stop} has ended the last session that this object keeps alive. */
    public LiveSessions(Wiring wiring, Runnable onStopped) {
        this(wiring, onStopped, new CopyOnWriteArrayList<>(), new ConcurrentHashMap<>());
    }

    private LiveSessions(
            Wiring wiring, Runnable onStopped, List<LiveSession> hosted, Map<Path, LiveSessions> byFolder) {
        this.hosted = hosted;
        this.byFolder = byFolder;
        this.wiring = wiring;
        this.store = wiring.store();
        this.sockets = new Sockets(wiring.application().environment());
        this.onStopped = onStopped;
        wiring.application().scope().onClose(() -> hosted.forEach(LiveSession::close));
        byFolder.put(store.workspace(), this);
    }

    /** See {@link Wiring#openFirst}. */
    public Port openFirst(String id) throws Unavailable {
        return joinOr(id, () -> wiring.openFirst(id));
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
    public Optional<Phrase> farewell(Port port) {
        String id = port.sessionId();
        if (!port.hasEnded()) {
            return Optional.of(
                    phrase("The session goes on. To join it: wick attach {0}\nTo end it: wick stop {0}", id));
        }
        if (isHosting()) {
            return Optional.of(phrase("Other sessions go on. wick sessions --all lists them."));
        }
        boolean isSaved = byFolder.values().stream().anyMatch(folder -> folder.store.has(id));
        return isSaved ? Optional.of(phrase("To go on: wick -r {0}", id)) : Optional.empty();
    }

    /** The ids of this folder's sessions that wait for an answer. */
    public List<String> waitingHere() {
        return marks().find(Marks.WAITING).keySet().stream().filter(store::has).toList();
    }

    /** Without this process's own session, while it has no message. */
    @Override
    public List<Summary> list() {
        return index().of(store).stream()
                .filter(summary -> store.has(summary.id())
                        || hosted.stream().noneMatch(own -> own.id().equals(summary.id())))
                .toList();
    }

    @Override
    public List<Summary> everywhere() {
        return index().everywhere();
    }

    @Override
    public Optional<Path> folderOf(String id) {
        return store.idsStarting(id).isEmpty() ? index().folderOf(id) : Optional.of(store.workspace());
    }

    /** Another folder's project settings count only if the user has trusted them there. */
    @Override
    public Sessions in(Path folder) throws Unavailable {
        try {
            LiveSessions known = byFolder.get(folder.toRealPath());
            if (known != null) {
                return known;
            }
            Settings settings = Settings.load(wiring.application().environment(), folder, false);
            return new LiveSessions(
                    new Wiring(wiring.application(), wiring.spec().in(folder, settings)), onStopped, hosted, byFolder);
        } catch (IOException e) {
            throw new Unavailable(phrase("Cannot work in that folder: {0}.", IoErrors.describe(e)));
        } catch (ConfigException e) {
            throw new Unavailable(e.explanation());
        }
    }

    @Override
    public void watchWaiting(Scope scope, Consumer<Set<String>> listener) {
        marks().watch(scope, () -> listener.accept(marks().find(Marks.WAITING).keySet()));
    }

    /** The latest session, if its process was killed during a turn. */
    public Optional<Summary> cutShort() {
        return store.latestIfCutShort()
                .filter(latest -> sockets.find(latest.id()::equals).isEmpty());
    }

    @Override
    public Port create() throws Unavailable {
        return keep(isNewHere() ? wiring.openFirst("") : wiring.create());
    }

    @Override
    public Port create(Kept kept) throws Unavailable {
        return keep(wiring.create(kept, isNewHere()));
    }

    @Override
    public Port createTask(Kept kept, String text) throws Unavailable {
        return keep(wiring.createTask(kept, text));
    }

    /** The first session of another folder shows the warnings about its settings. */
    private boolean isNewHere() {
        return byFolder.size() > 1 && !hasOpened;
    }

    @Override
    public Port resume(String id, boolean overrides) throws Unavailable {
        return joinOr(id, () -> wiring.resume(id, overrides));
    }

    /** Another wick that has only just opened the session has its log, and no socket yet. */
    private Port joinOr(String id, Opening opening) throws Unavailable {
        List<String> stored = id.isEmpty() ? List.of() : store.idsStarting(id);
        String full = stored.size() == 1 ? stored.get(0) : id;
        for (int attempt = 1; ; attempt++) {
            for (Sockets.Found found : id.isEmpty() ? List.<Sockets.Found>of() : sockets.find(full::equals)) {
                Optional<Port> joined = RemoteSession.join(sockets, found);
                if (joined.isPresent()) {
                    return joined.get();
                }
            }
            try {
                return keep(opening.open());
            } catch (Unavailable e) {
                if (!(e.getCause() instanceof Journal.InUse) || attempt == ATTEMPTS_TO_JOIN) {
                    throw e;
                }
                new Cancellation().sleep(PAUSE_TO_JOIN);
            }
        }
    }

    private SessionIndex index() {
        return new SessionIndex(sockets.environment());
    }

    private Marks marks() {
        return new Marks(sockets.environment());
    }

    @Override
    public Port fork(String id) throws Unavailable {
        return keep(wiring.fork(id));
    }

    private Port keep(Port agent) {
        hasOpened = true;
        ChatMirrors mirror = new ChatMirrors(wiring.application(), wiring.spec().settings(), store.workspace());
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
