package dev.wick.undo;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Hashes;
import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.os.Environment;
import dev.wick.os.file.FileTree;
import dev.wick.os.file.TextFile;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.FilesChanged.Cause;
import dev.wick.protocol.Preview;
import dev.wick.protocol.RejectedChange;
import dev.wick.protocol.Report;
import dev.wick.undo.revert.ChangeList;
import dev.wick.undo.revert.Planner;
import dev.wick.undo.revert.Restorer;
import dev.wick.undo.revert.Reversal;
import dev.wick.undo.revert.Reversal.Request;
import dev.wick.undo.revert.Reverser;
import dev.wick.undo.revert.Selection;
import dev.wick.undo.scan.Recorder;
import dev.wick.undo.scan.Scanner;
import dev.wick.undo.scan.WatchedCommand;
import dev.wick.undo.store.Change;
import dev.wick.undo.store.GitState;
import dev.wick.undo.store.KnownFiles;
import dev.wick.undo.store.LoggedChanges;
import dev.wick.undo.store.ObjectStore;
import dev.wick.undo.store.Stopped;
import dev.wick.undo.store.Timeline;
import dev.wick.undo.store.UndoEvents;
import dev.wick.undo.store.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A session's undo, as the agent uses it. All the work is done on one thread of its own, and every wait can be cancelled. */
public final class Checkpoints implements AutoCloseable {

    private static final int DIFF_BYTES = 1 << 20;
    /** After Esc, the scan that follows a command gets this long before the turn ends without it. */
    private static final Duration GRACE = Duration.ofMillis(500);

    private static final Duration TIME_TO_CLOSE = Duration.ofSeconds(3);

    /** Finish it once, when the call has ended. One whose call never runs is simply dropped. */
    public interface Recording {
        Recording NONE = cancellation -> {};

        void finish(Cancellation cancellation);

        /** Why the files could not be stored first; empty if they were. */
        default Phrase failure() {
            return Phrase.NONE;
        }
    }

    private interface Reading<T> {
        T of(Timeline timeline) throws IOException;
    }

    private final Workspace workspace;
    private final Environment environment;
    private final UndoEvents log;
    private final int maxChanges;
    private final ObjectStore store;
    private final KnownFiles known;
    private final Recorder recorder;
    private final Reverser reverser;
    private final BackgroundScan chores;
    private final BackgroundCommands background;
    private final Worker worker = new Worker();
    private final Cancellation closing = new Cancellation();

    private volatile boolean tooLarge;
    private boolean warnedOfDisk;

    /** {@code folder} is this workspace's own, beside those of other workspaces. */
    public Checkpoints(Workspace workspace, Environment environment, Path folder, UndoEvents log) {
        this(workspace, environment, folder, log, LoggedChanges.MAX_CHANGES);
    }

    Checkpoints(Workspace workspace, Environment environment, Path folder, UndoEvents log, int maxChanges) {
        this.maxChanges = maxChanges;
        this.log = log;
        this.workspace = workspace;
        this.environment = environment;
        store = new ObjectStore(folder, ObjectStore.MAX_BYTES);
        known = new KnownFiles(folder.resolve("index"), store);
        Scanner scanner = new Scanner(workspace, environment, store, known, this::warnOfDisk);
        Planner planner = new Planner(workspace, scanner, store);
        recorder = new Recorder(workspace, scanner, store, known, maxChanges, log);
        reverser = new Reverser(planner, new Restorer(workspace, planner, store), store, log);
        background = new BackgroundCommands(recorder, log, closing);
        chores = new BackgroundScan(
                worker,
                recorder,
                background,
                () -> !tooLarge
                        && (Files.isDirectory(folder)
                                || GitState.findAbove(workspace.root()).isPresent()),
                closing);
    }

    /** Takes the first snapshot while the model thinks. */
    public void beginTurn() {
        chores.begin();
    }

    /** Completes the record of the turn that began after the event {@code start}, logs what it has changed, and stops watching. */
    public void endTurn(long start, Cancellation cancellation) {
        chores.complete(cancellation, GRACE);
        try {
            // The work is bounded, so it cannot be cancelled.
            Timeline turn = Timeline.read(log.feed(), start, maxChanges, closing);
            BiPredicate<LoggedChanges, Change> isAnothers = reverser.changesOfOthers(turn.since(0));
            int others = turn.doubtfulFiles(isAnothers).size();
            Event.ChangesCounted counted = reverser.list(0).count(turn.net(isAnothers), others);
            if (counted.files() + others > 0) {
                log.publish(Entry.MAIN_AGENT, counted);
            }
        } catch (IOException e) {
            // The session is closing, or another's log cannot be read. The turn then has no summary.
        } finally {
            worker.next(background::forget);
            worker.next(recorder::rest);
        }
    }

