package dev.wick.undo.store;

import dev.wick.base.Cancellation;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.FilesChanged.Cause;
import dev.wick.protocol.Event.FilesChanged.Details;
import dev.wick.protocol.Feed;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The agent's changes as the log tells them: which are in force, and which were undone and can be redone. */
public final class Timeline {
    /** What an undo of only some changes moves. It can be redone like any other, though no event has this number. */
    public static final List<Long> NO_STEP = List.of(0L);

    private static final int LABEL_LENGTH = 40;

    /** An undo or redo, and the numbers of the steps that it moved. One that stopped half-way has moved none. */
    public record Reversed(Cause cause, LoggedChanges step, List<Long> moved) {}

    private final NavigableMap<Long, LoggedChanges> inForce = new TreeMap<>();
    private final Map<Long, LoggedChanges> undone = new HashMap<>();
    private final Deque<Reversed> undos = new ArrayDeque<>();
    private final Map<Long, String> labels = new HashMap<>();
    /** For each path, the number of the last event whose changes to it the user has reviewed. */
    private final Map<String, Long> reviewedUpTo = new HashMap<>();
    /** By agent, within the present turn. */
    private final Map<String, Long> ownCheckpoints = new HashMap<>();

    /** Has begun and has not been seen to end. Any of its changes may or may not have been made. */
    private @Nullable Reversed unfinished;
    /** The changes of earlier tries at the same reversal, which the try that succeeds no longer needs to make. */
    private List<Change> earlierTries = List.of();

    /** At least the number of changes in force. */
    private int held;

    private long checkpoint;
    private long turn;
    private boolean turnIsNew;

    private final int maxChanges;

    private Timeline(int maxChanges) {
        this.maxChanges = maxChanges;
    }

    /** Reads the events after {@code seq}. Only the latest {@code maxChanges} changes are kept. */
    public static Timeline read(Feed feed, long seq, int maxChanges, Cancellation cancellation) throws Stopped {
        Timeline timeline = new Timeline(maxChanges);
        List<Entry> batch = feed.read(seq).entries();
        while (!batch.isEmpty()) {
            Stopped.check(cancellation);
            batch.forEach(timeline::accept);
            batch = feed.read(batch.get(batch.size() - 1).seq()).entries();
        }
        return timeline;
    }

    public void replaceSteps(UnaryOperator<LoggedChanges> change) {
        inForce.replaceAll((seq, step) -> change.apply(step));
    }

    /** The steps in force from an event on, oldest first. */
    public List<LoggedChanges> since(long from) {
        return List.copyOf(inForce.tailMap(from, true).values());
    }

    /** The steps from the latest checkpoint after which a file changed. */
    public List<LoggedChanges> latest() {
        return inForce.descendingMap().values().stream()
                .filter(LoggedChanges::mayHaveChangedFiles)
                .findFirst()
                .map(step -> since(step.checkpoint()))
                .orElse(List.of());
    }

    /** The steps in force, grouped by the message or checkpoint before them. The latest group comes first. */
    public List<List<LoggedChanges>> byCheckpoint() {
        NavigableMap<Long, List<LoggedChanges>> groups = new TreeMap<>();
        inForce.values()
                .forEach(step -> groups.computeIfAbsent(step.checkpoint(), key -> new ArrayList<>())
                        .add(step));
        return List.copyOf(groups.descendingMap().values());
    }

    /** The paths with changes in force that the user has not reviewed. */
    public Set<String> unreviewedPaths() {
        Set<String> paths = new HashSet<>();
        inForce.values()
                .forEach(step -> step.changes().stream()
                        .filter(change -> !isReviewed(step, change))
                        .forEach(change -> paths.add(change.path())));
        return paths;
    }

