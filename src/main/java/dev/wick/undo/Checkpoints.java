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
import dev.wick.undo.revert.Planner;
import dev.wick.undo.revert.Restorer;
import dev.wick.undo.revert.Reverser;
import dev.wick.undo.scan.Recorder;
import dev.wick.undo.scan.Scanner;
import dev.wick.undo.scan.WatchedCommand;
import dev.wick.undo.store.GitState;
import dev.wick.undo.store.KnownFiles;
import dev.wick.undo.store.LoggedChanges;
import dev.wick.undo.store.ObjectStore;
import dev.wick.undo.store.Stopped;
import dev.wick.undo.store.UndoEvents;
import dev.wick.undo.store.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** Records what a session's calls change, so that {@link Reversals} can take it back. All the work is done on one thread of its own, and every wait can be cancelled. */
public final class Checkpoints implements AutoCloseable {

    /** After Esc, the scan that follows a command gets this long before the turn ends without it. */
    private static final Duration GRACE = Duration.ofMillis(500);

    static final Duration TIME_TO_CLOSE = Duration.ofSeconds(3);

    /** Finish it once, when the call has ended. One whose call never runs is simply dropped. */
    public interface Recording {
        Recording NONE = cancellation -> {};

        void finish(Cancellation cancellation);

        /** Why the files could not be stored first; empty if they were. */
        default Phrase failure() {
            return Phrase.NONE;
        }
    }

    private final Workspace workspace;
    private final Environment environment;
    private final UndoEvents log;
    private final Recorder recorder;
    private final Reversals reversals;
    private final BackgroundScan idleScan;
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
        this.log = log;
        this.workspace = workspace;
        this.environment = environment;
        ObjectStore store = new ObjectStore(folder, ObjectStore.MAX_BYTES);
        KnownFiles known = new KnownFiles(folder.resolve("index"), store);
        Scanner scanner = new Scanner(workspace, environment, store, known, this::warnOfDisk);
        Planner planner = new Planner(workspace, scanner, store);
        recorder = new Recorder(workspace, scanner, store, known, maxChanges, log);
        Reverser reverser = new Reverser(planner, new Restorer(workspace, planner, store), store, log);
        background = new BackgroundCommands(recorder, log, closing);
        idleScan = new BackgroundScan(
                worker,
                recorder,
                background,
                () -> !tooLarge
                        && (Files.isDirectory(folder)
                                || GitState.findAbove(workspace.root()).isPresent()),
                closing);
        reversals = new Reversals(reverser, worker, idleScan, recorder, known, log, maxChanges, closing);
    }

    public Reversals reversals() {
        return reversals;
    }

    /** Takes the first snapshot while the model thinks. */
    public void beginTurn() {
        idleScan.begin();
    }

    /** Completes the record of the turn that began after the event {@code start}, logs what it has changed, and stops watching. */
    public void endTurn(long start, Cancellation cancellation) {
        idleScan.complete(cancellation, GRACE);
        try {
            Event.ChangesCounted counted = reversals.countSince(start);
            if (counted.files() + counted.others() > 0) {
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
        idleScan.complete(closing, Duration.ZERO);
        log.publish(agent, new Event.Checkpointed(label));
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
                idleScan.resume();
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
}
