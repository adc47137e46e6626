package dev.wick.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Threads;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Reminder;
import dev.wick.session.Session;
import dev.wick.tool.ToolException;
import dev.wick.tool.agent.Remind;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** Starts turns at the times that the log holds. Its thread runs only while there is a reminder. */
public final class Reminders implements Remind.Schedule, AutoCloseable {
    static final int MAX_AT_ONCE = 10;
    /** After this many turns with no word from the user, nobody may be reading any more. */
    static final int MAX_UNANSWERED = 500;

    private final Session session;
    private final Jobs jobs;
    private final LongSupplier clock;
    private final Lock changing = new ReentrantLock();
    private final AtomicInteger unanswered = new AtomicInteger();
    private Cancellation timer = new Cancellation();
    private int lastNumber;
    private boolean closed;
    private volatile boolean pending;

    public Reminders(Session session, Jobs jobs, LongSupplier clock) {
        this.session = session;
        this.jobs = jobs;
        this.clock = clock;
    }

    /** Takes up a stored session's reminders. One whose time has passed is shown, and not run. */
    public void resume() {
        change(() -> {
            for (Reminder reminder : all()) {
                if (reminder.due() <= clock.getAsLong()) {
                    session.bus()
                            .publish(Event.warning(phrase(
                                    "This reminder came while wick was not running, so it did not run: {0}",
                                    reminder.text())));
                    advance(reminder);
                }
            }
        });
    }

    List<Reminder> all() {
        return session.conversation().reminders();
    }

    public boolean arePending() {
        return pending;
    }

    public void userSpoke() {
        unanswered.set(0);
    }

    @Override
    public boolean isReminding() {
        return unanswered.get() > 0;
    }

    @Override
    public void add(long seconds, boolean repeats, String text) throws ToolException {
        if (all().size() >= MAX_AT_ONCE) {
            throw new ToolException("There are " + MAX_AT_ONCE + " reminders already. Cancel one first.");
        }
        change(() -> {
            lastNumber = 1 + all().stream().mapToInt(Reminder::number).reduce(lastNumber, Math::max);
            session.bus()
                    .publish(new Event.ReminderSet(
                            new Reminder(lastNumber, clock.getAsLong() + 1000 * seconds, repeats ? seconds : 0, text)));
        });
    }

    @Override
    public boolean cancel(String text) {
        return cancel(reminder -> reminder.text().equals(text));
    }

    /** Returns whether there was any. */
    public boolean cancel(Predicate<Reminder> which) {
        List<Reminder> chosen = all().stream().filter(which).toList();
        change(() -> chosen.forEach(this::end));
        return !chosen.isEmpty();
    }

    /** Starts the turns whose time has come. A repeating reminder skips a time at which the session is busy. */
    void fire() {
        change(() -> {
            for (Reminder reminder : all()) {
                if (reminder.due() > clock.getAsLong()) {
                    continue;
                }
                if (unanswered.get() >= MAX_UNANSWERED) {
                    session.bus()
                            .publish(Event.warning(phrase(
                                    "A reminder was ended, because {0} have come since your last message: {1}",
                                    MAX_UNANSWERED, reminder.text())));
                    end(reminder);
                    continue;
                }
                if (reminder.repeatSeconds() == 0 || !jobs.isWorking()) {
                    unanswered.incrementAndGet();
                    String label = reminder.repeatSeconds() == 0 ? "[Reminder] " : "[Reminder, repeating] ";
                    jobs.startTurn(List.of(Command.Say.with("", label + reminder.text()))); // the model wrote it
                }
                advance(reminder);
            }
        });
    }

    @Override
    public void close() {
        change(() -> closed = true);
    }

    private void advance(Reminder reminder) {
        if (reminder.repeatSeconds() == 0) {
            end(reminder);
        } else {
            long due = clock.getAsLong() + 1000 * reminder.repeatSeconds();
            session.bus()
                    .publish(new Event.ReminderSet(
                            new Reminder(reminder.number(), due, reminder.repeatSeconds(), reminder.text())));
        }
    }

    /** Whoever the event wakes must already see whether a reminder is left. */
    private void end(Reminder reminder) {
        pending = all().stream().anyMatch(other -> other.number() != reminder.number());
        session.bus().publish(new Event.ReminderEnded(reminder.number()));
    }

    private void change(Runnable work) {
        changing.lock();
        try {
            if (!closed) {
                work.run();
            }
            timer.cancel();
            OptionalLong next = closed
                    ? OptionalLong.empty()
                    : all().stream().mapToLong(Reminder::due).min();
            pending = next.isPresent();
            if (pending) {
                Cancellation own = new Cancellation();
                timer = own;
                Threads.start("reminder", () -> await(next.getAsLong(), own));
            }
        } finally {
            changing.unlock();
        }
    }

    /** A phone's sleep stops timers and not the clock, so the clock is read again every minute. */
    private void await(long due, Cancellation own) {
        while (own.sleep(Duration.ofMillis(Math.max(0, Math.min(60_000, due - clock.getAsLong()))))) {
            if (clock.getAsLong() >= due) {
                fire();
            }
        }
    }
}
