package dev.wick.undo;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import dev.wick.protocol.FileSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Tells which of one step's files may hold the content of a source. Where it cannot be sure, it names too many. */
final class Heirs {
    private static final Set<String> ARCHIVES =
            Set.copyOf(Resources.json("undo.json").get("archives").items(Json::text));

    private final List<Change> changes;
    private final ObjectStore store;
    private final Map<String, List<String>> byHash = new HashMap<>();
    private final Map<Long, List<String>> bySize = new HashMap<>();
    private final NavigableMap<String, List<String>> createdByName = new TreeMap<>();
    private final List<String> archives = new ArrayList<>();

    Heirs(List<Change> changes, ObjectStore store) {
        this.changes = changes;
        this.store = store;
        for (Change change : changes) {
            if (change.writesFile()) {
                index(change);
            }
        }
    }

    /** The files with just this content. */
    List<String> withHash(String hash) {
        return byHash.getOrDefault(hash, List.of());
    }

    /** The files that look like a copy: by their content or size, by a name such as "a.bak", or as an archive. */
    List<String> likely(FileSource source) {
        if (source.size() == 0) {
            return List.of();
        }
        List<String> paths = new ArrayList<>(archives);
        boolean hashIsKnown = Sources.isHash(source.stamp());
        paths.addAll(hashIsKnown ? withHash(source.stamp()) : bySize.getOrDefault(source.size(), List.of()));
        String name = Change.nameOf(source.path());
        if (!hashIsKnown && !name.isEmpty()) {
            createdByName.subMap(name + ".", name + "/").values().forEach(paths::addAll);
        }
        return paths;
    }

    /** For a source that went away in this step: it may have been converted, split or joined to another. */
    List<String> possible(FileSource source) {
        if (source.size() == 0 || !withHash(source.stamp()).isEmpty()) {
            return source.size() == 0 ? List.of() : withHash(source.stamp());
        }
        List<String> paths = new ArrayList<>(likely(source));
        for (Change change : changes) {
            if (change.writesFile()
                    && (!change.before().isFile() || (source.size() > 0 && growth(change) >= source.size()))) {
                paths.add(change.path());
            }
        }
        return paths;
    }

    List<String> within(String top) {
        return changes.stream()
                .map(Change::path)
                .filter(path -> Change.isWithin(path, top))
                .toList();
    }

    private long growth(Change change) {
        return store.sizeOf(change.after().content())
                - store.sizeOf(change.before().content());
    }

    private void index(Change change) {
        String name = Change.nameOf(change.path());
        byHash.computeIfAbsent(change.after().content(), key -> new ArrayList<>())
                .add(change.path());
        bySize.computeIfAbsent(store.sizeOf(change.after().content()), key -> new ArrayList<>())
                .add(change.path());
        if (!change.before().isFile()) {
            createdByName.computeIfAbsent(name, key -> new ArrayList<>()).add(change.path());
        }
        if (name.contains(".")
                && ARCHIVES.contains(name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT))) {
            archives.add(change.path());
        }
    }
}
