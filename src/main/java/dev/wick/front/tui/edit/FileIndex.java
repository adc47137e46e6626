package dev.wick.front.tui.edit;

import dev.wick.base.Threads;
import dev.wick.os.file.FileTree;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** The workspace's paths, for completing a mention. It is gathered in the background, without ignored files. */
public final class FileIndex {
    private static final int MAX_PATHS = 50_000;
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(10);
    private volatile Path root;
    private final FileTree tree;
    private final Runnable whenGathered;
    private volatile List<String> paths = List.of();
    private volatile long gatheredAt = System.nanoTime() - FRESH_NANOS;
    private volatile boolean gathering;

    public FileIndex(Path root, FileTree tree, Runnable whenGathered) {
        this.tree = tree;
        this.root = root;
        this.whenGathered = whenGathered;
    }

    public void moveTo(Path folder) {
        if (!folder.equals(root)) {
            root = folder;
            paths = List.of();
            gatheredAt = System.nanoTime() - FRESH_NANOS;
        }
    }

    /** The paths that hold the characters of {@code query} in order, best first. */
    List<String> matching(String query, int limit) {
        if (!gathering && System.nanoTime() - gatheredAt >= FRESH_NANOS) {
            gathering = true;
            Threads.start("file index", this::gather);
        }
        record Match(String path, int cost) {}
        String wanted = query.toLowerCase(Locale.ROOT);
        return paths.stream()
                .map(path -> new Match(path, cost(path.toLowerCase(Locale.ROOT), wanted)))
                .filter(match -> match.cost() >= 0)
                .sorted(Comparator.comparingInt(Match::cost))
                .limit(limit)
                .map(Match::path)
                .toList();
    }

    /** Lower is better: the start of the name, then any run of the path, then scattered characters. -1 for no match. */
    private static int cost(String path, String query) {
        int nameStart = path.lastIndexOf('/', path.length() - 2) + 1;
        if (query.isEmpty()) {
            return 0;
        }
        if (path.startsWith(query, nameStart) || path.startsWith(query)) {
            return path.length();
        }
        if (path.contains(query)) {
            return 1000 + path.length();
        }
        int at = path.length();
        for (int i = query.length() - 1; i >= 0 && at >= 0; i--) {
            at = path.lastIndexOf(query.charAt(i), at - 1);
        }
        return at < 0 ? -1 : 2000 + 4 * (path.length() - at) + path.length();
    }

    private void gather() {
        List<String> found = new ArrayList<>();
        Path top = root;
        tree.walk(
                top,
                (path, attributes) -> found.add(top.relativize(path) + (attributes.isDirectory() ? "/" : ""))
                        && found.size() < MAX_PATHS);
        found.sort(Comparator.comparingLong(path ->
                path.chars().limit(path.length() - 1L).filter(c -> c == '/').count()));
        paths = found;
        gatheredAt = System.nanoTime();
        gathering = false;
        whenGathered.run();
    }

    long generation() {
        return gatheredAt;
    }
}
