package dev.wick.agent;

import dev.wick.policy.shell.CheckCommands;
import dev.wick.protocol.CheckResult;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.FileDelta;
import dev.wick.protocol.Preview;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Follows one turn in the log: which checks ran, and which files changed when. */
public final class TurnRecord {
    /** {@code started} is when the call that made it began, and {@code logged} when wick found it. */
    private record Edit(FileDelta delta, long started, long logged, boolean isNamed) {}

    private final Feed feed;
    private final List<Edit> edits = new ArrayList<>();
    private Optional<Event.CheckRan> check = Optional.empty();
    private long seq;

    /** For the turn that begins now. */
    public TurnRecord(Feed feed) {
        this.feed = feed;
        this.seq = feed.lastSeq();
    }

    Optional<Event.CheckRan> lastCheck() {
        catchUp();
        return check;
    }

    /** What each file that the turn has changed holds now. */
    Map<String, String> changedFiles() {
        catchUp();
        return net(edit -> true);
    }

    /** Empty if the turn has neither changed a file nor run a check. */
    public Optional<CheckResult> result(Preview.Checklist todo) {
        Set<String> changed = changedFiles().keySet();
        if (changed.isEmpty() && check.isEmpty()) {
            return Optional.empty();
        }
        String command = check.map(Event.CheckRan::command).orElse("");
        List<String> since = check.map(
                        ran -> List.copyOf(net(edit -> follows(edit, ran)).keySet()))
                .orElse(List.of());
        List<String> open = todo.items().stream()
                .filter(item -> item.status() != Preview.Status.DONE)
                .map(Preview.Item::text)
                .toList();
        return Optional.of(new CheckResult(
                command,
                check.map(Event.CheckRan::exit).orElse(0),
                since,
                changed.stream().filter(CheckCommands.filesOf(command)).toList(),
                open));
    }

    /** What the check's own command line names may have changed after it, unless the check was the line's last command. */
    private static boolean follows(Edit edit, Event.CheckRan ran) {
        return edit.started() > ran.started() || (!ran.isLast() && edit.isNamed() && edit.logged() > ran.started());
    }

    /** Leaves out folders, and files that are as they were. */
    private Map<String, String> net(Predicate<Edit> counts) {
        Map<String, String> first = new HashMap<>();
        Map<String, String> last = new TreeMap<>();
        for (Edit edit : edits) {
            if (counts.test(edit)) {
                first.putIfAbsent(edit.delta().path(), edit.delta().fileBefore());
                last.put(edit.delta().path(), edit.delta().fileAfter());
            }
        }
        last.entrySet()
                .removeIf(file ->
                        file.getValue().equals(first.get(file.getKey())) || CheckCommands.isLeftover(file.getKey()));
        return last;
    }

    private void catchUp() {
        seq = feed.forEachAfter(seq, entry -> {
            if (entry.event() instanceof Event.CheckRan ran) {
                check = Optional.of(ran);
            } else if (entry.event() instanceof Event.FilesChanged changed) {
                long started = changed.details().started() == 0
                        ? entry.time()
                        : changed.details().started();
                Set<String> named = Set.copyOf(changed.details().named());
                changed.changes()
                        .forEach(delta ->
                                edits.add(new Edit(delta, started, entry.time(), named.contains(delta.path()))));
            }
        });
    }
}
