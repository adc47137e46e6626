package dev.wick.knowledge;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.wick.base.IoFailure;
import dev.wick.base.Json;
import dev.wick.base.JsonException;
import dev.wick.os.file.LockFile;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.file.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Notes that the model keeps from one conversation to the next, in one file for all workspaces. */
public record Memory(Path file) {
    private static final int VERSION = 1;
    /** All of it goes into every conversation's prompt. */
    private static final int MAX_BYTES = 16_000;
    /** Leaves room for layout, and for what a person adds. */
    private static final int MAX_FILE_BYTES = 100_000;

    public Map<String, String> notes() throws IOException {
        Map<String, String> notes = new LinkedHashMap<>();
        if (!Files.exists(file)) {
            return notes;
        }
        if (Files.size(file) > MAX_FILE_BYTES) {
            throw new IoFailure(
                    phrase("{0} is over {1} KB; shorten the file, or move it away", file, MAX_FILE_BYTES / 1000));
        }
        try {
            Json stored = Json.parseRelaxed(TextFile.read(file).text());
            if (stored.get("version").asLong(VERSION) > VERSION) {
                throw new IoFailure(phrase("{0} was written by a newer wick; upgrade wick to use it", file));
            }
            stored.get("notes")
                    .fields()
                    .forEach((key, value) -> notes.put(key, value.isText() ? value.text() : value.toString()));
            return notes;
        } catch (JsonException e) {
            throw new IoFailure(
                    phrase("{0}, line {1}: {2}; fix the file, or move it away", file, e.line(), e.explanation()));
        }
    }

    /** The notes that hold {@code query}, a line each. */
    public String recall(String query) throws IOException {
        String wanted = query.toLowerCase(Locale.ROOT);
        return notes().entrySet().stream()
                .map(note -> "- " + note.getKey() + ": " + note.getValue())
                .filter(line -> line.toLowerCase(Locale.ROOT).contains(wanted))
                .collect(joining("\n"));
    }

    /** A blank value removes the note. Returns whether there was a note of this key. */
    public boolean save(String key, String value) throws IOException {
        LockFile lock = LockFile.forUpdating(file);
        try (lock) {
            Map<String, String> notes = notes();
            String previous = value.isBlank() ? notes.remove(key) : notes.put(key, value);
            Json stored = Json.object();
            for (Map.Entry<String, String> note : notes.entrySet()) {
                stored = stored.with(note.getKey(), note.getValue());
            }
            if (!value.isBlank() && stored.toString().getBytes(UTF_8).length > MAX_BYTES) {
                throw new IOException("Memory would exceed " + MAX_BYTES
                        + " bytes. Shorten this note, or remove others by saving an empty value.");
            }
            SafeFiles.writePrivate(
                    file, Json.object("version", VERSION, "notes", stored).pretty() + "\n");
            return previous != null;
        }
    }
}
