package dev.wick.worktree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Cli;
import dev.wick.testing.Script;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks from the command line. */
class TasksTest {
    private final Cli cli = new Cli();

    @BeforeEach
    void init() {
        Checkout.init(cli.scratch);
    }

    @AfterEach
    void close() {
        cli.close();
    }

    private List<String> task(String flag, Script... steps) {
        cli.server.then(steps).then(Script.say("ok"));
        cli.deepseek("--yolo", flag, "-w", "one", "Add refunds");
        return cli.server.results();
    }

    @Test
    void aTreeStartsInTheSameSubfolderWithTheProjectsFilesAndSetUp() {
        cli.folder = cli.scratch.write("web/new.txt", "UNCOMMITTED\n").getParent();
        cli.scratch.write("web/local.ini", "INCLUDED\n");
        cli.scratch.write("web/other.ini", "LEFT OUT\n");
        cli.scratch.write(".worktreeinclude", "local.ini\n");
        cli.scratch.write(".git/info/exclude", "CLAUDE.local.md\n");
        cli.scratch.write("CLAUDE.local.md", "OWN RULE\n");
        cli.scratch.configure("{'worktree': {'setup': 'echo SET UP > up.ini'}}");
        assertThat(task("--quiet", Script.bash("pwd; cat * ../*.md")).get(0))
                .contains("/wick-tasks/", "/one/web\n", "UNCOMMITTED", "INCLUDED", "SET UP", "OWN RULE")
                .doesNotContain("LEFT OUT");
        assertThat(cli.run("land", "one").err())
                .as("a tree with no change goes away")
                .contains("There is no tree");
    }

    @Test
    void aTaskIsListedResumedLandedAndTakenBack() {
        task("--quiet", Script.bash("echo x > b"));
        assertThat(cli.run("sessions").out()).contains("Add refunds  [one +1 -0]  ! not checked");
        cli.scratch.variables.put("COLUMNS", "40");
        assertThat(cli.run("sessions").out().lines())
                .allMatch(line -> line.length() <= 40)
                .anyMatch(line -> line.endsWith("project/one"))
                .anyMatch(line -> line.matches("  Add refunds +! \\+1 -0"));
        assertThat(task("-c", Script.bash("cat b")))
                .hasSize(2)
                .last()
                .asString()
                .startsWith("x\n");
        assertThat(cli.deepseek("doctor").out()).contains("one is left");
        assertThat(cli.run("land", "one", "--commit").out()).isEqualTo("create b  +1 -0\n");
        assertThat(Checkout.sh(cli.scratch, cli.folder, "git log -1 --format=%s"))
                .isEqualTo("Add refunds\n");
        assertThat(cli.run("land", "one", "--undo").status()).isZero();
        assertThat(cli.scratch.has("b")).isFalse();
        assertThat(cli.run("drop", "one").status()).isZero();
        assertThat(cli.run("drop", "one").status()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo x > %s/b",
                "cd %s && python3 -c 'open(\"b\", \"w\")'",
                "git -C %s commit --allow-empty -m x",
                "cp a.txt %s/b"
            })
    void aTaskDoesNotWriteToTheCheckoutUnasked(String line) {
        List<String> results = task(
                "--quiet",
                Script.bash(line.formatted(cli.folder)),
                Script.call("write_file", "path", cli.folder + "/b", "content", "x"),
                Script.bash("cat " + cli.folder + "/.gitignore"));
        assertThat(results.subList(0, 2)).allMatch(result -> result.contains("did not run"));
        assertThat(results.get(2)).contains("*.ini");
    }

    @Test
    void aRuleAboutTheCheckoutHoldsInTheTreeAndTheOtherWayRound() {
        cli.scratch.write("one.txt", "HIDDEN");
        cli.scratch.write("two.txt", "HIDDEN");
        cli.scratch.configure("{'permissions': {'deny': ['Read(~/project/one.txt)', 'Read(./two.txt)']}}");
        assertThat(task("--quiet", Script.bash("cat one.txt"), Script.bash("cat " + cli.folder + "/two.txt")))
                .hasSize(2)
                .allMatch(result -> result.contains("forbids it"));
    }

    @Test
    void aSecondSessionInAFolderIsTold() throws IOException {
        Closeable other = new Occupancy(cli.scratch.environment(), cli.folder).enter("abc");
        try (other) {
            cli.server.then(Script.say("ok"), Script.say("ok"));
            assertThat(cli.deepseek("go").err()).contains("Session abc is working in this folder too", "/task");
            assertThat(cli.deepseek("-w", "one", "go").err()).doesNotContain("working in this folder");
        }
    }

    @Test
    void aCommitsQuestionNamesWhatIsStaged() {
        Checkout.sh(cli.scratch, cli.folder, "echo x > b; git add b; echo y >> a.txt");
        cli.server.then(Script.bash("git commit -m x"), Script.say("ok"));
        assertThat(cli.deepseek("--output-format", "stream-json", "go").out())
                .contains("staged: b", "not staged: a.txt");
    }

    @Test
    void whatStopsATaskSaysWhatToDo() {
        assertThat(cli.deepseek("-w", "../x", "go").err()).contains("cannot be a task's name");
        cli.folder = cli.scratch.home;
        assertThat(cli.deepseek("-w", "x", "go").err()).contains("Run git init");
        cli.scratch.program("git", "echo git version 2.34.1");
        assertThat(cli.deepseek("-w", "x", "go").err()).contains("git 2.38 or later");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "git push origin HEAD:refs/heads/fix",
                "git stash",
                "git stash apply",
                "git config user.name other"
            })
    void whatATaskSharesWithTheCheckoutAsksInEveryMode(String line) {
        assertThat(task("--quiet", Script.bash(line)).get(0)).contains("nobody can be asked");
    }

    @Test
    void aGuardThatTheTreeLacksBlocks() {
        cli.scratch.write("guard.ini", "exit 2\n");
        cli.scratch.configure(
                "{'hooks': {'PreToolUse': [{'hooks': [{'type': 'command', 'command': 'cat ./guard.ini'}]}]}}");
        assertThat(task("--trust", Script.bash("echo RAN")).get(0))
                .contains(".worktreeinclude")
                .doesNotContain("RAN");
    }

    @Test
    void aHeadlessRunShowsASetUpThatFails() {
        cli.scratch.configure("{'worktree': {'setup': 'echo BRO$((1+1))KEN; exit 7'}}");
        cli.server.then(Script.say("ok"));
        assertThat(cli.deepseek("-w", "one", "go").err()).contains("BRO2KEN", "exit status 7");
    }

    @Test
    void aFileThatTheModelWritesIntoABuildsFolderKeepsTheTree() {
        cli.scratch.write(".gitignore", "build/\n");
        task(
                "--quiet",
                Script.bash("mkdir build; touch build/CMakeCache.txt"),
                Script.call("write_file", "path", "build/REPORT.md", "content", "x"));
        assertThat(cli.run("land", "one").err()).contains("is kept in");
    }
}
