package dev.wick.undo.store;

import dev.wick.base.Cancellation;
import dev.wick.os.file.FileStat;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The stored version of each file that a scan has read, for as long as the file is unchanged. It only spares later scans
 * from reading every file, so losing it costs nothing else.
 */
public final class KnownFiles {
    private static final String HEADER = "wick-index 1";

    /** Snapshots share its path and version, which keeps those of a large tree small. */
    public record Known(String path, long stamp, Version version) {}

    private final Path file;
    private final ObjectStore store;
    private Map<String, Known> byPath = new HashMap<>();
    private boolean loaded;
    private long loadedAt;
    private boolean hasNews;

    public KnownFiles(Path file, ObjectStore store) {
        this.file = file;
        this.store = store;
    }

    public @Nullable Known find(String path, FileStat stat) {
        Known known = byPath.get(path);
        return known != null && known.stamp() == stampOf(stat) ? known : null;
    }

    /** {@code readAt} is when the reading began, in milliseconds. */
    public void add(String path, FileStat stat, Version version, long readAt) {
        // A file written in this very tick of the file system's clock could change again and keep its times.
        boolean settled = readAt - stat.changedMillis() > stat.tickMillis();
        byPath.put(path, new Known(path, settled ? stampOf(stat) : 0, version));
        hasNews = true;
    }

    public void remove(String path) {
        byPath.remove(path);
    }

    /** Frees the memory. The next {@link #load} reads the file again. */
    public void forget() {
        byPath = new HashMap<>();
        loaded = false;
        hasNews = false;
    }

    public void retainOnly(Set<String> paths) {
        hasNews |= byPath.keySet().retainAll(paths);
    }

    public Set<String> hashes() {
        return byPath.values().stream().map(known -> known.version().content()).collect(Collectors.toSet());
    }

    /** It stops early if it is cancelled, and the next call then starts again. */
    public void load(Cancellation cancellation) {
        if (loaded) {
            return;
        }
        loadedAt = System.currentTimeMillis();
        try {
            String text = Files.readString(file);
            // The file's time is when the copies were last checked. Those written since may have been damaged.
            Predicate<String> stored = store.soundContents(file.toFile().lastModified());
            int at = text.startsWith(HEADER + "\0") ? HEADER.length() + 1 : text.length();
            for (int end = text.indexOf(0, at); end >= 0 && !cancellation.isCancelled(); end = text.indexOf(0, at)) {
                String[] fields = text.substring(at, end).split(" ", 3);
                at = end + 1;
                Version version = Version.parse(fields.length == 3 ? fields[1] : "", "");
                if (stored.test(version.content())) {
                    byPath.putIfAbsent(fields[2], new Known(fields[2], Long.parseLong(fields[0]), version));
                } else {
                    hasNews = true;
                }
            }
        } catch (IOException | NumberFormatException unusable) {
            byPath.clear();
        }
        loaded = !cancellation.isCancelled();
    }

    public void save() throws IOException {
        if (loaded && hasNews) {
            write();
        }
        if (loaded) {
            file.toFile().setLastModified(loadedAt);
        }
    }

    private void write() throws IOException {
        store.write(file, temporary -> {
            try (Writer out = Files.newBufferedWriter(temporary)) {
                out.write(HEADER + "\0");
                for (Known known : byPath.values()) {
                    out.write(known.stamp() + " " + known.version().text() + " " + known.path() + "\0");
                }
            }
        });
    }

    private static long stampOf(FileStat stat) {
        return (((stat.changed() * 31 + stat.modified()) * 31 + stat.size()) * 1_000_003 + stat.inode()) * 521
                + stat.bits();
    }
}
