package dev.wick.session;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.IoFailure;
import dev.wick.base.Json;
import dev.wick.os.file.LockFile;
import dev.wick.os.file.SafeFiles;
import dev.wick.protocol.Codec;
import dev.wick.protocol.Entry;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One session's log file: a header line, then a line per event. Only one process at a time may hold it open. */
public final class Journal implements Closeable {
    static final int VERSION = 1;

    private static final String FORMAT = "wick-session";

    record Place(long offset, int length) {}

    /** Another process holds the log. */
    public static final class InUse extends IoFailure {
        private static final long serialVersionUID = 1L;

        InUse(Path file) {
            super(phrase(
                    "{0}: another wick has this session open. Join it with wick attach, end it with wick stop, or start a new session",
                    file));
        }
    }

    private final Path file;
    private final Path workspace;
    private @Nullable RandomAccessFile out;
    /** A file of its own, because closing any descriptor of a file drops the process's locks on it. */
    private @Nullable LockFile lock;

    private boolean needsHeader = true;

    /** Touches nothing: a new log's file is made by the first {@link #append}. */
    public Journal(Path file, Path workspace) {
        this.file = file;
        this.workspace = workspace;
    }

    public Path file() {
        return file;
    }

    /** Locks an existing log and passes on each event in it. Returns the numbers of the damaged lines. */
    List<Integer> replay(BiConsumer<Entry, Place> reader) throws IOException {
        open();
        Sequence sequence = new Sequence(reader);
        int number = 0;
        try (LogLines lines = new LogLines(file)) {
            for (String line = lines.next(); line != null; line = lines.next()) {
                number++;
                Json json = Json.parseOwn(number == 1 ? line.replaceFirst("^\uFEFF", "") : line);
                Optional<Entry> entry = Codec.readEntry(json);
                if (json.get("format").text().equals(FORMAT)) {
                    acceptHeader(json);
                } else if (entry.isPresent()) {
                    sequence.offer(entry.get(), lines.place(), number);
                } else if (!line.isBlank()) {
                    sequence.markDamaged(number);
                }
            }
        }
        return sequence.finish();
    }

    /** Moves the log to another workspace's store, with a header that names that workspace. */
    public void moveTo(SessionStore store) throws IOException {
        Path moved = store.folder().resolve(file.getFileName());
        Path unfinished = moved.resolveSibling(moved.getFileName() + ".tmp");
        try (Journal self = this;
                InputStream old = Files.newInputStream(file);
                LogLines lines = new LogLines(file)) {
            self.open();
            Json header = Json.parseOrAbsent(String.valueOf(lines.next()));
            old.skipNBytes(lines.place().length() + 1);
            SafeFiles.createPrivate(unfinished);
            Files.writeString(
                    unfinished, header.with("workspace", store.workspace().toString()) + "\n");
            try (FileOutputStream rest = new FileOutputStream(unfinished.toFile(), true)) {
                old.transferTo(rest);
                rest.getFD().sync();
            }
            SafeFiles.copyMissing(StoredSessions.titleFile(file), StoredSessions.titleFile(moved));
            Files.move(unfinished, moved);
            Files.delete(file);
        }
    }

    private void acceptHeader(Json header) throws IoFailure {
        if (header.get("version").asDouble(0) > VERSION) {
            throw IoFailure.about(
                    file,
                    phrase(
                            "it was written by a newer wick, in format {0}. Upgrade wick to open it",
                            header.get("version")));
        }
        needsHeader = false;
    }

    /** Writes the whole line or none of it. */
    Place append(Entry entry) throws IOException {
        if (needsHeader) {
            appendLine(Json.object("format", FORMAT, "version", VERSION, "workspace", workspace.toString()));
            needsHeader = false;
        }
        return appendLine(Codec.write(entry));
    }

    Optional<Entry> read(Place place) throws IOException {
        byte[] line = new byte[place.length()];
        RandomAccessFile log = open();
        log.seek(place.offset());
        log.readFully(line);
        return Codec.readEntry(Json.parseOwn(new String(line, UTF_8)));
    }

    @Override
    public void close() throws IOException {
        if (out != null) {
            out.close();
        }
        if (lock != null) {
            lock.close();
        }
    }

    private Place appendLine(Json json) throws IOException {
        RandomAccessFile log = open();
        long end = log.length();
        log.seek(Math.max(0, end - 1));
        String afterTornLine = end > 0 && log.read() != '\n' ? "\n" : "";
        byte[] line = (afterTornLine + json + "\n").getBytes(UTF_8);
        try {
            log.write(line);
        } catch (IOException e) {
            log.setLength(end);
            throw e;
        }
        return new Place(end + afterTornLine.length(), line.length - afterTornLine.length());
    }

    private RandomAccessFile open() throws IOException {
        if (out == null) {
            if (lock == null) {
                lock = acquire(file.resolveSibling(file.getFileName() + ".lock"));
            }
            SafeFiles.createPrivate(file);
            out = new RandomAccessFile(file.toFile(), "rw");
        }
        return out;
    }

    private LockFile acquire(Path lockFile) throws IOException {
        return LockFile.tryAcquire(lockFile).orElseThrow(() -> new InUse(file));
    }
}