    /** For a call that may change anything. */
    public Recording beforeCommand(String agent, WatchedCommand command, Cancellation cancellation) {
        long started = System.currentTimeMillis();
        return record(agent, started, cancellation, () -> {
            if (tooLarge) {
                throw new Scanner.TooLarge();
            }
            return recorder.beforeCommand(agent, command, started, cancellation);
        });
    }

    /** Goes on recording a command whose call is about to end, for as long as {@code goesOn} and the turn last. */
    public void follow(String agent, WatchedCommand command, BooleanSupplier goesOn) {
        inBackground(agent, () -> {
            background.follow(agent, command, goesOn);
            return true;
        });
    }

    private void inBackground(String agent, Worker.Job<Boolean> job) {
        worker.next(() -> {
            try {
                job.run();
            } catch (Stopped e) {
                // The session is closing.
            } catch (IOException e) {
                fail(agent, System.currentTimeMillis(), e);
            }
        });
    }

    /** For a call that writes just these real paths. */
    public Recording beforeWriting(String agent, List<Path> paths, Cancellation cancellation) {
        long started = System.currentTimeMillis();
        return paths.isEmpty()
                ? Recording.NONE
                : record(agent, started, cancellation, () -> recorder.beforeWriting(paths, started, cancellation));
    }

    /** Whether a file still holds the version that {@code versions} gives for its name, and undo would restore it after a command. */
    public boolean canBringBack(String realPath, UnaryOperator<String> versions) {
        try {
            Path file = Path.of(realPath);
            String version = versions.apply(workspace.describe(file));
            String hash = version.substring(version.indexOf(':') + 1);
            return !tooLarge
                    && Version.isHash(hash)
                    && file.startsWith(workspace.root())
                    && Files.size(file) <= Scanner.MAX_FILE_BYTES
                    && Hashes.sha256(TextFile.readBytes(file)).equals(hash)
                    && !new FileTree(environment).ignores(workspace.root(), file);
        } catch (IOException | InvalidPathException e) {
            return false;
        }
    }

    public void mark(String agent, String label) {
        chores.complete(closing, Duration.ZERO);
        log.publish(agent, new Event.Checkpointed(label));
    }

    /** The latest turn that changed a file, or its part since a checkpoint. */
    public Optional<Reversal> undo(Cancellation cancellation) throws IOException {
        return plan(
                cancellation,
                timeline -> halfDone(timeline, Cause.REDO).or(() -> undoing(timeline, timeline.latest())));
    }

    /** What undo does not cover, with the files of that kind that are known to have changed. */
    public Phrase notCovered(Cancellation cancellation) throws IOException {
        List<Phrase> skipped = onTimeline(
                cancellation,
                timeline -> timeline.since(0).stream()
                        .flatMap(step -> step.skipped().stream())
                        .distinct()
                        .toList());
        return Phrase.sentences(
                Reversal.NOT_COVERED,
                skipped.isEmpty() ? Phrase.NONE : phrase("Skipped: {0}", ChangeList.listed(skipped)));
    }

    /** What an agent has changed in this turn, since its latest checkpoint. */
    public Optional<Reversal> undoOwn(String agent, Cancellation cancellation) throws IOException {
        return plan(cancellation, timeline -> undoing(timeline, timeline.ownedBy(agent)));
    }

    /** Everything from the event {@code seq} on. */
    public Optional<Reversal> undoSince(long seq, Cancellation cancellation) throws IOException {
        return plan(cancellation, timeline -> undoing(timeline, timeline.since(seq)));
    }

    public Optional<Reversal> redo(Cancellation cancellation) throws IOException {
        return plan(cancellation, timeline -> halfDone(timeline, Cause.UNDO).or(() -> redoing(timeline)));
    }

    /** If it fails, no file has been changed. Cancelling it stops it between two files. */
    public Reversal.Outcome apply(Reversal reversal, String agent, Cancellation cancellation) throws IOException {
        CompletableFuture<Reversal.Outcome> job = withIndexes(cancellation, () -> {
            Reverser.Result result = reverser.apply(reversal, agent, cancellation);
            recorder.remember(result.done());
            return result.outcome();
        });
        return Worker.await(job, closing, TIME_TO_CLOSE);
    }

