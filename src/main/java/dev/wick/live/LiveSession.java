package dev.wick.live;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.base.Scope;
import dev.wick.base.Threads;
import dev.wick.config.ConfigException;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A session that outlives its screens. Each screen takes a {@link Seat}. The session ends when the last one quits, or
 * when none is left and nothing is running, waiting or mirrored. A reminder keeps it alive in both cases.
 */
public final class LiveSession implements AutoCloseable {
    /** Keeps the socket's classes from competing with the first frame. */
    private static final Duration LISTEN_AFTER = Duration.ofMillis(150);

    /** Starts a mirror, which runs {@code onStop} once it has stopped for any reason. Returns the way to stop it. */
    public interface Mirrors {
        Runnable start(String app, Port port, Runnable onStop) throws ConfigException;
    }

    /**
     * Where a session lives.
     *
     * @param logFolder holds the workspace's logs
     * @param isSaved whether the session with that id has a log yet
     * @param onStopped runs after {@code wick stop} has ended the session
     */
    public record Site(
            Sockets sockets,
            Path workspace,
            Path logFolder,
            Predicate<String> isSaved,
            Secrets secrets,
            Mirrors mirrors,
            Runnable onStopped) {}

    /**
     * How far the user has come.
     *
     * @param draftSeq messages that were handed back after this event are not yet part of the draft
     * @param seen the last event from before the user's latest command. A link can be dead long before anyone notices
     */
    private record Progress(String draft, long draftSeq, long seen) {}

    /** Holds the way to stop one mirror, once that has started. */
    private static final class Mirror {
        final String app;
        final CompletableFuture<Runnable> stop = new CompletableFuture<>();

        Mirror(String app) {
            this.app = app;
        }
    }

    private final Port agent;
    private final Site site;
    private final Marks marks;
    private final Lock marking = new ReentrantLock();
    private final CountDownLatch ending = new CountDownLatch(1);
    private final CountDownLatch gone = new CountDownLatch(1);
    private @Nullable SocketServer server;
    private @Nullable Mirror mirror;

    private @Nullable Thread keeper;
    /** Bots that have yet to tell how the turn ends. */
    private int holds;

    private int seats;
    private boolean markedWaiting;
    private boolean markedAlone;
    private Progress progress;

    public LiveSession(Port agent, Site site) {
        this.agent = agent;
        this.site = site;
        this.marks = new Marks(site.sockets().environment());
        SavedDraft saved = SavedDraft.take(site.logFolder(), agent.sessionId());
        progress = new Progress(
                saved.draft(),
                agent.resumedAt(),
                Math.min(saved.seen(), agent.feed().lastSeq()));
        Threads.start("socket", this::listen);
    }

    /** For the front end that opened the session. */
    public Port firstSeat() {
        Port seat = seatFrom(agent.resumedAt()).orElseThrow();
        synchronized (this) {
            keeper = Threads.start("keeper", this::keep);
        }
        return seat;
    }

    /** Empty if the session has ended. Its log is then free to be resumed. */
    public Optional<Port> seat() throws InterruptedException {
        Optional<Port> seat = seatFrom(agent.feed().lastSeq());
        if (seat.isEmpty()) {
            awaitEnd();
        }
        return seat;
    }

    public String id() {
        return agent.sessionId();
    }

    public boolean hasEnded() {
        return ending.getCount() == 0;
    }

    public void awaitEnd() throws InterruptedException {
        gone.await();
    }

