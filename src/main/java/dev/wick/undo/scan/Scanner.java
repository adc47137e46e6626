package dev.wick.undo.scan;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Hashes;
import dev.wick.base.IoFailure;
import dev.wick.os.Environment;
import dev.wick.os.file.FileStat;
import dev.wick.os.file.FileTree;
import dev.wick.os.file.TemporaryFiles;
import dev.wick.os.file.TextFile;
import dev.wick.os.file.Workspace;
import dev.wick.undo.store.KnownFiles;
import dev.wick.undo.store.ObjectStore;
import dev.wick.undo.store.Stopped;
import dev.wick.undo.store.Version;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Takes snapshots. A file is read only if its size, times or identity differ from when it was last stored. */
public final class Scanner {
    public static final long MAX_FILE_BYTES = 5L << 20;
    private static final int MAX_ENTRIES = 150_000;
    private static final long MAX_TREE_BYTES = 384L << 20;

    /** The workspace is beyond the limits. */
    public static final class TooLarge extends IoFailure {
        private static final long serialVersionUID = 1L;

        public TooLarge() {
            super(phrase("it has over {0} files or {1} MB that are not ignored", MAX_ENTRIES, MAX_TREE_BYTES >> 20));
        }
    }

    /** How much a tree holds, as the limits count it. */
    record Size(int entries, long bytes) {
        static final Size NONE = new Size(0, 0);
    }

    /** {@code linked} names what can be changed through another path: hard links, and ignore files that are links. */
    record Scan(Snapshot snapshot, Size size, List<String> linked) {}

    private final Path root;
    private final FileTree tree;
    private final ObjectStore store;
    private final KnownFiles known;
    private final Consumer<IOException> onNotStored;
    private final Workspace workspace;
    private final Environment environment;

    /** A file that cannot be stored, as on a full disk, is still compared by its hash, and {@code onNotStored} is told. */
    public Scanner(
            Workspace workspace,
            Environment environment,
            ObjectStore store,
            KnownFiles known,
            Consumer<IOException> onNotStored) {
        this.workspace = workspace;
        this.environment = environment;
        this.root = workspace.root();
        this.tree = new FileTree(environment);
        this.store = store;
        this.known = known;
        this.onNotStored = onNotStored;
    }

    /** It also clears away the temporary files of a wick that was killed while it wrote. */
    Scan everything(List<Path> folders, Consumer<Path> beforeListing, Cancellation cancellation) throws IOException {
        Scan scan = parts(folders, folders, Size.NONE, beforeListing, cancellation);
        known.retainOnly(scan.snapshot().versions().keySet());
        return scan;
    }

    /** These paths with all that is in them, as {@link #everything} would see them. Their size is added to {@code rest}. */
    Scan parts(
            List<Path> folders,
            Collection<Path> parts,
            Size rest,
            Consumer<Path> beforeListing,
            Cancellation cancellation)
            throws IOException {
        known.load(cancellation);
        Stopped.check(cancellation);
        Walk walk = new Walk(folders, rest, beforeListing, cancellation);
        boolean whole = true;
        for (Path folder : folders) {
            List<Path> own = parts.stream()
                    .filter(part -> topOf(part, folders).equals(folder))
                    .toList();
            whole = whole && (own.isEmpty() || walk.through(folder, own));
        }
        Stopped.check(cancellation);
        if (!whole) {
            throw new TooLarge();
        }
        // Nothing is copied until the tree is known to be within the limits.
        for (Map.Entry<String, FileStat> entry : walk.unread) {
            Stopped.check(cancellation);
            add(entry.getKey(), entry.getValue(), walk.snapshot, MAX_FILE_BYTES);
        }
        return new Scan(walk.snapshot, new Size(walk.entries, walk.bytes), walk.linked);
    }

    /** All that bears on a scan of these folders, and that no watch on them would report. */
    List<Object> surroundings(List<Path> folders) throws IOException {
        List<Object> facts = new ArrayList<>(List.of(secretFolders()));
        for (Path folder : folders) {
            FileStat stat = FileStat.find(folder).orElse(FileStat.UNKNOWN);
            facts.addAll(List.of(stat.inode(), stat.bits(), tree.stampOfRulesAbove(folder)));
        }
        return facts;
    }

    /** Whether a regular file is sure to be this version still. */
    boolean isStill(String path, FileStat stat, Version version) {
        KnownFiles.Known last = known.find(path, stat);
        return last != null && last.version().equals(version);
    }

    Path resolve(String path) {
        return root.resolve(path);
    }

    /** Whether a path's text leads back to it, which it does not if a name in it is not UTF-8. */
    static boolean canName(String path) {
        return path.indexOf('\uFFFD') < 0;
    }

    /** Just these real paths and their folders, wherever they are. Each file is read and stored again, if a file tool could change it. */
    Snapshot only(List<Path> paths) throws IOException {
        List<Path> folders = workspace.folders();
        Snapshot snapshot = new Snapshot();
        for (Path path : paths) {
            for (Path at = path; at != null && !folders.contains(at); at = at.getParent()) {
                Optional<FileStat> stat = FileStat.find(at);
                if (stat.isPresent()) {
                    known.remove(relative(at));
                    add(relative(at), stat.get(), snapshot, TextFile.MAX_BYTES);
                }
            }
        }
        return snapshot;
    }

    private Path topOf(Path path, List<Path> folders) {
        return folders.stream()
                .filter(path::startsWith)
                .max(Comparator.comparingInt(Path::getNameCount))
                .orElse(root);
    }

