package dev.wick.undo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.agent.UndoLog;
import dev.wick.base.Cancellation;
import dev.wick.os.file.Encoding;
import dev.wick.os.process.Shell;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.session.EventBus;
import dev.wick.session.Journal;
import dev.wick.testing.Scratch;
import dev.wick.undo.revert.Planner;
import dev.wick.undo.revert.Restorer;
import dev.wick.undo.revert.Reversal;
import dev.wick.undo.scan.Scanner;
import dev.wick.undo.scan.WatchedCommand;
import dev.wick.undo.store.Change;
import dev.wick.undo.store.KnownFiles;
import dev.wick.undo.store.LoggedChanges;
import dev.wick.undo.store.ObjectStore;
import dev.wick.undo.store.Stopped;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Checkpoints of a scratch workspace, in which a test plays the agent and the user by running shell commands. */
public final class UndoRig implements AutoCloseable {
    public static final Cancellation NEVER = new Cancellation();

    public final Scratch scratch;
    public final Path store;
    final EventBus bus;
    private final Shell shell;
    Checkpoints checkpoints;
    int maxChanges = LoggedChanges.MAX_CHANGES;

    public UndoRig() {
        this(new Scratch(), "first");
    }

    /** Several sessions can share one scratch workspace. */
    UndoRig(Scratch scratch, String session) {
        this.scratch = scratch;
        store = scratch.root.resolve("store/w");
        bus = new EventBus(new Journal(scratch.root.resolve("logs/" + session + ".jsonl"), scratch.work));
        shell = new Shell(scratch.work, scratch.environment(), Optional.empty(), Encoding.UNNAMED);
        checkpoints = open();
    }

    /** As a later run of wick would. */
    void reopen() {
        checkpoints.close();
        checkpoints = open();
    }

    void turn() {
        Stream.of(new Event.TurnStarted(), new Event.UserSaid("task", List.of()))
                .forEach(bus::publish);
    }

    public void user(String command) throws IOException {
        assertThat(output(command)).isEmpty();
    }

    public String output(String command) throws IOException {
        return shell.run(command, Duration.ofMinutes(1), NEVER, text -> {}).output();
    }

    /** Every word of the command counts as a path that it names. */
    Checkpoints.Recording begin(String command) {
        List<Path> named = Stream.of(command.split("[\\s;<>]+"))
                .filter(word -> word.matches("[\\w./-]+"))
                .map(word -> scratch.work.resolve(word).normalize())
                .toList();
        return checkpoints.beforeCommand(Entry.MAIN_AGENT, new WatchedCommand(command, named, named), NEVER);
    }

    void agent(String command) throws IOException {
        Checkpoints.Recording recording = begin(command);
        user(command);
        recording.finish(NEVER);
    }

    /** As a file tool does. */
    void write(String agent, String name, String content) {
        Checkpoints.Recording recording = checkpoints.beforeWriting(
                agent, List.of(scratch.work.resolve(name).normalize()), NEVER);
        scratch.write(name, content);
        recording.finish(NEVER);
    }

    /** Ends the turn that began after the event {@code start}, and returns its summary. */
    Optional<Event> endTurn(long start) {
        checkpoints.endTurn(start, NEVER);
        return bus.event(bus.lastSeq()).filter(Event.ChangesCounted.class::isInstance);
    }

    String preview() throws IOException {
        return checkpoints.reversals().undo(NEVER).orElseThrow().preview().text();
    }

    String undo() throws IOException {
        return apply(checkpoints.reversals().undo(NEVER).orElseThrow());
    }

    String redo() throws IOException {
        return apply(checkpoints.reversals().redo(NEVER).orElseThrow());
    }

    String apply(Reversal reversal) throws IOException {
        return checkpoints
                .reversals()
                .apply(reversal, Entry.MAIN_AGENT, NEVER)
                .summary()
                .english();
    }

    /** Leaves the files and the log as a wick does that is killed after {@code count} of a reversal's changes. */
    void killDuring(Reversal reversal, int count) throws IOException {
        bus.publish(new Event.ReversalStarted(
                reversal.request().cause(), Change.toDeltas(reversal.plan().changes())));
        ObjectStore objects = new ObjectStore(store, ObjectStore.MAX_BYTES);
        Scanner scanner = newScanner();
        Cancellation kill = new Cancellation();
        AtomicInteger done = new AtomicInteger();
        try {
            new Restorer(scratch.workspace(), new Planner(scratch.workspace(), scanner, objects), objects)
                    .apply(
                            reversal.plan(),
                            reversal.request().steps(),
                            change -> {
                                if (done.incrementAndGet() == count) {
                                    kill.cancel();
                                }
                            },
                            kill);
        } catch (Stopped killed) {
            assertThat(done).hasValue(count);
        }
        checkpoints = open();
    }

    public Scanner newScanner() {
        ObjectStore objects = new ObjectStore(store, ObjectStore.MAX_BYTES);
        return new Scanner(
                scratch.workspace(),
                scratch.environment(),
                objects,
                new KnownFiles(store.resolve("index"), objects),
                failure -> {});
    }

    /** Every name, mode and content in the workspace. */
    String tree() throws IOException {
        return output(
                "find . -mindepth 1 | sort | while read -r f; do ls -ld \"$f\" | cut -c1-10; echo \"$f\"; [ ! -f \"$f\" ] || cksum \"$f\"; done");
    }

    @Override
    public void close() {
        checkpoints.close();
        shell.close();
        bus.close();
        scratch.close();
    }

    private Checkpoints open() {
        return new Checkpoints(scratch.workspace(), scratch.environment(), store, new UndoLog(bus), maxChanges);
    }
}
