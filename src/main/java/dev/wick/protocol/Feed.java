package dev.wick.protocol;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The reading side of the event bus. Each reader keeps its own position, so none can hold up another. */
public interface Feed {
    /** Returns a bounded batch of the entries numbered above {@code seq}, without waiting. */
    Update read(long seq);

    /** The number of the latest entry, or 0. */
    long lastSeq();

    /** Waits until there is something that an {@link Update} with this revision did not hold. */
    void await(long revision) throws InterruptedException;

    /** Waits for an entry numbered above {@code seq}, for a reader that does not show streams. */
    void awaitEvent(long seq) throws InterruptedException;

    /** Looks an earlier event up, so that readers need not keep large outputs. */
    Optional<Event> event(long seq);

    /** Passes on every entry above {@code seq} that is there now, and returns the number of the last. */
    default long forEachAfter(long seq, Consumer<Entry> reader) {
        long last = seq;
        for (List<Entry> batch = read(last).entries();
                !batch.isEmpty();
                batch = read(last).entries()) {
            batch.forEach(reader);
            last = batch.get(batch.size() - 1).seq();
        }
        return last;
    }

    default <E extends Event> Optional<E> event(long seq, Class<E> kind) {
        return event(seq).filter(kind::isInstance).map(kind::cast);
    }
}
