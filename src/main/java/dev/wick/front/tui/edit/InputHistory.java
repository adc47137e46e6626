package dev.wick.front.tui.edit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Json;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.file.TextFile;
import dev.wick.protocol.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the user has sent before, kept across runs: a header line, then a JSON object per message. */
public final class InputHistory {
    private static final int VERSION = 1;
    private static final int MAX_ENTRIES = 1000;
    private static final int MAX_ENTRY_CHARS = 20_000;
    private static final long TRIM_FROM_BYTES = 2 << 20;

    private final Path file;
    private final Secrets secrets;
    /** Oldest first; read on first use, which keeps it out of start-up. */
    private @Nullable List<String> entries;

    private boolean writable = true;

    public InputHistory(Path file, Secrets secrets) {
        this.secrets = secrets;
        this.file = file;
    }

    public List<String> entries() {
        if (entries == null) {
            entries = load();
        }
        return entries;
    }

    public void add(String text) {
        List<String> known = entries();
        if (text.isBlank() || (!known.isEmpty() && known.get(known.size() - 1).equals(text))) {
            return;
        }
        known.add(text);
        if (!writable || text.length() > MAX_ENTRY_CHARS) {
            return;
        }
        try {
            if (Files.isRegularFile(file) && Files.size(file) < TRIM_FROM_BYTES) {
                Files.write(file, line(text).getBytes(UTF_8), StandardOpenOption.APPEND);
            } else {
                SafeFiles.writePrivate(
                        file, Json.object("format", "wick-history", "version", VERSION) + "\n" + newestLines(known));
            }
        } catch (IOException e) {
            writable = false; // history is a convenience, and the session log has the message too
        }
    }

    private List<String> load() {
        try {
            List<Json> lines = new String(TextFile.readBytes(file), UTF_8)
                    .lines()
                    .map(Json::parseOrAbsent)
                    .toList();
            writable = lines.isEmpty() || lines.get(0).get("version").asLong(VERSION) <= VERSION;
            List<String> texts = lines.stream()
                    .map(line -> line.get("text").text())
                    .filter(text -> !text.isEmpty())
                    .toList();
            return new ArrayList<>(texts.subList(Math.max(0, texts.size() - MAX_ENTRIES), texts.size()));
        } catch (IOException none) {
            return new ArrayList<>();
        }
    }

    private String newestLines(List<String> texts) {
        StringBuilder lines = new StringBuilder();
        for (int i = texts.size() - 1; i >= 0 && lines.length() < TRIM_FROM_BYTES / 8; i--) {
            lines.insert(0, texts.get(i).length() > MAX_ENTRY_CHARS ? "" : line(texts.get(i)));
        }
        return lines.toString();
    }

    private String line(String text) {
        return Json.object("text", secrets.mask(text)) + "\n";
    }
}
