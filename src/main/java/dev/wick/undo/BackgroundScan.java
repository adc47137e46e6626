package dev.wick.undo;

import dev.wick.base.Cancellation;
import dev.wick.undo.scan.Recorder;
import dev.wick.undo.store.Stopped;
import java.io.IOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Does the work on checkpoints that no call waits for, while the model thinks: the first snapshot, and the sweep. */
final class BackgroundScan {
    /** The next request goes out first. */
    private static final Duration DELAY = Duration.ofMillis(100);
    /** A turn that is over sooner than this takes no snapshot. */
    private static final Duration FIRST_DELAY = Duration.ofMillis(250);

    private final Worker worker;
    private final Recorder recorder;
    private final BackgroundCommands background;
    private final BooleanSupplier isProject;
    private final Cancellation closing;
    private boolean lookHasFailed;

    /** A folder that is no project may be any collection of files, so it is not copied before a command needs that. */
    BackgroundScan(
            Worker worker,
            Recorder recorder,
            BackgroundCommands background,
            BooleanSupplier isProject,
            Cancellation closing) {
        this.worker = worker;
        this.recorder = recorder;
        this.background = background;
        this.isProject = isProject;
        this.closing = closing;
    }

    void begin() {
        worker.whenIdle(FIRST_DELAY, this::work);
    }

    /** Any job pauses this work, so call this after one. */
    void resume() {
        worker.whenIdle(DELAY, this::work);
    }

    /** Waits until the log has all that commands have changed. If {@code cancellation} ends the wait, the work goes on. */
    void complete(Cancellation cancellation, Duration grace) {
        try {
            Worker.await(worker.start(this::completeNow), cancellation, grace);
        } catch (IOException stopped) {
            // Later jobs still come after it.
        }
    }

    /** For a job that is about to read the log. Returns whether it could. */
    boolean completeNow() {
        try {
            background.catchUp();
            recorder.sweep(closing);
            return true;
        } catch (IOException toldByTheNextCommand) {
            return false;
        }
    }

    private void work(Cancellation pause) {
        try {
            if (!lookHasFailed && isProject.getAsBoolean()) {
                recorder.lookAhead(pause);
            }
            recorder.sweep(pause);
        } catch (Stopped e) {
            // It goes on after the next call.
        } catch (IOException toldByTheNextCommand) {
            lookHasFailed = true;
        }
    }
}
