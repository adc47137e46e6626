package dev.wick.undo.revert;

import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.undo.store.Change;
import dev.wick.undo.store.LoggedChanges;
import dev.wick.undo.store.UndoEvents;
import dev.wick.undo.store.Version;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** What the other sessions in the workspace have surely written while this one's commands ran, as their logs tell. */
public final class OtherSessions {
    private record Write(LoggedChanges step, Change change) {}

    private final Map<String, List<Write>> byPath = new HashMap<>();

    public OtherSessions(UndoEvents log, List<LoggedChanges> ownSteps) throws IOException {
        OptionalLong firstCommand = ownSteps.stream()
                .filter(step -> !step.details().exact() && !step.changes().isEmpty())
                .mapToLong(step -> step.details().started())
                .filter(started -> started > 0)
                .min();
        for (Entry entry :
                firstCommand.isEmpty() ? List.<Entry>of() : log.changesOfOthersSince(firstCommand.getAsLong())) {
            if (entry.event() instanceof Event.FilesChanged changed) {
                LoggedChanges step = LoggedChanges.of(entry, 0, changed);
                step.changes().stream()
                        .filter(step::isSurelyOwn)
                        .forEach(change -> byPath.computeIfAbsent(change.path(), path -> new ArrayList<>())
                                .add(new Write(step, change)));
            }
        }
    }

    /** The step without the changes that are wholly theirs. One that both may have made is no longer surely its own. */
    public LoggedChanges takenOutOf(LoggedChanges step) {
        if (step.details().exact() || byPath.isEmpty()) {
            return step;
        }
        List<Change> left = new ArrayList<>();
        Set<String> named = new HashSet<>(step.named());
        for (Change change : step.changes()) {
            List<Write> theirs = byPath.getOrDefault(change.path(), List.of()).stream()
                    .filter(write -> write.step().overlaps(step))
                    .sorted(Comparator.comparingLong(write -> write.step().ended()))
                    .toList();
            // Of two commands that both name a file, either may have written it.
            boolean isWhollyTheirs = (!step.isSurelyOwn(change)
                            || theirs.stream()
                                    .allMatch(write -> write.step().details().exact()))
                    && addUpTo(theirs, change);
            if (!isWhollyTheirs) {
                left.add(change);
            }
            if (!theirs.isEmpty()) {
                named.remove(change.path());
            }
        }
        return step.with(left, named);
    }

    /** Whether each write starts where the last ended, so that nobody else has written in between. */
    private static boolean addUpTo(List<Write> writes, Change whole) {
        Version version = whole.before();
        for (Write write : writes) {
            if (!write.change().before().equals(version)) {
                return false;
            }
            version = write.change().after();
        }
        return version.equals(whole.after());
    }
}
