package dev.wick.worktree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Cancellation;
import dev.wick.base.Threads;
import dev.wick.testing.Scratch;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LandingTest {
    private static final Cancellation NEVER = new Cancellation();
    private static final String STATE =
            "git status --porcelain --ignored; git diff; git diff --cached; git log --format=%s";

    private final Scratch scratch = new Scratch();

    @BeforeEach
    void init() {
        Checkout.init(scratch);
    }

    @AfterEach
    void close() {
        scratch.close();
    }

    private String user(String line) {
        return Checkout.sh(scratch, scratch.work, line);
    }

    private Task task(String name, String work) throws IOException {
        Task task = Repository.of(scratch.work, scratch.environment()).task(name);
        task.open(NEVER);
        task.noteReady();
        Checkout.sh(scratch, task.tree(), work);
        return task;
    }

    private static String land(Task task, boolean commits) throws IOException {
        return Landing.plan(task, commits, NEVER).apply(NEVER).english();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "git mv a.txt b.txt",
                "chmod +x a.txt",
                "ln -s a.txt link",
                "rm a.txt; ln -s /nowhere a.txt",
                "printf '\\0\\377' > b.bin",
                "rm a.txt; mkdir a.txt; echo x > a.txt/in",
                "rm -r dir; echo x > dir",
                "rm -r dir",
                "echo x > \"-n it's 新\n\\$(line)\"",
                "echo x > n; git add n; git commit -qm own; echo y > m",
                "git checkout -qb side; git rm -q a.txt; git commit -qm gone"
            })
    void eachKindOfChangeLandsAndComesBack(String work) throws IOException {
        scratch.write("dir/deep/file", "x\n");
        String listing =
                "find . -name .git -prune -o -type f -perm -100 -print -o -type l -print -o -type f -exec cksum {} + -o -type d -print | sort";
        String before = user(listing);
        Task task = task("one", work);
        String wanted = Checkout.sh(scratch, task.tree(), listing);
        assertThat(Landing.plan(task, false, NEVER).changes(NEVER)).isNotEmpty();
        land(task, false);
        assertThat(user(listing)).isEqualTo(wanted);
        assertThat(task.tree()).doesNotExist();
        assertThat(
                        user("git for-each-ref refs/wick; git worktree list | wc -l; ls .git | grep wick; git rev-list --count main")
                                .replace(" ", ""))
                .isEqualTo("1\n1\n");
        Landing.takeBack(task, NEVER);
        assertThat(user(listing)).isEqualTo(before);
        assertThat(Checkout.sh(scratch, task.tree(), listing)).isEqualTo(wanted);
    }

    @Test
    void aCommitHasOnlyTheTasksChangesAndPassesThroughTheHooks() throws IOException {
        user(Checkout.edit(2, "STAGED") + "; git add a.txt; " + Checkout.edit(50, "UNSTAGED") + "; chmod 600 a.txt");
        user("printf '#!/bin/sh\\necho Hooked >> $1' > .git/hooks/commit-msg; chmod +x .git/hooks/commit-msg");
        String before = user(STATE);
        Task task = task("one", Checkout.edit(20, "TASK") + "; git commit -qam 'Own words'");
        land(task, true);
        assertThat(user("git show")).contains("+TASK", "Own words", "Hooked").doesNotContain("STAGED");
        assertThat(user("git diff --cached")).contains("+STAGED").doesNotContain("TASK", "UNSTAGED");
        assertThat(user("git diff; ls -l a.txt"))
                .contains("+UNSTAGED", "-rw-------")
                .doesNotContain("TASK");
        Landing.takeBack(task, NEVER);
        assertThat(user(STATE)).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "printf 'echo NO >&2; exit 1' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit#mkdir new; echo x > new/b; rm a.txt#NO",
                "echo mine > b.ini#echo x > b.ini; git add -f b.ini#is in the way",
                "ln -s /tmp out.ini#mkdir out.ini; echo x > out.ini/x; git add -f out.ini#is in the way",
                "git update-index --assume-unchanged a.txt; echo mine >> a.txt#echo x > a.txt#does not watch",
                "echo mine > b#echo more >> b#builds on uncommitted changes to b",
                "touch .git/index.lock#echo x > b#in the middle",
                "true#git init -q in; git -C in -c user.name=t -c user.email=t@t commit -q --allow-empty -m x#another repository"
            })
    void aLandingThatCannotBeWholeChangesNothing(String mine, String work, String why) throws IOException {
        user(mine);
        Task task = task("one", work);
        String before = user(STATE + "; cat a.txt; ls");
        assertThatThrownBy(() -> land(task, true)).hasMessageContaining(why);
        assertThat(user(STATE + "; cat a.txt; ls")).isEqualTo(before);
        assertThat(task.dropIfUnchanged()).isFalse();
    }

    @Test
    void aConflictIsResolvedInTheTree() throws IOException {
        Task task = task("one", Checkout.edit(10, "TASK"));
        user(Checkout.edit(10, "MINE") + "; echo new > mine.txt");
        Landing landing = Landing.plan(task, false, NEVER);
        assertThat(landing.conflicts()).containsExactly("a.txt");
        assertThat(landing.updateTree(NEVER)).containsExactly("a.txt");
        assertThatThrownBy(() -> land(task, false)).hasMessageContaining("a.txt still has conflict markers");
        Checkout.sh(scratch, task.tree(), "test -e mine.txt && perl -ni -e 'print unless /^[<=>]{7}/' a.txt");
        land(task, false);
        assertThat(scratch.read("a.txt")).contains("row 9\nTASK\nMINE\nrow 11");
    }

    @Test
    void workThatChangedAfterTheQuestionDoesNotLand() throws IOException {
        Task task = task("one", "echo x > b");
        Landing shown = Landing.plan(task, false, NEVER);
        Files.writeString(task.tree().resolve("b"), "unseen");
        assertThatThrownBy(() -> shown.apply(NEVER)).hasMessageContaining("changed meanwhile");
        Closeable working = task.occupancy().enter("abc");
        try (working) {
            assertThatThrownBy(() -> land(task, false)).hasMessageContaining("abc is still working");
            assertThatThrownBy(() -> task.drop(NEVER)).hasMessageContaining("abc is still working");
        }
    }

    @Test
    void ignoredWorkIsNeverDeletedUnasked() throws IOException {
        assertThat(task("idle", "mkdir __pycache__; touch __pycache__/a.ini").dropIfUnchanged())
                .isTrue();
        Task task = task("one", "sleep 0.02; echo result > out.ini");
        assertThat(task.dropIfUnchanged()).isFalse();
        assertThat(Path.of(land(task, false).replaceFirst(".* kept in (.*)\\.$", "$1"), "out.ini"))
                .hasContent("result");
    }

    /** The stand-in for mv kills the script at its Nth rename, as a loss of power would. */
    private void killAtRename(int count) {
        scratch.write("../renames", "");
        scratch.program(
                "mv",
                "echo >> ~/renames; if [ $(wc -l < ~/renames) -eq " + count
                        + " ]; then kill -9 $PPID; exit 1; fi; exec /bin/mv \"$@\"");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void anyOrderOfLandingsAndKillsEqualsGitsOwnMerge(long seed) throws IOException {
        Random random = new Random(seed);
        List<Integer> rows =
                new ArrayList<>(IntStream.range(0, 20).map(n -> 3 * n).boxed().toList());
        Collections.shuffle(rows, random);
        List<Task> tasks = new ArrayList<>();
        for (int n = 0; n < 3; n++) {
            user(Checkout.edit(rows.remove(0), "USER" + n));
            tasks.add(task(
                    "t" + n,
                    Checkout.edit(rows.remove(0), "TASK" + n) + "; mkdir -p d/" + n + "; echo x > d/" + n + "/f"));
        }
        Collections.shuffle(tasks, random);
        for (Task planned : tasks) {
            user(Checkout.edit(rows.remove(0), "LATE" + planned.name()));
            String before = user(STATE);
            String wanted = Checkout.sh(
                    scratch,
                    planned.tree(),
                    "git show HEAD:a.txt > ~/base; git merge-file -p " + scratch.work + "/a.txt ~/base a.txt");
            killAtRename(1 + random.nextInt(6));
            Task task = Repository.of(scratch.work, scratch.environment()).task(planned.name());
            try {
                land(task, false);
            } catch (IOException killed) {
                assertThat(user(STATE)).isEqualTo(before);
                land(task, false);
            }
            assertThat(scratch.read("a.txt")).isEqualTo(wanted);
        }
        assertThat(user("cat a.txt; ls d/*/f"))
                .contains(
                        "USER0",
                        "USER1",
                        "USER2",
                        "TASK0",
                        "TASK1",
                        "TASK2",
                        "LATEt0",
                        "LATEt1",
                        "LATEt2",
                        "d/0/f\nd/1/f\nd/2/f");
    }

    @Test
    void landingsAtOnceTakeTurns() throws IOException {
        List<Landing> plans = new ArrayList<>();
        for (int n = 1; n <= 3; n++) {
            plans.add(Landing.plan(task("t" + n, Checkout.edit(10 * n, "TASK" + n)), true, NEVER));
        }
        Threads.runAll(
                "landing",
                plans.stream()
                        .<Runnable>map(plan ->
                                () -> org.junit.jupiter.api.Assertions.assertDoesNotThrow(() -> plan.apply(NEVER)))
                        .toList());
        assertThat(user("git status --porcelain; git rev-list --count HEAD; grep -c TASK a.txt"))
                .isEqualTo("4\n3\n");
    }

    @Test
    void aRepositoryWithNoCommitWorks() throws IOException {
        user("rm -rf .git; git init -q; git config user.name t; git config user.email t@t");
        land(task("one", "echo x > b"), true);
        assertThat(user("git ls-files; git rev-list --count HEAD")).isEqualTo("b\n1\n");
    }

    private void preCommit(String script) {
        scratch.write(".git/hooks/pre-commit", "#!/bin/sh\n" + script + "\n")
                .toFile()
                .setExecutable(true);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "touch -t 200001010000 ~/old; sleep 0.02; mv ~/old data.ini",
                "mkdir data.ini; sleep 0.02; for n in $(seq 250); do echo $n > data.ini/$n; done",
                "echo x > b; git add b; git commit -qm left; git checkout -q HEAD~1"
            })
    void workThatGitDoesNotShowKeepsATree(String work) throws IOException {
        assertThat(task("one", work).dropIfUnchanged()).isFalse();
    }

    @Test
    void aSaveDuringAFailedLandingStays() throws IOException {
        preCommit("sleep 0.05; " + Checkout.edit(50, "SAVED") + "; echo REASON; exit 1");
        Task task = task("one", Checkout.edit(10, "TASK"));
        assertThatThrownBy(() -> land(task, true)).hasMessage("REASON");
        assertThat(scratch.read("a.txt")).contains("SAVED").doesNotContain("TASK");

        preCommit("sleep 0.05; perl -pi -e 's/TASK/OVER/' a.txt; echo REASON; exit 1");
        assertThatThrownBy(() -> land(task, true)).hasMessageContainingAll("REASON", "wick-kept", "new/a.txt");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "git checkout -qb fix main",
                "git reset -q --hard main",
                "git reset -q main",
                "git checkout -qb fix main~1"
            })
    void aTaskThatLeavesItsFirstCommitKeepsTheUsersChanges(String leave) throws IOException {
        user("echo x > feature; git add feature; git commit -qm two; " + Checkout.edit(5, "MINE")
                + "; echo mine > notes");
        land(task("one", leave + "; echo x > b; git add b; git commit -qm own"), true);
        assertThat(user("git status --porcelain; git show --format=%s --name-only"))
                .isEqualTo(" M a.txt\n?? notes\nown\n\nb\n");
    }

    @Test
    void theUsersOwnCommitIsNeverTakenForTheLandings() throws IOException {
        preCommit("unset GIT_INDEX_FILE; echo x > mine; git add mine; git commit -qnm mine; exit 1");
        Task task = task("one", "echo x > b");
        assertThatThrownBy(() -> land(task, true)).isInstanceOf(IOException.class);
        assertThat(user("git log --format=%s; git status --porcelain")).isEqualTo("mine\none\n");
        assertThat(task.tree()).exists();
    }

    @Test
    void aHookMayReformatTheTasksLinesButNotCommitTheUsers() throws IOException {
        preCommit("perl -pi -e 's/TASK/Task/' a.txt; git add a.txt");
        Task task = task("one", Checkout.edit(10, "TASK"));
        land(task, true);
        Landing.takeBack(task, NEVER);
        assertThat(user("git status --porcelain")).isEmpty();

        preCommit("git add a.txt");
        user(Checkout.edit(50, "MINE"));
        String before = user(STATE);
        assertThatThrownBy(() -> land(task, true)).hasMessageContaining("your own changes to a.txt");
        assertThat(user(STATE)).isEqualTo(before);
    }

    @Test
    void whatGitDoesNotStoreSurvivesALanding() throws IOException {
        user(
                "git config filter.strip.clean 'grep -v OUT'; echo 'a.txt filter=strip' > .gitattributes; echo OUT >> a.txt; echo mine > data.csv");
        Task task = task(
                "one",
                Checkout.edit(10, "TASK")
                        + "; echo data.csv >> .gitignore; git rm -q --cached data.csv; umask 077; echo x > private");
        land(task, false);
        assertThat(user("cat a.txt data.csv; ls -l private")).contains("TASK", "OUT", "mine", "-rw-------");
        assertThatThrownBy(() -> land(task("two", "rm a.txt"), false))
                .hasMessageContaining("a.txt holds more than git stores");
    }

    @Test
    void aLandingComesBackUntilTheTaskHasNewWork() throws IOException {
        land(task("one", "echo x > b"), false);
        Task again = task("one", "echo y > c");
        assertThatThrownBy(() -> Landing.takeBack(again, NEVER)).hasMessageContaining("has new work");
        Files.delete(again.tree().resolve("c"));
        Landing.takeBack(again, NEVER);
        assertThat(scratch.has("b")).isFalse();
        land(again, false);
        assertThat(scratch.has("b")).isTrue();
    }

    @Test
    void aConflictWithNoMarkersIsNamedUntilItsFileIsTouched() throws IOException {
        Task task = task("one", "printf '\\0task' > logo");
        user("printf '\\0mine' > logo");
        Landing.plan(task, false, NEVER).updateTree(NEVER);
        assertThat(Landing.plan(task, false, NEVER).unresolved()).containsExactly("logo");
        Files.writeString(task.tree().resolve("logo"), "\0both");
        assertThat(Landing.plan(task, false, NEVER).unresolved()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {"echo '* text=auto' > .gitattributes#\\r\\n", "git config core.autocrlf true#\\n"})
    void aFileKeepsItsLineEndings(String setting, String ending) throws IOException {
        user(setting + "; printf 'one" + ending + "two" + ending + "' > b");
        String before = scratch.read("b");
        Task task = task("one", "perl -pi -e s/two/2/ b");
        land(task, false);
        assertThat(scratch.read("b")).isEqualTo(before.replace("two", "2"));
        Landing.takeBack(task, NEVER);
        assertThat(scratch.read("b")).isEqualTo(before);
    }

    @Test
    void anAmendedFirstCommitLandsAsItIs() throws IOException {
        user(Checkout.edit(5, "DEBUG"));
        land(task("one", "perl -ni -e 'print unless /DEBUG/' a.txt; git commit -qa --amend -m own"), false);
        assertThat(scratch.read("a.txt")).contains("row 4\nrow 6");
    }

    @Test
    void cachesAndMarkedBuildsKeepNoTreeButResultsDo() throws IOException {
        user("printf 'build\\n.ruff_cache\\ntarget/\\n' >> .gitignore");
        String fill =
                "sleep 0.02; mkdir -p .ruff_cache %1$s; touch .ruff_cache/a; for n in $(seq 250); do echo > %1$s/$n; done";
        assertThat(task("one", fill.formatted("target") + "; touch target/CACHEDIR.TAG")
                        .dropIfUnchanged())
                .isTrue();
        Task task = task("two", fill.formatted("build"));
        assertThat(task.dropIfUnchanged()).isFalse();
        land(task, false);
        assertThat(LeftBehind.keptFolders(scratch.environment()))
                .singleElement()
                .satisfies(kept -> assertThat(kept.resolve("build/250")).exists());
    }

    @Test
    void whatAFilterStripsFromTheTasksFilesIsKept() throws IOException {
        user(
                "git config filter.strip.clean 'sed /OUTPUT/d'; echo '*.nb filter=strip' > .gitattributes; echo cell > a.nb; git add -A; git commit -qm two");
        Task task = task("one", "sleep 0.02; echo OUTPUT >> a.nb");
        assertThat(task.dropIfUnchanged()).isFalse();
        assertThat(Path.of(land(task, false).replaceFirst(".* kept in (.*)\\.$", "$1"), "a.nb"))
                .hasContent("cell\nOUTPUT");
    }

    @Test
    void aCommitThatTheTaskHasLeftIsKeptButOneThatItAmendedIsNot() throws IOException {
        Task left = task("one", "echo 1 > b; git add b; git commit -qm first; git reset -q --hard HEAD~; echo 2 > c");
        String ref = land(left, false).replaceFirst(".* kept as (.*)\\.$", "$1");
        assertThat(user("git show " + ref + ":b")).isEqualTo("1\n");
        assertThat(land(
                        task(
                                "two",
                                "echo 1 > d; git add d; git commit -qm first; git commit -q --amend -m second; git reset -q --soft HEAD~; git commit -qm third"),
                        false))
                .doesNotContain("kept");
    }

    @Test
    void whatTheSetUpChangesIsNotTheTasksWork() throws IOException {
        Task task = task("one", "true");
        task.setUp(() -> Checkout.sh(scratch, task.tree(), "echo '#set-up' >> .gitignore; touch lock made")
                .isEmpty());
        assertThat(task.changes(new Cancellation()).files()).isEmpty();
        Checkout.sh(scratch, task.tree(), Checkout.edit(50, "TASK") + "; echo mine > made");
        assertThat(Landing.plan(task, true, new Cancellation()).hasCheckoutMoved())
                .isFalse();
        user(Checkout.edit(10, "MINE"));
        assertThat(Landing.plan(task, true, new Cancellation()).updateTree(new Cancellation()))
                .isEmpty();
        assertThat(task.tree().resolve("lock")).exists();
        land(task, true);
        assertThat(user("git show --format= --name-only; git status --porcelain"))
                .isEqualTo("a.txt\nmade\n M a.txt\n");
    }

    @Test
    void aTaskKnowsWhetherItsWorkIsStillWhatWasChecked() throws IOException {
        Task task = task("one", "echo 1 > b");
        task.noteChecked();
        assertThat(Landing.plan(task, false, new Cancellation()).hasChangedSinceCheck())
                .isFalse();
        Checkout.sh(scratch, task.tree(), "echo 2 > b");
        assertThat(Landing.plan(task, false, new Cancellation()).hasChangedSinceCheck())
                .isTrue();
    }

    @Test
    void aBuildsMarkAmongSourcesDoesNotCoverTheResultsThere() throws IOException {
        user("echo CMakeCache.txt >> .gitignore; mkdir sim; touch sim/a.c");
        assertThat(task("one", "sleep 0.02; touch sim/CMakeCache.txt sim/result.ini")
                        .dropIfUnchanged())
                .isFalse();
    }

    @Test
    void workInWhatTheSetUpHasMadeIsNotLost() throws IOException {
        user("ln -s a.txt data; git add data; git commit -qm two");
        Task task = task("one", "true");
        task.setUp(() -> Checkout.sh(scratch, task.tree(), "git clone -q ~/project lib; rm data; mkdir data; touch run")
                .isEmpty());
        Checkout.sh(scratch, task.tree(), "sleep 0.02; echo mine > lib/a.txt; echo new > data/new; chmod +x run");
        assertThat(Path.of(land(task, false).replaceFirst(".* kept in (.*)\\.$", "$1"), "lib/a.txt"))
                .hasContent("mine");
        assertThat(scratch.read("data/new")).isEqualTo("new\n");
        assertThat(scratch.work.resolve("run")).isExecutable();
    }

    @Test
    void aLandingThatWasTakenBackLandsWholeAgainAfterTheSetUp() throws IOException {
        Task task = task("one", "echo mine > conf; echo forced > keep.ini; git add -f keep.ini");
        land(task, true);
        Landing.takeBack(task, new Cancellation());
        task.setUp(
                () -> Checkout.sh(scratch, task.tree(), "echo template > conf").isEmpty());
        land(task, true);
        assertThat(user("git show HEAD:conf HEAD:keep.ini")).isEqualTo("mine\nforced\n");
    }

    @Test
    void aTreeGoesThoughItHoldsANameThatIsNotUtf8() throws IOException {
        Task task = task("one", "touch \"$(printf 'a\\377.ini')\" || true");
        task.drop(new Cancellation());
        assertThat(task.tree()).doesNotExist();
    }

    @Test
    void aRenamedFileKeepsItsLineEndings() throws IOException {
        user("git config core.autocrlf input; printf 'one\\r\\ntwo\\r\\n' > dos; git add dos; git commit -qm two");
        land(task("one", "git mv dos moved"), false);
        assertThat(scratch.read("moved")).isEqualTo("one\r\ntwo\r\n");
    }

    @Test
    void aFileThatIsOnlyIgnoredNowIsNotShownAsRemoved() throws IOException {
        Task task = task("one", "echo a.txt >> .gitignore; git rm -q --cached a.txt");
        assertThat(Landing.plan(task, false, new Cancellation()).changes(new Cancellation()))
                .extracting(file -> file.path())
                .containsExactly(".gitignore");
    }

    @Test
    void aHookMayFormatWhatIsStagedBesideTheUsersChanges() throws IOException {
        preCommit(
                "git update-index --cacheinfo 100644,$(git show :a.txt | sed s/TASK/Task/ | git hash-object -w --stdin),a.txt");
        Task task = task("one", Checkout.edit(10, "TASK"));
        user(Checkout.edit(50, "MINE"));
        land(task, true);
        assertThat(user("git show")).contains("+Task").doesNotContain("MINE");
    }

    @Test
    void aTaskFollowsItsRenamedCheckout() throws IOException {
        task("one", "echo x > b");
        Path renamed = Files.move(scratch.work, scratch.work.resolveSibling("renamed"));
        Task task = Repository.of(renamed, scratch.environment()).task("one");
        assertThat(Checkout.sh(scratch, task.tree(), "git status --porcelain")).isEqualTo("?? b\n");
        land(task, true);
        assertThat(Checkout.sh(
                                scratch,
                                renamed,
                                "git show --format= --name-only; git for-each-ref refs/wick; git worktree list | wc -l")
                        .replace(" ", ""))
                .isEqualTo("b\n1\n");
    }
}
