package dev.wick.agent;

import static dev.wick.testing.Script.bash;
import static dev.wick.testing.Script.call;
import static dev.wick.testing.Script.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.cli.ExitStatus;
import dev.wick.cli.Running;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import dev.wick.testing.Await;
import dev.wick.testing.Cli;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SubAgentsTest {
    private final Cli cli = new Cli();

    @AfterEach
    void close() {
        cli.close();
    }

    private static Script spawn(String role, String... tasks) {
        Script script = say("");
        for (String task : tasks) {
            script = script.andCall("spawn_sub_agent", "task", task, "role", role);
        }
        return script;
    }

    @Test
    void theyRunAtOnceAndReportInCallOrder() {
        Runnable allHaveAsked = () -> Await.until(() -> cli.server.count() >= 4, () -> "three requests at once");
        cli.server
                .then(spawn("explorer", "one", "two", "three"), say("done"))
                .forTask(
                        "one",
                        () -> {
                            allHaveAsked.run();
                            Await.pause(200);
                        },
                        say("first"))
                .forTask("two", allHaveAsked, say("second"))
                .forTask("three", allHaveAsked, say("third"));
        Cli.Result result = cli.deepseek("--output-format", "json", "go");
        assertThat(cli.server.results()).containsExactly("first", "second", "third");
        Json printed = Json.parseOrAbsent(result.out());
        assertThat(printed.get("result").text()).isEqualTo("done");
        assertThat(printed.get("usage").get("output_tokens").asLong(0)).isEqualTo(5 * 20);
    }

    @Test
    void aRoleHasItsOwnBackendBriefAndTools() {
        try (ModelServer other = new ModelServer().then(say("found"))) {
            cli.scratch.configure("{'backends': {'box': {'apiBase': '" + other.url() + "/v1'}}}");
            cli.scratch.write(
                    "../.config/wick/agents/critic.md",
                    "---\ndescription: Finds faults\nmodel: box:small\ntools: Read, grep_files\n---\nBe harsh.\n");
            cli.server.then(spawn("critic", "look"), say("done"));
            cli.deepseek("go");
            assertThat(cli.server.request(0).get("tools").toString()).contains("Finds faults");
            assertThat(other.last().get("model").text()).isEqualTo("small");
            assertThat(other.last().get("messages").first().toString()).contains("Be harsh.");
            assertThat(ModelServer.toolsIn(other.last())).containsExactly("read_file", "grep_files");
            assertThat(other.recorded(0).getHeaders().get("Authorization")).isNull();
            assertThat(cli.server.results()).containsExactly("found");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"explorer", "planner"})
    void aReadOnlyRoleChangesNothingEvenUnderYolo(String role) {
        cli.server
                .then(spawn(role, "look"), say("done"))
                .forTask(
                        "look",
                        bash("touch a")
                                .andCall("write_file", "path", "b", "content", "x")
                                .andCall("spawn_sub_agent", "task", "t", "role", "worker"),
                        say("gave up"));
        assertThat(cli.deepseek("--yolo", "go").status()).isZero();
        assertThat(cli.scratch.work).isEmptyDirectory();
        assertThat(cli.server.results()).containsExactly("gave up");
        assertThat(cli.server.count()).isEqualTo(4);
    }

    @Test
    void aFailureIsOnlyThatOnesResult() {
        cli.server
                .then(
                        spawn("explorer", "fails", "works").andCall("spawn_sub_agent", "task", "t", "role", "poet"),
                        say("done"))
                .forTask("fails")
                .forTask("works", say("fine"));
        assertThat(cli.deepseek("go").status()).isZero();
        assertThat(cli.server.results().get(0)).contains("did not finish", "one request too many");
        assertThat(cli.server.results().get(1)).isEqualTo("fine");
        assertThat(cli.server.results().get(2)).contains("must be one of planner, explorer, worker");
    }

    @Test
    void depthIsBounded() {
        cli.server
                .then(spawn("worker", "child"), say("done"))
                .forTask("child", spawn("worker", "grandchild"), say("up"))
                .forTask("grandchild", say("leaf"));
        cli.deepseek("go");
        assertThat(ModelServer.toolsIn(cli.server.requestsOf("child").get(0))).contains("spawn_sub_agent");
        assertThat(ModelServer.toolsIn(cli.server.requestsOf("grandchild").get(0)))
                .contains("bash")
                .doesNotContain("spawn_sub_agent");
    }

    @Test
    void countIsBounded() {
        String[] tasks = IntStream.range(0, 34).mapToObj(i -> "task " + i).toArray(String[]::new);
        Stream.of(tasks).forEach(task -> cli.server.forTask(task, say("ok")));
        cli.server.then(spawn("explorer", tasks), say("done"));
        cli.deepseek("go");
        assertThat(cli.server.results()).filteredOn("ok"::equals).hasSize(32);
        assertThat(cli.server.results())
                .filteredOn(text -> text.contains("at most 32"))
                .hasSize(2);
    }

    @Test
    void theyShareTheRulesAndTheLimits() {
        cli.scratch.write(".env", "SECRET");
        cli.scratch.configure("{'permissions': {'deny': ['Read(.env)']}}");
        cli.server
                .then(spawn("worker", "read"), say("never"))
                .forTask("read", call("read_file", "path", ".env"), call("list_dir", "path", "."), say("never"));
        assertThat(cli.deepseek("--max-turns", "3", "go").status()).isEqualTo(ExitStatus.LIMIT_REACHED);
        assertThat(cli.server.count()).isEqualTo(3);
        assertThat(cli.server.results().get(0)).contains("Read(.env)").doesNotContain("SECRET");
    }

    @Test
    void approvalsQueueWithTheirAskersAndOneAnswerClosesOne() throws Exception {
        cli.server
                .then(spawn("worker", "a", "b"), say("done"))
                .forTask("a", bash("touch a"), say("A"))
                .forTask("b", bash("touch b"), say("B"));
        try (Running wick = new Running(cli)) {
            Port port = wick.open();
            port.send(new Command.Say("go"));
            List<Question> asked = List.of(Running.question(port, 1), Running.question(port, 2));
            assertThat(asked)
                    .extracting(question -> question.title().english())
                    .anyMatch(title -> title.contains("worker-1"))
                    .anyMatch(title -> title.contains("worker-2"));
            Running.answer(port, 1, Answer.Choice.YES);
            Running.await(port, Event.ToolFinished.class, 2);
            assertThat(port.state()).isEqualTo(Port.State.WAITING);
            Running.answer(port, 2, Answer.Choice.NO);
            Running.await(port, Event.TurnEnded.class, 1);
            assertThat(cli.scratch.work.toFile().list())
                    .containsExactly(asked.get(0).preview().text().substring("touch ".length()));

            port.send(new Command.Undo());
            Running.answer(port, 3, Answer.Choice.YES);
            Running.await(port, Event.TurnEnded.class, 2);
            assertThat(cli.scratch.work).isEmptyDirectory();
        }
    }

    @Test
    void anInterruptStopsThemAllAndTheSessionResumesWhole() throws Exception {
        cli.server
                .then(spawn("worker", "a", "b"), say("again"))
                .forTask("a", bash("echo $$ >a; exec sleep 600"))
                .forTask("b", bash("rm x"));
        try (Running wick = new Running(cli, "--yolo")) {
            Port port = wick.open();
            port.send(new Command.Say("go"));

            Running.question(port, 1);
            Await.until(() -> cli.scratch.read("a").endsWith("\n"), () -> "the command");
            port.send(new Command.Interrupt());
            assertThat(Running.await(port, Event.TurnEnded.class, 1).outcome())
                    .isEqualTo(Event.TurnEnded.Outcome.INTERRUPTED);
            assertThat(cli.scratch.isRunning("a")).isFalse();
        }
        assertThat(cli.deepseek("-c", "more").out()).isEqualTo("again\n");
        assertThat(cli.server.results()).hasSize(2).allMatch(text -> text.contains("interrupted"));
        assertThat(cli.server.last().toString()).doesNotContain("sleep 600");
    }

    @Test
    void aLogCutAfterAnyEventResumesAndStartsNoSubAgentAgain() throws IOException {
        cli.server
                .then(spawn("worker", "a", "b"), say("done"))
                .forTask("a", bash("echo run >>count"), say("A"))
                .forTask("b", say("B"));
        cli.deepseek("--yolo", "go");
        Path log = cli.scratch.logs().get(0);
        List<String> lines = Files.readAllLines(log);
        for (int kept = 2; kept <= lines.size(); kept++) {
            Files.write(log, lines.subList(0, kept));
            cli.server.then(say("again"));
            assertThat(cli.deepseek("--yolo", "-c", "more").out())
                    .as("%d lines", kept)
                    .isEqualTo("again\n");
        }
        assertThat(cli.scratch.read("count")).isEqualTo("run\n");
    }
}
