package dev.wick.live;

import dev.wick.base.Cancellation;
import dev.wick.protocol.Command;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Port;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.Report;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** One front end's hold on a {@link LiveSession}. */
final class Seat implements Port {
    private final LiveSession session;
    private final long joinedAt;
    private final Arrival arrival;
    private final AtomicBoolean vacated = new AtomicBoolean();

    Seat(LiveSession session, long joinedAt, Arrival arrival) {
        this.session = session;
        this.joinedAt = joinedAt;
        this.arrival = arrival;
    }

    @Override
    public String sessionId() {
        return session.id();
    }

    @Override
    public long resumedAt() {
        return joinedAt;
    }

    @Override
    public Report report(Report.Topic topic, Cancellation cancellation) {
        return session.agent().report(topic, cancellation);
    }

    @Override
    public List<PromptCommand> promptCommands() {
        return session.agent().promptCommands();
    }

    @Override
    public State state() {
        return session.agent().state();
    }

    @Override
    public boolean hasEnded() {
        return session.agent().hasEnded();
    }

    @Override
    public Arrival arrival() {
        return arrival;
    }

    @Override
    public boolean isShared() {
        return session.isShared();
    }

    @Override
    public Feed feed() {
        return session.agent().feed();
    }

    @Override
    public void send(Command command) {
        session.send(command);
    }

    @Override
    public void detach() {
        vacate(false);
    }

    @Override
    public void close() {
        vacate(true);
    }

    private void vacate(boolean quit) {
        if (!vacated.getAndSet(true)) {
            session.vacate(quit);
        }
    }
}
