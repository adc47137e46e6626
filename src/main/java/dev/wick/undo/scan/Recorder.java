package dev.wick.undo.scan;

import static dev.wick.base.Phrase.phrase;
import static java.util.Objects.requireNonNull;

import dev.wick.base.Cancellation;
import dev.wick.base.IoFailure;
import dev.wick.base.Phrase;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.FilesChanged.Cause;
import dev.wick.protocol.Event.FilesChanged.Details;
import dev.wick.protocol.FileSource;
import dev.wick.undo.store.Change;
import dev.wick.undo.store.GitState;
import dev.wick.undo.store.KnownFiles;
import dev.wick.undo.store.ObjectStore;
import dev.wick.undo.store.UndoEvents;
import dev.wick.undo.store.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Records each call's changes by comparing the workspace before and after it. What the user changes between calls is
 * in no record, so no undo touches it.
 */
public final class Recorder {
    private static final int MAX_NAMED = 20;
    private static final int MAX_REPOSITORIES = 100;

    private static final int MAX_STORED_AGAIN = 50;
    private static final long MAX_UNCHECKED_MILLIS = 30_000;

    /** Looks at the workspace again, and tells what has changed. */
    public interface Comparison {
        Event.FilesChanged finish(Cancellation cancellation) throws IOException;
    }

    /** What was recorded after a call began. Calls of sub-agents overlap, and a change belongs to the first that ends. */
    private static final class Meanwhile {
        final Map<String, Version> versions = new HashMap<>();
    }

    /** The commands whose unreported writes nobody has looked for yet: the agent of the last, when the first started, and their lines. */
    private record Unswept(String agent, long started, String lines) {}

    private final Workspace workspace;
    private final Scanner scanner;
    private final ObjectStore store;
    private final KnownFiles known;
    private final int maxChanges;
    private final UndoEvents log;
    private final GitState.Reader git = new GitState.Reader();
    /** One for each running call. That of a call which never ran goes away with its comparison. */
    private final Set<Meanwhile> running = Collections.newSetFromMap(new WeakHashMap<>());

    /** From a turn's first look at the workspace to the turn's end. */
    private @Nullable Mirror mirror;

    private @Nullable Unswept unswept;
    private long sweptAt;

    public Recorder(
            Workspace workspace, Scanner scanner, ObjectStore store, KnownFiles known, int maxChanges, UndoEvents log) {
        this.log = log;
        this.maxChanges = maxChanges;
        this.workspace = workspace;
        this.scanner = scanner;
        this.store = store;
        this.known = known;
    }

    /** Takes the snapshot that the turn's first command would otherwise wait for. */
    public void lookAhead(Cancellation cancellation) throws IOException {
        Mirror current = mirror(cancellation);
        if (!current.isWhole()) {
            current.update(List.of(), cancellation);
        }
    }

    /** Checks the times of every file, for what commands have written without a report from the system. If it is stopped, it starts again later. */
    public void sweep(Cancellation cancellation) throws IOException {
        if (mirror != null && unswept != null) {
            sweep(mirror, cancellation);
        }
    }

    private void sweep(Mirror current, Cancellation cancellation) throws IOException {
        long began = System.currentTimeMillis();
        recordUnreported(List.copyOf(current.now().versions().keySet()), cancellation);
        unswept = null;
        sweptAt = began;
    }

    /** Gives up the watches and the snapshot. The next look scans everything. */
    public void rest() {
        if (mirror != null) {
            mirror.close();
        }
        mirror = null;
        unswept = null;
        releaseIfResting();
    }

    /** Between turns, the indexes of the workspace and of the store are only on disk. */
    public void releaseIfResting() {
        if (mirror != null) {
            return;
        }
        try {
            known.save();
        } catch (IOException e) {
            // The next scan reads every file again.
        }
        known.forget();
        store.forget();
    }

