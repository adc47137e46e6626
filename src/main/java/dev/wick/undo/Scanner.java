package dev.wick.undo;

import static java.util.stream.Collectors.joining;

import dev.wick.os.Environment;
import dev.wick.os.FileTree;
import dev.wick.os.SafeFiles;
import dev.wick.os.TemporaryFiles;
import dev.wick.os.TextFile;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Takes snapshots. A file is read only if its size, time or identity differs from when it was last stored. */
final class Scanner {
    static final long MAX_FILE_BYTES = 5L << 20;

    private static final int MAX_ENTRIES = 150_000;
    private static final long MAX_TREE_BYTES = 384L << 20;
    private static final String INDEX_HEADER = "wick-index 1";
    /** From the highest bit of a mode to the lowest. */
    private static final List<PosixFilePermission> PERMISSIONS = List.of(PosixFilePermission.values());

    /** The workspace is beyond the limits. */
    static final class TooLarge extends IOException {
        private static final long serialVersionUID = 1L;

        TooLarge() {
            super("it has over " + MAX_ENTRIES + " files or " + (MAX_TREE_BYTES >> 20) + " MB that are not ignored");
        }
    }

    private record Known(long stamp, Version version) {}

    private final Path root;
    private final Environment environment;
    private final FileTree tree;
    private final ObjectStore store;
    private final Path indexFile;
    private Map<String, Known> known = new HashMap<>();
    private boolean loaded;

    Scanner(Path root, Environment environment, ObjectStore store, Path indexFile) {
        this.root = root;
        this.environment = environment;
        this.tree = new FileTree(environment);
        this.store = store;
        this.indexFile = indexFile;
    }

    /** It also clears away the temporary files of a wick that was killed while it wrote. */
    Snapshot everything() throws IOException {
        Map<String, PosixFileAttributes> found = new HashMap<>();
        Set<String> skipped = new HashSet<>();

        long[] bytes = {0};
        Path own = environment.stateFolder();
        boolean whole = tree.walkStrictly(root, new FileTree.Visitor() {
            @Override
            public boolean visit(Path path, PosixFileAttributes attributes) {
                if (!path.startsWith(own) && !TemporaryFiles.deleteIfAbandoned(path)) {
                    found.put(relative(path), attributes);
                    bytes[0] += attributes.size() <= MAX_FILE_BYTES ? attributes.size() : 0;
                }
                return found.size() <= MAX_ENTRIES && bytes[0] <= MAX_TREE_BYTES;
            }

            @Override
            public void skipped(Path path) {
                if (!TemporaryFiles.deleteIfAbandoned(path)) {
                    skipped.add(relative(path));
                }
            }
        });

        if (!whole) {
            throw new TooLarge();
        }
        loadIndex();
        Snapshot snapshot = snapshot(found, skipped);
        known.keySet().retainAll(found.keySet());
        return snapshot;
    }

    /** Just these real paths inside the workspace, and their folders. */
    Snapshot only(List<Path> paths) throws IOException {
        Map<String, PosixFileAttributes> found = new HashMap<>();
        for (Path path : paths) {
            for (Path at = path; at != null && !at.equals(root); at = at.getParent()) {
                if (Files.exists(at, LinkOption.NOFOLLOW_LINKS)) {
                    found.put(
                            relative(at),
                            Files.readAttributes(at, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS));
                }
            }
        }
        return snapshot(found, new HashSet<>());
    }

    boolean ignores(Path path) {
        return tree.ignores(root, path);
    }

    /** What is at a path now, read afresh. */
    Version current(String path) throws IOException {
        known.remove(path);
        Snapshot snapshot = only(List.of(root.resolve(path)));
        if (snapshot.oversized().containsKey(path) || snapshot.skipped().contains(path)) {
            throw new IOException("it is now too large or unreadable");
        }
        return snapshot.versions().getOrDefault(path, Version.NOTHING);
    }

    Set<String> hashesInUse() {
        return known.values().stream().map(file -> file.version().content()).collect(Collectors.toSet());
    }

    /** The index only spares the next run from reading every file, so losing it costs nothing else. */
    void saveIndex() {
        try {
            if (loaded) {
                SafeFiles.writePrivate(
                        indexFile,
                        known.entrySet().stream()
                                .map(file -> file.getValue().stamp() + " "
                                        + file.getValue().version().text() + " " + file.getKey())
                                .collect(joining("\0", INDEX_HEADER + "\0", "")));
            }
        } catch (IOException e) {
            loaded = false;
        }
    }

    private void loadIndex() {
        if (loaded) {
            return;
        }
        loaded = true;
        try {
            List<String> records = List.of(Files.readString(indexFile).split("\0", -1));
            Set<String> stored = store.hashes();
            for (String line : records.get(0).equals(INDEX_HEADER) ? records : List.<String>of()) {
                String[] fields = line.split(" ", 3);
                if (fields.length == 3 && stored.contains(new Version(fields[1]).content())) {
                    known.putIfAbsent(fields[2], new Known(Long.parseLong(fields[0]), new Version(fields[1])));
                }
            }
        } catch (IOException | NumberFormatException none) {
            known = new HashMap<>();
        }
    }

    private Snapshot snapshot(Map<String, PosixFileAttributes> found, Set<String> skipped) throws IOException {
        Snapshot snapshot = new Snapshot(new HashMap<>(found.size() * 2), skipped, new HashMap<>());
        for (Map.Entry<String, PosixFileAttributes> entry : found.entrySet()) {
            String path = entry.getKey();
            PosixFileAttributes attributes = entry.getValue();
            try {
                if (attributes.isOther()) {
                    skipped.add(path);
                } else if (attributes.isRegularFile() && attributes.size() > MAX_FILE_BYTES) {
                    snapshot.oversized()
                            .put(
                                    path,
                                    attributes.size() + " "
                                            + attributes.lastModifiedTime().toMillis());
                } else {
                    snapshot.versions()
                            .put(
                                    path,
                                    attributes.isDirectory()
                                            ? Version.FOLDER
                                            : attributes.isSymbolicLink()
                                                    ? Version.link(Files.readSymbolicLink(root.resolve(path)))
                                                    : file(path, attributes));
                }
            } catch (AccessDeniedException | NoSuchFileException e) {
                if (!root.resolve(path).toString().equals(e.getFile())) {
                    throw e;
                }
                skipped.add(path);
            }
        }
        return snapshot;
    }

    private Version file(String path, PosixFileAttributes attributes) throws IOException {
        Set<PosixFilePermission> permissions = attributes.permissions();
        int mode = 0;
        for (PosixFilePermission permission : PERMISSIONS) {
            mode = mode << 1 | (permissions.contains(permission) ? 1 : 0);
        }
        long modified = attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS);
        long stamp =
                ((modified * 31 + attributes.size()) * 1_000_003 + Objects.hashCode(attributes.fileKey())) * 521 + mode;
        Known last = known.get(path);
        if (last != null && last.stamp() == stamp) {
            return last.version();
        }
        // A file written this very tick of the file system's clock could change again and keep its time.
        long tickMillis = modified % 1_000_000_000 == 0 ? 2000 : 20;
        boolean settled =
                System.currentTimeMillis() - attributes.lastModifiedTime().toMillis() > tickMillis;
        Version version = Version.file(mode, store.put(TextFile.readBytes(root.resolve(path))));
        known.put(path, new Known(settled ? stamp : 0, version));
        return version;
    }

    private String relative(Path path) {
        return path.equals(root)
                ? ""
                : path.toString()
                        .substring(
                                root.getNameCount() == 0 ? 1 : root.toString().length() + 1);
    }
}
