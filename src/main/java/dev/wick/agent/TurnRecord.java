package dev.wick.agent;

import dev.wick.policy.shell.CheckCommands;
import dev.wick.protocol.CheckResult;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.FileDelta;
import dev.wick.protocol.Goal;
import dev.wick.protocol.Preview;
import dev.wick.undo.scan.WatchedCommand;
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
    private record Edit(FileDelta delta, long started, long logged, String command) {}

    private final Feed feed;
    private final List<Edit> edits = new ArrayList<>();
    private Optional<Event.CheckRan> check = Optional.empty();

    /** The last check, unless that only builds and has passed after a test that failed. */
    private Optional<Event.CheckRan> reported = Optional.empty();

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

    /** What each file that the turn has changed holds now, apart from what {@code line} writes, such as a report. */
    Map<String, String> filesChangedWithout(String line) {
        catchUp();
        String logged = WatchedCommand.shortened(line);
        return net(edit -> !edit.command().equals(logged));
    }

    /** Empty if the turn has neither changed a file nor run a check. */
    public Optional<CheckResult> result(Preview.Checklist todo) {
        catchUp();
        Set<String> changed = net(edit -> true).keySet();
        if (changed.isEmpty() && check.isEmpty()) {
            return Optional.empty();
        }
        String command = reported.map(Event.CheckRan::command).orElse("");
        List<String> since = reported.map(
                        ran -> List.copyOf(net(edit -> follows(edit, ran)).keySet()))
                .orElse(List.of());
        List<String> open = todo.items().stream()
                .filter(item -> item.status() != Preview.Status.DONE)
                .map(Preview.Item::text)
                .toList();
        return Optional.of(new CheckResult(
                command,
                reported.map(Event.CheckRan::exit).orElse(0),
                since,
                changed.stream().filter(CheckCommands.filesOf(command)).toList(),
                open));
    }

    /** What changed during the check's own command line may have changed after it, unless the check was the line's last command. */
    private static boolean follows(Edit edit, Event.CheckRan ran) {
        return edit.started() > ran.started() || (!ran.isLast() && edit.logged() > ran.started());
    }

    private static boolean hasFailedDespite(Event.CheckRan earlier, Event.CheckRan later) {
        return earlier.exit() != 0
                && later.exit() == 0
                && CheckCommands.onlyBuilds(later.command())
                && !CheckCommands.onlyBuilds(earlier.command());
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
                reported = reported.filter(earlier -> hasFailedDespite(earlier, ran))
                        .or(() -> check);
            } else if (entry.event() instanceof Event.GoalSet set && set.goal().status() == Goal.Status.MET) {
                reported = check;
            } else if (entry.event() instanceof Event.FilesChanged changed) {
                long started = changed.details().started() == 0
                        ? entry.time()
                        : changed.details().started();

                changed.changes()
                        .forEach(delta -> edits.add(new Edit(
                                delta, started, entry.time(), changed.details().command())));
            }
        });
    }
}
