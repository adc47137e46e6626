package dev.wick.undo.revert;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.undo.store.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What a reversal will do to each path, and what it leaves alone and why. */
public final class Plan {
    private final NavigableMap<String, Change> changes = new TreeMap<>();
    private final Map<String, Integer> hunksTaken = new HashMap<>();
    private final Set<String> reversed = new HashSet<>();
    private final Map<String, Phrase> reasons = new TreeMap<>();

    /** The path can be taken back, though that may need no change. */
    void add(Change change) {
        reversed.add(change.path());
        if (!change.isEmpty()) {
            changes.put(change.path(), change);
        }
    }

    /** Takes back only {@code hunks} of the file's changes. */
    void addPart(Change change, int hunks) {
        add(change);
        hunksTaken.put(change.path(), hunks);
    }

    /** 0 if all of the file's changes are taken back. */
    int hunksTakenFrom(String path) {
        return hunksTaken.getOrDefault(path, 0);
    }

    /** Returns whether this is news. The first reason given for a path is kept. */
    boolean leaveAlone(String path, Phrase reason) {
        reversed.remove(path);
        changes.remove(path);
        return reasons.putIfAbsent(path, reason) == null;
    }

    /** Leaves a path alone because the user did not choose it, which needs no explanation. */
    void hold(String path) {
        leaveAlone(path, Phrase.NONE);
    }

    /** For a folder that must stay because of what is in it, which needs no explanation. */
    void skip(String path) {
        changes.remove(path);
    }

    /** By path, so a folder comes before its content. */
    public List<Change> changes() {
        return List.copyOf(changes.values());
    }

    Optional<Change> changeTo(String path) {
        return Optional.ofNullable(changes.get(path));
    }

    /** The paths to be changed that are {@code top} or lie in it. */
    List<String> pathsWithin(String top) {
        return changes.subMap(top, top + "0").keySet().stream()
                .filter(path -> Change.isWithin(path, top))
                .toList();
    }

    boolean reverses(String path) {
        return reversed.contains(path);
    }

    public boolean leavesAlone(String path) {
        return reasons.containsKey(path);
    }

    boolean isExplained(String path) {
        return !reasons.getOrDefault(path, Phrase.NONE).isEmpty();
    }

    /** One sentence for each reason. */
    List<Phrase> explanations() {
        return explanations(path -> true);
    }

    List<Phrase> explanations(Predicate<String> paths) {
        Map<Phrase, List<String>> byReason = new LinkedHashMap<>();
        reasons.forEach((path, reason) -> {
            if (paths.test(path)) {
                byReason.computeIfAbsent(reason, key -> new ArrayList<>()).add(path);
            }
        });
        byReason.remove(Phrase.NONE);
        List<Phrase> lines = new ArrayList<>();
        byReason.forEach(
                (reason, names) -> lines.add(phrase("Left alone: {0}: {1}.", ChangeList.listed(names), reason)));
        return lines;
    }
}
