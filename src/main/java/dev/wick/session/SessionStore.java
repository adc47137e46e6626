package dev.wick.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.wick.base.Json;
import dev.wick.os.file.SafeFiles;
import dev.wick.protocol.Codec;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Sessions;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Where logs are kept: a folder per workspace, a file per session. */
public record SessionStore(Path root, Path workspace) {
    private static final String SUFFIX = ".jsonl";
    private static final int TITLE_SEARCH_LINES = 50;
    private static final int TITLE_LENGTH = 100;
    private static final int TAIL_BYTES = 64 << 10;
    private static final long CLOCK_TICK_MILLIS = 2000;

    public static String idOf(Journal journal) {
        return idOf(journal.file());
    }

    public Journal create() {
        return new Journal(newFile(), workspace);
    }

    /** Takes an id, or the start of just one. */
    public Journal find(String id) throws Sessions.Unavailable {
        List<String> matches = idsStarting(id);
        if (matches.size() != 1) {
            throw new Sessions.Unavailable((matches.isEmpty() ? "No session" : "More than one session")
                    + " of this folder has an id that starts with \"" + id + "\". Run wick sessions to list them.");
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
        return logs().stream().findFirst().map(SessionStore::idOf);
    }

    /** Newest first. */
    public List<Sessions.Summary> list() {
        return logs().stream().map(SessionStore::summary).toList();
    }

    public List<String> idsStarting(String start) {
        return logs().stream()
                .map(SessionStore::idOf)
                .filter(id -> id.startsWith(start))
                .toList();
    }

    /** The latest session, if its log ends in the middle of a turn. */
    public Optional<Sessions.Summary> latestIfCutShort() {
        return logs().stream().findFirst().filter(SessionStore::endsMidTurn).map(SessionStore::summary);
    }

    /** What the other logs in this log's folder say of changed files, from a time on. */
    public static List<Entry> fileChangesBeside(Path log, long time) throws IOException {
        List<Entry> changes = new ArrayList<>();
        File[] others = requireNonNull(log.getParent())
                .toFile()
                .listFiles(file -> file.isFile()
                        && file.getName().endsWith(SUFFIX)
                        && file.lastModified() + CLOCK_TICK_MILLIS >= time
                        && !file.equals(log.toFile()));
        for (File other : others == null ? new File[0] : others) {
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

    /** This workspace's. It is named so that a person can find it, with a checksum of the path to tell namesakes apart. */
    public Path folder() {
        CRC32 checksum = new CRC32();
        checksum.update(workspace.toString().getBytes(UTF_8));
        StringBuilder name = new StringBuilder();
        String.valueOf(workspace.getFileName())
                .codePoints()
                .limit(40)
                .forEach(c -> name.appendCodePoint(Character.isLetterOrDigit(c) ? c : '-'));
        return root.resolve(name + "-" + Long.toHexString(checksum.getValue()));
    }

    private static Sessions.Summary summary(Path file) {
        return new Sessions.Summary(idOf(file), title(file), file.toFile().lastModified(), "");
    }

    /** Reads only the end. Nothing long is logged between turns, so an end with no edge of a turn in it is inside one. */
    private static boolean endsMidTurn(Path file) {
        try (RandomAccessFile log = new RandomAccessFile(file.toFile(), "r")) {
            byte[] tail = new byte[(int) Math.min(log.length(), TAIL_BYTES)];
            log.seek(log.length() - tail.length);
            log.readFully(tail);
            String text = new String(tail, UTF_8);
            return text.lastIndexOf("\"type\":\"turn_started\"") >= text.lastIndexOf("\"type\":\"turn_ended\"");
        } catch (IOException unreadable) {
            return false;
        }
    }

    private Path newFile() {
        return folder().resolve(Long.toHexString(ThreadLocalRandom.current().nextLong(1L << 36, 1L << 40)) + SUFFIX);
    }

    private List<Path> logs() {
        File[] files = folder().toFile().listFiles((parent, name) -> name.endsWith(SUFFIX));
        return files == null
                ? List.of()
                : Stream.of(files)
                        .sorted(Comparator.comparingLong(File::lastModified).reversed())
                        .map(File::toPath)
                        .toList();
    }

    private static String idOf(Path file) {
        String name = String.valueOf(file.getFileName());
        return name.substring(0, name.length() - SUFFIX.length());
    }

    private static String title(Path file) {
        try (LogLines lines = new LogLines(file)) {
            String line = lines.next();
            for (int i = 0; line != null && i < TITLE_SEARCH_LINES; i++, line = lines.next()) {
                if (Codec.readEntry(Json.parseOwn(line)).map(Entry::event).orElse(null)
                        instanceof Event.UserSaid said) {
                    int[] start = said.text()
                            .strip()
                            .codePoints()
                            .limit(TITLE_LENGTH)
                            .map(c -> Character.isWhitespace(c) ? ' ' : c)
                            .toArray();
                    return new String(start, 0, start.length);
                }
            }
            return "(no message)";
        } catch (IOException e) {
            return "(unreadable)";
        }
    }
}
