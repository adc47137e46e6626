package dev.wick.undo;

import static java.util.stream.Collectors.joining;

import dev.wick.os.Environment;
import dev.wick.os.IoErrors;
import dev.wick.os.Workspace;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.FilesChanged.Cause;
import dev.wick.protocol.Feed;
import dev.wick.protocol.FileDelta;
import dev.wick.protocol.Preview;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Records each call's changes by comparing the workspace before and after it. What the user changes between calls is
 * in no record, so no undo touches it.
 */
public final class Checkpoints implements AutoCloseable {
    private static final int MAX_NAMED = 20;
    private static final long TIME_TO_SAVE_MILLIS = 1000;
    public static final String NOT_COVERED = "Not covered: ignored files, files over " + (Scanner.MAX_FILE_BYTES >> 20)
            + " MB, .git, and what background processes do.";

    /** Call this when the call has ended. */
    public interface Recording {
        void finish();
    }

    private record Recorded(long number, String version) {}

    private interface Look {
        Snapshot take() throws IOException;
    }

    private final Workspace workspace;
    private final Consumer<Event> log;
    private final ObjectStore store;
    private final Scanner scanner;
    private final Restorer restorer;
    private final Timeline timeline;
    /** By path. Calls of sub-agents overlap, and a change that one has recorded must not be recorded again by another. */
    private final Map<String, Recorded> latest = new HashMap<>();

    private long recordings;
    private boolean tooLarge;

    /** {@code folder} is this workspace's own, beside those of other workspaces. */
    public Checkpoints(Workspace workspace, Environment environment, Path folder, Feed feed, Consumer<Event> log) {
        this.workspace = workspace;
        this.log = log;
        this.store = new ObjectStore(folder, ObjectStore.MAX_BYTES);
        this.scanner = new Scanner(workspace.root(), environment, store, folder.resolve("index"));
        this.restorer = new Restorer(workspace, scanner, store);
        this.timeline = new Timeline(feed);
    }

    /** For a command, which may change anything. */
    public synchronized Recording beforeCommand() {
        if (tooLarge) {
            return () -> publish(List.of(), List.of("what a command did (the workspace is too large)"));
        }
        return record(scanner::everything, List.of());
    }

    /** For a call that writes just these real paths. */
    public synchronized Recording beforeWriting(List<Path> paths) {
        List<Path> covered = paths.stream()
                .filter(path -> workspace.contains(path) && !scanner.ignores(path))
                .toList();
        return record(
                () -> scanner.only(covered),
                paths.stream()
                        .filter(path -> !covered.contains(path))
                        .map(path -> workspace.describe(path)
                                + (workspace.contains(path) ? " (ignored)" : " (outside the workspace)"))
                        .toList());
    }

    public void mark(String label) {
        log.accept(new Event.Checkpointed(label));
    }

    /** The latest turn that changed a file, or its part since a checkpoint. The model may not undo past its own checkpoint. */
    public synchronized Optional<Reversal> undo(boolean byModel) {
        return undoing(timeline.latest(byModel));
    }

    /** Everything from the event {@code seq} on. */
    public synchronized Optional<Reversal> undoSince(long seq) {
        return undoing(timeline.since(seq));
    }

    public synchronized Optional<Reversal> redo() {
        return timeline.latestUndo()
                .map(undo -> reversal(
                        "Redo what was undone?",
                        List.of(undo),
                        Cause.REDO,
                        undo.change().steps()));
    }

    /** Returns an account of what was done, for the user and the model. */
    public synchronized String apply(Reversal reversal) {
        List<String> leftAlone = new ArrayList<>(reversal.leftAlone());
        List<FileDelta> done = restorer.apply(reversal.changes(), leftAlone);
        remember(done);
        log.accept(new Event.FilesChanged(reversal.cause(), reversal.steps(), done, List.of()));
        return (reversal.cause() == Cause.UNDO ? "Undid the changes to " : "Redid the changes to ")
                + (done.isEmpty()
                        ? "no file"
                        : listed(done.stream().map(FileDelta::path).toList())) + "."
                + (leftAlone.isEmpty() ? "" : "\nLeft alone: " + listed(leftAlone) + ".");
    }

