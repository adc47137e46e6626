package dev.wick.agent.model;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.LocalClock;
import dev.wick.base.Phrase;
import dev.wick.protocol.Event;
import dev.wick.provider.ProviderException;
import dev.wick.provider.ProviderException.Kind;
import dev.wick.session.EventBus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * What a session does when a model cannot answer and quick retries have not helped: another model that the user has listed takes over,
 * or wick waits. All the session's agents share it.
 */
public final class Outages {
    private static final Duration PATIENCE = Duration.ofHours(1);
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(10);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    /** A phone's sleep stops timers and not the clock, so the clock is read again this often. */
    private static final long CLOCK_MILLIS = 60_000;

    /** A model that is left alone until {@code retryAt}. It is worth waiting for until {@code hopeUntil}. */
    private record Down(ProviderException failure, long retryAt, long hopeUntil, int failures) {}

    private final EventBus bus;
    private final BooleanSupplier isPatient;
    private final List<Models> fallbacks;
    private final LongSupplier clock;
    private final Map<String, Down> down = new ConcurrentHashMap<>();
    private final Set<Cancellation> waits = ConcurrentHashMap.newKeySet();
    private Event.Outage shown = Event.Outage.NONE;

    /** {@code isPatient} tells whether anyone may come back to the session, so that waiting makes sense. */
    public Outages(EventBus bus, Models models, BooleanSupplier isPatient) {
        this(bus, models, isPatient, System::currentTimeMillis);
    }

    Outages(EventBus bus, Models models, BooleanSupplier isPatient, LongSupplier clock) {
        this.bus = bus;
        this.isPatient = isPatient;
        this.clock = clock;
        this.fallbacks = models.fallbacks(problem -> bus.publish(Event.warning(problem)));
    }

    public boolean isWaiting() {
        return !waits.isEmpty();
    }

    /** The user has chosen another model. */
    public void endWait() {
        down.clear();
        waits.forEach(Cancellation::cancel);
    }

    /** With nothing to take over, the next message tries at once. */
    public synchronized void endTurn() {
        if (shown.standIn().isEmpty()) {
            down.clear();
        }
        shown = Event.Outage.NONE;
    }

    /** The first of {@code wanted} and the fallbacks that may answer now. If there is none, it waits for one, or throws. */
    Models choose(Models wanted, Cancellation cancellation) throws ProviderException {
        while (true) {
            long now = clock.getAsLong();
            List<Down> all = new ArrayList<>();
            for (Models each :
                    Stream.concat(Stream.of(wanted), fallbacks.stream()).toList()) {
                Down state = down.get(nameOf(each));
                if (state == null || state.retryAt() <= now) {
                    announce(each.equals(wanted) ? "" : nameOf(each), all);
                    return each;
                }
                all.add(state);
            }
            List<Down> hopeful = all.stream()
                    .filter(state -> isPatient.getAsBoolean() && state.retryAt() <= state.hopeUntil())
                    .toList();
            if (hopeful.isEmpty()) {
                down.clear();
                throw all.get(0).failure();
            }
            await(hopeful, cancellation);
        }
    }

    /** Returns false if neither time nor another model can help. Any refusal by a fallback only takes that one out. */
    boolean noteFailure(Models models, ProviderException failure) {
        boolean isFallback = fallbacks.contains(models);
        boolean mayPass = failure.kind() == Kind.UNAVAILABLE;
        boolean isItsOwn = failure.kind() == Kind.NO_CREDIT
                || failure.kind() == Kind.UNREACHABLE
                || (isFallback
                        && (failure.kind() == Kind.KEY_REFUSED
                                || failure.error().isPresent()));
        if (!mayPass && !isItsOwn) {
            return false;
        }
        long now = clock.getAsLong();
        Down before = down.get(nameOf(models));
        int failures = before == null ? 0 : before.failures();
        long pause = mayPass
                ? Math.min(LONGEST_PAUSE.toMillis(), FIRST_PAUSE.toMillis() << Math.min(failures, 10))
                : LONGEST_PAUSE.toMillis();
        long stated = failure.retryAfter().toMillis();
        long hopeUntil = before == null || before.hopeUntil() == 0 ? now + PATIENCE.toMillis() : before.hopeUntil();
        if (stated > LONGEST_PAUSE.toMillis()) {
            hopeUntil = now + stated + PATIENCE.toMillis();
        }
        down.put(
                nameOf(models),
                new Down(failure, now + Math.max(pause, stated), mayPass ? hopeUntil : 0, failures + 1));
        if (isFallback && before == null) {
            bus.publish(Event.warning(phrase(
                    "{0} cannot take over. {1}",
                    nameOf(models), failure.explanation().firstLine())));
        }
        return true;
    }

