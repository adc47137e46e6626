package dev.wick.os.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.wick.base.Hashes;
import dev.wick.base.HeadAndTail;
import dev.wick.os.Environment;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The whole text of results that were cut, as private files that the model can read and search. Each workspace has a
 * folder of its own, and the limits hold for all of them together.
 */
public record KeptOutput(Environment environment, Path workspace) {
    public static final int MAX_FILE_BYTES = 4 << 20;

    private static final long MAX_BYTES = 64 << 20;
    private static final int MAX_FILES = 500;
    private static final Duration MAX_AGE = Duration.ofDays(7);

    private record Stored(File file, long time, long size) {}

    public Path folder() {
        return top().resolve(shortHash(workspace.toString()));
    }

    /** A file is named for its content, so the same output gives the same result, and is stored once. */
    public Path keep(String text) throws IOException {
        // One NUL would make the reading tools take the file for a binary one.
        String bounded = HeadAndTail.cut(text.replace('\0', ' '), MAX_FILE_BYTES + 1000);
        Path file = folder().resolve(shortHash(bounded) + ".log");
        prune();
        SafeFiles.writePrivate(file, bounded);
        return file;
    }

    /** Where the result with this number goes when a session shortens its history. Its folder is kept or deleted as a whole. */
    public Path fileFor(String sessionId, long number) {
        return folder().resolve(sessionId).resolve(number + ".log");
    }

    /** Takes a result of {@link #fileFor}. The session's log has the text too, so this need not survive a crash. */
    public void keepAs(Path file, String text) throws IOException {
        if (file.normalize().startsWith(top())) {
            SafeFiles.createPrivate(file);
            Files.write(file, text.replace('\0', ' ').getBytes(UTF_8));
        }
    }

    /** Leaves room for one more file. */
    public void prune() {
        List<Stored> newestFirst = entriesOf(top().toFile())
                .flatMap(KeptOutput::entriesOf)
                .map(file -> new Stored(file, file.lastModified(), file.length()))
                .sorted(Comparator.comparingLong(Stored::time).reversed())
                .toList();
        long oldest = System.currentTimeMillis() - MAX_AGE.toMillis();
        long bytes = MAX_FILE_BYTES;
        int count = 1;
        for (Stored stored : newestFirst) {
            bytes += stored.size();
            if (stored.time() < oldest || (stored.file().isFile() && (++count > MAX_FILES || bytes > MAX_BYTES))) {
                SafeFiles.deleteTree(stored.file().toPath());
                requireNonNull(stored.file().getParentFile()).delete(); // which happens only if it is empty
            }
        }
    }

    private Path top() {
        return environment.stateFolder().resolve("output");
    }

    private static Stream<File> entriesOf(File folder) {
        File[] entries = Files.isSymbolicLink(folder.toPath()) ? null : folder.listFiles();
        return entries == null ? Stream.empty() : Stream.of(entries);
    }

    private static String shortHash(String text) {
        return Hashes.sha256(text.getBytes(UTF_8)).substring(0, 12);
    }
}
