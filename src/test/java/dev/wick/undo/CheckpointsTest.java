package dev.wick.undo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.os.Shell;
import dev.wick.protocol.Cancellation;
import dev.wick.protocol.Event;
import dev.wick.session.EventBus;
import dev.wick.session.Journal;
import dev.wick.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CheckpointsTest {
    private final Scratch scratch = new Scratch();
    private final EventBus bus = new EventBus(new Journal(scratch.root.resolve("log.jsonl"), scratch.work));
    private final Shell shell = new Shell(scratch.work, scratch.environment(), Optional.empty());
    private Checkpoints checkpoints = open();

    @AfterEach
    void close() {
        shell.close();
        bus.close();
        scratch.close();
    }

    private Checkpoints open() {
        return new Checkpoints(
                scratch.workspace(), scratch.environment(), scratch.root.resolve("store/w"), bus, bus::publish);
    }

    private void user(String command) throws IOException {
        assertThat(output(command)).isEmpty();
    }

    private String output(String command) throws IOException {
        return shell.run(command, Duration.ofMinutes(1), new Cancellation(), text -> {})
                .output();
    }

    private void turn() {
        Stream.of(new Event.TurnStarted(), new Event.UserSaid("task", List.of()))
                .forEach(bus::publish);
    }

    private void agent(String command) throws IOException {
        Checkpoints.Recording recording = checkpoints.beforeCommand();
        user(command);
        recording.finish();
    }

    private String undo() {
        return checkpoints.apply(checkpoints.undo(false).orElseThrow());
    }

    private String tree() throws IOException {
        return output(
                "find . -mindepth 1 -exec ls -ld {} + | cut -c1-10 | sort; find . | sort; find . -type f | sort | while read -r f; do cksum \"$f\"; done");
    }

    @Test
    void everyKindOfChangeIsUndoneAndRedoneAlsoByALaterRun() throws IOException {
        user(
                "mkdir -p d/deep empty swap; echo 1 >d/deep/f; echo 2 >'a 文'; printf '\\0\\1' >bin; echo 3 >mode; ln -s mode link; echo 4 >swap/f; echo 5 >file");
        String before = tree();
        turn();
        agent(
                "mv d moved; rmdir empty; printf '\\0\\2' >bin; chmod 700 mode; rm link; ln -s bin link; mkdir -p new/er; echo x >new/er/f");
        agent("echo 3 >'a 文'; rm -r swap file; echo 6 >swap; mkdir file; echo 7 >file/f");
        String after = tree();
        checkpoints.close();
        checkpoints = open();
        assertThat(undo()).doesNotContain("Left alone");
        assertThat(tree()).isEqualTo(before);
        assertThat(checkpoints.undo(false)).isEmpty();
        assertThat(checkpoints.apply(checkpoints.redo().orElseThrow())).doesNotContain("Left alone");
        assertThat(tree()).isEqualTo(after);
        assertThat(checkpoints.redo()).isEmpty();
    }

    @Test
    void theUsersEditsSurviveAndAConflictIsNamedAndLeftAlone() throws IOException {
        user("seq 9 >f; seq 3 >clash");
        turn();
        agent(
                "sed s/2/AGENT/ f >t; mv t f; printf '1\\nAGENT\\n3\\n' >clash; mkdir made; echo a >made/a; echo b >kept");
        user("sed s/3/BETWEEN/ f >t; mv t f; echo mine >between");
        agent("echo AGENT >>f");
        user("sed s/7/LATER/ f >t; mv t f; printf '1\\nMINE\\n3\\n' >clash; echo mine >made/mine; echo mine >>kept");
        assertThat(checkpoints.undo(false).orElseThrow().preview().text())
                .contains("!Left alone: clash: conflict", "#change f", "-AGENT\n+2\n");
        assertThat(undo()).contains("clash: conflict", "kept: it has been changed");
        assertThat(output("cat f clash kept between made/* | tr '\\n' ' '"))
                .isEqualTo("1 2 BETWEEN 4 5 6 LATER 8 9 1 MINE 3 b mine mine mine ");
    }

    @Test
    void ignoredAndOversizedFilesAreSkippedEvenWhenTheRulesChange() throws IOException {
        user("echo '*.log' >.gitignore; echo old >old.log; echo a >a");
        turn();
        agent("echo new >new.log; head -c 6000000 /dev/zero >big");
        agent("echo a >.gitignore");
        assertThat(checkpoints.undo(false).orElseThrow().preview().text())
                .contains("big (too large)", "new.log (ignored)", "Not covered");
        assertThat(undo()).isEqualTo("Undid the changes to .gitignore.");
        assertThat(scratch.work.toFile().list())
                .containsExactlyInAnyOrder(".gitignore", "a", "old.log", "new.log", "big");
    }

    @Test
    void undoGoesATurnAtATimeAndTheModelStopsAtItsCheckpoint() throws IOException {
        turn();
        agent("echo 1 >f");
        turn();
        agent("echo 2 >f");
        checkpoints.mark("try");
        agent("echo 3 >f");
        assertThat(checkpoints.sessionDiff().text()).isEqualTo("#create f\n@@ -0,0 +1,1 @@\n+3\n");
        checkpoints.apply(checkpoints.undo(true).orElseThrow());
        assertThat(checkpoints.undo(true)).isEmpty();
        assertThat(scratch.read("f")).isEqualTo("2\n");
        undo();
        assertThat(scratch.read("f")).isEqualTo("1\n");
    }

    @Test
    void nothingIsWrittenAfterAChangeSinceThePreviewOrThroughALink() throws IOException {
        user("mkdir d ../other; echo 1 >d/f; echo 1 >g; echo 2 >../other/f");
        turn();
        agent("echo 2 >d/f; echo 2 >g");
        Reversal previewed = checkpoints.undo(false).orElseThrow();
        user("rm -r d; ln -s ../other d; echo 3 >g");
        assertThat(checkpoints.apply(previewed))
                .contains("no file", "d/f: its folder now leads somewhere else", "g: it changed after the preview");
        assertThat(scratch.read("../other/f") + scratch.read("g")).isEqualTo("2\n3\n");
    }

    @Test
    void storageIsPrunedOldestFirstButNeverWhatIsInUse() throws IOException {
        Path abandoned = scratch.write("../stores/old/x", "x").getParent();
        Files.setLastModifiedTime(abandoned, FileTime.fromMillis(0));
        Path folder = scratch.home.resolve("stores/w");
        ObjectStore store = new ObjectStore(folder, 250);
        List<String> hashes = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            hashes.add(store.put(String.valueOf(i).repeat(100).getBytes(UTF_8)));
            Files.setLastModifiedTime(folder.resolve(hashes.get(i)), FileTime.fromMillis(1000L * i));
        }
        store.pruneIfDue(() -> Set.of(hashes.get(0)));
        assertThat(store.hashes()).containsExactlyInAnyOrder(hashes.get(0), hashes.get(3));
        assertThatThrownBy(() -> store.get(hashes.get(1))).hasMessageContaining("no longer stored");
        assertThat(abandoned).doesNotExist();
    }

    @Test
    void aStoredFileThatAPowerCutLeftShortIsStoredAgain() throws IOException {
        ObjectStore store = new ObjectStore(scratch.work, 1000);
        byte[] content = "whole".getBytes(UTF_8);
        scratch.write(store.put(content), "");
        assertThat(store.get(store.put(content))).isEqualTo(content);
    }
}
