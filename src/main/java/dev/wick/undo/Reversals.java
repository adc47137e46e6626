package dev.wick.undo;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.FilesChanged.Cause;
import dev.wick.protocol.Preview;
import dev.wick.protocol.RejectedChange;
import dev.wick.protocol.Report;
import dev.wick.undo.revert.ChangeList;
import dev.wick.undo.revert.OtherSessions;
import dev.wick.undo.revert.Reversal;
import dev.wick.undo.revert.Reversal.Request;
import dev.wick.undo.revert.Reverser;
import dev.wick.undo.revert.Selection;
import dev.wick.undo.scan.Recorder;
import dev.wick.undo.store.Change;
import dev.wick.undo.store.KnownFiles;
import dev.wick.undo.store.LoggedChanges;
import dev.wick.undo.store.Timeline;
import dev.wick.undo.store.UndoEvents;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Chooses, shows and carries out a session's undos and redos, on the thread of its {@link Checkpoints}. */
public final class Reversals {
    private static final int DIFF_BYTES = 1 << 20;

    private interface Reading<T> {
        T of(Timeline timeline) throws IOException;
    }

    private final Reverser reverser;
    private final Worker worker;
    private final BackgroundScan idleScan;
    private final Recorder recorder;
    private final KnownFiles known;
    private final UndoEvents log;
    private final int maxChanges;
    private final Cancellation closing;

    Reversals(
            Reverser reverser,
            Worker worker,
            BackgroundScan idleScan,
            Recorder recorder,
            KnownFiles known,
            UndoEvents log,
            int maxChanges,
            Cancellation closing) {
        this.reverser = reverser;
        this.worker = worker;
        this.idleScan = idleScan;
        this.recorder = recorder;
        this.known = known;
        this.log = log;
        this.maxChanges = maxChanges;
        this.closing = closing;
    }

    /** The latest turn that changed a file, or its part since a checkpoint. */
    public Optional<Reversal> undo(Cancellation cancellation) throws IOException {
        return plan(
                cancellation,
                timeline -> halfDone(timeline, Cause.REDO).or(() -> undoing(timeline, timeline.latest())));
    }

    /** What an agent has changed in this turn, since its latest checkpoint. */
    public Optional<Reversal> undoOwn(String agent, Cancellation cancellation) throws IOException {
        return plan(cancellation, timeline -> undoing(timeline, timeline.ownedBy(agent)));
    }

    /** Everything from the event {@code seq} on. */
    public Optional<Reversal> undoSince(long seq, Cancellation cancellation) throws IOException {
        return plan(cancellation, timeline -> undoing(timeline, timeline.since(seq)));
    }

    /** The latest changes to a file, or to all that is in a folder, that have not been taken back yet. */
    public Optional<Reversal> undoPath(String given, Cancellation cancellation) throws IOException {
        Workspace workspace = reverser.planner().workspace();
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

    /** Takes back the parts of {@link #unreviewed} that the user has rejected. */
    public Optional<Reversal> undoRejected(List<RejectedChange> rejected, Cancellation cancellation)
            throws IOException {

        return plan(
                cancellation,
                timeline -> Optional.of(Request.ofPart(
                        phrase("Take this back?"), timeline.unreviewed(), Selection.ofRejected(rejected))));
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
        return Worker.await(job, closing, Checkpoints.TIME_TO_CLOSE);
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

    /** The agent's changes that the user has not reviewed, as they stand in the files now. */
    public Report.Unreviewed unreviewed(Cancellation cancellation) throws IOException {
        long upTo = log.feed().lastSeq();
        return onTimeline(cancellation, timeline -> {
            Request all =
                    Request.ofPart(Phrase.NONE, timeline.unreviewed(), Selection.ofWhole(timeline.unreviewedPaths()));
            return new Report.Unreviewed(upTo, reverser.forwards(all, DIFF_BYTES, cancellation));
        });
    }

    /** Each file from before the agent first changed it in this session to after it last did. What is not surely its work is only named. */
    public Preview.Diff sessionDiff(Cancellation cancellation) throws IOException {
        Timeline timeline = ownWorkSince(0, cancellation);
        Set<String> doubtful = timeline.doubtfulFiles();
        List<Phrase> warnings = doubtful.isEmpty()
                ? List.of()
                : List.of(phrase(
                        "These only changed while a command ran, and /review shows them: {0}",
                        ChangeList.listed(doubtful)));
        try {
            return reverser.list(DIFF_BYTES).of(timeline.net(), warnings, List.of(), cancellation);
        } finally {
            worker.next(recorder::releaseIfResting);
        }
    }

    /** What has changed after the event {@code start}. The work is bounded, so it cannot be cancelled. */
    Event.ChangesCounted countSince(long start) throws IOException {
        Timeline turn = ownWorkSince(start, closing);
        return reverser.list(0).count(turn.net(), turn.doubtfulFiles().size());
    }

    private Timeline ownWorkSince(long start, Cancellation cancellation) throws IOException {
        Timeline timeline = Timeline.read(log.feed(), start, maxChanges, cancellation);
        timeline.replaceSteps(new OtherSessions(log, timeline.since(0))::takenOutOf);
        return timeline;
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
            idleScan.completeNow();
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