    /** What is at a path now. */
    public Version current(String path) throws IOException {
        Optional<FileStat> stat = FileStat.find(root.resolve(path));
        if (stat.isEmpty()) {
            return Version.NOTHING;
        }
        Snapshot snapshot = new Snapshot();
        add(path, stat.get(), snapshot, TextFile.MAX_BYTES);
        Version version = snapshot.versions().get(path);
        if (version == null) {
            throw new IoFailure(phrase("it is now too large or cannot be read"));
        }
        return version;
    }

    /** Those inside the workspace, by their real paths. To work in such a folder is the user's choice. */
    private Set<Path> secretFolders() throws IOException {
        Set<Path> real = new HashSet<>();
        for (Path folder : environment.secretFolders()) {
            real.add(workspace.resolve(folder.toString()));
        }
        real.removeIf(root::startsWith);
        return real;
    }

    private void add(String path, FileStat stat, Snapshot snapshot, long maxBytes) throws IOException {
        try {
            if (stat.isDirectory()) {
                snapshot.versions().put(path, Version.folder(stat.mode()));
            } else if (stat.isSymbolicLink()) {
                snapshot.versions()
                        .put(
                                path,
                                Version.link(Files.readSymbolicLink(root.resolve(path))
                                        .toString()));
            } else if (!stat.isRegularFile() || stat.size() > maxBytes) {
                snapshot.skipped().put(path, stat);
            } else {
                KnownFiles.Known last = known.find(path, stat);
                snapshot.versions().put(path, last == null ? read(path, stat) : last.version());
            }
        } catch (AccessDeniedException | NoSuchFileException unreadable) {
            snapshot.skipped().put(path, stat);
        }
    }

    private Version read(String path, FileStat stat) throws IOException {
        long now = System.currentTimeMillis();
        byte[] content = TextFile.readBytes(root.resolve(path));
        try {
            Version version = Version.file(stat.mode(), store.put(content));
            if (stat.size() <= MAX_FILE_BYTES) {
                known.add(path, stat, version, now);
            }
            return version;
        } catch (IOException e) {
            onNotStored.accept(e);
            return Version.file(stat.mode(), Hashes.sha256(content));
        }
    }

    /** A path in an added folder stays absolute. */
    String relative(Path path) {
        if (!path.startsWith(root)) {
            return path.toString();
        }
        if (path.equals(root)) {
            return "";
        }
        int start = root.getNameCount() == 0 ? 1 : root.toString().length() + 1;
        return path.toString().substring(start);
    }

    private final class Walk implements FileTree.Visitor {
        final Snapshot snapshot = new Snapshot();
        final List<Map.Entry<String, FileStat>> unread = new ArrayList<>();
        final List<String> linked = new ArrayList<>();
        private final List<Path> folders;
        private final Set<Path> secretFolders = secretFolders();
        private final Consumer<Path> beforeListing;
        private final Cancellation cancellation;
        private Path top = root;
        private int entries;
        private long bytes;

        Walk(List<Path> folders, Size rest, Consumer<Path> beforeListing, Cancellation cancellation)
                throws IOException {
            this.folders = folders;
            this.beforeListing = beforeListing;
            this.cancellation = cancellation;
            entries = rest.entries();
            bytes = rest.bytes();
        }

        /** Returns false if a limit stopped it. The files of an added folder that is gone count as deleted. */
        boolean through(Path folder, List<Path> parts) throws IOException {
            boolean isGone = !folder.equals(root) && !Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS);
            if (isGone || secretFolders.stream().anyMatch(folder::startsWith)) {
                return true;
            }
            top = folder;
            if (parts.contains(folder)) {
                beforeListing.accept(folder);
            }
            return tree.walkStrictly(folder, parts, this);
        }

        @Override
        public boolean enters(Path folder) {
            beforeListing.accept(folder);
            return true;
        }

        @Override
        public boolean visit(Path path, FileStat stat) {
            if (TemporaryFiles.deleteIfAbandoned(path)) {
                return true;
            }
            String name = relative(path);
            KnownFiles.Known last = known.find(name, stat);
            if (!canName(name)) {
                snapshot.skipped().put(name, stat);
            } else if (last == null) {
                unread.add(Map.entry(name, stat));
            } else {
                snapshot.versions().put(last.path(), last.version());
            }
            if ((stat.isRegularFile() && stat.links() > 1)
                    || (stat.isSymbolicLink() && path.endsWith(FileTree.IGNORE_FILE))) {
                linked.add(name);
            }
            bytes += stat.size() <= MAX_FILE_BYTES ? stat.size() : 0;
            return ++entries <= MAX_ENTRIES && bytes <= MAX_TREE_BYTES && !cancellation.isCancelled();
        }

        @Override
        public boolean ignores(Path path) {
            return secretFolders.contains(path) || folders.contains(path);
        }

        @Override
        public void skipped(Path path) {
            boolean hasItsOwnWalk = folders.contains(path) && !path.equals(top);
            if (!hasItsOwnWalk && !TemporaryFiles.deleteIfAbandoned(path)) {
                // A folder that cannot be listed was visited first.
                snapshot.skipped().put(relative(path), FileStat.find(path).orElse(FileStat.UNKNOWN));
                if (path.endsWith(FileTree.IGNORE_FILE)) {
                    linked.add(relative(path));
                }
            }
        }
    }
}
