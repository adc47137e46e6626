package dev.wick.os.file;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.IoFailure;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A lock that keeps out other processes, and other holders in this one. Closing any descriptor of a file drops all the
 * process's locks on it, so a file that this process has locked is never opened a second time.
 */
public final class LockFile implements Closeable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration RETRY = Duration.ofMillis(5);
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel channel;
    private final AtomicBoolean released = new AtomicBoolean();

    private LockFile(Path path, FileChannel channel) {
        this.path = path;
        this.channel = channel;
    }

    /** Locks a private file, which it creates if need be. Empty if it is locked already. */
    public static Optional<LockFile> tryAcquire(Path file) throws IOException {
        SafeFiles.createPrivate(file);
        Path real = file.toRealPath();
        if (!HELD_HERE.add(real)) {
            return Optional.empty();
        }
        LockFile lock;
        try {
            lock = new LockFile(real, FileChannel.open(real, StandardOpenOption.WRITE));
        } catch (IOException e) {
            HELD_HERE.remove(real);
            throw e;
        }
        boolean locked = false;
        try {
            locked = lock.channel.tryLock() != null;
        } finally {
            if (!locked) {
                lock.close();
            }
        }
        return locked ? Optional.of(lock) : Optional.empty();
    }

    /** Waits for the lock that guards reading {@code file} and writing it back. */
    public static LockFile forUpdating(Path file) throws IOException {
        return forUpdating(file, PATIENCE);
    }

    public static LockFile forUpdating(Path file, Duration patience) throws IOException {
        Path lockFile = file.resolveSibling(file.getFileName() + ".lock");
        long deadline = System.nanoTime() + patience.toNanos();
        Optional<LockFile> lock = tryAcquire(lockFile);
        while (lock.isEmpty() && System.nanoTime() < deadline && new Cancellation().sleep(RETRY)) {
            lock = tryAcquire(lockFile);
        }
        return lock.orElseThrow(() -> IoFailure.about(
                file, phrase("another wick keeps it locked. If that one is suspended, let it go on or end it")));
    }

    @Override
    public void close() {
        if (released.getAndSet(true)) {
            return;
        }
        try {
            channel.close();
        } catch (IOException e) {
            // The lock ends with the process.
        }
        HELD_HERE.remove(path);
    }
}