    /** The steps behind {@link #unreviewedPaths}, without what has been reviewed of those paths. */
    public List<LoggedChanges> unreviewed() {
        Set<String> paths = unreviewedPaths();
        return inForce.values().stream()
                .filter(step -> !step.changes().stream().allMatch(change -> isReviewed(step, change)))
                .map(step -> step.with(step.changes().stream()
                        .filter(change -> !isReviewed(step, change) || !paths.contains(change.path()))
                        .toList()))
                .toList();
    }

    /** Each path from before the first change in force that is surely the agent's to after the last, less what has been taken back of it. */
    public List<Change> net() {
        NavigableMap<Long, LoggedChanges> steps = new TreeMap<>(inForce);
        steps.replaceAll((seq, step) ->
                step.with(step.changes().stream().filter(step::isSurelyOwn).toList()));
        partialUndos().forEach(undo -> steps.put(undo.seq(), undo));
        Map<String, Change> net = new TreeMap<>();
        steps.forEach((seq, step) -> step.changes().forEach(change -> {
            Change first = net.get(change.path());
            if (first != null || inForce.containsKey(seq)) {
                net.put(
                        change.path(),
                        first == null ? change : new Change(change.path(), first.before(), change.after()));
            }
        }));
        return net.values().stream().filter(change -> !change.isEmpty()).toList();
    }

    /** The files that only changed while a command ran, without those that have been taken back. */
    public Set<String> doubtfulFiles() {
        Set<String> files = new TreeSet<>();
        Set<String> sure = new HashSet<>();
        for (LoggedChanges step : inForce.values()) {
            Set<String> takenBack = partlyUndoneAfter(step.seq());
            for (Change change : step.changes()) {
                if (step.isSurelyOwn(change)) {
                    sure.add(change.path());
                } else if (!change.before().isFolder()
                        && !change.after().isFolder()
                        && !takenBack.contains(change.path())) {
                    files.add(change.path());
                }
            }
        }
        files.removeAll(sure);
        return files;
    }

    public Set<String> partlyUndoneAfter(long seq) {
        return partialUndos()
                .filter(undo -> undo.seq() > seq)
                .flatMap(undo -> undo.changes().stream().map(Change::path))
                .collect(Collectors.toSet());
    }

    private Stream<LoggedChanges> partialUndos() {
        return undos.stream().filter(undo -> undo.moved().equals(NO_STEP)).map(Reversed::step);
    }

    private boolean isReviewed(LoggedChanges step, Change change) {
        return step.seq() <= reviewedUpTo.getOrDefault(change.path(), 0L);
    }

    /** What an agent may take back: this turn since its own checkpoint, and for a sub-agent only its own calls. */
    public List<LoggedChanges> ownedBy(String agent) {
        return since(ownCheckpoints.getOrDefault(agent, turn)).stream()
                .filter(step -> agent.equals(Entry.MAIN_AGENT) || step.agent().equals(agent))
                .toList();
    }

    public Optional<Reversed> latestUndo() {
        return Optional.ofNullable(undos.peek());
    }

    /** A reversal of this kind that stopped half-way, if no call has changed a file since. */
    public Optional<LoggedChanges> unfinished(Cause cause) {
        if (unfinished == null || unfinished.cause() != cause) {
            return Optional.empty();
        }
        return Optional.of(withEarlierTries(unfinished.step()));
    }

    public String labelOf(LoggedChanges step) {
        return labels.getOrDefault(step.checkpoint(), "");
    }