    /** Ends the session, whoever is watching, and returns when it has ended. */
    @Override
    public void close() {
        endIf(() -> true, true);
        try {
            awaitEnd();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    synchronized boolean isShared() {
        return seats > 1 || mirror != null;
    }

    Port agent() {
        return agent;
    }

    Path workspace() {
        return site.workspace();
    }

    void stop() {
        close();
        site.onStopped().run();
    }

    void send(Command command) {
        long now = agent.feed().lastSeq();
        synchronized (this) {
            if (command instanceof Command.KeepDraft keep) {
                progress = new Progress(keep.text(), now, now);
            } else if (!(command instanceof Command.WarmUp)) {
                progress = new Progress(progress.draft(), progress.draftSeq(), now);
            }
        }
        if (command instanceof Command.Mirror wanted) {
            switchMirror(wanted.app(), wanted.on());
        }
        agent.send(command);
    }

    /** A seat is given up, by a user who either quit or only went away. */
    void vacate(boolean quit) {
        boolean goesOn = agent.hasReminders();
        if (quit && goesOn && !isShared()) {
            agent.send(new Command.Interrupt());
        }
        endIf(() -> --seats == 0 && quit && !goesOn, true);
        endIfUnneeded();
    }

    /** Keeps the session from ending by itself, without counting as a screen. */
    void hold(boolean on) {
        synchronized (this) {
            holds += on ? 1 : -1;
        }
        endIfUnneeded();
    }

    private synchronized boolean isAlone() {
        return seats == 0;
    }

    /** Under a lock of its own, so that an older state cannot be written after a newer one. */
    private void updateMarks() {
        marking.lock();
        try {
            boolean waits = !hasEnded() && agent.state() == Port.State.WAITING;
            boolean alone = !hasEnded() && isAlone();
            if (waits != markedWaiting) {
                marks.set(id(), Marks.WAITING, waits);
            }
            if (alone != markedAlone) {
                marks.set(id(), Marks.ALONE, alone);
            }
            markedWaiting = waits;
            markedAlone = alone;
        } finally {
            marking.unlock();
        }
    }

    private Optional<Port> seatFrom(long seq) {
        Progress left;
        synchronized (this) {
            if (hasEnded()) {
                return Optional.empty();
            }
            seats++;
            left = progress;
        }
        updateMarks();
        Phrase summary = AwaySummary.of(agent.feed(), left.seen(), agent.state(), System.currentTimeMillis());
        return Optional.of(new Seat(this, seq, new Port.Arrival(draftAt(left, seq), summary)));
    }

    private String draftAt(Progress left, long seq) {
        List<String> parts = new ArrayList<>(List.of(left.draft()));
        agent.feed().forEachAfter(left.draftSeq(), entry -> {
            if (entry.seq() <= seq && entry.event() instanceof Event.QueueChanged queue) {
                parts.addAll(0, queue.returned());
            }
        });
        parts.removeIf(String::isEmpty);
        return String.join("\n", parts);
    }

    private void listen() {
        try {
            if (ending.await(LISTEN_AFTER.toMillis(), TimeUnit.MILLISECONDS)) {
                return;
            }
            try (SocketServer opened = new SocketServer(this, site.sockets())) {
                if (adopt(opened)) {
                    opened.serve();
                }
            }
        } catch (IOException e) {
            tell(
                    Event.Noticed.Level.WARNING,
                    phrase(
                            "Other terminals cannot join this session: {0}. Set XDG_STATE_HOME to a short path on a local disk.",
                            IoErrors.describe(e)));
        } catch (InterruptedException processEnds) {
            // Nobody needs to join.
        }
    }

    private synchronized boolean adopt(SocketServer opened) {
        server = opened;
        return !hasEnded();
    }

    private void keep() {
        try {
            while (!hasEnded()) {
                long seq = agent.feed().lastSeq();
                endIfUnneeded();
                if (!hasEnded()) {
                    agent.feed().awaitEvent(seq);
                }
            }
        } catch (InterruptedException sessionEnded) {
            // There is nothing left to keep.
        }
    }

    /** With no socket, nobody could ever answer a question. */
    private void endIfUnneeded() {
        Port.State state = agent.state();
        boolean isIdle = state == Port.State.IDLE && !agent.hasReminders() && agent.state() == Port.State.IDLE;
        endIf(
                () -> seats + holds == 0
                        && mirror == null
                        && (isIdle || (state == Port.State.WAITING && server == null)),
                false);
        if (!hasEnded()) {
            updateMarks();
        }
    }

    /** A session has at most one mirror. */
    private void switchMirror(String app, boolean on) {
        Mirror started = new Mirror(app);
        Mirror running;
        synchronized (this) {
            running = mirror;
            if (on && running == null) {
                mirror = started;
            } else if (!on && running != null && running.app.equals(app)) {
                mirror = null;
            }
        }
        if (on && running != null) {
            tell(
                    Event.Noticed.Level.INFO,
                    phrase(
                            "{0} already mirrors this session. /{1} off ends that.",
                            running.app, running.app.toLowerCase(Locale.ROOT)));
        } else if (!on && (running == null || !running.app.equals(app))) {
            tell(Event.Noticed.Level.INFO, phrase("{0} does not mirror this session.", app));
        } else if (running != null) {
            running.stop.join().run();
        } else {
            try {
                started.stop.complete(site.mirrors()
                        .start(app, agent, () -> Threads.start("mirror end", () -> mirrorStopped(started))));
            } catch (ConfigException e) {
                tell(Event.Noticed.Level.WARNING, e.explanation());
                started.stop.complete(() -> {});
                mirrorStopped(started);
            }
        }
    }

    private void mirrorStopped(Mirror which) {
        synchronized (this) {
            mirror = which.equals(mirror) ? null : mirror;
        }
        endIfUnneeded();
    }

    /** Only {@code due} runs under the monitor. The socket goes last, so that whoever misses it finds the log free. */
    private void endIf(BooleanSupplier due, boolean allSeen) {
        Scope parts = new Scope();
        Progress left;
        synchronized (this) {
            if (!due.getAsBoolean() || hasEnded()) {
                return;
            }
            ending.countDown();
            left = progress;
            parts.onClose(gone::countDown);
            parts.onClose(this::updateMarks);
            if (keeper != null) {
                parts.onClose(keeper::interrupt);
            }
            if (server != null) {
                parts.add(server);
            }
            Mirror running = mirror;
            if (running != null) {
                parts.onClose(() -> running.stop.getNow(() -> {}).run());
            }
            parts.add(agent);
        }
        try (parts) {
            boolean saved = site.isSaved().test(id());
            String draft = site.secrets().mask(draftAt(left, Long.MAX_VALUE));
            long seen = saved && !allSeen ? left.seen() : SavedDraft.ALL_SEEN;
            new SavedDraft(draft, seen).leave(site.logFolder(), saved ? id() : SavedDraft.UNSAVED);
        }
    }

    private void tell(Event.Noticed.Level level, Phrase text) {
        agent.send(new Command.Notify(new Event.Noticed(level, text)));
    }
}
