package dev.wick.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Threads;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.TurnEnded.Outcome;
import dev.wick.session.EventBus;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs one turn at a time on the agent's thread, and holds what the user says meanwhile. */
public final class Jobs {
    private static final Duration WIND_DOWN = Duration.ofSeconds(3);

    /** The messages that have not been passed on to the model yet. */
    public final class Inbox {
        private final List<Command.Say> first;

        private Inbox(List<Command.Say> first) {
            this.first = new ArrayList<>(first);
        }

        List<Command.Say> take() {
            List<Command.Say> next = new ArrayList<>(first);
            first.clear();
            next.addAll(takeWaiting());
            return next;
        }

        boolean hasMessages() {
            synchronized (Jobs.this) {
                return !waiting.isEmpty();
            }
        }
    }

    public interface Turn {
        Event.TurnEnded run(Inbox inbox, Cancellation cancellation);
    }

    private record Job(Function<Cancellation, Event.TurnEnded> work, Cancellation cancellation) {}

    private final EventBus bus;
    private final Turn turn;
    /** The first is running. */
    private final Deque<Job> jobs = new ArrayDeque<>();

    private final List<Command.Say> waiting = new ArrayList<>();
    private @Nullable Thread worker;
    private boolean closed;

    public Jobs(EventBus bus, Turn turn) {
        this.bus = bus;
        this.turn = turn;
    }

    public synchronized boolean isBusy() {
        return jobs.stream().anyMatch(job -> !job.cancellation().isCancelled());
    }

    /** Unlike {@link #isBusy}, also while an interrupted turn winds down. */
    public synchronized boolean isWorking() {
        return !jobs.isEmpty();
    }

    public synchronized void say(Command.Say message) {
        if (isBusy()) {
            waiting.add(message);
            bus.publish(new Event.QueueChanged(waitingTexts(), List.of()));
        } else {
            startTurn(List.of(message));
        }
    }

    public synchronized void add(Function<Cancellation, Event.TurnEnded> work) {
        if (closed) {
            return;
        }
        jobs.add(new Job(work, new Cancellation()));
        if (jobs.size() == 1) {
            worker = Threads.start("agent", this::work);
        }
    }

    public synchronized void takeBack() {
        if (!waiting.isEmpty()) {
            bus.publish(new Event.QueueChanged(List.of(), waitingTexts()));
            waiting.clear();
        }
    }

    public synchronized void interrupt() {
        takeBack();
        jobs.forEach(job -> job.cancellation().cancel());
    }

    /** Interrupts, and gives the running turn a moment to record how it ended. */
    public void close() {
        Thread running;
        synchronized (this) {
            closed = true;
            jobs.forEach(job -> job.cancellation().cancel()); // what waits stays in the log, and resuming hands it back
            running = worker;
        }
        try {
            if (running != null && !running.equals(Thread.currentThread())) {
                running.join(WIND_DOWN.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** A turn of its own, after any that is running. */
    void startTurn(List<Command.Say> messages) {
        add(cancellation -> turn.run(new Inbox(messages), cancellation));
    }

    private List<String> waitingTexts() {
        return waiting.stream().map(Command.Say::text).toList();
    }

    private synchronized List<Command.Say> takeWaiting() {
        List<Command.Say> taken = List.copyOf(waiting);
        waiting.clear();
        if (!taken.isEmpty()) {
            bus.publish(new Event.QueueChanged(List.of(), List.of()));
        }
        return taken;
    }

    private void work() {
        for (Job job = first(); job != null; ) {
            bus.publish(new Event.TurnStarted());
            job = finish(run(job));
        }
    }

    /** A bug ends this turn, and leaves the session ready for the next. */
    private static Event.TurnEnded run(Job job) {
        try {
            return job.work().apply(job.cancellation());
        } catch (RuntimeException | Error failure) {
            job.cancellation().cancel();
            Threads.report(failure);
            return new Event.TurnEnded(Outcome.FAILED, phrase("The turn ended because of a bug in wick."));
        }
    }

    private synchronized @Nullable Job first() {
        return jobs.peek();
    }

    /** Under one lock, so that a message is either part of this turn or the start of the next. Returns the next job. */
    private synchronized @Nullable Job finish(Event.TurnEnded ending) {
        if (!closed && jobs.size() == 1 && !waiting.isEmpty()) {
            if (ending.outcome() == Outcome.DONE) {
                startTurn(takeWaiting());
            } else {
                takeBack();
            }
        }
        jobs.remove();
        bus.publish(ending);
        return jobs.peek();
    }
}
