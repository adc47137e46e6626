package dev.wick.session;

import dev.wick.protocol.FileSeen;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Which versions of which files a model knows, and how much of each. */
final class FilesSeen {
    private record Version(String path, String hash) {}

    private final Map<Version, List<FileSeen>> parts = new HashMap<>();

    private final Map<String, String> encodings = new HashMap<>();

    /** The encoding that the model last named for a file, or "". */
    String encodingOf(String path) {
        return encodings.getOrDefault(path, "");
    }

    void add(FileSeen seen) {
        if (!seen.encoding().isEmpty()) {
            encodings.put(seen.path(), seen.encoding());
        }
        parts.computeIfAbsent(new Version(seen.path(), seen.hash()), version -> new ArrayList<>())
                .add(seen);
    }

    void clear() {
        parts.clear();
        encodings.clear();
    }

    /** The first line of this version that the model has not seen; empty if it has seen them all. */
    OptionalLong firstUnseenLine(String path, String hash) {
        List<FileSeen> known = new ArrayList<>(parts.getOrDefault(new Version(path, hash), List.of()));
        known.sort(Comparator.comparingLong(FileSeen::from));
        long next = 1;
        for (FileSeen part : known) {
            if (part.from() <= next) {
                next = Math.max(next, part.to() + 1);
            }
        }
        return next > FileSeen.END ? OptionalLong.empty() : OptionalLong.of(next);
    }
}
