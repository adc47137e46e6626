package dev.wick.os.process;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Hashes;
import dev.wick.base.IoFailure;
import dev.wick.os.Environment;
import dev.wick.os.GuardedPaths;
import dev.wick.os.file.LockFile;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Empty folders that stand where a reserved name is absent, while a confined command runs. Only what exists can be
 * mounted read-only. They are folders because git neither lists an empty one nor takes it for a repository.
 *
 * <p>Removing one would lift the protection of every command that still runs, in another wick too. So each command
 * holds a lock file, and the last to end removes them.
 */
final class Placeholders implements AutoCloseable {
    /** Tells a placeholder, even one that a killed wick left, from an empty folder of the user's. */
    private static final FileTime MARK = FileTime.from(631_152_000, TimeUnit.SECONDS); // the start of 1990

    private final Path workspace;
    private final Path claims;
    private final LockFile claim;
    private boolean closed;

    private Placeholders(Path workspace, Path claims) throws IOException {
        this.workspace = workspace;
        this.claims = claims;
        this.claim = LockFile.tryAcquire(claims.resolve(ProcessTree.newTag()))
                .orElseThrow(() -> new IoFailure(phrase("The sandbox cannot lock a file in {0}.", claims)));
    }

    static Placeholders place(Path workspace, Environment environment) throws IOException {
        Path claims = environment
                .stateFolder()
                .resolve("sandbox")
                .resolve(Hashes.sha256(workspace.toString().getBytes(StandardCharsets.UTF_8)));
        LockFile turn = LockFile.forUpdating(claims);
        try (turn) {
            Placeholders placeholders = new Placeholders(workspace, claims);
            GuardedPaths.RESERVED.forEach(name -> create(workspace.resolve(name)));
            return placeholders;
        }
    }

    static boolean isOne(Path path) {
        return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                && path.toFile().lastModified() == MARK.toMillis();
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        claim.close();
        try {
            LockFile turn = LockFile.forUpdating(claims);
            try (turn) {
                if (!isStillClaimed()) {
                    GuardedPaths.RESERVED.forEach(name -> remove(workspace.resolve(name)));
                    Files.deleteIfExists(claims);
                }
            }
        } catch (IOException e) {
            // The next confined command removes them.
        }
    }

    /** Also deletes the lock files that nobody holds. */
    private boolean isStillClaimed() throws IOException {
        for (File file : Objects.requireNonNullElse(claims.toFile().listFiles(), new File[0])) {
            Optional<LockFile> free = LockFile.tryAcquire(file.toPath());
            if (free.isEmpty()) {
                return true;
            }
            free.get().close();
            Files.delete(file.toPath());
        }
        return false;
    }

    private static void create(Path path) {
        try {
            Files.setLastModifiedTime(Files.createDirectory(path), MARK);
        } catch (IOException e) {
            // It exists, or the workspace takes no new names from a command either.
        }
    }

    private static void remove(Path path) {
        try {
            if (isOne(path)) {
                Files.delete(path);
            }
        } catch (IOException e) {
            // Someone outside the sandbox has put files in it, so it is theirs.
        }
    }
}
