package dev.wick.undo;

import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** The agent's changes as the log tells them: which are in force, and which were undone and can be redone. */
final class Timeline {
    /** {@code seq} is the event's, and {@code checkpoint} that of the message or checkpoint before it. The call took {@code millis}. */
    record Step(long seq, long checkpoint, long millis, Event.FilesChanged change) {}

    private final Feed feed;
    private final NavigableMap<Long, Step> inForce = new TreeMap<>();
    private final Map<Long, Step> undone = new HashMap<>();
    private final Deque<Step> undos = new ArrayDeque<>();
    private final Map<Long, String> labels = new HashMap<>();
    private long seq;
    private long checkpoint;
    private long callStarted;
    private boolean checkpointIsExplicit;
    private boolean turnIsNew;

    Timeline(Feed feed) {
        this.feed = feed;
    }

    /** The steps in force from an event on, oldest first. */
    List<Step> since(long from) {
        catchUp();
        return List.copyOf(inForce.tailMap(from, true).values());
    }

    /** The steps of the latest checkpoint that changed a file; none if the model has set one since, and {@code stopsThere}. */
    List<Step> latest(boolean stopsThere) {
        Optional<Long> last = since(0).stream()
                .filter(step -> !step.change().changes().isEmpty())
                .map(Step::checkpoint)
                .reduce((first, second) -> second);
        return last.filter(found -> !stopsThere || !checkpointIsExplicit || found == checkpoint)
                .map(this::since)
                .orElse(List.of());
    }

    Optional<Step> latestUndo() {
        catchUp();
        return Optional.ofNullable(undos.peek());
    }

    String labelOf(Step step) {
        return labels.getOrDefault(step.checkpoint(), "");
    }

    private void catchUp() {
        seq = feed.forEachAfter(seq, this::accept);
    }

    private void accept(Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.TurnStarted) {
            turnIsNew = true;
        } else if (event instanceof Event.UserSaid said && turnIsNew && entry.isMain()) {
            mark(entry.seq(), said.text(), false);
        } else if (event instanceof Event.ToolStarted) {
            callStarted = entry.time();
        } else if (event instanceof Event.Checkpointed set) {
            mark(entry.seq(), set.label(), true);
        } else if (event instanceof Event.FilesChanged change) {
            Step step = new Step(
                    entry.seq(),
                    checkpoint,
                    change.cause() == Event.FilesChanged.Cause.CALL && callStarted > 0 ? entry.time() - callStarted : 0,
                    change);
            switch (change.cause()) {
                case CALL -> inForce.put(step.seq(), step);
                case UNDO -> {
                    move(change.steps(), inForce, undone);
                    undos.push(step);
                }
                case REDO -> {
                    move(change.steps(), undone, inForce);
                    undos.poll();
                }
            }
        }
    }

    private void mark(long at, String label, boolean explicit) {
        checkpoint = at;
        checkpointIsExplicit = explicit;
        turnIsNew = false;
        String line = label.strip().lines().findFirst().orElse("");
        labels.put(
                at,
                line.codePointCount(0, line.length()) > 40
                        ? line.substring(0, line.offsetByCodePoints(0, 40)) + "…"
                        : line);
    }

    private static void move(List<Long> steps, Map<Long, Step> from, Map<Long, Step> to) {
        steps.stream().map(from::remove).filter(Objects::nonNull).forEach(step -> to.put(step.seq(), step));
    }
}