    private void accept(Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.TurnStarted) {
            turnIsNew = true;
            turn = entry.seq();
            ownCheckpoints.clear();
        } else if (event instanceof Event.UserSaid said && turnIsNew && entry.isMain()) {
            mark(entry.seq(), said.text());
        } else if (event instanceof Event.Checkpointed set) {
            mark(entry.seq(), set.label());
            ownCheckpoints.put(entry.agent(), entry.seq());
        } else if (event instanceof Event.Reviewed review) {
            Set<String> unfinishedPaths = new HashSet<>(review.unfinished());
            inForce.headMap(review.upTo(), true)
                    .values()
                    .forEach(step -> step.changes().stream()
                            .filter(change -> !unfinishedPaths.contains(change.path()))
                            .forEach(change -> reviewedUpTo.merge(change.path(), review.upTo(), Math::max)));
        } else if (event instanceof Event.ReversalStarted started) {
            earlierTries =
                    unfinished(started.cause()).map(LoggedChanges::changes).orElse(List.of());
            LoggedChanges planned = new LoggedChanges(
                    entry.seq(),
                    checkpoint,
                    entry.agent(),
                    entry.time(),
                    Change.of(started.changes()),
                    List.of(),
                    Details.NONE);
            unfinished = new Reversed(started.cause(), planned, List.of());
        } else if (event instanceof Event.FilesChanged changed) {
            LoggedChanges step = LoggedChanges.of(entry, checkpoint, changed);
            if (changed.cause() == Cause.CALL) {
                addCall(step);
            } else {
                addReversal(new Reversed(changed.cause(), step, changed.steps()));
            }
        }
    }

    private void addCall(LoggedChanges step) {
        Optional<LoggedChanges> standIn = step.details().started() == 0
                ? Optional.empty()
                : inForce.descendingMap().values().stream()
                        .takeWhile(other -> other.ended() >= step.details().started())
                        .filter(other -> other.details().cutShort()
                                && other.details().started() == step.details().started()
                                && other.agent().equals(step.agent()))
                        .findFirst();
        if (standIn.isPresent()) {
            LoggedChanges old = standIn.get();
            inForce.put(
                    old.seq(),
                    new LoggedChanges(
                            old.seq(),
                            old.checkpoint(),
                            step.agent(),
                            step.ended(),
                            step.changes(),
                            step.skipped(),
                            step.details()));
        } else {
            inForce.put(step.seq(), step);
        }
        if (step.mayHaveChangedFiles()) {
            unfinished = null;
        }
        held += step.changes().size();
        if (held > maxChanges) {
            forgetOldest();
        }
    }

    private void forgetOldest() {
        held = inForce.values().stream().mapToInt(step -> step.changes().size()).sum();
        for (Map.Entry<Long, LoggedChanges> oldest :
                inForce.headMap(inForce.lastKey()).entrySet()) {
            int size = oldest.getValue().changes().size();
            if (held > maxChanges && size > 0) {
                oldest.setValue(oldest.getValue().forgotten());
                held -= size;
            }
        }
    }

    private void addReversal(Reversed reversed) {
        if (reversed.step().details().cutShort()) {
            unfinished = reversed;
            return;
        }
        if (reversed.cause() == Cause.UNDO && !reversed.moved().isEmpty()) {
            move(reversed.moved(), inForce, undone);
            undos.push(new Reversed(Cause.UNDO, withEarlierTries(reversed.step()), reversed.moved()));
        } else if (!reversed.moved().isEmpty()) {
            move(reversed.moved(), undone, inForce);
            undos.poll();
        }
        unfinished = null;
        earlierTries = List.of();
    }

    private LoggedChanges withEarlierTries(LoggedChanges step) {
        Set<String> paths = step.changes().stream().map(Change::path).collect(Collectors.toSet());
        return step.with(Stream.concat(
                        earlierTries.stream().filter(change -> !paths.contains(change.path())), step.changes().stream())
                .toList());
    }

    private void mark(long at, String label) {
        checkpoint = at;
        turnIsNew = false;
        String line = label.strip().lines().findFirst().orElse("");
        boolean isLong = line.codePointCount(0, line.length()) > LABEL_LENGTH;
        labels.put(at, isLong ? line.substring(0, line.offsetByCodePoints(0, LABEL_LENGTH)) + "…" : line);
    }

    private static void move(List<Long> steps, Map<Long, LoggedChanges> from, Map<Long, LoggedChanges> to) {
        steps.stream().map(from::remove).filter(Objects::nonNull).forEach(step -> to.put(step.seq(), step));
    }
}
