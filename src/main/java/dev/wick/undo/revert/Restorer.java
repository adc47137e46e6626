package dev.wick.undo.revert;

import static dev.wick.base.Phrase.phrase;
import static java.util.Objects.requireNonNull;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.IoFailure;
import dev.wick.os.file.FileStat;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.file.Workspace;
import dev.wick.undo.store.Change;
import dev.wick.undo.store.LoggedChanges;
import dev.wick.undo.store.ObjectStore;
import dev.wick.undo.store.Stopped;
import dev.wick.undo.store.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Makes a plan's changes. Files are put back before any is replaced or removed, so a moved file is never missing from both of its
 * places. A change that fails is left out, together with those that would then remove a last copy.
 */
public record Restorer(Workspace workspace, Planner planner, ObjectStore store) {
    /** So many have one cause, such as a full disk. */
    private static final int MAX_FAILURES = 100;

    private static final int OWNER_ALL = 0700;
    private static final int OWNER_WRITE = 0200;

    /** The plan is that for {@code steps}, and gains the reason for each failure. Each change is given to {@code onDone} when it has been made. */
    public void apply(Plan plan, List<LoggedChanges> steps, Consumer<Change> onDone, Cancellation cancellation)
            throws IOException {
        List<Change> changes = plan.changes();
        Set<String> parted = planner.hardLinksToPart(changes);
        Set<Change> done = new HashSet<>();
        Set<String> foldersToReplace = changes.stream()
                .filter(change -> change.before().isFolder()
                        && change.after().exists()
                        && !change.after().isFolder())
                .map(Change::path)
                .collect(Collectors.toSet());
        List<Change> inTheWay = new ArrayList<>();
        List<Change> additions = new ArrayList<>();
        List<Change> replacements = new ArrayList<>();
        List<Change> removals = new ArrayList<>();
        for (Change change : changes) {
            if (change.before().isFile() && change.after().isFile()) {
                replacements.add(change);
            } else if (change.after().exists()) {
                additions.add(change);
            } else if (foldersToReplace.stream().anyMatch(folder -> Change.isWithin(change.path(), folder))) {
                inTheWay.add(change);
            } else {
                removals.add(change);
            }
        }
        Collections.reverse(inTheWay);
        Collections.reverse(removals);
        int failures = 0;
        try {
            for (Change change : changes) {
                if (change.before().isFolder()) {
                    succeeds(
                            change,
                            plan,
                            () -> setMode(change.path(), change.before().mode() | OWNER_ALL));
                }
            }
            for (List<Change> phase : List.of(inTheWay, additions, replacements, removals)) {
                for (Change change : phase) {
                    Stopped.check(cancellation);
                    if (plan.changeTo(change.path()).isEmpty()) {
                        continue;
                    }
                    if (succeeds(change, plan, () -> make(change, parted.contains(change.path())))) {
                        done.add(change);
                        onDone.accept(change);
                    } else if (++failures == MAX_FAILURES) {
                        throw new IoFailure(phrase("{0} of them failed", failures));
                    } else if (change.after().isFile()) {
                        planner.keepLastCopies(steps, plan, cancellation);
                    }
                }
            }
        } finally {
            closeFolders(changes, done);
        }
    }

    /** Folders get their modes last and deepest first, since a mode may forbid writing into one. */
    private void closeFolders(List<Change> changes, Set<Change> done) throws IOException {
        for (int i = changes.size() - 1; i >= 0; i--) {
            Change change = changes.get(i);
            Version there = done.contains(change) ? change.after() : change.before();
            if (there.isFolder()
                    && there.mode() != Version.NO_MODE
                    && Files.isDirectory(pathOf(change), LinkOption.NOFOLLOW_LINKS)) {
                setMode(change.path(), there.mode());
            }
        }
    }

    private interface Work {
        void run() throws IOException;
    }

    private static boolean succeeds(Change change, Plan plan, Work work) {
        try {
            work.run();
            return true;
        } catch (IOException e) {
            plan.leaveAlone(change.path(), IoErrors.describe(e));
            return false;
        }
    }

    private void make(Change change, boolean partsLink) throws IOException {
        Version now = planner.current(change.path());
        if (now.isFile() && now.equals(change.after())) {
            return; // it is another name of a file that has just been restored
        }
        if (!now.equals(change.before()) && !(now.isFolder() && change.before().isFolder())) {
            throw new IoFailure(phrase("it changed after the preview"));
        }
        put(change, partsLink);
    }

    private void put(Change change, boolean partsLink) throws IOException {
        Path path = pathOf(change);
        Version now = change.before();
        Version wanted = change.after();
        byte[] content = wanted.isFile() ? store.get(wanted.content()) : new byte[0];
        if (now.kind() != wanted.kind() || now.isLink()) {
            Files.deleteIfExists(path);
        }
        if (wanted.isFile()) {
            if (partsLink) {
                SafeFiles.writeLike(path, path, content);
            } else if (!now.isFile()) {
                SafeFiles.createCopy(path, content);
            } else if (!now.content().equals(wanted.content())) {
                if (!Files.isWritable(path)) {
                    setMode(change.path(), now.mode() | OWNER_WRITE);
                }
                SafeFiles.write(path, content);
            }
            setMode(change.path(), wanted.mode());
        } else if (wanted.isLink()) {
            Files.createDirectories(requireNonNull(path.getParent()));
            Files.createSymbolicLink(path, Path.of(wanted.content()));
        } else if (wanted.isFolder()) {
            Files.createDirectories(path);
            if (wanted.mode() != Version.NO_MODE) {
                setMode(change.path(), wanted.mode() | OWNER_ALL);
            }
        }
    }

    /** Some file systems, such as Android's shared storage, refuse every change of mode, so a needless one is not tried. */
    private void setMode(String path, int mode) throws IOException {
        Path real = workspace.root().resolve(path);
        if (FileStat.of(real).mode() != mode) {
            Files.setAttribute(real, "unix:mode", mode);
        }
    }

    private Path pathOf(Change change) {
        return workspace.root().resolve(change.path());
    }
}
