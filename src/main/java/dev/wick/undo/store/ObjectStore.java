package dev.wick.undo.store;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Hashes;
import dev.wick.base.IoFailure;
import dev.wick.os.file.FileStat;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.file.TextFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** File contents by their SHA-256, in a private folder for one workspace. Each is a file of that name, or is in a pack. */
public final class ObjectStore {
    public static final long MAX_BYTES = 512L << 20;

    private static final Duration ABANDONED_AFTER = Duration.ofDays(30);

    interface Filler {
        void fill(Path empty) throws IOException;
    }

    private final Path folder;
    private final Packs packs;
    private final long maxBytes;
    private long bytesSincePruning;

    public ObjectStore(Path folder, long maxBytes) {
        this.folder = folder;
        this.packs = new Packs(folder.resolve("packs"));
        this.maxBytes = maxBytes;
        this.bytesSincePruning = maxBytes;
    }

    public Path folder() {
        return folder;
    }

    public String put(byte[] content) throws IOException {
        String hash = Hashes.sha256(content);
        File file = fileOf(hash);
        boolean hasFile = file.exists();
        // A power cut can leave a stored file damaged, and it must not stand in for this content.
        if (hasFile && isSound(file) && file.setLastModified(System.currentTimeMillis())) {
            return hash;
        }
        if (hasFile || content.length > Packs.MAX_CONTENT_BYTES || !packs.put(hash, content)) {
            write(file.toPath(), temporary -> Files.write(temporary, content));
        }
        bytesSincePruning += content.length;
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
    public long sizeOf(String hash) {
        return fileOf(hash).exists() ? fileOf(hash).length() : Math.max(0, packs.sizeOf(hash));
    }

    /** Nothing is synced to disk, so the content is checked against its hash. */
    public byte[] get(String hash) throws IOException {
        byte[] content = Version.isHash(hash) && fileOf(hash).exists()
                ? TextFile.readBytes(folder.resolve(hash))
                : packs.get(hash);
        if (!Hashes.sha256(content).equals(hash)) {
            throw new IoFailure(
                    phrase("its earlier content is not stored, because the disk was full or the checkpoint is old"));
        }
        return content;
    }

    /** Marks content that has just left the workspace as the newest, so that it is pruned last. */
    public void touch(String hash) {
        if (!fileOf(hash).setLastModified(System.currentTimeMillis())) {
            packs.touch(hash);
        }
    }

    public boolean has(String hash) {
        return fileOf(hash).exists() || packs.sizeOf(hash) >= 0;
    }

    /** Like {@link #has} at this moment, and far quicker for many hashes. What was written from {@code since} on is also checked against its hash. */
    Predicate<String> soundContents(long since) {
        Set<String> names = children(folder)
                .filter(file -> Version.isHash(file.getName()) && (!isChangedSince(file, since) || isSound(file)))
                .map(File::getName)
                .collect(Collectors.toSet());
        return packs.contents(pack -> isChangedSince(pack, since)).or(names::contains);
    }

    /** Whether a pack that this session has seen is gone, or shorter than it was. */
    public boolean hasLostCopies() {
        return packs.hasLostAny();
    }

    /** Frees the memory that its index takes. */
    public void forget() {
        packs.forget();
    }

    private static boolean isChangedSince(File file, long time) {
        return FileStat.find(file.toPath())
                .filter(stat -> stat.changedMillis() + stat.tickMillis() < time)
                .isEmpty();
    }

    private static boolean isSound(File file) {
        try {
            return Hashes.sha256(TextFile.readBytes(file.toPath())).equals(file.getName());
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** Now and then, drops the oldest contents beyond the limit except those {@code inUse}, and stores unused for a month. */
    public void pruneIfDue(Supplier<Set<String>> inUse) {
        if (bytesSincePruning < maxBytes / 8) {
            return;
        }
        bytesSincePruning = 0;
        folder.toFile().setLastModified(System.currentTimeMillis());
        children(folder.getParent())
                .filter(store -> System.currentTimeMillis() - store.lastModified() > ABANDONED_AFTER.toMillis())
                .forEach(store -> SafeFiles.deleteTree(store.toPath()));
        record Aged(File file, long time, long size, boolean isPack) {}
        List<Aged> stored = new ArrayList<>();
        children(folder)
                .filter(File::isFile)
                .forEach(file -> stored.add(new Aged(file, file.lastModified(), file.length(), false)));
        packs.files().forEach(pack -> stored.add(new Aged(pack, pack.lastModified(), pack.length(), true)));
        long excess = stored.stream().mapToLong(Aged::size).sum() - maxBytes;
        if (excess <= 0) {
            return;
        }
        Set<String> kept = inUse.get();
        stored.sort(Comparator.comparingLong(Aged::time));
        for (int i = 0; i < stored.size() && excess > 0; i++) {
            Aged old = stored.get(i);
            if (old.isPack()) {
                excess -= dropPack(old.file(), kept);
            } else if (!kept.contains(old.file().getName()) && old.file().delete()) {
                excess -= old.size();
            }
        }
    }

    private long dropPack(File pack, Set<String> kept) {
        try {
            return packs.drop(pack, kept);
        } catch (IOException notMoved) {
            return 0; // the pack stays
        }
    }

    private File fileOf(String hash) {
        return new File(folder.toFile(), hash);
    }

    private static Stream<File> children(@Nullable Path parent) {
        File[] files = parent == null ? null : parent.toFile().listFiles();
        return files == null ? Stream.empty() : Stream.of(files);
    }
}
