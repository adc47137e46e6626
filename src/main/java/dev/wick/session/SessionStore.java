package dev.wick.session;

import static dev.wick.base.Phrase.phrase;
import static java.util.Objects.requireNonNull;

import dev.wick.base.Json;
import dev.wick.os.file.SafeFiles;
import dev.wick.protocol.Codec;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Sessions;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Where logs are kept: a folder per workspace, a file per session. */
public record SessionStore(Path root, Path workspace) {
    private static final String SUFFIX = StoredSessions.SUFFIX;
    private static final long CLOCK_TICK_MILLIS = 2000;

    public static String idOf(Journal journal) {
        return StoredSessions.idOf(journal.file().toFile());
    }

    public Journal create() {
        return new Journal(newFile(), workspace);
    }

    /** Takes an id, or the start of just one. */
    public Journal find(String id) throws Sessions.Unavailable {
        List<String> matches = idsStarting(id);
        if (matches.size() != 1) {
            throw new Sessions.Unavailable(
                    matches.isEmpty()
                            ? phrase(
                                    "No session has an id that starts with \"{0}\". Run wick sessions --all to list them.",
                                    id)
                            : phrase(
                                    "More than one session has an id that starts with \"{0}\". Run wick sessions --all to list them.",
                                    id));
        }
        return new Journal(folder().resolve(matches.get(0) + SUFFIX), workspace);
    }

    public Journal copyOf(String id) throws Sessions.Unavailable, IOException {
        Path original = find(id).file();
        Path copy = newFile();
        SafeFiles.createPrivate(copy);
        try (OutputStream out = Files.newOutputStream(copy)) {
            Files.copy(original, out);
        } catch (IOException e) {
            Files.delete(copy);
            throw e;
        }
        return new Journal(copy, workspace);
    }

    public boolean has(String id) {
        return Files.exists(folder().resolve(id + SUFFIX));
    }

    public Optional<String> latestId() {
        return logs().stream().findFirst().map(StoredSessions::idOf);
    }

    /** Newest first. */
    public List<Sessions.Summary> list() {
        return logs().stream().map(this::summary).toList();
    }

    public List<String> idsStarting(String start) {
        return logs().stream()
                .map(StoredSessions::idOf)
                .filter(id -> id.startsWith(start))
                .toList();
    }

    /** The latest session, if its log ends in the middle of a turn. */
    public Optional<Sessions.Summary> latestIfCutShort() {
        return logs().stream()
                .findFirst()
                .filter(log -> StoredSessions.lastEnding(log).isEmpty())
                .map(this::summary);
    }

    /** What the other logs in this log's folder, but not those of other trees, say of changed files, from a time on. */
    public static List<Entry> fileChangesBeside(Path log, long time) throws IOException {
        List<Entry> changes = new ArrayList<>();
        File[] others = requireNonNull(log.getParent())
                .toFile()
                .listFiles(file -> file.isFile()
                        && file.getName().endsWith(SUFFIX)
                        && file.lastModified() + CLOCK_TICK_MILLIS >= time
                        && !file.equals(log.toFile()));
        for (File other : others == null ? new File[0] : others) {
            if (!StoredSessions.summary(other)
                    .task()
                    .equals(StoredSessions.summary(log.toFile()).task())) {
                continue;
            }
            try (LogLines lines = new LogLines(other.toPath())) {
                for (String line = lines.next(); line != null; line = lines.next()) {
                    if (line.contains("\"type\":\"files_changed\"")) {
                        Codec.readEntry(Json.parseOrAbsent(line))
                                .filter(entry -> entry.time() >= time)
                                .ifPresent(changes::add);
                    }
                }
            }
        }
        return changes;
    }

    /** This workspace's. */
    public Path folder() {
        return root.resolve(SafeFiles.nameFor(workspace));
    }

    /** A log that was moved here belongs to this workspace, whatever its header says. */
    private Sessions.Summary summary(File log) {
        Sessions.Summary stored = StoredSessions.summary(log);
        return stored.in(workspace, stored.task());
    }

    private Path newFile() {
        return folder().resolve(Long.toHexString(ThreadLocalRandom.current().nextLong(1L << 36, 1L << 40)) + SUFFIX);
    }

    private List<File> logs() {
        return StoredSessions.newestFirst(StoredSessions.logsIn(folder().toFile()));
    }
}
