package dev.wick.session;

import static dev.wick.base.Phrase.phrase;
import static java.util.Objects.requireNonNull;

import dev.wick.base.IoErrors;
import dev.wick.base.IoFailure;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Live;
import dev.wick.protocol.Secrets;
import dev.wick.protocol.Update;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The numbered log of one session, and the text that is still streaming. Publishing never waits for a reader, and no reader's code runs here. The monitor guards only
 * what is in memory, so a reader that has caught up never waits for the disk. Events that are safely in the journal leave memory, so a long session stays small.
 */
public final class EventBus implements Feed, AutoCloseable {
    private static final int CACHE_BYTES = 1 << 20;

    /** At least one of {@code entry} and {@code place} is set. */
    private static final class Slot {
        volatile @Nullable Entry entry;

        volatile Journal.@Nullable Place place;

        int bytes() {
            Journal.Place saved = place;
            return saved == null ? 0 : saved.length();
        }
    }

    private final Journal journal;
    /** Whoever holds it has the journal, and publishes the next event. It is taken before the monitor, never under it. */
    private final Lock writing = new ReentrantLock();

    private final NavigableMap<Long, Slot> slots = new TreeMap<>();
    private final Deque<Slot> unsaved = new ArrayDeque<>();
    private final Deque<Slot> cached = new ArrayDeque<>();
    private final Map<String, Map<Live.Kind, StringBuilder>> streamsByAgent = new LinkedHashMap<>();
    private volatile Secrets secrets = Secrets.NONE;
    private long cachedBytes;
    private long revision;
    /** False until the first turn, so that opening wick and quitting leaves no log and changes none. */
    private boolean saving;

    private volatile boolean closed;

    public EventBus(Journal journal) {
        this.journal = journal;
    }

    /** Takes in a stored session before anything is published, showing each event to {@code reader}. Returns the damaged lines. */
    List<Integer> load(Consumer<Entry> reader) throws IOException {
        return journal.replay((stored, place) -> {
            Slot slot = new Slot();
            slot.place = place;
            long seq = Math.max(stored.seq(), lastSeq() + 1); // a damaged number must not hide an event
            show(seq, slot);
            reader.accept(numbered(stored, seq));
        });
    }

    /** Masks these in all that is published from now on, and so in the log, on screen and in requests. */
    public void conceal(Secrets known) {
        secrets = known;
    }

    /** For text that goes into a request without passing through the log. */
    public String concealed(String text) {
        return secrets.mask(text);
    }

    /** Publishes as the main agent. */
    public void publish(Event event) {
        publish(Entry.MAIN_AGENT, event);
    }

    void publish(String agent, Event event) {
        publish(agent, () -> event);
    }

    /** No other event comes between the call of {@code next}, which must be quick, and the event that it returns. */
    public void publish(String agent, Supplier<Event> next) {
        writing.lock();
        try {
            Entry entry = secrets.mask(new Entry(lastSeq() + 1, System.currentTimeMillis(), agent, next.get()));
            Event event = entry.event();
            Slot slot = new Slot();
            slot.entry = entry;
            unsaved.add(slot);
            saving |= event instanceof Event.TurnStarted || event instanceof Event.ReminderEnded;
            try {
                save();
            } catch (IOException e) {
                // The event waits in memory. The agent calls save() before each step, and stops if it still fails.
            }
            synchronized (this) {
                if (event instanceof Event.Replied
                        || event instanceof Event.ToolFinished
                        || event instanceof Event.ContextAdded
                        || event instanceof Event.TurnEnded) {
                    streamsByAgent.remove(agent);
                }
                show(entry.seq(), slot);
            }
        } finally {
            writing.unlock();
        }
    }

    /** Writes any events that are not yet in the journal. */
    public void save() throws IOException {
        writing.lock();
        try {
            while (saving && !closed && !unsaved.isEmpty()) {
                Slot slot = unsaved.element();
                slot.place = journal.append(requireNonNull(slot.entry));
                cached.add(unsaved.remove());
                cachedBytes += slot.bytes();
            }
            while (cachedBytes > CACHE_BYTES && cached.size() > 1) {
                Slot oldest = cached.remove();
                cachedBytes -= oldest.bytes();
                oldest.entry = null;
            }
        } finally {
            writing.unlock();
        }
    }