    public Comparison beforeCommand(String agent, WatchedCommand command, long started, Cancellation cancellation)
            throws IOException {
        // Both looks take the same folders, or the files of one that is added meanwhile would count as the command's
        // work.
        Mirror current = mirror(cancellation);
        Set<String> named = command.mayChange().stream().map(scanner::relative).collect(Collectors.toSet());
        // With a millisecond for each file between two sweeps, they take about 1% of the time.
        if (System.currentTimeMillis() - sweptAt
                > Math.min(MAX_UNCHECKED_MILLIS, current.now().versions().size())) {
            sweep(current, cancellation);
        }
        recordUnreported(named, cancellation);
        if (store.hasLostCopies()) {
            known.forget();
            current.scanEverything(cancellation);
        }
        // Reading a file again also mends its copy.
        named.stream().limit(MAX_STORED_AGAIN).forEach(known::remove);
        current.update(named, cancellation);
        Mirror.Look look = current.look();
        Sources sources = new Sources(workspace, store, current.now(), command);
        Map<Path, GitState> repositories = new LinkedHashMap<>();
        repositoriesOf(current.now()).forEach(dotGit -> repositories.put(dotGit, git.read(dotGit)));
        String line = WatchedCommand.shortened(command.line());
        Meanwhile since = begin();
        return stop -> {
            current.update(named, stop);
            unswept = unswept == null
                    ? new Unswept(agent, started, line)
                    : new Unswept(agent, unswept.started(), WatchedCommand.shortened(unswept.lines() + "; " + line));
            Snapshot after = look.after();
            List<Change> changes = record(look.before, after, since);
            if (changes.size() > maxChanges) {
                throw new IoFailure(
                        phrase("it changed {0} files, and wick has memory for {1}", changes.size(), maxChanges));
            }
            List<String> sure = namedAmong(changes, named);
            List<Phrase> warnings = new ArrayList<>();
            List<FileSource> found = new ArrayList<>(sources.find(look.before, after, current, changes));
            boolean mayUseStash = !changes.isEmpty()
                    && (sure.size() < changes.size() || command.line().contains("stash"));
            repositories.forEach((dotGit, old) -> {
                GitState now = compareGit(dotGit, old, warnings);
                if (mayUseStash && !(old.stash().isEmpty() && now.stash().isEmpty())) {
                    found.add(new FileSource(
                            workspace.describe(dotGit),
                            FileSource.Fate.STASH,
                            String.join(" ", old.stash()),
                            Sources.FOLDER,
                            folderOf(dotGit)));
                }
            });
            return event(
                    changes,
                    look.before.missedUntil(after, scanner),
                    new Details(started, false, false, found, warnings, line, sure));
        };
    }

    /** Stores the files wherever they are, and whether or not they are ignored. */
    public Comparison beforeWriting(List<Path> paths, long started, Cancellation cancellation) throws IOException {
        recordUnreported(paths.stream().map(scanner::relative).toList(), cancellation);
        Snapshot before = scanner.only(paths);
        if (!before.versions().values().stream().filter(Version::isFile).allMatch(file -> store.has(file.content()))) {
            throw new IoFailure(phrase(
                    "wick could not keep a copy of it first. Make room on the disk that holds wick's checkpoints"));
        }
        Meanwhile since = begin();
        return stop -> {
            Snapshot after = scanner.only(paths);
            return event(
                    record(before, after, since), before.missedUntil(after, scanner), Details.ofWrites(started, false));
        };
    }

    /** Keeps these changes out of the record of any call that is still running. */
    public void remember(List<Change> changes) {
        running.forEach(call -> changes.forEach(change -> call.versions.put(change.path(), change.after())));
    }

    /** A named folder stands for its content only if the command made or removed it: "pytest tests" does not write there. */
    private static List<String> namedAmong(List<Change> changes, Set<String> named) {
        Set<String> wholeFolders = new HashSet<>();
        Set<String> sure = new TreeSet<>();
        for (Change change : changes) { // a folder comes before its content
            if (named.contains(change.path()) || wholeFolders.contains(Change.parentOf(change.path()))) {
                sure.add(change.path());
                if (change.before().isFolder() != change.after().isFolder()) {
                    wholeFolders.add(change.path());
                }
            }
        }
        // So are the folders that had to be made for them.
        Set<String> parents = new HashSet<>();
        for (String path : sure) {
            for (String at = Change.parentOf(path); !at.isEmpty(); at = Change.parentOf(at)) {
                parents.add(at);
            }
        }
        changes.stream().map(Change::path).filter(parents::contains).forEach(sure::add);
        return List.copyOf(sure);
    }

