package dev.wick.undo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Cancellation;
import dev.wick.base.Hunk;
import dev.wick.os.file.FileStat;
import dev.wick.protocol.Event;
import dev.wick.protocol.RejectedChange;
import dev.wick.testing.Await;
import dev.wick.testing.Scratch;
import dev.wick.undo.revert.Planner;
import dev.wick.undo.revert.Restorer;
import dev.wick.undo.revert.Reversal;
import dev.wick.undo.store.ObjectStore;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Undo asks first about what is surely the agent's, and writes only what it has named. */
class WhoseChangeTest {
    private static final Cancellation NEVER = UndoRig.NEVER;

    private final UndoRig rig = new UndoRig();
    private final Scratch scratch = rig.scratch;

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void whatOnlyChangedDuringACommandGetsASecondQuestionThatNamesIt() throws IOException {
        rig.user("mkdir tests; seq 20 >a; echo old >tests/notes");
        rig.turn();
        rig.write("main", "a", scratch.read("a").replaceFirst("1", "AGENT"));
        rig.agent("mkdir -p made/deep");
        Checkpoints.Recording test = rig.begin("pytest tests");
        rig.user("echo MINE >>a; echo MINE >tests/notes");
        test.finish(NEVER);
        assertThat(rig.endTurn(0)).hasValue(new Event.ChangesCounted(1, 1, 1, 1));
        assertThat(rig.checkpoints.reversals().sessionDiff(NEVER).text())
                .contains("+AGENT", "shows them: tests/notes")
                .doesNotContain("MINE");

        List<Reversal.Stage> stages = stages();
        assertThat(stages).hasSize(2);
        assertThat(stages.get(0).preview().text())
                .contains("-AGENT", "#remove made/")
                .doesNotContain("notes", "-MINE");
        assertThat(stages.get(1).preview().text())
                .contains("a, tests/notes ($ pytest tests)", "-MINE")
                .doesNotContain("AGENT");
        rig.apply(stages.get(0).reversal());
        assertThat(rig.output("ls; head -1 a; tail -1 a; cat tests/notes")).isEqualTo("a\ntests\n1\nMINE\nMINE\n");
    }

    @Test
    void aFormattersChangeToTheSameLinesGoesOnlyWithTheSecondYes() throws IOException {
        rig.user("echo old >a");
        rig.turn();
        rig.write("main", "a", "new\n");
        rig.write("main", "b", "new\n");
        Checkpoints.Recording format = rig.begin("make");
        rig.user("echo NEW >a");
        format.finish(NEVER);
        assertThat(stages().get(0).reversal().paths()).containsExactly("b");
        rig.apply(stages().get(1).reversal());
        assertThat(rig.output("ls; cat a")).isEqualTo("a\nold\n");
    }

    @Test
    void oneKindIsOneQuestion() throws IOException {
        scratch.write("gen.sh", "echo x >out");
        rig.turn();
        rig.agent("sh gen.sh");
        assertThat(stages())
                .singleElement()
                .satisfies(stage -> assertThat(stage.preview().text()).contains("out ($ sh gen.sh)"));
        rig.turn();
        rig.agent("mv out moved");
        assertThat(stages())
                .singleElement()
                .satisfies(stage -> assertThat(stage.preview().text()).doesNotContain("while a command ran"));
    }

    @Test
    void aFileToolsChangeIsStoredWhereverTheFileIsAndHoweverLarge() throws IOException {
        rig.user("echo '*.ini' >.gitignore; echo 1 >a.ini; echo 2 >../outside; head -c 6000000 /dev/zero >big");
        String before = rig.tree();
        rig.turn();
        Stream.of("a.ini", "big", "../outside").forEach(name -> rig.write("main", name, "new"));
        rig.undo();
        assertThat(rig.tree()).isEqualTo(before);
        assertThat(scratch.read("../outside")).isEqualTo("2\n");
    }

