package dev.wick.live;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Threads;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Codec;
import dev.wick.protocol.Command;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Port;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.Report;
import dev.wick.protocol.Sessions;
import dev.wick.protocol.Update;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A session in another process, as a front end sees it. If the link fails, the session counts as ended. */
public final class RemoteSession implements Port, Feed {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final long SCREEN_PATIENCE_MILLIS = 500;

    private final String id;
    private final Sockets sockets;
    private final Path socket;
    private final Link calls;
    /** A link of its own, so that waiting for news holds up no call. */
    private final Link waits;

    private Json welcome = Json.ABSENT;
    private volatile boolean ended;

    /** For a screen, calls run in order on other threads, so that it can go on without their replies. */
    private boolean isScreen;

    private CompletableFuture<Json> lastCall = CompletableFuture.completedFuture(Json.ABSENT);

    /** Questions whose replies came too late. One that is asked again takes its reply from here. */
    private final Map<Json, CompletableFuture<Json>> late = new HashMap<>();

    /** By the kind of question. */
    private final Map<String, Json> lastReplies = new HashMap<>();

    private volatile CompletableFuture<Json> overdue = lastCall;

    private RemoteSession(Sockets sockets, Sockets.Found found) throws IOException {
        this.id = found.id();
        this.sockets = sockets;
        this.socket = found.socket();
        this.calls = sockets.connect(socket);
        this.waits = sockets.connect(socket);
    }

    /** Connects without counting as a screen. Empty if the session has just ended. */
    public static Optional<RemoteSession> visit(Sockets sockets, Sockets.Found found) throws Sessions.Unavailable {
        if (sockets.awake(found).filter(awake -> awake.state().isEmpty()).isPresent()) {
            throw new Sessions.Unavailable(phrase(
                    "Session {0} does not answer, or runs another version of wick. Quit it in its terminal, or run: kill {1}",
                    found.id(), found.pid()));
        }
        try {
            return Optional.of(new RemoteSession(sockets, found));
        } catch (IOException gone) {
            return Optional.empty();
        }
    }

    /** Connects as a screen. Empty if the session has just ended. */
    public static Optional<Port> join(Sockets sockets, Sockets.Found found) throws Sessions.Unavailable {
        Optional<RemoteSession> session = visit(sockets, found);
        session.ifPresent(remote -> {
            remote.welcome = remote.ask("join");
            remote.isScreen = true;
        });
        session.filter(RemoteSession::hasEnded).ifPresent(RemoteSession::close);
        return session.filter(remote -> !remote.ended).map(Port.class::cast);
    }

    /** Keeps the session from ending by itself until this is closed. */
    public RemoteSession hold() {
        ask("hold");
        return this;
    }

    /** Ends the session, whoever is watching. */
    public void stop() {
        ask("stop");
    }

    @Override
    public String sessionId() {
        return id;
    }

    @Override
    public long resumedAt() {
        return welcome.get("seq").asLong(0);
    }

    @Override
    public Arrival arrival() {
        return Codec.read(welcome, Arrival.class).orElseGet(Port.super::arrival);
    }

    /** On a link of its own, so that a slow report holds up no call. */
    @Override
    public Report report(Report.Topic topic, Cancellation cancellation) {
        try (Link link = sockets.connect(socket)) {
            cancellation.onCancel(link::close);
            return Codec.read(link.call(Json.object("ask", "report", "topic", topic), Link.FOR_EVER), Report.class)
                    .orElseThrow();
        } catch (IOException cancelledOrEnded) {
            return Report.NONE;
        }
    }

    @Override
    public List<PromptCommand> promptCommands() {
        return ask("prompts")
                .get("items")
                .items(item -> Codec.read(item, PromptCommand.class).orElseThrow());
    }

    @Override
    public State state() {
        return ask("status").get("state").asEnum(State.IDLE);
    }

    @Override
    public boolean hasEnded() {
        return ended;
    }

    @Override
    public boolean isStalled() {
        return !overdue.isDone();
    }

    @Override
    public Feed feed() {
        return this;
    }

    @Override
    public void send(Command command) {
        Command sent = command;
        if (command instanceof Command.Respond respond && respond.answer().source() == Answer.Source.SCREEN) {
            sent = new Command.Respond(respond.questionId(), respond.answer().from(Answer.Source.JOINED_SCREEN));
        }
        ask("send", "command", Codec.write(sent, Command.class));
    }

    @Override
    public long lastSeq() {
        return ask("status").get("seq").asLong(0);
    }

    @Override
    public Update read(long seq) {
        return Codec.read(ask("read", "seq", seq), Update.class).orElseThrow();
    }

    @Override
    public Optional<Event> event(long seq) {
        return Codec.readEntry(ask("event", "seq", seq)).map(Entry::event);
    }

    @Override
    public void await(long revision) throws InterruptedException {
        awaitReply(Json.object("ask", "await", "revision", revision));
    }

    @Override
    public void awaitEvent(long seq) throws InterruptedException {
        awaitReply(Json.object("ask", "await_event", "seq", seq));
    }

    @Override
    public void detach() {
        leave("detach");
    }

    @Override
    public void close() {
        leave("quit");
    }

    private void leave(String how) {
        ask(how);
        calls.close();
        waits.close();
    }

    private void awaitReply(Json request) throws InterruptedException {
        try {
            waits.call(request, Link.FOR_EVER);
        } catch (IOException e) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            // The next call finds out what has become of the session.
        }
    }

    /** The reply is absent if the link has failed. */
    private Json ask(String what, Object... details) {
        Json request = Json.object("ask", what).with(details);
        return isScreen ? askWithoutStalling(what, request) : call(request, PATIENCE);
    }

    private synchronized Json askWithoutStalling(String what, Json request) {
        CompletableFuture<Json> reply = late.remove(request);
        if (reply == null) {
            reply = lastCall.thenApplyAsync(
                    earlier -> call(request, Link.FOR_EVER), job -> Threads.start("socket call", job));
            lastCall = reply;
        }
        try {
            Json answer = reply.get(isStalled() ? 0 : SCREEN_PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
            lastReplies.put(what, answer.with("entries", null));
            return answer;
        } catch (TimeoutException | ExecutionException | InterruptedException e) {
            overdue = lastCall;
            if (!what.equals("send")) {
                late.put(request, reply);
            }
            return what.equals("event") ? Json.ABSENT : lastReplies.getOrDefault(what, Json.ABSENT);
        }
    }

    private Json call(Json request, Duration patience) {
        try {
            Json reply = calls.call(request, patience);
            ended = reply.get("ended").asBoolean(true);
            return reply;
        } catch (IOException e) {
            ended = true;
            calls.close(); // a late reply must not be taken for the next one
            return Json.ABSENT;
        }
    }
}