    synchronized void appendLive(String agent, Live.Kind kind, String delta) {
        streamsOf(agent).computeIfAbsent(kind, key -> new StringBuilder()).append(delta);
        changed();
    }

    synchronized void replaceLive(String agent, Live.Kind kind, String text) {
        streamsOf(agent).put(kind, new StringBuilder(text));
        changed();
    }

    synchronized void clearLive(String agent) {
        streamsByAgent.remove(agent);
        changed();
    }

    synchronized String live(String agent, Live.Kind kind) {
        return streamsOf(agent).getOrDefault(kind, new StringBuilder()).toString();
    }

    public Path file() {
        return journal.file();
    }

    public boolean isClosed() {
        return closed;
    }

    @Override
    public synchronized long lastSeq() {
        return slots.isEmpty() ? 0 : slots.lastKey();
    }

    @Override
    public Update read(long seq) {
        Map<Long, Slot> batch = new LinkedHashMap<>();
        List<Live> live = new ArrayList<>();
        long reached = takeBatch(seq, batch, live);
        List<Entry> entries = new ArrayList<>();
        batch.forEach((number, slot) -> entries.add(entry(number, slot)));
        live.replaceAll(stream -> new Live(stream.agent(), stream.kind(), secrets.mask(stream.text())));
        return new Update(reached, entries, live);
    }

    /** Returns the revision, or -1 if more is left. No revision is -1, so that await() will return at once. */
    private synchronized long takeBatch(long seq, Map<Long, Slot> batch, List<Live> live) {
        long bytes = 0;
        for (Map.Entry<Long, Slot> slot : slots.tailMap(seq, false).entrySet()) {
            if (bytes > CACHE_BYTES) {
                return -1;
            }
            batch.put(slot.getKey(), slot.getValue());
            bytes += slot.getValue().bytes();
        }
        streamsByAgent.forEach(
                (agent, streams) -> streams.forEach((kind, text) -> live.add(new Live(agent, kind, text.toString()))));
        return revision;
    }

    @Override
    public synchronized void await(long seen) throws InterruptedException {
        while (revision == seen) {
            wait();
        }
    }

    @Override
    public synchronized void awaitEvent(long seq) throws InterruptedException {
        while (lastSeq() <= seq) {
            wait();
        }
    }

    @Override
    public Optional<Event> event(long seq) {
        return slot(seq).map(slot -> entry(seq, slot).event());
    }

    @Override
    public void close() {
        writing.lock();
        try {
            closed = true;
            journal.close();
        } catch (IOException e) {
            // Nothing is buffered, so nothing is lost.
        } finally {
            writing.unlock();
        }
        changed();
    }

    private synchronized Optional<Slot> slot(long seq) {
        return Optional.ofNullable(slots.get(seq));
    }

    private synchronized void show(long seq, Slot slot) {
        slots.put(seq, slot);
        changed();
    }

    private Map<Live.Kind, StringBuilder> streamsOf(String agent) {
        return streamsByAgent.computeIfAbsent(agent, key -> new EnumMap<>(Live.Kind.class));
    }

    private Entry entry(long seq, Slot slot) {
        Entry inMemory = slot.entry;
        if (inMemory != null) {
            return inMemory;
        }
        writing.lock();
        try {
            return numbered(
                    journal.read(requireNonNull(slot.place))
                            .orElseThrow(() -> new IoFailure(phrase("the file was changed"))),
                    seq);
        } catch (IOException e) {
            return new Entry(
                    seq,
                    0,
                    Entry.MAIN_AGENT,
                    Event.warning(
                            phrase("Cannot read event {0} from {1}: {2}", seq, journal.file(), IoErrors.describe(e))));
        } finally {
            writing.unlock();
        }
    }

    private static Entry numbered(Entry entry, long seq) {
        return new Entry(seq, entry.time(), entry.agent(), entry.event());
    }

    private synchronized void changed() {
        revision++;
        notifyAll();
    }
}