    /** The latest changes to a file, or to all that is in a folder, that have not been taken back yet. */
    public Optional<Reversal> undoPath(String given, Cancellation cancellation) throws IOException {
        Path root = workspace.root();
        Path spelled = root.resolve(given).normalize();
        boolean isBelowRoot = spelled.startsWith(root) && !given.startsWith("~/");
        String top = isBelowRoot ? root.relativize(spelled).toString() : workspace.describe(workspace.resolve(given));
        return onTimeline(cancellation, timeline -> {
            for (List<LoggedChanges> steps : timeline.byCheckpoint()) {
                List<String> paths = steps.stream()
                        .flatMap(step -> step.changes().stream().map(Change::path))
                        .filter(path -> Change.isWithin(path, top))
                        .toList();
                Phrase title = phrase("Undo {0} in \"{1}\"?", given, timeline.labelOf(steps.get(0)));
                Reversal reversal =
                        reverser.preview(Request.ofPart(title, steps, Selection.ofWhole(paths)), cancellation);
                Set<String> takenBack = timeline.partlyUndoneAfter(steps.get(0).seq());
                boolean isBlocked =
                        paths.stream().anyMatch(path -> reversal.plan().leavesAlone(path) && !takenBack.contains(path));
                if (!reversal.paths().isEmpty() || isBlocked) {
                    return Optional.of(reversal);
                }
            }
            return Optional.empty();
        });
    }

    /** The agent's changes that the user has not reviewed, as they stand in the files now. */
    public Report.Unreviewed unreviewed(Cancellation cancellation) throws IOException {
        long upTo = log.feed().lastSeq();
        return onTimeline(cancellation, timeline -> {
            Request all =
                    Request.ofPart(Phrase.NONE, timeline.unreviewed(), Selection.ofWhole(timeline.unreviewedPaths()));
            return new Report.Unreviewed(upTo, reverser.forwards(all, DIFF_BYTES, cancellation));
        });
    }

    /** Takes back the parts of {@link #unreviewed} that the user has rejected. */
    public Optional<Reversal> undoRejected(List<RejectedChange> rejected, Cancellation cancellation)
            throws IOException {

        return plan(
                cancellation,
                timeline -> Optional.of(Request.ofPart(
                        phrase("Take this back?"), timeline.unreviewed(), Selection.ofRejected(rejected))));
    }

    /** Each file from before the agent first changed it in this session to after it last did. What is not surely its work is only named. */
    public Preview.Diff sessionDiff(Cancellation cancellation) throws IOException {
        Timeline timeline = Timeline.read(log.feed(), 0, maxChanges, cancellation);
        BiPredicate<LoggedChanges, Change> isAnothers = reverser.changesOfOthers(timeline.since(0));
        Set<String> doubtful = timeline.doubtfulFiles(isAnothers);
        List<Phrase> warnings = doubtful.isEmpty()
                ? List.of()
                : List.of(phrase(
                        "These only changed while a command ran, and /review shows them: {0}",
                        ChangeList.listed(doubtful)));
        try {
            return reverser.list(DIFF_BYTES).of(timeline.net(isAnothers), warnings, List.of(), cancellation);
        } finally {
            worker.next(recorder::releaseIfResting);
        }
    }

    @Override
    public void close() {
        closing.cancel();
        try {
            Worker.await(
                    worker.start(() -> {
                        recorder.rest();
                        return true;
                    }),
                    closing,
                    TIME_TO_CLOSE);
        } catch (IOException e) {
            // The next run reads every file again.
        }
    }

    private Recording record(
            String agent, long started, Cancellation cancellation, Worker.Job<Recorder.Comparison> look) {
        try {
            Recorder.Comparison comparison = Worker.await(
                    worker.start(() -> {
                        Stopped.check(cancellation);
                        background.catchUp();
                        return look.run();
                    }),
                    cancellation,
                    Duration.ZERO);
            return stop -> {
                finish(agent, started, comparison, stop);
                inBackground(agent, () -> {
                    background.catchUp();
                    return true;
                });
                chores.resume();
            };
        } catch (Stopped e) {
            return Recording.NONE; // the call will not run
        } catch (IOException e) {
            return new Recording() {
                @Override
                public void finish(Cancellation stop) {
                    fail(agent, started, e);
                }

                @Override
                public Phrase failure() {
                    return IoErrors.describe(e);
                }
            };
        }
    }