    private Mirror mirror(Cancellation cancellation) throws IOException {
        List<Path> folders = workspace.folders();
        if (mirror == null || !mirror.folders().equals(folders)) {
            sweep(cancellation);
            if (mirror != null) {
                mirror.close();
            }
            mirror = new Mirror(scanner, folders, new FolderWatch(store.folder()));
            sweptAt = System.currentTimeMillis();
        }
        return mirror;
    }

    /** After a command, such a write is recorded like any other that it did not name. Otherwise it is the user's. */
    private void recordUnreported(Collection<String> paths, Cancellation cancellation) throws IOException {
        List<Change> changes = mirror == null ? List.of() : mirror.unreported(paths, cancellation);
        Unswept commands = unswept;
        if (commands != null && !changes.isEmpty()) {
            changes.forEach(change -> store.touch(change.before().content()));
            remember(changes);
            log.publish(
                    commands.agent(),
                    event(changes, List.of(), Details.ofCommand(commands.started(), commands.lines())));
        }
    }

    private Meanwhile begin() {
        Meanwhile call = new Meanwhile();
        running.add(call);
        return call;
    }

    private List<Change> record(Snapshot before, Snapshot after, Meanwhile since) {
        running.remove(since);
        List<Change> changes = new ArrayList<>();
        for (Change seen : before.changesTo(after)) {
            Change change =
                    new Change(seen.path(), since.versions.getOrDefault(seen.path(), seen.before()), seen.after());
            if (!change.isEmpty()) {
                changes.add(change);
            }
            if (change.before().isFile()) {
                store.touch(change.before().content());
            }
        }
        remember(changes);
        store.pruneIfDue(known::hashes);
        return changes;
    }

    /** The repositories that the workspace's folders lie in, and those that lie in them. */
    private Set<Path> repositoriesOf(Snapshot snapshot) {
        Set<Path> found = new LinkedHashSet<>();
        for (Path folder : workspace.folders()) {
            GitState.findAbove(folder).ifPresent(found::add);
        }
        snapshot.skipped().keySet().stream()
                .filter(path -> path.endsWith("/.git"))
                .sorted()
                .limit(MAX_REPOSITORIES)
                .forEach(path -> found.add(workspace.root().resolve(path)));
        return found;
    }

    /** "" if the workspace lies in that repository. */
    private String folderOf(Path dotGit) {
        Path top = requireNonNull(dotGit.getParent());
        return workspace.root().startsWith(top) ? "" : workspace.describe(top);
    }

    /** Returns the repository's state now. */
    private GitState compareGit(Path dotGit, GitState old, List<Phrase> warnings) {
        String folder = folderOf(dotGit);

        if (!Files.exists(dotGit)) {
            warnings.add(
                    folder.isEmpty()
                            ? phrase("A command moved or deleted the .git, and undo cannot put it back.")
                            : phrase(
                                    "A command moved or deleted the .git in {0}, and undo cannot put it back.",
                                    folder));
            return old;
        }
        GitState now = git.read(dotGit);
        Phrase moves = Phrase.list(old.movesTo(now));
        if (!moves.isEmpty()) {
            warnings.add(
                    folder.isEmpty()
                            ? phrase(
                                    "Undo changes only files. In git, a command also changed {0}, and that stays. Check git status afterwards.",
                                    moves)
                            : phrase(
                                    "Undo changes only files. In git in {0}, a command also changed {1}, and that stays. Check git status afterwards.",
                                    folder, moves));
        }
        return now;
    }

    private static Event.FilesChanged event(List<Change> changes, List<Phrase> missed, Details details) {
        return new Event.FilesChanged(
                Cause.CALL,
                List.of(),
                Change.toDeltas(changes),
                missed.stream().limit(MAX_NAMED).toList(),
                details);
    }
}
