package dev.wick.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.policy.shell.CheckCommands;
import dev.wick.testing.Cli;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a turn says of its checks, whatever the model claims. */
class TurnCheckTest {
    private final Cli cli = new Cli();

    @BeforeEach
    void installTests() {
        installPytest(cli.scratch);
    }

    @AfterEach
    void close() {
        cli.close();
    }

    /** It passes if the file "fixed" exists. */
    static void installPytest(Scratch scratch) {
        scratch.program(
                "pytest",
                "if [ -e fixed ]; then echo \"3 passed in 0.$$s\"; else echo \"FAILED test_total in 0.$$s\"; exit 1; fi");
    }

    static Script write(String path) {
        return Script.call("write_file", "path", path, "content", "x\n");
    }

    private Json check(Script... steps) {
        cli.server.then(steps).then(Script.say("All tests pass."));
        return Json.parseOrAbsent(
                        cli.deepseek("--yolo", "--output-format", "json", "go").out())
                .get("check");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pytest -q",
                "pytest -q 2>&1 | tail -1",
                "pytest -q; echo done",
                "pytest -q || true",
                "cd . && pytest -q | cat; ls",
                "(pytest -q) | head -5",
                "X=1 pytest -q >/dev/null; true",
                "set -e; pytest -q; echo no"
            })
    void noFormOfALineHidesAFailure(String line) {
        Json check = check(write("wrong"), Script.bash(line));
        assertThat(check).isEqualTo(Json.object("command", "pytest -q", "exit", 1, "changed_since", List.of()));
        assertThat(cli.server.results().get(1))
                .containsPattern("exit status 1|hides a failure: pytest -q exited with 1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "false | cat; echo $?#0\\s+.exit status 0]",
                "yes | head -1#y\\s+.exit status 0]",
                "grep x /dev/null | wc -l#0\\s+.exit status 0]",
                "(exit 3) | cat#.*exit status 0].*hides a failure.*exited with 3.*",
                "true | false#.exit status 1]",
                "command -v mvn-none || type npx-none || mvn-none test || echo absent#.*absent\\s+.exit status 0]"
            })
    void theShellDoesWhatItAlwaysDoes(String line, String result) {
        assertThat(cli.results("--yolo", Script.bash(line)).get(0)).matches("(?s)" + result);
    }

    @Test
    void whatChangedAfterTheCheckIsNamedUnlessItWasPutBack() {
        Json check = check(
                write("fixed"),
                write("tests/test_a.py"),
                Script.bash("pytest -q > out.txt"),
                write("late.py"),
                Script.bash("echo y > fixed"),
                Script.bash("echo x > fixed"));
        assertThat(check)
                .isEqualTo(Json.object(
                        "command",
                        "pytest -q > out.txt",
                        "exit",
                        0,
                        "changed_since",
                        List.of("late.py"),
                        "tests_edited",
                        List.of("tests/test_a.py")));
    }

    @Test
    void anEditLaterInTheSameLineCounts() {
        assertThat(check(write("fixed"), Script.bash("pytest && echo y > fixed"))
                        .get("changed_since"))
                .isEqualTo(Json.of(List.of("fixed")));
    }

    @Test
    void aTurnWithNoCheckSaysSoWithItsOpenItems() {
        cli.server.then(
                write("a.py"),
                Script.call("todo", "items", List.of(Json.object("text", "add docs", "status", "pending"))),
                Script.say("Done."));
        Cli.Result result = cli.deepseek("--yolo", "--output-format", "json", "go");
        assertThat(result.out()).contains("\"check\":null");
        assertThat(result.err()).contains("! no test or build was run", "! still to do: add docs");
        assertThat(cli.run("sessions").out()).contains("! not checked");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "python3 -m pytest -x#true",
                "uv run pytest#true",
                "npm run test:unit#true",
                "npx vitest run#true",
                "./gradlew :app:test#true",
                "mvn -q -o verify#true",
                "cargo test#true",
                "go test ./...#true",
                "make#true",
                "make -j 4 check#true",
                "timeout 60 .venv/bin/pytest#true",
                "bash scripts/run_tests.sh#true",
                "pytest --version#false",
                "npm install#false",
                "make clean#false",
                "mvn dependency:tree#false",
                "echo pytest#false",
                "cat test.sh#false",
                "pip install pytest#false"
            })
    void theTableKnowsTestAndBuildCommands(String line, boolean isOne) {
        assertThat(CheckCommands.partsOf(line).stream().anyMatch(CheckCommands::isOne))
                .isEqualTo(isOne);
    }

    @Test
    void anEditByALaterScriptCountsButTheChecksOwnReportDoesNot() {
        cli.scratch.write("gen.sh", "echo y > fixed");
        assertThat(check(write("fixed"), Script.bash("pytest && sh gen.sh")).get("changed_since"))
                .isEqualTo(Json.of(List.of("fixed")));
        assertThat(check(Script.bash("pytest > out.txt; tail -1 out.txt 2>/dev/null; echo $?"))
                        .get("changed_since"))
                .isEqualTo(Json.of(List.of()));
    }

    @Test
    void whatACommandChangesInTheBackgroundCounts() {
        cli.scratch.configure("{'commandSeconds': 1}");
        cli.server.then(
                write("fixed"),
                Script.bash("until [ -e ../go ]; do sleep 0.05; done; sleep 0.5; echo bad > a.py"),
                Script.bash("pytest; echo > /dev/null"),
                Script.bash("touch ../go"),
                Script.say("Done."));
        Json check = check();
        assertThat(check.get("changed_since")).isEqualTo(Json.of(List.of("a.py")));
    }

    @Test
    void whatABackgroundCommandChangesDuringTheCheckCounts() {
        cli.scratch.program("pytest", "touch ../go; until [ -e a.py ]; do sleep 0.05; done");
        Json check = check(
                Script.call(
                        "process_start",
                        "name",
                        "fix",
                        "command",
                        "until [ -e ../go ]; do sleep 0.05; done; echo bad > a.py"),
                Script.bash("pytest"));
        assertThat(check.get("changed_since")).isEqualTo(Json.of(List.of("a.py")));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "cd . && X=1 pytest -k 'a b' 2>&1 | tail -3#cd . && X=1 pytest -k 'a b' 2>&1 | tail -3",
                "echo x >> a.py; pytest -q; echo done#pytest -q",
                "pytest -q && git push#pytest -q",
                "pytest u | tail -3 && pytest v | tail -3#pytest u && pytest v",
                "pytest | grep FAILED#pytest",
                "for d in u v; do pytest $d; done#''",
                "cd . && echo x >> a.py && pytest#''"
            })
    void theLineThatRepeatsACheckKeepsItsFolderAndChangesNothingElse(String line, String again) {
        cli.scratch.program("git", "true");
        cli.server.then(Script.bash(line), Script.say("ok"));
        String events =
                cli.deepseek("--yolo", "--output-format", "stream-json", "go").out();
        assertThat(events.lines()
                        .map(Json::parseOrAbsent)
                        .filter(event -> event.get("type").text().equals("turn_checked")))
                .singleElement()
                .satisfies(event -> assertThat(event.get("line").text()).isEqualTo(again));
    }

    @ParameterizedTest
    @ValueSource(strings = {"exec yes", "exit 120"})
    void aTestThatItsPipeCutsOffMeetsNoGoal(String program) {
        cli.scratch.program("pytest", program);
        cli.server.then(Script.say("BLOCKED: no more ideas"));
        Cli.Result result = cli.deepseek("--yolo", "--until", "pytest | head -1", "go");
        assertThat(result.status()).isEqualTo(3);
        assertThat(result.err()).contains("cut off by its pipe");
    }

    @Test
    void aTestBeforeTheStashIsTheCheck() {
        cli.scratch.program("git", "if [ \"$*\" = stash ]; then mv fixed ..; else mv ../fixed .; fi");
        assertThat(check(write("fixed"), Script.bash("pytest; git stash; pytest; git stash pop")))
                .isEqualTo(Json.object("command", "pytest", "exit", 0, "changed_since", List.of()));
    }

    @Test
    void aTestThatItsPipeCutsOffHasNeitherPassedNorFailed() {
        cli.scratch.program("pytest", "exec yes");
        cli.server.then(write("fixed"), Script.bash("pytest | head -1"), Script.say("All tests pass."));
        assertThat(cli.deepseek("--yolo", "go").err()).contains("pytest was cut off by its pipe");
        assertThat(cli.server.results()).last().asString().contains("did not finish");
    }

    @Test
    void aTestOfStashedFilesIsNoCheck() {
        cli.scratch.program("git", "true");
        assertThat(check(write("fixed"), Script.bash("git stash -q && pytest; git stash pop -q"))
                        .isObject())
                .isFalse();
    }

    @Test
    void aNegationOrAPassingBuildHidesNoFailedTest() {
        cli.scratch.program("npm", "true");
        assertThat(check(write("wrong"), Script.bash("! pytest"), Script.bash("npm run build")))
                .isEqualTo(Json.object("command", "pytest", "exit", 1, "changed_since", List.of()));
    }

    @Test
    void aFailedTurnHasNoTickInTheList() {
        cli.server.then(write("fixed"), Script.bash("pytest"), Script.say("More."));
        assertThat(cli.deepseek("--yolo", "--max-turns", "2", "go").status()).isEqualTo(3);
        assertThat(cli.run("sessions").out()).contains("! not finished").doesNotContain("✓");
    }

    @Test
    void aScriptOfTheCheckIsKnownInAnyFolder() {
        assertThat(CheckCommands.filesOf("cd ci && python3 v.py"))
                .accepts("ci/v.py")
                .rejects("ci/env.py");
    }

    @ParameterizedTest
    @ValueSource(strings = {"data/notes.txt", "../notes.txt", "mine.txt"})
    void aFileThatWasMovedHereIsNotTheSessionsOwn(String origin) {
        cli.scratch.write(".gitignore", "data/\n");
        cli.scratch.write(origin, "the only copy\n");
        cli.results("--yolo", Script.bash("mv " + origin + " moved.txt").andCall("bash", "command", "rm moved.txt"));
        assertThat(cli.scratch.work.resolve("moved.txt")).hasContent("the only copy");
    }

    @ParameterizedTest
    @CsvSource({
        "make,true",
        "make test,false",
        "mvn -DskipTests package,true",
        "mvn package,false",
        "./gradlew assemble,true",
        "./gradlew build,false",
        "mypy src tests,true",
        "npm run build,true",
        "npm test,false",
        "cargo check,true",
        "pytest tests/test_build.py,false"
    })
    void theTableKnowsWhatOnlyBuilds(String command, boolean onlyBuilds) {
        assertThat(CheckCommands.onlyBuilds(command)).isEqualTo(onlyBuilds);
    }

    @Test
    void aSlowChecksOwnReportIsNoEditSince() {
        cli.scratch.configure("{'commandSeconds': 1}");
        cli.scratch.program("pytest", "until [ -e ../go ]; do sleep 0.05; done; sleep 0.5; echo > report.xml");
        assertThat(check(Script.bash("pytest"), Script.bash("touch ../go"), Script.say("Done."))
                        .get("changed_since"))
                .isEqualTo(Json.of(List.of()));
    }
}
