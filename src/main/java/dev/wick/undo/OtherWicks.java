package dev.wick.undo;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Takes out of a command's step what another wick wrote in the same workspace while the command ran. */
final class OtherWicks {
    private static final Phrase REASON = phrase("another wick changed it while the command ran");

    private final List<Step> theirs = new ArrayList<>();

    OtherWicks(List<Entry> entries) {
        for (Entry entry : entries) {
            if (entry.event() instanceof Event.FilesChanged changed) {
                theirs.add(Step.of(entry, 0, changed));
            }
        }
        theirs.sort(Comparator.comparingLong(Step::ended));
    }

    /** Where the two cannot be told apart, the file is left alone in {@code plan}. Adds the paths to {@code spared}. */
    Step without(Step mine, Plan plan, Set<String> spared) {
        Map<String, Change> changes = new TreeMap<>();
        mine.changes().forEach(change -> changes.put(change.path(), change));
        for (Step other : theirs) {
            for (Change their : owns(other, mine) ? other.changes() : List.<Change>of()) {
                Change my = changes.get(their.path());
                if (my == null
                        || my.isEmpty()
                        || their.after().equals(my.before())
                        || their.before().equals(my.after())) {
                    continue;
                }
                if (their.before().equals(my.before())) {
                    changes.put(my.path(), new Change(my.path(), their.after(), my.after()));
                } else if (their.after().equals(my.after())) {
                    changes.put(my.path(), new Change(my.path(), my.before(), their.before()));
                } else {
                    plan.leaveAlone(my.path(), REASON);
                }
                spared.add(my.path());
            }
        }
        return mine.with(
                changes.values().stream().filter(change -> !change.isEmpty()).toList());
    }

    /**
     * Two commands that overlap both record a change, and it is taken to be the shorter one's. A fork's copy of this very
     * step is no shorter.
     */
    private static boolean owns(Step other, Step mine) {
        long myStart = mine.details().started();
        long theirStart = other.details().started();
        if (mine.details().exact()
                || myStart == 0
                || theirStart == 0
                || other.ended() < myStart
                || theirStart > mine.ended()) {
            return false;
        }
        return other.details().exact() || other.ended() - theirStart < mine.ended() - myStart;
    }
}
