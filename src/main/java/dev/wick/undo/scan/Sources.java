package dev.wick.undo.scan;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import dev.wick.os.file.FileStat;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.FileSource;
import dev.wick.protocol.FileSource.Fate;
import dev.wick.undo.store.Change;
import dev.wick.undo.store.ObjectStore;
import dev.wick.undo.store.Version;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Notes what a command's files may have been made from, for {@link LastCopies}: what the command names, and what changed without
 * being stored. A stored file that it changed is not listed, because the step's own changes tell of it.
 */
public final class Sources {
    public static final long FOLDER = -1;

    private static final int MAX_SOURCES = 500;
    private static final List<String> KEEP_TIMES =
            Resources.json("undo.json").get("keepTimes").items(Json::text);

    private final Workspace workspace;
    private final ObjectStore store;
    private final long started;
    private final boolean keepsTimes;
    private final Map<String, FileSource> named = new TreeMap<>();

    /** Call it just before the command. {@code all} is the whole workspace. */
    Sources(Workspace workspace, ObjectStore store, Snapshot all, WatchedCommand command) {
        this.workspace = workspace;
        this.store = store;
        this.started = System.currentTimeMillis();
        this.keepsTimes = !command.line().contains("--remove-")
                && Stream.of(command.line().strip().split("\\s*(&&|[;|\n])+\\s*"))
                        .allMatch(part -> KEEP_TIMES.contains(part.split(" ", 2)[0]));
        for (Path path : command.read()) {
            String name = workspace.describe(path);
            Version stored = all.versions().getOrDefault(name, Version.NOTHING);
            FileStat.find(path)
                    .filter(stat -> (stat.isRegularFile() || stat.isDirectory())
                            && !workspace.root().startsWith(path))
                    .ifPresent(stat -> named.put(
                            name,
                            new FileSource(
                                    name,
                                    Fate.KEPT,
                                    stored.isFile() ? stored.content() : stampOf(stat),
                                    sizeOf(stat),
                                    "")));
        }
    }

    public static String stampOf(FileStat stat) {
        return sizeOf(stat) + " " + stat.modified();
    }

    /** {@code before} and {@code after} hold the paths that have changed, and {@code all} is the whole workspace afterwards. */
    List<FileSource> find(Snapshot before, Snapshot after, Mirror all, List<Change> changes) {
        Map<String, FileSource> sources = new TreeMap<>();
        List<Change> written = changes.stream().filter(Change::writesFile).toList();
        named.forEach((path, source) -> {
            boolean isGone = FileStat.find(workspace.root().resolve(path)).isEmpty();
            if (!before.versions().containsKey(path) && (isGone || !written.isEmpty())) {
                sources.put(path, isGone ? new FileSource(path, Fate.GONE, source.stamp(), source.size(), "") : source);
            }
        });
        addUnstored(before, after, sources);
        List<FileSource> found = new ArrayList<>(sources.values());
        if (!written.isEmpty()) {
            addUnnamed(written, before, all, found);
        }
        if (found.size() <= MAX_SOURCES) {
            return found;
        }
        // One unknown source stands for them all, and keeps everything that the command wrote.
        List<FileSource> first = new ArrayList<>(found.subList(0, MAX_SOURCES));
        if (found.stream()
                .skip(MAX_SOURCES)
                .anyMatch(source -> source.fate() == Fate.MOVED || source.fate() == Fate.GONE)) {
            first.add(new FileSource("", Fate.MOVED, "", FOLDER, ""));
        }
        return first;
    }

    /** What has only moved to another place that is not stored is safe there, since undo never touches it. */
    private void addUnstored(Snapshot before, Snapshot after, Map<String, FileSource> sources) {
        Map<List<Long>, String> arrived = new HashMap<>();
        after.skipped().forEach((path, stat) -> arrived.put(identityOf(stat), path));
        before.skipped().forEach((path, old) -> {
            String movedTo = arrived.get(identityOf(old));
            if (movedTo != null && !movedTo.equals(path)) {
                sources.remove(path);
                if (Change.nameOf(path).equals(".git")) {
                    sources.put(path, new FileSource(path, Fate.MOVED, stampOf(old), FOLDER, movedTo));
                }
            } else if (FileStat.find(workspace.root().resolve(path)).isEmpty()
                    && !after.skipped().containsKey(path)) {
                sources.put(
                        path,
                        new FileSource(path, Fate.GONE, stampOf(old), old.isSymbolicLink() ? 0 : sizeOf(old), ""));
            } else if (before.isRewritten(path, after)) {
                sources.putIfAbsent(path, new FileSource(path, Fate.CHANGED, stampOf(old), old.size(), ""));
            }
        });
    }

    /** A script may have copied a stored file, or moved in one that is older than the command from anywhere. */
    private void addUnnamed(List<Change> written, Snapshot before, Mirror all, List<FileSource> found) {
        Set<String> unexplained =
                written.stream().map(change -> change.after().content()).collect(Collectors.toCollection(HashSet::new));
        before.versions().values().forEach(old -> unexplained.remove(old.content()));
        Set<String> paths = written.stream().map(Change::path).collect(Collectors.toSet());
        Map<String, Long> made = written.stream()
                .collect(Collectors.groupingBy(change -> change.after().content(), Collectors.counting()));
        // Going through every file would make each command slower in a larger workspace.
        boolean hasOriginal =
                unexplained.stream().anyMatch(content -> all.copiesOf(content) > made.getOrDefault(content, 0L));
        Map<String, Version> candidates = hasOriginal ? all.now().versions() : Map.of();
        candidates.forEach((path, version) -> {
            if (version.isFile()
                    && !paths.contains(path)
                    && unexplained.remove(version.content())
                    && !named.containsKey(path)) {
                found.add(new FileSource(path, Fate.KEPT, version.content(), store.sizeOf(version.content()), ""));
            }
        });
        for (Change change : keepsTimes ? List.<Change>of() : written) {
            if (unexplained.contains(change.after().content())
                    && FileStat.find(workspace.root().resolve(change.path()))
                            .filter(this::isOlder)
                            .isPresent()) {
                found.add(new FileSource("", Fate.MOVED, "", FOLDER, change.path()));
            }
        }
    }

    /** A new file may get the inode of one that was just deleted. Nobody reports the time of an ignored folder. */
    private static List<Long> identityOf(FileStat stat) {
        return List.of(stat.inode(), stat.isDirectory() ? FOLDER : stat.modified());
    }

    private boolean isOlder(FileStat stat) {
        return TimeUnit.NANOSECONDS.toMillis(stat.modified()) < started - stat.tickMillis();
    }

    private static long sizeOf(FileStat stat) {
        return stat.isDirectory() ? FOLDER : stat.size();
    }
}
