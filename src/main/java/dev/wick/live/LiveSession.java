package dev.wick.live;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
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
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A session that outlives its screens. Each screen takes a {@link Seat}. The session ends when the last one quits, or
 * when none is left and nothing is running, waiting or mirrored.
 */
public final class LiveSession implements AutoCloseable {
    /** Keeps the socket's classes from competing with the first frame. */
    private static final Duration LISTEN_AFTER = Duration.ofMillis(150);

    /** Starts a mirror, which runs {@code onStop} once it has stopped for any reason. Returns the way to stop it. */
    public interface Mirrors {
        Runnable start(Port port, Runnable onStop) throws ConfigException;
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

    private final Port agent;
    private final Site site;
    private final Cancellation ended = new Cancellation();
    private final CountDownLatch gone = new CountDownLatch(1);
    private @Nullable SocketServer server;
    private @Nullable Runnable stopMirror;
    private @Nullable Thread keeper;
    private int seats;
    private String draft;
    /** Messages that were handed back after this event are not yet part of {@link #draft}. */
    private long draftSeq;
    /** The last event from before the user's latest command. A link can be dead long before anyone notices. */
    private long seen;

    public LiveSession(Port agent, Site site) {
        this.agent = agent;
        this.site = site;
        SavedDraft parting = SavedDraft.take(site.logFolder(), agent.sessionId());
        draft = parting.draft();
        draftSeq = agent.resumedAt();
        seen = Math.min(parting.seen(), agent.feed().lastSeq());
        Threads.start("socket", this::listen);
    }

    /** For the front end that opened the session. */
    public synchronized Port firstSeat() {
        return seatFrom(agent.resumedAt());
    }

    /** Empty if the session has ended. */
    public synchronized Optional<Port> seat() {
        return ended.isCancelled()
                ? Optional.empty()
                : Optional.of(seatFrom(agent.feed().lastSeq()));
    }

    public String id() {
        return agent.sessionId();
    }

    public boolean hasEnded() {
        return ended.isCancelled();
    }

    public void awaitEnd() throws InterruptedException {
        gone.await();
    }

    /** Ends the session, whoever is watching. */
    @Override
    public void close() {
        end(SavedDraft.ALL_SEEN);
    }

    synchronized boolean isShared() {
        return seats > 1 || stopMirror != null;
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
        synchronized (this) {
            seen = command instanceof Command.WarmUp ? seen : agent.feed().lastSeq();
            if (command instanceof Command.KeepDraft keep) {
                draft = keep.text();
                draftSeq = seen;
            } else if (command instanceof Command.Mirror mirror) {
                switchMirror(mirror.on());
            }
        }
        agent.send(command);
    }

    /** A seat is given up, by a user who either quit or only went away. */
    synchronized void vacate(boolean quit) {
        seats--;
        if (seats == 0 && quit) {
            close();
        } else if (!endIfUnneeded() && keeper == null) {
            keeper = Threads.start("keeper", this::keep);
        }
    }

    private Port seatFrom(long seq) {
        seats++;
        return new Seat(
                this,
                seq,
                new Port.Arrival(
                        draftAt(seq), AwaySummary.of(agent.feed(), seen, agent.state(), System.currentTimeMillis())));
    }

    private String draftAt(long seq) {
        List<String> parts = new ArrayList<>(List.of(draft));
        agent.feed().forEachAfter(draftSeq, entry -> {
            if (entry.seq() <= seq && entry.event() instanceof Event.QueueChanged queue) {
                parts.addAll(0, queue.returned());
            }
        });
        parts.removeIf(String::isEmpty);
        return String.join("\n", parts);
    }

    private void listen() {
        if (ended.sleep(LISTEN_AFTER)) {
            open().ifPresent(SocketServer::serve);
        }
    }

    private synchronized Optional<SocketServer> open() {
        try {
            server = ended.isCancelled() ? null : new SocketServer(this, site.sockets());
        } catch (IOException e) {
            tell(
                    Event.Noticed.Level.WARNING,
                    "Other terminals cannot join this session: " + IoErrors.describe(e)
                            + ". Set XDG_STATE_HOME to a short path on a local disk.");
        }
        return Optional.ofNullable(server);
    }

    private void keep() {
        try {
            for (long seq = agent.feed().lastSeq();
                    !endIfUnneeded();
                    seq = agent.feed().lastSeq()) {
                agent.feed().awaitEvent(seq);
            }
        } catch (InterruptedException sessionEnded) {
            // There is nothing left to keep.
        }
    }

    /** With no socket, nobody could ever answer a question. */
    private synchronized boolean endIfUnneeded() {
        Port.State state = agent.state();
        if (seats == 0
                && stopMirror == null
                && (state == Port.State.IDLE || (state == Port.State.WAITING && server == null))) {
            end(seen);
        }
        return ended.isCancelled();
    }

    private void switchMirror(boolean on) {
        if (on == (stopMirror != null)) {
            tell(
                    Event.Noticed.Level.INFO,
                    on
                            ? "Telegram already mirrors this session. /telegram off ends that."
                            : "Telegram does not mirror this session.");
        } else if (stopMirror != null) {
            stopMirror.run();
            stopMirror = null;
        } else {
            AtomicReference<@Nullable Runnable> started = new AtomicReference<>();
            try {
                stopMirror =
                        site.mirrors().start(agent, () -> Threads.start("mirror end", () -> mirrorStopped(started)));
                started.set(stopMirror);
            } catch (ConfigException e) {
                tell(Event.Noticed.Level.WARNING, String.valueOf(e.getMessage()));
            }
        }
    }

    private synchronized void mirrorStopped(AtomicReference<@Nullable Runnable> which) {
        stopMirror = Objects.equals(stopMirror, which.get()) ? null : stopMirror;
        endIfUnneeded();
    }

    /** The socket goes last, and joining waits for this lock, so whoever is turned away finds the log free to resume. */
    private synchronized void end(long seenUpTo) {
        if (ended.isCancelled()) {
            return;
        }
        ended.cancel();
        boolean saved = site.isSaved().test(id());
        new SavedDraft(site.secrets().mask(draftAt(Long.MAX_VALUE)), saved ? seenUpTo : SavedDraft.ALL_SEEN)
                .leave(site.logFolder(), saved ? id() : SavedDraft.UNSAVED);
        agent.close();
        Optional.ofNullable(stopMirror).ifPresent(Runnable::run);
        Optional.ofNullable(server).ifPresent(SocketServer::close);
        Optional.ofNullable(keeper).ifPresent(Thread::interrupt);
        gone.countDown();
    }

    private void tell(Event.Noticed.Level level, String text) {
        agent.send(new Command.Notify(new Event.Noticed(level, text)));
    }
}
