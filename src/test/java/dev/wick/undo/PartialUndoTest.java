package dev.wick.undo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Cancellation;
import dev.wick.base.Hunk;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.protocol.RejectedChange;
import dev.wick.undo.revert.Reversal;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PartialUndoTest {
    private static final Cancellation NEVER = UndoRig.NEVER;
    private final UndoRig rig = new UndoRig();

    @BeforeEach
    void aTurnChangesTwoPlacesOfOneFileAndMakesAnother() throws IOException {
        rig.user("seq 40 > a");
        rig.turn();
        rig.agent("sed -i s/^3$/FIRST/ a");
        rig.agent("sed -i s/^35$/SECOND/ a; mkdir d; echo THIRD > d/b");
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void oneHunkGoesBackAroundTheUsersOwnEditAndCanBeRedone() throws IOException {
        rig.user("sed -i s/^20$/MINE/ a");
        assertThat(unreviewed().text()).contains("+FIRST", "+SECOND", "+THIRD").doesNotContain("MINE");

        assertThat(reject("a", 1)).isEqualTo("Took back 1 hunk of a. Its other changes stay.");
        assertThat(words()).isEqualTo("FIRST MINE THIRD");
        assertThat(rig.checkpoints.reversals().sessionDiff(NEVER).text()).doesNotContain("SECOND");

        rig.redo();
        assertThat(words()).isEqualTo("FIRST MINE SECOND THIRD");
    }

    @Test
    void theRestOfTheTurnCanStillBeUndoneAlsoIfTwoCallsMadeTheRejectedHunk() throws IOException {
        rig.agent("sed -i s/FIRST/AGAIN/ a");
        reject("a", 0);
        assertThat(words()).isEqualTo("SECOND THIRD");

        rig.undo();
        assertThat(rig.output("ls; seq 40 | cmp - a")).isEqualTo("a\n");
    }

    @Test
    void bytesOutsideARejectedHunkStayAsTheyAre() throws IOException {
        rig.user(
                "{ printf '\\357\\273\\277'; seq 30 | sed 's/$/\\r/'; printf end; } > w; sed s/^2\\\\r/two\\\\r/ w > ../wanted");
        rig.turn();
        rig.agent("sed -i 's/^2\\r/two\\r/; s/^end/END/' w");
        reject("w", 1);
        assertThat(rig.output("cmp w ../wanted")).isEmpty();
    }

    @Test
    void aHunkThatHasChangedSinceTheReviewIsLeftAlone() throws IOException {
        Hunk second = unreviewed().files().get(0).hunks().get(1);
        rig.user("sed -i s/^36$/MINE/ a");
        Reversal reversal = rig.checkpoints
                .reversals()
                .undoRejected(List.of(new RejectedChange("a", List.of(second))), NEVER)
                .orElseThrow();
        assertThat(reversal.paths()).isEmpty();
        assertThat(reversal.preview().text()).contains("changed since you reviewed it");
    }

    @Test
    void whatWasReviewedIsNotShownAgainAndLaterChangesAre() throws IOException {
        rig.bus.publish(new Event.Reviewed(rig.bus.lastSeq(), List.of("d/b")));
        rig.turn();
        rig.agent("sed -i s/^10$/LATER/ a");
        assertThat(unreviewed().text()).contains("+LATER", "+THIRD").doesNotContain("+FIRST", "+SECOND");
    }

    @Test
    void aPathGoesBackOneTurnAtATimeWithTheFolderThatWasMadeForIt() throws IOException {
        rig.turn();
        rig.agent("echo MORE >> d/b; mkdir empty");
        undo("./d/b");
        assertThat(words()).isEqualTo("FIRST SECOND THIRD");
        undo("d");
        assertThat(rig.output("ls")).isEqualTo("a\nempty\n");
        assertThat(rig.checkpoints.reversals().undoPath("d/b", NEVER)).isEmpty();
        assertThat(rig.checkpoints.reversals().undoPath("../a", NEVER)).isEmpty();
    }

    @Test
    void takingBackHalfOfAMoveDoesNotRemoveTheLastCopy() throws IOException {
        rig.turn();
        rig.agent("mv a c");
        assertThat(undo("c")).contains("only copy");
        assertThat(rig.output("ls")).isEqualTo("c\nd\n");
    }

    @Test
    void aTurnIsCountedFromItsFirstChangeToItsLast() throws IOException {
        assertThat(rig.endTurn(0)).hasValue(new Event.ChangesCounted(2, 3, 2, 0));
        long start = rig.bus.lastSeq();
        rig.turn();
        rig.agent("echo x > t");
        rig.agent("rm t");
        assertThat(rig.endTurn(start)).isEmpty();
    }

    private Preview.Diff unreviewed() throws IOException {
        return rig.checkpoints.reversals().unreviewed(NEVER).diff();
    }

    private String reject(String path, int hunk) throws IOException {
        Preview.File file = unreviewed().files().stream()
                .filter(each -> each.path().equals(path))
                .findFirst()
                .orElseThrow();
        RejectedChange change = new RejectedChange(path, List.of(file.hunks().get(hunk)));
        return rig.apply(
                rig.checkpoints.reversals().undoRejected(List.of(change), NEVER).orElseThrow());
    }

    private String undo(String path) throws IOException {
        return rig.apply(rig.checkpoints.reversals().undoPath(path, NEVER).orElseThrow());
    }

    private String words() throws IOException {
        return rig.output("cat a d/b | grep '[A-Z]' | xargs").strip();
    }
}
