package dev.wick.undo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Cancellation;
import dev.wick.base.Hashes;
import dev.wick.protocol.Event;
import dev.wick.testing.Await;
import dev.wick.testing.Scratch;
import dev.wick.undo.store.ObjectStore;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The system tells no watcher of these writes. */
class UnreportedWritesTest {
    private static final Cancellation NEVER = UndoRig.NEVER;

    private final UndoRig rig = new UndoRig();
    private final Scratch scratch = rig.scratch;

    @BeforeEach
    void begin() throws IOException {
        rig.user("echo old >f");
        rig.turn();
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aCommandsWriteThroughAMemoryMapIsInTheLogWhenTheTurnEnds() throws IOException {
        commandMaps("new");
        rig.checkpoints.endTurn(0, NEVER);
        rig.reopen();

        rig.undo();
        assertThat(scratch.read("f")).isEqualTo("old\n");
    }

    @Test
    void itIsFoundWhileTheModelThinks() throws IOException {
        commandMaps("new");

        Await.until(
                () -> rig.bus.read(0).entries().stream().anyMatch(entry -> entry.event() instanceof Event.FilesChanged),
                () -> "the change");
        assertThat(rig.endTurn(0)).hasValue(new Event.ChangesCounted(0, 0, 0, 1));
    }

    @Test
    void itBelongsBeforeACheckpointAndBeforeAnEditThatFollow() throws IOException {
        commandMaps("one");
        rig.write("main", "f", "two\n");
        rig.undo();
        assertThat(scratch.read("f")).isEqualTo("old\n");

        rig.user("echo old >g");
        Checkpoints.Recording recording = rig.begin("program");
        writeThroughMap("g", "new");
        recording.finish(NEVER);
        rig.checkpoints.mark("main", "later");
        assertThat(rig.checkpoints.reversals().undoOwn("main", NEVER)).isEmpty();
        rig.undo();
        assertThat(scratch.read("g")).isEqualTo("old\n");
    }

    @Test
    void aWriteThroughAHardLinkThatIsGoneAgainIsUndone() throws IOException {
        Checkpoints.Recording recording = rig.begin("program");
        rig.user("ln f ../link; echo new >../link; rm ../link");
        recording.finish(NEVER);

        rig.undo();
        assertThat(scratch.read("f")).isEqualTo("old\n");
    }

    @Test
    void theUsersWriteThroughAHardLinkBetweenCommandsStays() throws IOException {
        rig.user("ln f ../link");
        rig.agent("touch g");
        rig.user("echo mine >../link");
        Checkpoints.Recording recording = rig.begin("program");
        rig.user("echo agent >>f");
        recording.finish(NEVER);

        rig.undo();
        assertThat(scratch.read("f")).isEqualTo("mine\n");
    }

    @Test
    void theUsersWriteThroughAMemoryMapBetweenTurnsStays() throws IOException {
        rig.agent("touch g");
        rig.checkpoints.endTurn(0, NEVER);
        writeThroughMap("f", "own");
        rig.turn();
        Checkpoints.Recording recording = rig.begin("program");
        rig.user("echo agent >>f");
        recording.finish(NEVER);

        rig.undo();
        assertThat(scratch.read("f")).isEqualTo("own\n");
    }

    @Test
    void theUsersWriteThroughAMemoryMapBetweenCommandsStays() throws IOException {
        rig.agent("touch g");
        rig.checkpoints.mark("main", "swept");
        long swept = System.currentTimeMillis();
        Await.until(() -> System.currentTimeMillis() > swept + 50, () -> "the sweep to grow old");
        writeThroughMap("f", "own");
        Checkpoints.Recording recording = rig.begin("program");
        rig.user("echo agent >>f");
        recording.finish(NEVER);

        rig.undo();
        assertThat(scratch.read("f")).isEqualTo("own\n");
    }

    @Test
    void aRepositoryIsCopiedBeforeItsFirstCommand() throws IOException {
        rig.user("mkdir .git");
        rig.checkpoints.beginTurn();

        Await.until(
                () -> new ObjectStore(rig.store, 1).has(Hashes.sha256("old\n".getBytes(UTF_8))),
                () -> "the first snapshot");
        rig.user("echo mine >f");
        rig.agent("echo new >f");
        rig.undo();
        assertThat(scratch.read("f")).isEqualTo("mine\n");
    }

    private void commandMaps(String text) throws IOException {
        Checkpoints.Recording recording = rig.begin("program");
        writeThroughMap("f", text);
        recording.finish(NEVER);
    }

    private void writeThroughMap(String name, String text) throws IOException {
        try (FileChannel file =
                FileChannel.open(scratch.work.resolve(name), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            file.map(FileChannel.MapMode.READ_WRITE, 0, text.length()).put(text.getBytes(UTF_8));
        }
    }
}
