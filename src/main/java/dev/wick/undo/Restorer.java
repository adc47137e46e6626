package dev.wick.undo;

import static dev.wick.base.Phrase.phrase;
import static java.util.Objects.requireNonNull;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.IoFailure;
import dev.wick.os.file.FileStat;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.file.Workspace;
import java.io.IOException;
import java.nio.file.FileSystemException;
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
 * Makes a plan's changes. Files are put back before any is replaced or removed, and the first failure ends the work. So a moved file is never
 * missing from both of its places, and what has been replaced by then is in the store.
 */
record Restorer(Workspace workspace, Planner planner, ObjectStore store) {
    private static final int OWNER_ALL = 0700;
    private static final int OWNER_WRITE = 0200;

    /** {@code changes} are in order of path. Each is given to {@code onDone} when it has been made. */
    void apply(List<Change> changes, Consumer<Change> onDone, Cancellation cancellation) throws IOException {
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
        try {
            for (Change change : changes) {
                if (change.before().isFolder()) {
                    setMode(change.path(), change.before().mode() | OWNER_ALL);
                }
            }
            for (List<Change> phase : List.of(inTheWay, additions, replacements, removals)) {
                for (Change change : phase) {
                    Stopped.check(cancellation);
                    make(change);
                    done.add(change);
                    onDone.accept(change);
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

    private void make(Change change) throws IOException {
        try {
            Version now = planner.current(change.path());
            if (!now.equals(change.before())
                    && !(now.isFolder() && change.before().isFolder())) {
                throw new IoFailure(phrase("it changed after the preview"));
            }
            put(change);
        } catch (IOException e) {
            // The system's own errors name the file already.
            boolean namesFile = e instanceof FileSystemException failure
                    && pathOf(change).toString().equals(failure.getFile());
            throw namesFile ? e : new IoFailure(phrase("{0}: {1}", change.path(), IoErrors.describe(e)), e);
        }
    }

    private void put(Change change) throws IOException {
        Path path = pathOf(change);
        Version now = change.before();
        Version wanted = change.after();
        byte[] content = wanted.isFile() ? store.get(wanted.content()) : new byte[0];
        if (now.kind() != wanted.kind() || now.isLink()) {
            Files.deleteIfExists(path);
        }
        if (wanted.isFile()) {
            if (!now.content().equals(wanted.content())) {
                if (now.isFile() && !Files.isWritable(path)) {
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