    private void finish(String agent, long started, Recorder.Comparison comparison, Cancellation cancellation) {

        CompletableFuture<Event.FilesChanged> job = worker.start(() -> comparison.finish(closing));
        try {
            Event.FilesChanged changed = Worker.await(job, cancellation, GRACE);
            if (hasNews(changed)) {
                log.publish(agent, changed);
            }
        } catch (Stopped e) {
            log.publish(
                    agent,
                    Event.FilesChanged.unrecorded(
                            started, phrase("wick ended before it had found what a command changed, so that stays.")));
            // The scan goes on. Its result takes the place of that event before any later job can read the log.
            worker.afterwards(job, late -> log.publish(agent, late));
        } catch (IOException e) {
            fail(agent, started, e);
        }
    }

    private static boolean hasNews(Event.FilesChanged changed) {
        return !changed.changes().isEmpty()
                || !changed.skipped().isEmpty()
                || !changed.details().sources().isEmpty()
                || !changed.details().warnings().isEmpty();
    }

    private void fail(String agent, long started, IOException cause) {
        Phrase why = IoErrors.describe(cause);
        if (cause instanceof Scanner.TooLarge) {
            if (!tooLarge) {
                log.publish(
                        Entry.MAIN_AGENT,
                        Event.warning(phrase(
                                "/undo will not cover commands in this workspace: {0}. List large folders in a .gitignore.",
                                why)));
            }
            tooLarge = true;
            why = phrase("the workspace is too large");
        } else {
            log.publish(Entry.MAIN_AGENT, Event.warning(phrase("That call cannot be undone: {0}", why)));
        }
        log.publish(
                agent,
                Event.FilesChanged.unrecorded(
                        started, phrase("What a call changed was not recorded ({0}), so it stays.", why)));
    }

    private void warnOfDisk(IOException cause) {
        if (!warnedOfDisk) {
            log.publish(
                    Entry.MAIN_AGENT,
                    Event.warning(phrase(
                            "wick cannot keep copies of files ({0}), so /undo cannot restore them. Make room on that disk.",
                            IoErrors.describe(cause))));
        }
        warnedOfDisk = true;
    }

    private Optional<Reversal> plan(Cancellation cancellation, Function<Timeline, Optional<Request>> choose)
            throws IOException {
        return onTimeline(cancellation, timeline -> {
            Optional<Request> request = choose.apply(timeline);
            return request.isEmpty() ? Optional.empty() : Optional.of(reverser.preview(request.get(), cancellation));
        });
    }

    private <T> T onTimeline(Cancellation cancellation, Reading<T> reading) throws IOException {
        CompletableFuture<T> job = withIndexes(cancellation, () -> {
            chores.completeNow();
            return reading.of(Timeline.read(log.feed(), 0, maxChanges, cancellation));
        });
        return Worker.await(job, cancellation, Duration.ZERO);
    }

    /** Between turns, the indexes are in memory only for as long as a job needs them. */
    private <T> CompletableFuture<T> withIndexes(Cancellation cancellation, Worker.Job<T> job) {
        return worker.start(() -> {
            try {
                known.load(cancellation);
                return job.run();
            } finally {
                recorder.releaseIfResting();
            }
        });
    }

    private static Optional<Request> undoing(Timeline timeline, List<LoggedChanges> steps) {
        if (steps.stream().noneMatch(LoggedChanges::mayHaveChangedFiles)) {
            return Optional.empty();
        }
        String label = timeline.labelOf(steps.get(0));
        return Optional.of(new Request(
                label.isEmpty() ? phrase("Take this back?") : phrase("Undo \"{0}\"?", label),
                Cause.UNDO,
                steps,
                steps.stream().map(LoggedChanges::seq).toList()));
    }

    private static Optional<Request> redoing(Timeline timeline) {
        Phrase title = phrase("Redo what was undone?");
        return timeline.latestUndo().map(undo -> new Request(title, Cause.REDO, List.of(undo.step()), undo.moved()));
    }

    /** Takes back an undo or redo that stopped before its end. */
    private static Optional<Request> halfDone(Timeline timeline, Cause stopped) {
        Phrase title = stopped == Cause.REDO
                ? phrase("Take back the redo that stopped half-way?")
                : phrase("Take back the undo that stopped half-way?");
        Cause opposite = stopped == Cause.REDO ? Cause.UNDO : Cause.REDO;
        return timeline.unfinished(stopped).map(part -> new Request(title, opposite, List.of(part), List.of()));
    }
}
