package dev.wick.undo;

import dev.wick.base.Cancellation;
import dev.wick.protocol.Event;
import dev.wick.undo.scan.Recorder;
import dev.wick.undo.scan.WatchedCommand;
import dev.wick.undo.store.UndoEvents;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Records what commands change after their calls have ended, until the turn ends. Each stretch between two calls is logged as a step of
 * its own, so the log keeps the order of the changes. Only the worker's thread may use it.
 */
final class BackgroundCommands {
    private record Stretch(
            String agent, WatchedCommand command, BooleanSupplier goesOn, Recorder.Comparison comparison) {}

    private final Recorder recorder;
    private final UndoEvents log;
    private final Cancellation closing;
    private final List<Stretch> open = new ArrayList<>();

    BackgroundCommands(Recorder recorder, UndoEvents log, Cancellation closing) {
        this.recorder = recorder;
        this.log = log;
        this.closing = closing;
    }

    void follow(String agent, WatchedCommand command, BooleanSupplier goesOn) throws IOException {
        open.add(new Stretch(
                agent, command, goesOn, recorder.beforeCommand(agent, command, System.currentTimeMillis(), closing)));
    }

    /** Logs what has changed up to now. */
    void catchUp() throws IOException {
        List<Stretch> ending = List.copyOf(open);
        open.clear();
        for (Stretch stretch : ending) {
            boolean goesOn =
                    stretch.goesOn().getAsBoolean(); // asked before the look, so that its last write is not missed
            Event.FilesChanged changed = stretch.comparison().finish(closing);
            if (!changed.changes().isEmpty()) {
                log.publish(stretch.agent(), changed);
            }
            if (goesOn) {
                follow(stretch.agent(), stretch.command(), stretch.goesOn());
            }
        }
    }

    void forget() {
        open.clear();
    }
}
