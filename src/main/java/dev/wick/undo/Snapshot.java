package dev.wick.undo;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.os.file.FileStat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The workspace at one moment, by relative path, or by absolute path in an added folder.
 *
 * @param skipped the files and folders that are ignored or cannot be read
 * @param oversized the files that are too large to store
 */
record Snapshot(Map<String, Version> versions, Map<String, FileStat> skipped, Map<String, FileStat> oversized) {

    Snapshot() {
        this(new HashMap<>(), new HashMap<>(), new HashMap<>());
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
    List<Phrase> missedUntil(Snapshot after) {
        Stream<String> large = Stream.concat(oversized.keySet().stream(), after.oversized.keySet().stream())
                .filter(path -> !Objects.equals(oversized.get(path), after.oversized.get(path)));
        Stream<String> ignored = Stream.concat(skipped.keySet().stream(), after.skipped.keySet().stream())
                .filter(path ->
                        skipped.containsKey(path) != after.skipped.containsKey(path) || isRewritten(path, after));
        return Stream.concat(
                        large.map(path -> phrase("{0} (too large)", path)),
                        ignored.map(path -> phrase("{0} (ignored)", path)))
                .distinct()
                .sorted(Comparator.comparing(Phrase::english))
                .toList();
    }

    /** Everything that was seen and not stored. */
    Map<String, FileStat> uncovered() {
        Map<String, FileStat> all = new TreeMap<>(skipped);
        all.putAll(oversized);
        return all;
    }

    private boolean isRewritten(String path, Snapshot after) {
        FileStat old = skipped.get(path);
        FileStat now = after.skipped.get(path);
        return old != null && now != null && old.isRegularFile() && old.modified() != now.modified();
    }

    private boolean misses(String path) {
        for (String at = path; !at.isEmpty(); at = Change.parentOf(at)) {
            if (skipped.containsKey(at)) {
                return true;
            }
        }
        return oversized.containsKey(path);
    }
}
