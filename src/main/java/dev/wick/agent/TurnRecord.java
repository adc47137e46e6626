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
import java.util.stream.Collectors;

/** Follows one turn in the log: which checks ran, and which files changed when. */
public final class TurnRecord {
    /** {@code started} is when the call that made it began, and {@code logged} when wick found it. */
    private record Edit(FileDelta delta, long started, long logged, String command) {}

    private record Ran(Event.CheckRan check, long ended) {}

    private final Feed feed;
    private final List<Edit> edits = new ArrayList<>();
    private Optional<Ran> last = Optional.empty();

    /** The last check that does more than build. */
    private Optional<Ran> test = Optional.empty();

    private long seq;

    /** For the turn that begins now. */
    public TurnRecord(Feed feed) {
        this.feed = feed;
        this.seq = feed.lastSeq();
    }

    /** The paths that file tools have written. */
    public Set<String> written() {
        catchUp();
        return edits.stream()
                .filter(edit -> edit.command().isEmpty())
                .map(edit -> edit.delta().path())
                .collect(Collectors.toSet());
    }

    Optional<Event.CheckRan> lastCheck() {
        catchUp();
        return last.map(Ran::check);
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
        if (changed.isEmpty() && last.isEmpty()) {
            return Optional.empty();
        }
        // A build that passes does not replace a test that has failed.
        Optional<Ran> reported = test.filter(ran ->
                        ran.check().exit() != 0 && last.orElseThrow().check().exit() == 0)
                .or(() -> last);
        String command = reported.map(ran -> ran.check().command()).orElse("");
        List<String> since = reported.map(
                        ran -> List.copyOf(net(edit -> follows(edit, ran)).keySet()))
                .orElse(List.of());
        List<String> open = todo.items().stream()
                .filter(item -> item.status() != Preview.Status.DONE)
                .map(Preview.Item::text)
                .toList();
        return Optional.of(new CheckResult(
                command,
                reported.map(ran -> ran.check().exit()).orElse(0),
                since,
                changed.stream().filter(CheckCommands.filesOf(command)).toList(),
                open,
                reported.map(ran -> ran.check().line()).orElse("")));
    }

    /** What changed during the check's own command line may have changed after it, unless the check was the line's last command. */
    private static boolean follows(Edit edit, Ran ran) {
        Event.CheckRan check = ran.check();
        if (!check.isLast()) {
            return edit.logged() > check.started();
        }
        boolean isOwnInBackground =
                edit.started() <= ran.ended() && edit.command().contains(check.command());
        return edit.started() > check.started() && !isOwnInBackground;
    }

    /** Leaves out folders, and files that are as they were. */
    private Map<String, String> net(Predicate<Edit> counts) {
        Map<String, String> first = new HashMap<>();
        Map<String, String> latest = new TreeMap<>();
        for (Edit edit : edits) {
            if (counts.test(edit)) {
                first.putIfAbsent(edit.delta().path(), edit.delta().fileBefore());
                latest.put(edit.delta().path(), edit.delta().fileAfter());
            }
        }
        latest.entrySet()
                .removeIf(file ->
                        file.getValue().equals(first.get(file.getKey())) || CheckCommands.isLeftover(file.getKey()));
        return latest;
    }

    private void catchUp() {
        seq = feed.forEachAfter(seq, entry -> {
            if (entry.event() instanceof Event.CheckRan ran) {
                last = Optional.of(new Ran(ran, entry.time()));
                test = CheckCommands.onlyBuilds(ran.command()) ? test : last;
            } else if (entry.event() instanceof Event.GoalSet set && set.goal().status() == Goal.Status.MET) {
                test = last;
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
