package dev.wick.undo;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.os.file.FileStat;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.FileSource;
import dev.wick.protocol.FileSource.Fate;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds what a command's files may have been made from. A stored file that the command changed or deleted is not listed,
 * because the step's own changes tell of it.
 */
final class Sources {
    static final long FOLDER = -1;
    private static final int MAX_SOURCES = 500;
    private static final int HASH_CHARS = 64;
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\w.-]+");
    private static final Set<String> KEEP_TIMES =
            Set.copyOf(Resources.json("undo.json").get("keepTimes").items(Json::text));

    private final Workspace workspace;
    private final ObjectStore store;
    private final Snapshot before;
    private final boolean keepsTimes;
    private final long started;
    private final Set<String> named = new HashSet<>();
    /** What is not stored, and the folders that the command names, as they were before it. */
    private final Map<String, FileStat> watched;

    Sources(Workspace workspace, ObjectStore store, Snapshot before, Checkpoints.Command command, long started) {
        this.workspace = workspace;
        this.store = store;
        this.before = before;
        this.started = started;
        this.keepsTimes = BETWEEN_WORDS.splitAsStream(command.line()).anyMatch(KEEP_TIMES::contains);
        this.watched = before.uncovered();
        for (Path path : command.named()) {
            String name = workspace.describe(path);
            Optional<FileStat> stat = FileStat.find(path).filter(found -> found.isRegularFile() || found.isDirectory());
            if (stat.isPresent() && !workspace.root().startsWith(path)) {
                named.add(name);
                if (stat.get().isDirectory() || !before.versions().containsKey(name)) {
                    watched.put(name, stat.get());
                }
            }
        }
    }

    static boolean isHash(String stamp) {
        boolean isHash = stamp.length() == HASH_CHARS;
        for (int i = 0; isHash && i < HASH_CHARS; i++) {
            isHash = HexFormat.isHexDigit(stamp.charAt(i));
        }
        return isHash;
    }

    /** What a move leaves as it was, even from one disk to another. */
    static String stampOf(FileStat stat) {
        return sizeOf(stat) + " " + stat.modified();
    }

    /** Adds to {@code warnings} if files may have been moved in and wick cannot tell. */
    List<FileSource> find(Snapshot after, List<Change> changes, List<Phrase> warnings) {
        Map<String, FileStat> arrivals = new TreeMap<>();
        for (Change change : changes) {
            if (change.writesFile()
                    || (change.after().isFolder() && !change.before().isFolder())) {
                FileStat.find(workspace.root().resolve(change.path()))
                        .ifPresent(stat -> arrivals.put(change.path(), stat));
            }
        }
        Map<String, List<String>> byStamp = new HashMap<>();
        arrivals.forEach((path, stat) ->
                byStamp.computeIfAbsent(stampOf(stat), key -> new ArrayList<>()).add(path));
        after.uncovered().forEach((path, stat) -> {
            if (!stat.equals(watched.get(path))) {
                byStamp.computeIfAbsent(stampOf(stat), key -> new ArrayList<>()).add(path);
            }
        });
        Heirs heirs = new Heirs(changes, store);
        List<FileSource> sources = new ArrayList<>();
        watched.forEach((path, old) -> sources.addAll(fateOf(path, old, byStamp, heirs)));
        if (!arrivals.isEmpty()) {
            Set<String> copied = addStoredSources(after, heirs, sources);
            addUnknownSources(oldFiles(arrivals, changes, copied, sources), changes, sources, warnings);
        }
        if (sources.size() > MAX_SOURCES) {
            return shortened(sources);
        }
        return sources;
    }

    private List<FileSource> fateOf(String path, FileStat old, Map<String, List<String>> byStamp, Heirs heirs) {
        String stamp = stampOf(old);
        Optional<FileStat> now = FileStat.find(workspace.root().resolve(path));
        boolean kept = now.isPresent() && stampOf(now.get()).equals(stamp);
        if (before.versions().containsKey(path)) {
            return now.isPresent() ? List.of(new FileSource(path, Fate.KEPT, stamp, FOLDER, "")) : List.of();
        }
        if (!kept && byStamp.containsKey(stamp)) {
            return byStamp.get(stamp).stream()
                    .map(heir -> new FileSource(path, Fate.MOVED, stamp, sizeOf(old), heir))
                    .toList();
        }
        if (now.isEmpty()) {
            return old.isRegularFile() || old.isDirectory()
                    ? List.of(new FileSource(path, Fate.GONE, stamp, sizeOf(old), ""))
                    : List.of();
        }
        FileSource source = new FileSource(path, kept ? Fate.KEPT : Fate.CHANGED, stamp, sizeOf(old), "");
        if (old.isDirectory()) {
            return named.contains(path) ? List.of(source) : List.of();
        }
        boolean isSuspect = named.contains(path) || !kept;
        return isSuspect && (!kept || !heirs.likely(source).isEmpty()) ? List.of(source) : List.of();
    }

    /** Adds the stored files that were copied or packed. Returns the hashes that the workspace held before. */
    private Set<String> addStoredSources(Snapshot after, Heirs heirs, List<FileSource> sources) {
        Set<String> copied = new HashSet<>();
        before.versions().forEach((path, old) -> {
            boolean isCopied = old.isFile() && !heirs.withHash(old.content()).isEmpty() && copied.add(old.content());
            if ((isCopied || (old.isFile() && named.contains(path)))
                    && old.equals(after.versions().get(path))) {
                FileSource source = new FileSource(path, Fate.KEPT, old.content(), store.sizeOf(old.content()), "");
                if (!heirs.likely(source).isEmpty()) {
                    sources.add(source);
                }
            }
        });
        return copied;
    }

    /** The files that are older than the command, though it put them here and no known source explains them. */
    private List<String> oldFiles(
            Map<String, FileStat> arrivals, List<Change> changes, Set<String> copied, List<FileSource> sources) {
        Set<String> explained = sources.stream().map(FileSource::movedTo).collect(Collectors.toSet());
        List<String> old = new ArrayList<>();
        for (Change change : changes) {
            FileStat stat = arrivals.get(change.path());
            if (stat != null
                    && stat.isRegularFile()
                    && stat.size() > 0
                    && isOlder(stat)
                    && !copied.contains(change.after().content())
                    && topOf(change.path(), explained).isEmpty()) {
                old.add(change.path());
            }
        }
        return old;
    }

    /** The file system's clock runs a little behind, and may count whole seconds. */
    private boolean isOlder(FileStat stat) {
        long slackMillis = stat.modified() % 1_000_000_000 == 0 ? 2000 : 20;
        return TimeUnit.NANOSECONDS.toMillis(stat.modified()) < started - slackMillis;
    }

    private void addUnknownSources(
            List<String> old, List<Change> changes, List<FileSource> sources, List<Phrase> warnings) {
        if (!keepsTimes) {
            old.forEach(path -> sources.add(new FileSource("", Fate.MOVED, "", FOLDER, path)));
        } else if (!old.isEmpty()) {
            Set<String> newFolders = changes.stream()
                    .filter(change ->
                            !change.before().exists() && change.after().isFolder())
                    .map(Change::path)
                    .collect(Collectors.toSet());
            List<String> tops = old.stream()
                    .map(path -> topOf(path, newFolders).orElse(path))
                    .distinct()
                    .toList();
            warnings.add(phrase(
                    "These are older than the command. If it moved them here rather than copied them, undo removes the only copy: {0}",
                    ChangeList.listed(tops)));
        }
    }

    /** The highest of {@code tops} that the path is or lies in. */
    private static Optional<String> topOf(String path, Set<String> tops) {
        String found = null;
        for (String at = path; !at.isEmpty(); at = Change.parentOf(at)) {
            found = tops.contains(at) ? at : found;
        }
        return Optional.ofNullable(found);
    }

    /** Keeps the log small. If a source that was moved or deleted must be left out, one stands for them all. */
    private static List<FileSource> shortened(List<FileSource> sources) {
        List<FileSource> ordered = new ArrayList<>(sources);
        ordered.sort(Comparator.comparing(FileSource::fate).reversed());
        List<FileSource> first = new ArrayList<>(ordered.subList(0, MAX_SOURCES));
        Fate leftOut = ordered.get(MAX_SOURCES).fate();
        if (leftOut == Fate.MOVED || leftOut == Fate.GONE) {
            first.add(new FileSource("", leftOut, "", FOLDER, ""));
        }
        return first;
    }

    private static long sizeOf(FileStat stat) {
        return stat.isDirectory() ? FOLDER : stat.size();
    }
}
