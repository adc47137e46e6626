package dev.wick.undo.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wick.base.Cancellation;
import dev.wick.testing.Dice;
import dev.wick.testing.Fuzz;
import dev.wick.testing.Scratch;
import dev.wick.undo.UndoRig;
import dev.wick.undo.store.Change;
import dev.wick.undo.store.Version;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MirrorTest {
    private static final Cancellation NEVER = UndoRig.NEVER;
    private static final List<String> PATHS = List.of(
            "a",
            "b.log",
            "d",
            "d/a",
            "d/e",
            "d/e/a",
            "d/e/b.log",
            "g",
            "g/e",
            "g/文 x",
            "../out",
            "../added/a",
            "../added/d");
    private static final List<String> IGNORE_FILES = List.of(
            ".gitignore", "d/.gitignore", "d/e/.gitignore", ".git/info/exclude", "../.config/git/ignore", "../rules");

    @Test
    void whatIsWatchedAlwaysEqualsAFullScan() {
        Fuzz.check(12, dice -> {
            try (UndoRig rig = new UndoRig();
                    Mirror mirror = watch(rig, "mkdir -p d/e g ../added ../.config/git; echo 1 >a; ln a ../out")) {
                List<String> story = new ArrayList<>();
                for (int step = 0; step < 25; step++) {
                    Snapshot before = fullScan(rig, mirror);
                    Mirror.Look look = mirror.look();
                    story.add(String.join("; ", dice.several(4, () -> command(dice, story.size()))));
                    rig.output(story.get(step));
                    mirror.update(List.of(), NEVER);
                    if (String.join("", story).contains("ln -f")) {
                        mirror.unreported(List.copyOf(mirror.now().versions().keySet()), NEVER);
                    }

                    Snapshot after = fullScan(rig, mirror);
                    assertThat(mirror.isWatching()).as("%s", story).isTrue();
                    assertThat(mirror.now().versions()).as("%s", story).isEqualTo(after.versions());
                    assertThat(mirror.now().skipped().keySet())
                            .as("%s", story)
                            .isEqualTo(after.skipped().keySet());
                    Snapshot seen = look.after();
                    assertThat(look.before.changesTo(seen)).as("%s", story).isEqualTo(before.changesTo(after));
                }
            }
        });
    }

    @Test
    void aWriteThatHasJustEndedIsAlwaysSeen() throws IOException {
        try (UndoRig rig = new UndoRig();
                Mirror mirror = watch(rig, "mkdir d")) {
            for (int i = 0; i < 500; i++) {
                rig.scratch.write("d/" + i, "");
                mirror.update(List.of(), NEVER);
                assertThat(mirror.now().versions()).containsKey("d/" + i);
            }
        }
    }

    @Test
    void moreEventsThanTheQueuesHoldLoseNothing() throws IOException {
        try (UndoRig rig = new UndoRig();
                Mirror mirror = watch(rig, "mkdir d e; echo 1 >e/last")) {
            rig.user("cd d; seq 6000 | xargs touch; seq 2 6000 | xargs rm; echo 2 >../e/last");
            mirror.update(List.of(), NEVER);

            assertThat(mirror.now()).isEqualTo(fullScan(rig, mirror));
        }
    }

    @Test
    void anUpdateDoesNotLookAtFilesThatWereNotReported() throws IOException {
        try (UndoRig rig = new UndoRig();
                Mirror mirror = watch(rig, "echo 1 >quiet")) {
            Version old = mirror.now().versions().get("quiet");
            rig.user("ln quiet ../link; echo 2 >../link; touch loud");
            mirror.update(List.of(), NEVER);

            assertThat(mirror.now().versions()).containsEntry("quiet", old).containsKey("loud");
            assertThat(mirror.unreported(List.of("quiet", "loud"), NEVER))
                    .extracting(Change::path)
                    .containsExactly("quiet");
        }
    }

    @Test
    void withoutAWatchEverythingIsScanned() throws IOException {
        try (UndoRig rig = new UndoRig();
                Mirror mirror = watch(rig, "echo 1 >quiet")) {
            rig.user("ln quiet ../link; echo 2 >../link; rm -r " + rig.store);
            mirror.update(List.of(), NEVER);

            assertThat(mirror.isWatching()).isFalse();
            assertThat(mirror.now()).isEqualTo(fullScan(rig, mirror));
        }
    }

    @Test
    void aFileSystemThatIsNotKnownToReportEverythingTurnsTheWatchOff() {
        try (Scratch scratch = new Scratch();
                FolderWatch watch = new FolderWatch(scratch.home)) {
            assumeTrue(watch.isOn(), "needs Linux");
            watch.add(Path.of("/proc"));

            assertThat(watch.isOn()).isFalse();
            assertThat(watch.changes()).isEmpty();
        }
    }

    @Test
    void aWorkspaceThatIsReplacedIsScannedAgain() throws IOException {
        try (UndoRig rig = new UndoRig();
                Mirror mirror = watch(rig, "echo 1 >old")) {
            for (String away : List.of("mv $PWD ../moved", "rm -r $PWD")) {
                rig.user(away + "; mkdir $PWD; touch $PWD/new" + away.length());
                mirror.update(List.of(), NEVER);

                assertThat(mirror.now().versions()).containsOnlyKeys("new" + away.length());
            }
        }
    }

    private static String command(Dice dice, int step) {
        String path = "'" + dice.pick(PATHS) + "'";
        String other = "'" + dice.pick(PATHS) + "'";
        return switch (dice.below(20)) {
            case 0, 1, 2 -> "echo " + step + " >>" + path;
            case 3, 4 -> "mkdir -p " + path + "/e; echo " + step + " >" + path + "/e/a";
            case 5 -> "rm -rf " + path;
            case 6 -> "rm -rf " + path + "; mkdir " + path;
            case 7, 8 -> "mv " + path + " " + other;
            case 9 -> "mv " + path + " ../away; echo " + step + " >../away/a; mv ../away " + other;
            case 10 -> "cp -R " + path + " " + other;
            case 11 -> "chmod " + dice.pick("700 ", "755 ") + path;
            case 12 -> "ln -s " + dice.pick("a", "e", "\"$HOME/out\"") + " " + path;
            case 13 -> dice.oneIn(4) ? "ln -f " + path + " " + other : "touch " + path + "/$(printf '\\377')";
            case 14 -> "dd bs=1 count=0 seek=6000000 </dev/null of=" + path;
            case 15 ->
                dice.pick("mkdir -p .git/info", "rm -rf .git", "mkdir d/.git", "ln -s \"$HOME/rules\" d/.gitignore");
            case 16 -> "rm " + dice.pick(IGNORE_FILES);
            default -> "echo '" + dice.pick("*.log", "e/", "/d", "!b.log", "*", "a") + "' >" + dice.pick(IGNORE_FILES);
        };
    }

    private static Mirror watch(UndoRig rig, String setUp) throws IOException {
        rig.user(setUp);
        List<Path> folders = List.of(rig.scratch.work, rig.scratch.work.resolveSibling("added"));
        Mirror mirror = new Mirror(rig.newScanner(), folders, new FolderWatch(rig.store));
        mirror.update(List.of(), NEVER);
        assumeTrue(mirror.isWatching(), "needs a file system that reports changes");
        return mirror;
    }

    /** By a scanner that knows no file, and so reads them all. */
    private static Snapshot fullScan(UndoRig rig, Mirror mirror) throws IOException {
        return rig.newScanner()
                .everything(mirror.folders(), folder -> {}, NEVER)
                .snapshot();
    }
}
