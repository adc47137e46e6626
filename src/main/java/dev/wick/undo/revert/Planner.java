package dev.wick.undo.revert;

import static dev.wick.base.Phrase.phrase;
import static java.util.Objects.requireNonNull;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.IoFailure;
import dev.wick.os.file.FileStat;
import dev.wick.os.file.Workspace;
import dev.wick.undo.scan.Scanner;
import dev.wick.undo.store.Change;
import dev.wick.undo.store.LoggedChanges;
import dev.wick.undo.store.ObjectStore;
import dev.wick.undo.store.Stopped;
import dev.wick.undo.store.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Works out how to reverse steps in files that may have changed again since. It changes nothing in the workspace. */
public record Planner(Workspace workspace, Scanner scanner, ObjectStore store) {
    /** Adds to {@code plan}. A file with a conflict is left wholly alone. */
    void reverse(List<LoggedChanges> steps, Plan plan, Cancellation cancellation) throws Stopped {
        Map<String, List<Change>> byPath = new TreeMap<>();
        for (LoggedChanges step : steps) {
            step.changes()
                    .forEach(change -> byPath.computeIfAbsent(change.path(), path -> new ArrayList<>(1))
                            .add(0, change));
        }
        for (Map.Entry<String, List<Change>> newestFirst : byPath.entrySet()) {
            Stopped.check(cancellation);
            try {
                if (!plan.leavesAlone(newestFirst.getKey())) {
                    plan.add(reversal(newestFirst.getKey(), newestFirst.getValue(), plan));
                }
            } catch (IOException e) {
                plan.leaveAlone(newestFirst.getKey(), IoErrors.describe(e));
            }
        }
        keepLastCopies(steps, plan, cancellation);
    }

    /** Call it again if a part of the plan turns out to be impossible. */
    void keepLastCopies(List<LoggedChanges> steps, Plan plan, Cancellation cancellation) throws Stopped {
        LastCopies lastCopies = new LastCopies(workspace, this, steps, plan);
        lastCopies.keepRepositoriesWhole();
        // What one rule leaves alone can block another change, or make another file a last copy.
        boolean changed = true;
        while (changed) {
            changed = lastCopies.keep(cancellation) || dropBlocked(plan, cancellation);
        }
    }

    /** The files that have other names, which the changes do not cover. Each must get a new file, or those would change too. */
    Set<String> hardLinksToPart(List<Change> changes) {
        Map<List<Object>, List<String>> names = new HashMap<>();
        for (Change change : changes) {
            if (change.before().isFile() && change.after().isFile()) {
                FileStat.find(workspace.root().resolve(change.path()))
                        .filter(stat -> stat.links() > 1)
                        .ifPresent(stat -> names.computeIfAbsent(
                                        List.of(stat.links(), stat.inode(), change.after()), key -> new ArrayList<>())
                                .add(change.path()));
            }
        }
        Set<String> parted = new TreeSet<>();
        names.forEach((file, paths) -> parted.addAll(file.get(0).equals(paths.size()) ? List.of() : paths));
        return parted;
    }

    Version current(String path) throws IOException {
        Path folder = requireNonNull(workspace.root().resolve(path).getParent());
        if (!workspace.resolve(folder.toString()).equals(folder)
                || !(path.startsWith("/") || workspace.contains(folder))) {
            throw new IoFailure(phrase("its folder now leads somewhere else"));
        }
        return scanner.current(path);
    }

    private Change reversal(String path, List<Change> newestFirst, Plan plan) throws IOException {
        Version now = isBelowLinkToGo(path, plan) ? Version.NOTHING : current(path);
        Version wanted;
        try {
            wanted = reversed(now, newestFirst);
        } catch (IOException conflict) {
            // A review may have taken back lines that several of these changes made. Together they still merge.
            wanted = reversed(now, joined(newestFirst));
        }
        if (wanted.isFile() && !wanted.equals(now)) {
            store.get(wanted.content());
        }
        if (now.isFile() && !wanted.equals(now) && !store.has(now.content())) {
            throw new IoFailure(phrase(
                    "wick could not keep a copy of it first. Make room on the disk that holds wick's checkpoints"));
        }
        if (now.kind() != wanted.kind() && isInReadOnlyFolder(path, plan)) {
            throw new IoFailure(phrase("its folder is read-only"));
        }
        return new Change(path, now, wanted);
    }

