package dev.wick.undo.scan;

import static java.util.Objects.requireNonNull;

import dev.wick.base.Cancellation;
import dev.wick.os.file.FileStat;
import dev.wick.os.file.FileTree;
import dev.wick.undo.store.Change;
import dev.wick.undo.store.Stopped;
import dev.wick.undo.store.Version;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of the workspace that is brought up to date by scanning only what the system reports as changed. Where
 * there are no such reports, it scans everything.
 *
 * <p>Linux does not report a write through a memory map, or through a hard link in another folder. So files that are
 * likely to be written in these ways are checked at every update, and {@link #unreported} checks all the others later.
 */
final class Mirror implements AutoCloseable {
    private final Scanner scanner;
    private final List<Path> folders;
    private final FolderWatch watch;
    private final Snapshot now = new Snapshot();

    /** How many files have each content. */
    private final Map<String, Integer> copies = new HashMap<>();

    private final Set<String> alwaysChecked = new HashSet<>();
    /** That of a call which never ran goes away with its comparison. */
    private final Set<Look> looks = Collections.newSetFromMap(new WeakHashMap<>());

    private List<Object> surroundings = List.of();
    /** Never less than the true size: what is scanned again counts again. */
    private Scanner.Size size = Scanner.Size.NONE;
    /** False until a scan has ended, and again if one has failed. */
    private boolean isWhole;

    Mirror(Scanner scanner, List<Path> folders, FolderWatch watch) {
        this.scanner = scanner;
        this.folders = folders;
        this.watch = watch;
    }

    /** What has changed from one moment on, so that a call costs only as much as it changes. */
    final class Look {
        /** Only the paths that have changed, as they were. */
        final Snapshot before = new Snapshot();

        private final Set<String> paths = new HashSet<>();

        /** Ends the look, and returns the same paths as they are. Update the mirror first. */
        Snapshot after() {
            looks.remove(this);
            Snapshot after = new Snapshot();
            paths.forEach(path -> copy(path, after));
            return after;
        }

        private void include(String path) {
            if (paths.add(path)) {
                copy(path, before);
            }
        }

        private void copy(String path, Snapshot to) {
            to.versions().compute(path, (key, none) -> now.versions().get(path));
            to.skipped().compute(path, (key, none) -> now.skipped().get(path));
        }
    }

    /** Begins a look at the workspace as the last update found it. */
    Look look() {
        Look look = new Look();
        looks.add(look);
        return look;
    }

    List<Path> folders() {
        return folders;
    }

    /** Only for reading, and only until the next update. */
    Snapshot now() {
        return now;
    }

    int copiesOf(String content) {
        return copies.getOrDefault(content, 0);
    }

    boolean isWhole() {
        return isWhole;
    }

    /** Whether an update relies on reports, and so can miss a write that has none. */
    boolean isWatching() {
        return isWhole && watch.isOn();
    }

    /** Takes in all that has been reported up to this moment, and checks the {@code named} paths whether or not they were. */
    void update(Collection<String> named, Cancellation cancellation) throws IOException {
        List<Object> earlier = surroundings;
        surroundings = scanner.surroundings(folders);
        Optional<Set<Path>> reported = watch.changes();
        if (!isWhole || reported.isEmpty() || !surroundings.equals(earlier)) {
            scanEverything(cancellation);
            return;
        }
        Set<Path> changed = reported.get();
        for (Collection<String> paths : List.of(named, alwaysChecked)) {
            for (String path : paths) {
                if (mayDiffer(path)) {
                    changed.add(scanner.resolve(path));
                }
            }
        }
        if (!changed.isEmpty()) {
            rescan(changed, cancellation);
        }
    }

    /** Finds the changes to these files that have not been reported. Such a file is checked at every update from then on. */
    List<Change> unreported(Collection<String> paths, Cancellation cancellation) throws IOException {
        Set<String> suspects = new HashSet<>();
        for (String path : isWatching() ? paths : List.<String>of()) {
            Stopped.check(cancellation);
            if (!alwaysChecked.contains(path) && now.versions().containsKey(path) && mayDiffer(path)) {
                suspects.add(path);
            }
        }
        if (suspects.isEmpty()) {
            return List.of();
        }
        update(List.of(), cancellation);
        if (suspects.stream().noneMatch(this::mayDiffer)) {
            return List.of();
        }
        Look look = look();
        update(suspects, cancellation);
        Snapshot after = look.after();
        List<Change> changes = look.before.changesTo(after).stream()
                .filter(change -> suspects.contains(change.path()))
                .toList();
        changes.forEach(change -> alwaysChecked.add(change.path()));
        return changes;
    }

    @Override
    public void close() {
        watch.close();
    }

    /** Whether a file, or anything that is not stored, is no longer what the mirror has, as far as its times tell. */
    private boolean mayDiffer(String path) {
        Version version = now.versions().getOrDefault(path, Version.NOTHING);
        FileStat uncovered = now.skipped().get(path);
        if (uncovered == null && (!version.exists() || version.isFolder())) {
            return false;
        }
        FileStat stat = FileStat.find(scanner.resolve(path)).orElse(FileStat.UNKNOWN);
        if (stat.isSymbolicLink() && Change.nameOf(path).equals(FileTree.IGNORE_FILE)) {
            return true;
        }
        if (uncovered != null) {
            return !uncovered.equals(stat);
        }
        return version.isFile() && !scanner.isStill(path, stat, version);
    }

    void scanEverything(Cancellation cancellation) throws IOException {
        isWhole = false;
        watch.remove(folder -> true);
        take(scanner.everything(folders, watch::add, cancellation), everyPath());
    }

    private void rescan(Set<Path> changed, Cancellation cancellation) throws IOException {
        Set<String> names = new HashSet<>();
        for (Path path : changed) {
            Path part = path.endsWith(FileTree.IGNORE_FILE) ? requireNonNull(path.getParent()) : path;
            while (!Scanner.canName(String.valueOf(part))) {
                part = requireNonNull(part.getParent());
            }
            if (holdsFolder(part)) {
                scanEverything(cancellation);
                return;
            }
            names.add(scanner.relative(part));
        }
        List<String> tops = names.stream()
                .filter(name -> !isWithinAny(Change.parentOf(name), names))
                .toList();
        List<String> covered = tops;
        isWhole = false;
        if (tops.stream()
                .anyMatch(name ->
                        now.versions().getOrDefault(name, Version.NOTHING).isFolder())) {
            covered = everyPath().stream()
                    .filter(path -> isWithinAny(path, names))
                    .toList();
            watch.remove(folder -> isWithinAny(scanner.relative(folder), names));
        }
        try {
            take(
                    scanner.parts(
                            folders, tops.stream().map(scanner::resolve).toList(), size, watch::add, cancellation),
                    covered);
        } catch (Scanner.TooLarge perhaps) {
            scanEverything(cancellation);
        }
    }

    private boolean holdsFolder(Path path) {
        return folders.stream().anyMatch(folder -> folder.startsWith(path));
    }

    /** Puts a scan in the place of the paths that it has {@code covered}. */
    private void take(Scanner.Scan scan, List<String> covered) {
        Snapshot fresh = scan.snapshot();
        for (Collection<String> paths :
                List.of(covered, fresh.versions().keySet(), fresh.skipped().keySet())) {
            paths.forEach(path ->
                    set(path, fresh.versions().get(path), fresh.skipped().get(path)));
        }
        alwaysChecked.addAll(scan.linked());
        size = scan.size();
        isWhole = true;
    }

    private void set(String path, @Nullable Version version, @Nullable FileStat skipped) {
        if (Objects.equals(version, now.versions().get(path))
                && Objects.equals(skipped, now.skipped().get(path))) {
            return;
        }
        looks.forEach(look -> look.include(path));
        count(now.versions().get(path), -1);
        count(version, 1);
        now.versions().compute(path, (key, old) -> version);
        now.skipped().compute(path, (key, old) -> skipped);
        if (version == null && skipped == null) {
            alwaysChecked.remove(path);
        }
    }

    private void count(@Nullable Version version, int more) {
        if (version != null && version.isFile()) {
            copies.merge(version.content(), more, (old, added) -> old + added == 0 ? null : old + added);
        }
    }

    private List<String> everyPath() {
        List<String> paths = new ArrayList<>(now.versions().keySet());
        paths.addAll(now.skipped().keySet());

        return paths;
    }

    private static boolean isWithinAny(String path, Set<String> tops) {
        for (String at = path; !at.isEmpty(); at = Change.parentOf(at)) {
            if (tops.contains(at)) {
                return true;
            }
        }
        return false;
    }
}
