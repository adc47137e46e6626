package dev.wick.worktree;

import static java.util.Objects.requireNonNullElse;

import dev.wick.os.Environment;
import dev.wick.os.file.LockFile;
import dev.wick.os.file.SafeFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Which sessions are at work in a folder, in any process. Each holds a locked file, so one that is killed stops counting at once. */
public record Occupancy(Environment environment, Path folder) {
    /** A younger file may be one that its session has yet to lock. */
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(1);

    /** The session counts until the result is closed. */
    public Closeable enter(String sessionId) throws IOException {
        Path mark = marks().resolve(prefix() + sessionId);
        LockFile lock = LockFile.forUpdating(mark);
        return () -> {
            try (lock) {
                Files.deleteIfExists(Path.of(mark + ".lock"));
            }
        };
    }

    public List<String> sessions() throws IOException {
        List<String> ids = new ArrayList<>();
        for (String name :
                requireNonNullElse(marks().toFile().list((parent, each) -> each.startsWith(prefix())), new String[0])) {
            Path mark = marks().resolve(name);
            Optional<LockFile> free = LockFile.tryAcquire(mark);
            if (free.isEmpty()) {
                ids.add(name.substring(prefix().length()).replace(".lock", ""));
                continue;
            }
            if (mark.toFile().lastModified() < System.currentTimeMillis() - ABANDONED_AFTER.toMillis()) {
                Files.deleteIfExists(mark);
            }
            free.get().close();
        }
        return ids;
    }

    private String prefix() {
        return SafeFiles.nameFor(folder) + ".";
    }

    private Path marks() {
        return environment.stateFolder().resolve("working");
    }
}