    /** A folder that the plan changes itself is opened for the time. */
    private boolean isInReadOnlyFolder(String path, Plan plan) {
        Path folder = requireNonNull(workspace.root().resolve(path).getParent());
        return plan.changeTo(Change.parentOf(path)).isEmpty() && Files.isDirectory(folder) && !Files.isWritable(folder);
    }

    private Version reversed(Version now, List<Change> newestFirst) throws IOException {
        Version wanted = now;
        for (Change change : newestFirst) {
            wanted = reversed(wanted, change.after(), change.before());
        }
        return wanted;
    }

    /** Makes one change of those between which nobody else changed the file. */
    private static List<Change> joined(List<Change> newestFirst) {
        Deque<Change> joined = new ArrayDeque<>();
        for (Change change : newestFirst) {
            boolean joins = !joined.isEmpty() && joined.getLast().before().equals(change.after());
            joined.add(
                    joins
                            ? new Change(
                                    change.path(),
                                    change.before(),
                                    joined.removeLast().after())
                            : change);
        }
        return List.copyOf(joined);
    }

    /** Below a link that will be removed first, nothing is really there. */
    private static boolean isBelowLinkToGo(String path, Plan plan) {
        for (String at = Change.parentOf(path); !at.isEmpty(); at = Change.parentOf(at)) {
            if (plan.changeTo(at).filter(change -> change.before().isLink()).isPresent()) {
                return true;
            }
        }
        return false;
    }

    /** What {@code now} becomes when the change from {@code before} to {@code after} is taken out of it. */
    private Version reversed(Version now, Version after, Version before) throws IOException {
        if (now.isFolder() && before.isFolder()) {
            return now.mode() == after.mode() || !after.isFolder() ? orModeOf(before, now) : now;
        }
        if (now.equals(after) || now.equals(before) || (now.isFolder() && after.isFolder())) {
            return before;
        }
        if (!now.isFile() || !after.isFile() || !before.isFile()) {
            throw new IoFailure(
                    now.exists() ? phrase("it has been changed since") : phrase("it has been deleted since"));
        }
        int mode = now.mode() == after.mode() ? before.mode() : now.mode();
        if (now.content().equals(after.content()) || now.content().equals(before.content())) {
            return Version.file(mode, before.content());
        }
        if (after.content().equals(before.content())) {
            return Version.file(mode, now.content());
        }
        byte[] merged = Merge.of(store.get(after.content()), store.get(now.content()), store.get(before.content()))
                .orElseThrow(() -> new IoFailure(phrase("conflict: the same lines have been changed since")));
        return Version.file(mode, store.put(merged));
    }

    private static Version orModeOf(Version folder, Version fallback) {
        return folder.mode() == Version.NO_MODE ? fallback : folder;
    }

    /** Takes out the changes that something is in the way of. Returns whether it left anything alone. */
    private boolean dropBlocked(Plan plan, Cancellation cancellation) throws Stopped {
        boolean dropped = false;
        List<Change> changes = plan.changes();
        for (int i = changes.size() - 1; i >= 0; i--) {
            Stopped.check(cancellation);
            Change change = changes.get(i);
            if (change.after().exists() && hasFileForFolder(change.path(), plan)) {
                dropped |= plan.leaveAlone(change.path(), phrase("a file now stands where its folder was"));
            } else if (change.before().isFolder() && !change.after().isFolder() && !willBeEmpty(change.path(), plan)) {
                if (change.after().exists()) {
                    dropped |= plan.leaveAlone(change.path(), phrase("it is now a folder with other files in it"));
                } else {
                    plan.skip(change.path());
                }
            }
        }
        return dropped;
    }

    private boolean willBeEmpty(String folder, Plan plan) {
        String[] names = workspace.root().resolve(folder).toFile().list();
        return names != null
                && Stream.of(names)
                        .allMatch(name -> plan.changeTo(folder + "/" + name)
                                .filter(change -> !change.after().exists())
                                .isPresent());
    }

    private boolean hasFileForFolder(String path, Plan plan) {
        for (String at = Change.parentOf(path); !at.isEmpty(); at = Change.parentOf(at)) {
            Optional<Change> planned = plan.changeTo(at);
            if (planned.isPresent()
                    && planned.get().after().exists()
                    && !planned.get().after().isFolder()) {
                return true;
            }
            if (planned.isPresent() && planned.get().before().isLink()) {
                return false;
            }
            if (planned.isEmpty()
                    && FileStat.find(workspace.root().resolve(at))
                            .filter(stat -> !stat.isDirectory())
                            .isPresent()) {
                return true;
            }
        }
        return false;
    }
}
