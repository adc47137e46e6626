package dev.wick.undo;

import dev.wick.base.Hashes;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.file.TextFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Comparator;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** File contents by their SHA-256, in a private folder for one workspace. */
final class ObjectStore {
    static final long MAX_BYTES = 512L << 20;

    private static final Duration ABANDONED_AFTER = Duration.ofDays(30);

    interface Filler {
        void fill(Path empty) throws IOException;
    }

    private final Path folder;
    private final long maxBytes;
    private long bytesSincePruning;

    ObjectStore(Path folder, long maxBytes) {
        this.folder = folder;
        this.maxBytes = maxBytes;
        this.bytesSincePruning = maxBytes;
    }

    String put(byte[] content) throws IOException {
        String hash = Hashes.sha256(content);
        Path file = folder.resolve(hash);
        // A power cut can leave a stored file short, and it must not stand in for this content.
        if (file.toFile().length() != content.length || !file.toFile().setLastModified(System.currentTimeMillis())) {
            write(file, temporary -> Files.write(temporary, content));
            bytesSincePruning += content.length;
        }
        return hash;
    }

    /** Puts a file into this store's folder, whole or not at all. */
    void write(Path file, Filler filler) throws IOException {
        SafeFiles.createPrivateFolder(folder);
        Path temporary = Files.createTempFile(folder, "new-", "");
        try {
            filler.fill(temporary);
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    /** 0 if the content is not stored. */
    long sizeOf(String hash) {
        return new File(folder.toFile(), hash).length();
    }

    /** Nothing is synced to disk, so the content is checked against its hash. */
    byte[] get(String hash) throws IOException {
        byte[] content = hash.matches("\\p{XDigit}+") && Files.exists(folder.resolve(hash))
                ? TextFile.readBytes(folder.resolve(hash))
                : new byte[0];
        if (!Hashes.sha256(content).equals(hash)) {
            throw new IOException(
                    "its earlier content is not stored, because the disk was full or the checkpoint is old");
        }
        return content;
    }

    /** Marks content that has just left the workspace as the newest, so that it is pruned last. */
    void touch(String hash) {
        folder.resolve(hash).toFile().setLastModified(System.currentTimeMillis());
    }

    Set<String> hashes() {
        return Set.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0]));
    }

    /** Now and then, drops the oldest contents beyond the limit except those {@code inUse}, and stores unused for a month. */
    void pruneIfDue(Supplier<Set<String>> inUse) {
        if (bytesSincePruning < maxBytes / 8) {
            return;
        }
        bytesSincePruning = 0;
        folder.toFile().setLastModified(System.currentTimeMillis());
        children(folder.getParent())
                .filter(store -> System.currentTimeMillis() - store.lastModified() > ABANDONED_AFTER.toMillis())
                .forEach(store -> SafeFiles.deleteTree(store.toPath()));
        long excess = children(folder).mapToLong(File::length).sum() - maxBytes;
        if (excess <= 0) {
            return;
        }
        Set<String> kept = inUse.get();
        record Aged(File file, long time) {}
        for (Aged old : children(folder)
                .filter(file -> !kept.contains(file.getName()))
                .map(file -> new Aged(file, file.lastModified()))
                .sorted(Comparator.comparingLong(Aged::time))
                .toList()) {
            long size = old.file().length();
            excess -= excess > 0 && old.file().delete() ? size : 0;
        }
    }

    private static Stream<File> children(@Nullable Path parent) {
        File[] files = parent == null ? null : parent.toFile().listFiles();
        return files == null ? Stream.empty() : Stream.of(files);
    }

    boolean has(String hash) {
        return new File(folder.toFile(), hash).exists();
    }
}
