package dev.wick.undo;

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
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Records each call's changes by comparing the workspace before and after it. What the user changes between calls is
 * in no record, so no undo touches it.
 */
final class Recorder {
    private static final int MAX_NAMED = 20;
    private static final int MAX_REPOSITORIES = 100;
    /** A file tool takes this long only when a hook runs after it, and that is time enough to save the same file. */
    private static final long TIME_TO_SAVE_MILLIS = 1000;

    /** Looks at the workspace again, and tells what has changed. */
    interface Comparison {
        Event.FilesChanged finish(Cancellation cancellation) throws IOException;
    }

    /** What was recorded after a call began. Calls of sub-agents overlap, and a change belongs to the first that ends. */
    private static final class Meanwhile {
        final Map<String, Version> versions = new HashMap<>();
    }

    private record Watching(Mirror mirror, Sweep sweep) {}

    private final Workspace workspace;
    private final Scanner scanner;
    private final ObjectStore store;
    private final KnownFiles known;
    private final int maxChanges;
    private final Log log;
    private final GitState.Reader git = new GitState.Reader();
    /** One for each running call. That of a call which never ran goes away with its comparison. */
    private final Set<Meanwhile> running = Collections.newSetFromMap(new WeakHashMap<>());

    /** From a turn's first look at the workspace to the turn's end. */
    private @Nullable Watching watching;

    Recorder(Workspace workspace, Scanner scanner, ObjectStore store, KnownFiles known, int maxChanges, Log log) {
        this.log = log;
        this.maxChanges = maxChanges;
        this.workspace = workspace;
        this.scanner = scanner;
        this.store = store;
        this.known = known;
    }

    /** Takes the snapshot that the turn's first command would otherwise wait for. */
    void lookAhead(Cancellation cancellation) throws IOException {
        Mirror mirror = watching(cancellation).mirror();
        if (!mirror.isWhole()) {
            mirror.update(List.of(), cancellation);
        }
    }

    /** Records what commands have written without a report from the system. It can be paused and called again. */
    void sweep(Cancellation pause, Cancellation cancellation) throws IOException {
        if (watching != null) {
            watching.sweep().work(pause, cancellation);
        }
    }

    /** Gives up the watches and the snapshot. The next look scans everything. */
    void rest() {
        if (watching != null) {
            watching.mirror().close();
        }
        watching = null;
    }

    Comparison beforeCommand(String agent, Checkpoints.Command command, long started, Cancellation cancellation)
            throws IOException {
        // Both looks take the same folders, or the files of one that is added meanwhile would count as the command's
        // work.
        Watching both = watching(cancellation);
        List<String> named = command.named().stream().map(scanner::relative).toList();
        both.sweep().catchUpIfOverdue(cancellation);
        both.sweep().check(named, cancellation);
        both.mirror().update(List.of(), cancellation);
        Mirror.Look look = both.mirror().look(named);
        Snapshot before = look.before;
        long from = System.currentTimeMillis();
        Sources sources = new Sources(workspace, store, before, command, from);
        Map<Path, GitState> repositories = new LinkedHashMap<>();
        repositoriesOf(before).forEach(dotGit -> repositories.put(dotGit, git.read(dotGit)));
        Meanwhile since = begin();
        return stop -> {
            long to = System.currentTimeMillis();
            both.mirror().update(named, stop);
            both.sweep().add(new Sweep.Run(agent, started, from, to));
            Snapshot after = look.after();
            List<Change> changes = record(before, after, since);
            if (changes.size() > maxChanges) {
                throw new IoFailure(
                        phrase("it changed {0} files, and wick has memory for {1}", changes.size(), maxChanges));
            }
            List<Phrase> warnings = new ArrayList<>();
            List<FileSource> found = new ArrayList<>(sources.find(after, changes, warnings));
            repositories.forEach((dotGit, old) -> compareGit(dotGit, old, found, warnings));
            if (changes.isEmpty()) {
                found.removeIf(source -> source.fate() == FileSource.Fate.KEPT);
            }
            return event(changes, before.missedUntil(after), Details.ofCommand(started, found, List.copyOf(warnings)));
        };
    }

    Comparison beforeWriting(List<Path> paths, long started, Cancellation cancellation) throws IOException {
        List<Path> covered = new ArrayList<>();
        List<Phrase> missed = new ArrayList<>();
        for (Path path : paths) {
            if (!workspace.contains(path)) {
                missed.add(phrase("{0} (outside the workspace)", path));
            } else if (scanner.ignores(path)) {
                missed.add(phrase("{0} (ignored)", workspace.describe(path)));
            } else {
                covered.add(path);
            }
        }
        if (watching != null) {
            watching.sweep().check(covered.stream().map(scanner::relative).toList(), cancellation);
        }
        Snapshot before = scanner.only(covered);
        Meanwhile since = begin();
        long looked = System.currentTimeMillis();
        return stop -> {
            boolean exact = System.currentTimeMillis() - looked < TIME_TO_SAVE_MILLIS;
            Snapshot after = scanner.only(covered);
            missed.addAll(before.missedUntil(after));
            return event(
                    record(before, after, since), missed, new Details(started, exact, false, List.of(), List.of()));
        };
    }

    /** Keeps these changes out of the record of any call that is still running. */
    void remember(List<Change> changes) {
        running.forEach(call -> changes.forEach(change -> call.versions.put(change.path(), change.after())));
    }

    private Watching watching(Cancellation cancellation) throws IOException {
        List<Path> folders = workspace.folders();
        if (watching == null || !watching.mirror().folders().equals(folders)) {
            sweep(cancellation, cancellation);
            rest();
            Mirror mirror = new Mirror(scanner, folders, new FolderWatch(store.folder()));
            watching = new Watching(mirror, new Sweep(mirror, scanner, this::recordLate));
        }
        return watching;
    }

    private void recordLate(Sweep.Run run, List<Change> changes) {
        changes.forEach(change -> store.touch(change.before().content()));
        remember(changes);
        log.publish(run.agent(), event(changes, List.of(), Details.ofCommand(run.started(), List.of(), List.of())));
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

    private void compareGit(Path dotGit, GitState old, List<FileSource> sources, List<Phrase> warnings) {
        Path top = requireNonNull(dotGit.getParent());
        String folder = workspace.root().startsWith(top) ? "" : workspace.describe(top);

        if (!Files.exists(dotGit)) {
            warnings.add(
                    folder.isEmpty()
                            ? phrase("A command moved or deleted the .git, and undo cannot put it back.")
                            : phrase(
                                    "A command moved or deleted the .git in {0}, and undo cannot put it back.",
                                    folder));
            return;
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
        old.oldestPopped(now)
                .ifPresent(time -> sources.add(
                        new FileSource("", FileSource.Fate.POPPED, Long.toString(time), Sources.FOLDER, folder)));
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