    synchronized void noteSuccess(Models models, boolean isWanted) {
        boolean wasDown = down.remove(nameOf(models)) != null;
        if (wasDown && isWanted) {
            bus.publish(Event.info(phrase("{0} answers again.", nameOf(models))));
        }
        show(new Event.Outage(isWanted ? "" : nameOf(models), 0));
    }

    /** A model that is known to be down gets one try, and one that has a fallback gets few. */
    boolean wantsRetry(Models models, int retries) {
        return !down.containsKey(nameOf(models)) && (fallbacks.isEmpty() || retries < 4);
    }

    /** Returns false if it was cancelled, or if the user has chosen another model. */
    boolean sleepUntil(long time, Cancellation cancellation) {
        return sleepUntil(time, () -> {}, cancellation);
    }

    /** {@code announce} runs once the wait can be ended, since the user may act on it at once. */
    private boolean sleepUntil(long time, Runnable announce, Cancellation cancellation) {
        Cancellation own = new Cancellation();
        waits.add(own);
        Cancellation.Registration link = cancellation.onCancel(own::cancel);
        try (link) {
            announce.run();
            for (long left = time - clock.getAsLong(); left > 0; left = time - clock.getAsLong()) {
                if (!own.sleep(Duration.ofMillis(Math.min(left, CLOCK_MILLIS)))) {
                    return false;
                }
            }
            return !own.isCancelled();
        } finally {
            waits.remove(own);
        }
    }

    private void await(List<Down> hopeful, Cancellation cancellation) throws ProviderException {
        Down next =
                hopeful.stream().min(Comparator.comparingLong(Down::retryAt)).orElseThrow();
        if (!sleepUntil(next.retryAt(), () -> announceWait(next), cancellation)) {
            show(Event.Outage.NONE);
        }
        if (cancellation.isCancelled()) {
            throw ProviderException.cancelled();
        }
    }

    private void announceWait(Down next) {
        boolean isStated = next.failure().retryAfter().compareTo(FIRST_PAUSE) > 0;
        long until = isStated ? next.retryAt() : next.hopeUntil();
        if (show(new Event.Outage("", until))) {
            Phrase plan = isStated
                    ? phrase("wick waits until {0}, and then goes on.", LocalClock.show(until))
                    : phrase("wick keeps trying until {0}.", LocalClock.show(until));
            bus.publish(Event.warning(Phrase.join(
                    "\n",
                    List.of(
                            next.failure().explanation().firstLine(),
                            Phrase.sentences(
                                    plan, phrase("To end the wait, stop the turn or choose another model."))))));
        }
    }

    private void announce(String standIn, List<Down> passedOver) {
        if (!standIn.isEmpty() && show(new Event.Outage(standIn, 0))) {
            bus.publish(Event.warning(Phrase.join(
                    "\n",
                    List.of(
                            passedOver.get(0).failure().explanation().firstLine(),
                            phrase("{0} takes over.", standIn)))));
        }
    }

    /** Returns whether it is news. */
    private synchronized boolean show(Event.Outage state) {
        boolean isNews = !state.equals(shown);
        shown = state;
        if (isNews) {
            bus.publish(state);
        }
        return isNews;
    }

    private static String nameOf(Models models) {
        Event.ModelSelected model = models.selected();
        return model.model().isEmpty() ? model.backend() : model.backend() + ":" + model.model();
    }
}
