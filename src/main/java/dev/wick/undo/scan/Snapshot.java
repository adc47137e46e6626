package dev.wick.undo.scan;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.os.file.FileStat;
import dev.wick.undo.store.Change;
import dev.wick.undo.store.Version;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The workspace at one moment, by relative path, or by absolute path in an added folder.
 *
 * @param skipped the files and folders that are seen and not stored: ignored, too large or unreadable
 */
record Snapshot(Map<String, Version> versions, Map<String, FileStat> skipped) {
    Snapshot() {
        this(new HashMap<>(), new HashMap<>());
    }

    /** A path that either side did not look at may have been there all along, so it is no change. */
    List<Change> changesTo(Snapshot after) {
        List<Change> changes = new ArrayList<>();
        versions.forEach((path, old) -> {
            Version now = after.versions.getOrDefault(path, Version.NOTHING);
            if (!now.equals(old) && !after.misses(path)) {
                changes.add(new Change(path, old, now));
            }
        });
        after.versions.forEach((path, now) -> {
            if (!versions.containsKey(path) && !misses(path)) {
                changes.add(new Change(path, Version.NOTHING, now));
            }
        });
        changes.sort(Comparator.comparing(Change::path));
        return changes;
    }

    /** What is known to have changed without being recorded. */
    List<Phrase> missedUntil(Snapshot after, Scanner scanner) {
        Map<String, FileStat> all = new TreeMap<>(skipped);
        all.putAll(after.skipped);
        List<Phrase> missed = new ArrayList<>();
        all.forEach((path, stat) -> {
            boolean isOnOneSide = skipped.containsKey(path) != after.skipped.containsKey(path);
            if ((isOnOneSide && !isUntouched(path, stat, after, scanner)) || isRewritten(path, after)) {
                missed.add(describe(path, stat));
            }
        });
        return missed;
    }

    /** A change of .gitignore moves a file into the snapshot or out of it, and leaves the file as it is. */
    private boolean isUntouched(String path, FileStat whileSkipped, Snapshot after, Scanner scanner) {
        Version stored = versions.get(path);
        if (stored != null) {
            return scanner.isStill(path, whileSkipped, stored);
        }
        return after.versions.containsKey(path)
                && FileStat.find(scanner.resolve(path)).equals(Optional.of(whileSkipped));
    }

    boolean isRewritten(String path, Snapshot after) {
        FileStat old = skipped.get(path);
        FileStat now = after.skipped.get(path);
        return old != null
                && now != null
                && old.isRegularFile()
                && (old.modified() != now.modified() || old.size() != now.size());
    }

    private static Phrase describe(String path, FileStat stat) {
        if (!Scanner.canName(path)) {
            return phrase("{0} (its name is not UTF-8)", path);
        }
        return stat.size() > Scanner.MAX_FILE_BYTES ? phrase("{0} (too large)", path) : phrase("{0} (ignored)", path);
    }

    private boolean misses(String path) {
        for (String at = path; !at.isEmpty(); at = Change.parentOf(at)) {
            if (skipped.containsKey(at)) {
                return true;
            }
        }
        return false;
    }
}