    /** Each file from before the agent first changed it in this session to after it last did. */
    public synchronized Preview sessionDiff() {
        Map<String, FileDelta> net = new TreeMap<>();
        timeline.since(0)
                .forEach(step -> step.change()
                        .changes()
                        .forEach(change -> net.merge(
                                change.path(),
                                change,
                                (first, last) -> new FileDelta(first.path(), first.before(), last.after()))));
        return new ChangeList(store)
                .of(
                        net.values().stream()
                                .filter(change -> !change.before().equals(change.after()))
                                .toList(),
                        List.of());
    }

    @Override
    public synchronized void close() {
        scanner.saveIndex();
    }

    private Recording record(Look look, List<String> missed) {
        try {
            Snapshot before = look.take();
            long since = recordings;
            return () -> finish(before, since, look, missed);
        } catch (IOException e) {
            return () -> fail(e);
        }
    }

    private synchronized void finish(Snapshot before, long since, Look look, List<String> missed) {
        try {
            Snapshot after = look.take();
            List<FileDelta> changes = before.changesTo(after).stream()
                    .map(change -> notYetRecorded(change, since))
                    .filter(change -> !change.before().equals(change.after()))
                    .toList();
            remember(changes);
            changes.stream()
                    .map(change -> new Version(change.before()))
                    .filter(Version::isFile)
                    .forEach(old -> store.touch(old.content()));
            publish(
                    changes,
                    Stream.concat(missed.stream(), before.missedUntil(after).stream())
                            .limit(MAX_NAMED)
                            .toList());
            store.pruneIfDue(scanner::hashesInUse);
        } catch (IOException e) {
            fail(e);
        }
    }

    private FileDelta notYetRecorded(FileDelta change, long since) {
        Recorded other = latest.get(change.path());
        return other == null || other.number() <= since
                ? change
                : new FileDelta(change.path(), other.version(), change.after());
    }

    private void remember(List<FileDelta> changes) {
        recordings++;
        changes.forEach(change -> latest.put(change.path(), new Recorded(recordings, change.after())));
    }

    private synchronized void fail(IOException cause) {
        tooLarge = cause instanceof Scanner.TooLarge;
        log.accept(Event.warning(
                tooLarge
                        ? "/undo will not cover commands in this workspace: " + cause.getMessage()
                                + ". List large folders in a .gitignore."
                        : "That call cannot be undone: " + IoErrors.describe(cause)));
        publish(List.of(), List.of("a call that could not be recorded"));
    }

    private void publish(List<FileDelta> changes, List<String> missed) {
        if (!changes.isEmpty() || !missed.isEmpty()) {
            log.accept(new Event.FilesChanged(Cause.CALL, List.of(), changes, missed));
        }
    }

    private Optional<Reversal> undoing(List<Timeline.Step> steps) {
        return steps.stream()
                .findFirst()
                .map(first -> reversal(
                        "Undo \"" + timeline.labelOf(first) + "\"?",
                        steps,
                        Cause.UNDO,
                        steps.stream().map(Timeline.Step::seq).toList()));
    }

    private Reversal reversal(String title, List<Timeline.Step> steps, Cause cause, List<Long> affected) {
        List<String> leftAlone = new ArrayList<>();
        List<FileDelta> plan = restorer.plan(
                steps.stream().flatMap(step -> step.change().changes().stream()).toList(), leftAlone);
        List<String> skipped = steps.stream()
                .flatMap(step -> step.change().skipped().stream())
                .distinct()
                .toList();
        List<String> notes = new ArrayList<>(
                leftAlone.stream().map(path -> "Left alone: " + path).toList());
        if (!skipped.isEmpty()) {
            notes.add("Skipped: " + listed(skipped));
        }
        List<String> doubtful = steps.stream()
                .filter(step -> step.millis() >= TIME_TO_SAVE_MILLIS)
                .flatMap(step -> step.change().changes().stream())
                .map(FileDelta::path)
                .distinct()
                .toList();
        if (!doubtful.isEmpty()) {
            notes.add(
                    "Changed while a command ran, so anything that you saved then is in here too: " + listed(doubtful));
        }
        Preview files = new ChangeList(store).of(plan, notes);
        return new Reversal(
                title,
                new Preview(files.kind(), files.text() + "\\" + NOT_COVERED + "\n"),
                plan,
                leftAlone,
                cause,
                affected);
    }

    private static String listed(List<String> names) {
        return names.stream().limit(MAX_NAMED).collect(joining(", "))
                + (names.size() > MAX_NAMED ? " and " + (names.size() - MAX_NAMED) + " more" : "");
    }
}