    @Test
    void aHardLinkIsWrittenThroughOnlyIfAllItsNamesAreTakenBack() throws IOException {
        rig.user("echo TEMPLATE >template; echo local >config; echo old >a; ln a b");
        rig.turn();
        rig.agent("ln -f template config; echo new >a");
        assertThat(rig.preview()).contains("keep their present content: config\n");
        rig.undo();
        assertThat(rig.output("cat template config a b; [ a -ef b ] && echo linked"))
                .isEqualTo("TEMPLATE\nlocal\nold\nold\nlinked\n");
    }

    @Test
    void itGoesOnPastAFileThatCannotBeRestoredAndKeepsThatFilesCopy() throws IOException {
        rig.user("echo only >a; echo old >z");
        rig.turn();
        rig.agent("mv a b; echo new >z; echo x >made");
        Reversal reversal = rig.checkpoints.reversals().undo(NEVER).orElseThrow();
        rig.user("echo inTheWay >a");
        ObjectStore store = new ObjectStore(rig.store, ObjectStore.MAX_BYTES);
        new Restorer(scratch.workspace(), new Planner(scratch.workspace(), rig.newScanner(), store), store)
                .apply(reversal.plan(), reversal.request().steps(), change -> {}, NEVER);
        assertThat(rig.output("cat a b z")).isEqualTo("inTheWay\nonly\nold\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rm -r ../../store                                                                   | false
            rm -r ../../store                                                                   | true
            sed -i s/MINE/M1NE/ ../../store/w/packs/*                                           | true
            f=$(ls ../../store/w/????????????????*); head -c $(wc -c <$f) /dev/zero >x; mv x $f | true
            """)
    void aFileIsStoredAgainWhenItsCopyIsGoneOrDamaged(String damage, boolean betweenTurns) throws IOException {
        rig.user("echo MINE >small; seq 30000 >large; echo 'echo BROKEN | tee small >large' >break.sh");
        FileStat last = FileStat.of(scratch.work.resolve("break.sh"));
        Await.until(() -> System.currentTimeMillis() > last.changedMillis() + last.tickMillis(), () -> "the clock");
        String before = rig.tree();
        rig.turn();
        rig.agent("true");
        if (betweenTurns) {
            rig.endTurn(0);
            rig.checkpoints.reversals().undo(NEVER); // waits until the turn's work is done
        }
        rig.user(damage);
        rig.agent("sh break.sh");
        rig.undo();
        assertThat(rig.tree()).isEqualTo(before);
    }

    @Test
    void aChangeThatIsNotCoveredIsNamed() throws IOException {
        rig.user("echo 1 >\"$(printf 'caf\\351')\"");
        rig.turn();
        rig.agent("for f in c*; do echo 22 >$f; done");
        assertThat(rig.checkpoints.reversals().undo(NEVER)).isEmpty();
        assertThat(rig.checkpoints.reversals().notCovered(NEVER).english())
                .contains("caf\uFFFD (its name is not UTF-8)");
        rig.user("rm c*");
    }

    @Test
    void aRejectedHunkComesBackAsItsBytes() throws IOException {
        String rows = "row\n".repeat(20);
        byte[] old = ("# 版权所有\r\n" + rows + "x\n").getBytes(Charset.forName("GBK"));
        scratch.write("f", old);
        rig.turn();
        rig.write("main", "f", "# Copyright\n" + rows + "y\n");
        Hunk first = rig.checkpoints
                .reversals()
                .unreviewed(NEVER)
                .diff()
                .files()
                .get(0)
                .hunks()
                .get(0);
        rig.apply(rig.checkpoints
                .reversals()
                .undoRejected(List.of(new RejectedChange("f", List.of(first))), NEVER)
                .orElseThrow());
        old[old.length - 2] = 'y';
        assertThat(scratch.work.resolve("f")).hasBinaryContent(old);
    }

    private List<Reversal.Stage> stages() throws IOException {
        return rig.checkpoints.reversals().undo(NEVER).orElseThrow().stages();
    }
}
