package dev.wick.undo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.agent.UndoLog;
import dev.wick.base.Cancellation;
import dev.wick.os.file.FileStat;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Event;
import dev.wick.testing.Await;
import dev.wick.testing.Scratch;
import dev.wick.undo.revert.Reversal;
import dev.wick.undo.scan.WatchedCommand;
import dev.wick.undo.store.KnownFiles;
import dev.wick.undo.store.ObjectStore;
import dev.wick.undo.store.Stopped;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointsTest {
    private static final Cancellation NEVER = UndoRig.NEVER;
    private final UndoRig rig = new UndoRig();
    private final Scratch scratch = rig.scratch;

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void everyKindOfChangeIsUndoneAndRedoneAlsoByALaterRun() throws IOException {
        rig.user(
                "mkdir -p d/deep empty swap open; chmod 700 d; echo 1 >d/deep/f; echo 2 >'a 文'; printf '\\0\\1' >bin; echo 3 >mode; ln -s mode link; echo 4 >swap/f; echo 5 >file");
        String before = rig.tree();
        rig.turn();
        rig.agent(
                "mv d moved; rmdir empty; printf '\\0\\2' >bin; chmod 700 mode open; rm link; ln -s bin link; mkdir -p new/er; echo x >new/er/f");
        rig.agent("echo 3 >'a 文'; rm -r swap file; echo 6 >swap; mkdir file; echo 7 >file/f");
        String after = rig.tree();
        rig.reopen();
        assertThat(rig.undo()).doesNotContain("Left alone");
        assertThat(rig.tree()).isEqualTo(before);
        assertThat(rig.checkpoints.reversals().undo(NEVER)).isEmpty();
        assertThat(rig.redo()).doesNotContain("Left alone");
        assertThat(rig.tree()).isEqualTo(after);
        assertThat(rig.checkpoints.reversals().redo(NEVER)).isEmpty();
    }

    @Test
    void theUsersEditsSurviveAndAConflictIsNamedAndLeftAlone() throws IOException {
        rig.user("seq 9 >f; seq 3 >clash");
        rig.turn();
        rig.agent(
                "sed s/2/AGENT/ f >t; mv t f; printf '1\\nAGENT\\n3\\n' >clash; mkdir made; echo a >made/a; echo b >kept");
        rig.user("sed s/3/BETWEEN/ f >t; mv t f; echo mine >between");
        rig.agent("echo AGENT >>f");
        rig.user(
                "sed s/7/LATER/ f >t; mv t f; printf '1\\nMINE\\n3\\n' >clash; echo mine >made/mine; echo mine >>kept");
        assertThat(rig.preview()).contains("!Left alone: clash: conflict", "#change f", "-AGENT\n+2\n");
        assertThat(rig.undo()).contains("clash: conflict", "kept: it has been changed");
        assertThat(rig.output("cat f clash kept between made/* | tr '\\n' ' '"))
                .isEqualTo("1 2 BETWEEN 4 5 6 LATER 8 9 1 MINE 3 b mine mine mine ");
    }

    @Test
    void ignoredAndOversizedFilesAreSkippedEvenWhenTheRulesChange() throws IOException {
        rig.user("echo '*.log' >.gitignore; echo old >old.log; echo a >a");
        rig.turn();
        rig.agent("echo new >new.log; head -c 6000000 /dev/zero >big");
        rig.agent("echo a >.gitignore");
        assertThat(rig.preview()).contains("big (too large)", "new.log (ignored)", "Not covered");
        assertThat(rig.undo()).isEqualTo("Undid the changes to .gitignore.");
        assertThat(scratch.work.toFile().list())
                .containsExactlyInAnyOrder(".gitignore", "a", "old.log", "new.log", "big");
    }

    @Test
    void undoGoesATurnAtATimeAndTheModelStopsAtItsCheckpoint() throws IOException {
        rig.turn();
        rig.agent("echo 1 >f");
        rig.turn();
        rig.agent("echo 2 >f");
        rig.checkpoints.mark("main", "try");
        rig.agent("echo 3 >f");
        assertThat(rig.checkpoints.reversals().sessionDiff(NEVER).text()).isEqualTo("#create f\n@@ -0,0 +1,1 @@\n+3\n");
        rig.apply(rig.checkpoints.reversals().undoOwn("main", NEVER).orElseThrow());
        assertThat(rig.checkpoints.reversals().undoOwn("main", NEVER)).isEmpty();
        assertThat(scratch.read("f")).isEqualTo("2\n");
        rig.undo();
        assertThat(scratch.read("f")).isEqualTo("1\n");
    }

    @Test
    void anAgentTakesBackOnlyItsOwnTurnAndKnowsWhatItsFileToolsWrote() throws IOException {
        rig.turn();
        rig.write("main", "earlier", "1\n");
        rig.turn();
        assertThat(rig.checkpoints.reversals().undoOwn("main", NEVER)).isEmpty();
        rig.write("main", "own", "2\n");
        rig.write("worker-1", "theirs", "3\n");
        Reversal workers =
                rig.checkpoints.reversals().undoOwn("worker-1", NEVER).orElseThrow();
        assertThat(workers.paths()).containsExactly("theirs");
        assertThat(workers.touchesOnlyWritesOf("worker-1")).isTrue();
        rig.apply(workers);
        assertThat(rig.checkpoints
                        .reversals()
                        .undoOwn("main", NEVER)
                        .orElseThrow()
                        .touchesOnlyWritesOf("main"))
                .isTrue();
        rig.agent("echo 4 >made");
        assertThat(rig.checkpoints
                        .reversals()
                        .undoOwn("main", NEVER)
                        .orElseThrow()
                        .touchesOnlyWritesOf("main"))
                .isFalse();
    }

    @Test
    void nothingIsWrittenAfterAChangeSinceThePreviewOrThroughALink() throws IOException {
        rig.user("mkdir d ../other; echo 1 >d/f; echo 1 >g; echo 2 >../other/f");
        rig.turn();
        rig.agent("echo 2 >d/f; echo 2 >g");
        Reversal previewed = rig.checkpoints.reversals().undo(NEVER).orElseThrow();
        rig.user("rm -r d; ln -s ../other d; echo 3 >g");
        assertThatThrownBy(() -> rig.apply(previewed)).hasMessageContaining("the preview is out of date for d/f, g");
        assertThat(rig.undo()).contains("no file", "d/f: its folder now leads somewhere else");
        assertThat(scratch.read("../other/f") + scratch.read("g")).isEqualTo("2\n3\n");
    }

    @Test
    void aChangeThatKeepsSizeAndTimeIsNoticed() throws IOException {
        rig.user("echo old >f; touch -t 202001010000 f ../stamp");
        rig.turn();
        rig.agent("true");
        rig.agent("echo new >f; touch -r ../stamp f");
        rig.undo();
        assertThat(scratch.read("f")).isEqualTo("old\n");
    }

    @Test
    void aLaterRunReadsNoFileThatIsUnchanged() throws IOException {
        Path file = scratch.write("f", "1\n");
        FileStat stat = FileStat.of(file);
        Await.until(() -> System.currentTimeMillis() > stat.changedMillis() + stat.tickMillis(), () -> "the clock");
        rig.agent("true");
        rig.reopen();
        KnownFiles known =
                new KnownFiles(rig.store.resolve("index"), new ObjectStore(rig.store, ObjectStore.MAX_BYTES));
        known.load(NEVER);

        assertThat(known.find("f", stat)).isNotNull();
    }

    @Test
    void whatAnotherWickWroteDuringACommandStays() throws IOException {
        try (UndoRig other = new UndoRig(scratch, "second")) {
            rig.turn();
            other.turn();
            Checkpoints.Recording recording = rig.begin("make");
            other.write("main", "theirs", "1\n");
            other.bus.save();
            scratch.write("mine", "2\n");
            recording.finish(NEVER);
            assertThat(rig.preview()).doesNotContain("theirs");
            rig.undo();
            assertThat(scratch.work.toFile().list()).containsExactly("theirs");
        }
    }

    @Test
    void whatAnotherWickWroteStaysThoughTheCommandNamedTheFile() throws IOException {
        try (UndoRig other = new UndoRig(scratch, "second")) {
            scratch.write("theirs", "0\n");
            rig.turn();
            other.turn();
            Checkpoints.Recording recording = rig.begin("lint theirs >mine");
            other.write("main", "theirs", "1\n");
            other.bus.save();
            scratch.write("mine", "2\n");
            recording.finish(NEVER);
            assertThat(rig.endTurn(0)).contains(new Event.ChangesCounted(1, 1, 0, 0));
            rig.undo();
            assertThat(scratch.read("theirs")).isEqualTo("1\n");
            assertThat(scratch.has("mine")).isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFileThatBothSessionsMayHaveWrittenIsInTheSecondQuestion(boolean byFileTool) throws IOException {
        try (UndoRig other = new UndoRig(scratch, "second")) {
            scratch.write("both", "0\n");
            rig.turn();
            other.turn();
            Checkpoints.Recording recording = rig.begin("fix both >mine");
            scratch.write("mine", "2\n");
            if (byFileTool) {
                other.write("main", "both", "1\n");
                scratch.write("both", "1\nmine\n");
                other.write("main", "both", "1\nmine\ntheirs\n");
            } else {
                other.agent("echo theirs >>both");
            }
            other.bus.save();
            recording.finish(NEVER);
            assertThat(rig.checkpoints.reversals().undo(NEVER).orElseThrow().stages())
                    .extracting(stage -> stage.reversal().paths())
                    .containsExactly(List.of("mine"), List.of("both", "mine"));
        }
    }

    @Test
    void aTrackedFileIsCoveredThoughAnIgnoreRuleMatchesIt() throws IOException {
        rig.user(
                "git init -q; printf '*.ini\\nbuild/\\n' >.gitignore; mkdir -p build/sub; echo 1 | tee a.ini >build/sub/keep; echo built >build/out; git add -f a.ini build/sub/keep");
        rig.turn();
        rig.agent("echo 2 | tee a.ini >build/sub/keep");
        rig.agent("echo 3 >build/sub/keep");
        rig.agent("echo new >build/sub/new");
        assertThat(rig.undo()).isEqualTo("Undid the changes to a.ini, build/sub/keep.");
        assertThat(rig.output("cat a.ini build/sub/keep build/out build/sub/new"))
                .isEqualTo("1\n1\nbuilt\nnew\n");
    }

    @Test
    void aFileThatIsOnlyNoLongerIgnoredIsNotCalledSkipped() throws IOException {
        rig.user("echo local.ini >.gitignore; echo 1 >local.ini");
        rig.turn();
        rig.agent("echo other >.gitignore");
        rig.agent("echo 2 >>local.ini");
        assertThat(rig.preview()).contains("local.ini").doesNotContain("Skipped");
    }

    @Test
    void aChangeThatAnOverlappingCallRecordedIsNotRecordedAgain() throws IOException {
        rig.turn();
        Checkpoints.Recording recording = rig.begin("make");
        rig.write("worker-1", "theirs", "1\n");
        scratch.write("mine", "2\n");
        recording.finish(NEVER);
        rig.apply(rig.checkpoints.reversals().undoOwn("worker-1", NEVER).orElseThrow());
        assertThat(rig.checkpoints
                        .reversals()
                        .undoOwn("main", NEVER)
                        .orElseThrow()
                        .paths())
                .containsExactly("mine");
    }

    @Test
    void aCheckpointOfTheHomeFolderCopiesNoKey() throws IOException {
        rig.user("mkdir ../.ssh; echo PRIVATE >../.ssh/id; echo ORDINARY >../notes");
        try (Checkpoints home = new Checkpoints(
                new Workspace(scratch.home, scratch.home), scratch.environment(), rig.store, new UndoLog(rig.bus))) {
            home.beforeCommand("main", new WatchedCommand("true", List.of(), List.of()), NEVER)
                    .finish(NEVER);
        }
        assertThat(rig.output("find " + rig.store + " -type f -exec cat {} +"))
                .contains("ORDINARY")
                .doesNotContain("PRIVATE");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anUndoThatWasKilledCanBeFinishedOrTakenBack(boolean finish) throws IOException {
        rig.user("echo 1 >a; echo 2 >b; echo 3 >c");
        String before = rig.tree();
        rig.turn();
        rig.agent("mv a z; echo 4 >b; rm c");
        String after = rig.tree();
        rig.killDuring(rig.checkpoints.reversals().undo(NEVER).orElseThrow(), 2);
        assertThat(rig.tree()).isNotIn(before, after);
        if (finish) {
            rig.undo();
            assertThat(rig.tree()).isEqualTo(before);
        }
        rig.redo();
        assertThat(rig.tree()).isEqualTo(after);
        rig.undo();
        assertThat(rig.tree()).isEqualTo(before);
    }

    @Test
    void whenCopiesCannotBeStoredUndoSaysSoAndRemovesNothing() throws IOException {
        rig.user("echo 1 >a; mkdir " + rig.store.getParent() + "; touch " + rig.store);
        rig.turn();
        rig.agent("mv a b");
        assertThat(rig.undo())
                .contains("no file", "a: its earlier content is not stored", "b: wick could not keep a copy");
        assertThat(scratch.read("b")).isEqualTo("1\n");
    }

    @Test
    void aCancelledScanOrPreviewEndsWithoutAChange() throws IOException {
        Cancellation cancelled = new Cancellation();
        cancelled.cancel();
        rig.turn();
        rig.agent("echo 1 >f");
        Reversal previewed = rig.checkpoints.reversals().undo(NEVER).orElseThrow();
        assertThat(rig.checkpoints.beforeCommand("main", new WatchedCommand("true", List.of(), List.of()), cancelled))
                .isSameAs(Checkpoints.Recording.NONE);
        assertThatThrownBy(() -> rig.checkpoints.reversals().sessionDiff(cancelled))
                .isInstanceOf(Stopped.class);
        assertThatThrownBy(() -> rig.checkpoints.reversals().undo(cancelled)).isInstanceOf(Stopped.class);
        assertThatThrownBy(() -> rig.checkpoints.reversals().apply(previewed, "main", cancelled))
                .isInstanceOf(Stopped.class);
        assertThat(scratch.read("f")).isEqualTo("1\n");
    }

    @Test
    void aCallWithMoreChangesThanMemoryHoldsStaysAndSaysWhy() throws IOException {
        rig.maxChanges = 3;
        rig.reopen();
        rig.turn();
        rig.agent("touch a b c d");

        assertThat(rig.preview()).contains("it changed 4 files, and wick has memory for 3");
        rig.undo();
        assertThat(rig.output("ls")).isEqualTo("a\nb\nc\nd\n");
    }

    @Test
    void theOldestCallsAreForgottenWhenAllTogetherAreTooMany() throws IOException {
        rig.maxChanges = 3;
        rig.reopen();
        rig.turn();
        rig.agent("touch a b");
        rig.agent("touch c d");

        assertThat(rig.preview()).contains("An older call stays as it is");
        rig.undo();
        assertThat(rig.output("ls")).isEqualTo("a\nb\n");
    }
}
