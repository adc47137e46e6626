package dev.wick.undo;

import dev.wick.protocol.FileDelta;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The workspace at one moment, by relative path.
 *
 * @param skipped ignored and unreadable files and folders
 * @param oversized the size and time of each file that is too large to store
 */
record Snapshot(Map<String, Version> versions, Set<String> skipped, Map<String, String> oversized) {
    /** A path that either side did not look at may have been there all along, so it is no change. */
    List<FileDelta> changesTo(Snapshot after) {
        List<FileDelta> changes = new ArrayList<>();
        versions.forEach((path, old) -> {
            Version now = after.versions.getOrDefault(path, Version.NOTHING);
            if (!now.text().equals(old.text()) && !after.misses(path)) {
                changes.add(new FileDelta(path, old.text(), now.text()));
            }
        });
        after.versions.forEach((path, now) -> {
            if (!versions.containsKey(path) && !misses(path)) {
                changes.add(new FileDelta(path, "", now.text()));
            }
        });
        changes.sort(Comparator.comparing(FileDelta::path));
        return changes;
    }

    /** What is known to have changed without being recorded. */
    List<String> missedUntil(Snapshot after) {
        Stream<String> large = Stream.concat(oversized.keySet().stream(), after.oversized.keySet().stream())
                .filter(path -> !Objects.equals(oversized.get(path), after.oversized.get(path)));
        Stream<String> ignored = Stream.concat(skipped.stream(), after.skipped.stream())
                .filter(path -> skipped.contains(path) != after.skipped.contains(path));
        return Stream.concat(large.map(path -> path + " (too large)"), ignored.map(path -> path + " (ignored)"))
                .distinct()
                .sorted()
                .toList();
    }

    private boolean misses(String path) {
        for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
            if (skipped.contains(path.substring(0, end))) {
                return true;
            }
        }
        return oversized.containsKey(path);
    }
}
