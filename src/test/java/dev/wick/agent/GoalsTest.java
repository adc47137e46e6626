package dev.wick.agent;

import static dev.wick.agent.TurnCheckTest.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.cli.Running;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Goal;
import dev.wick.protocol.Port;
import dev.wick.testing.Cli;
import dev.wick.testing.Script;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GoalsTest {
    private static final Script CLAIM = Script.say("All tests pass.");
    private final Cli cli = new Cli();

    @BeforeEach
    void installTests() {
        TurnCheckTest.installPytest(cli.scratch);
    }

    @AfterEach
    void close() {
        cli.close();
    }

    private Cli.Result until(String check, String... more) {
        return cli.deepseek(Stream.concat(Stream.of("--until", check, "--output-format", "json", "go"), Stream.of(more))
                .toArray(String[]::new));
    }

    @Test
    void anEarlyClaimGetsTheFailureBackAndEachRequestStartsWithTheLast() {
        cli.server.then(write("wrong"), CLAIM, write("fixed"), CLAIM);
        Cli.Result result = until("pytest -q", "--accept-edits");
        assertThat(result.status()).isZero();
        assertThat(result.out()).contains("\"check\":{\"command\":\"pytest -q\",\"exit\":0,\"changed_since\":[]}");
        assertThat(cli.server.request(2).toString()).contains("FAILED test_total");
        assertThat(cli.server.request(3).get("messages").items())
                .startsWith(cli.server.request(2).get("messages").items().toArray(Json[]::new));
    }

    @ParameterizedTest
    @ValueSource(strings = {"pytest -q", "pytest -q | tail -1"})
    void threeRoundsWithoutAChangeEndIt(String check) {
        cli.server.then(CLAIM, CLAIM, CLAIM, CLAIM);
        Cli.Result result = until(check);
        assertThat(result.status()).isEqualTo(3);
        assertThat(result.out()).contains("have changed for 3 rounds", "\"exit\":1");
        assertThat(cli.server.count()).isEqualTo(4);
    }

    @Test
    void aModelThatIsBlockedSaysWhy() {
        cli.server.then(Script.say("I tried.\n**BLOCKED:** the database needs a password"));
        assertThat(until("pytest -q").out())
                .contains("\"outcome\":\"limit\"", "The model is blocked: the database needs a password");
    }

    @Test
    void aLimitAndADenyRuleEndItToo() {
        cli.server.then(CLAIM, CLAIM);
        assertThat(until("pytest -q", "--max-turns", "1").out()).contains("--max-turns", "\"outcome\":\"limit\"");
        cli.scratch.configure("{'permissions': {'deny': ['Bash(pytest *)']}}");
        assertThat(until("pytest -q").out()).contains("Its check could not run", "\"check\":null");
    }

    @Test
    void theCheckWaitsForBackgroundWork() {
        cli.server.then(Script.call("process_start", "name", "build", "command", "sleep 1; touch fixed"), CLAIM, CLAIM);
        assertThat(until("pytest -q", "--yolo").status()).isZero();
        assertThat(cli.server.last().toString())
                .contains("build: exited with status 0")
                .doesNotContain("FAILED");
    }

    @Test
    void theUserApprovesAProposedCheckOnceAndCanAskForAnother() throws Exception {
        cli.server.then(Script.say("CHECK: true"), Script.say("CHECK: `pytest -q`"), CLAIM, write("fixed"), CLAIM);
        try (Running running = new Running(cli, "--accept-edits")) {
            Port port = running.open();
            port.send(new Command.SetGoal("make the suite pass", "", false));
            port.send(
                    new Command.Respond(Running.question(port, 1).id(), new Answer(Answer.Choice.NO, "run the tests")));
            assertThat(Running.question(port, 2).preview().text()).isEqualTo("pytest -q");
            Running.answer(port, 2, Answer.Choice.YES);
            assertThat(Running.await(port, Event.TurnEnded.class, 1).outcome()).isEqualTo(Event.TurnEnded.Outcome.DONE);
            assertThat(Running.await(port, Event.GoalSet.class, 3).goal())
                    .isEqualTo(new Goal("make the suite pass", "pytest -q", Goal.Status.MET));
        }
    }

    @Test
    void escPausesAGoalAndOnlyTheUserRestartsIt() throws Exception {
        cli.server.then(write("wrong"), Script.say("Hello."), write("fixed"), CLAIM);
        try (Running running = new Running(cli)) {
            Port port = running.open();
            port.send(new Command.SetGoal("", "pytest -q", true));
            port.send(new Command.Say("go"));
            Running.question(port, 1);
            port.send(new Command.Interrupt());
            Running.await(port, Event.TurnEnded.class, 1);
        }
        try (Running running = new Running(cli, "-c", "--accept-edits")) {
            Port port = running.open();
            port.send(new Command.Say("hello"));
            Running.await(port, Event.TurnEnded.class, 2);
            assertThat(Running.events(port, Event.CheckRan.class)).isEmpty();
            port.send(new Command.ChangeGoal(Goal.Status.ACTIVE));
            assertThat(Running.await(port, Event.GoalSet.class, 4).goal().status())
                    .isEqualTo(Goal.Status.MET);
        }
    }

    @Test
    void aReportThatTheCheckWritesIsNoProgress() {
        cli.server.then(CLAIM, CLAIM, CLAIM, CLAIM);
        assertThat(until("echo $$ > report.xml; pytest -q").out()).contains("have changed for 3 rounds");
        assertThat(cli.server.count()).isEqualTo(4);
    }

    @Test
    void aGoalThatPlanModeNeverChecksIsNotMet() {
        cli.server.then(CLAIM);
        Cli.Result result = until("pytest -q", "--plan");
        assertThat(result.status()).isEqualTo(3);
        assertThat(result.out()).contains("\"outcome\":\"limit\"", "without --plan");
    }

    @Test
    void aNegatedPipeMeetsAGoalAsItDoesInAShell() {
        cli.server.then(CLAIM);
        assertThat(until("! pytest | grep F401").status()).isZero();
    }

    @Test
    void awaitingALineOfProgressDoesNotMakeAJobAServer() {
        cli.server.then(
                Script.call("process_start", "name", "job", "command", "echo Step 1; sleep 2; touch fixed"),
                Script.call("process_status", "name", "job", "until", "Step 1"),
                CLAIM,
                CLAIM);
        Cli.Result result = until("pytest -q", "--yolo");
        assertThat(result.status()).isZero();
        assertThat(cli.server.request(3).toString())
                .contains("A background command has ended")
                .doesNotContain("FAILED test_total");
    }

    @Test
    void theModelHearsThatAGoalWasCleared() throws Exception {
        cli.server.then(CLAIM);
        try (Running running = new Running(cli)) {
            Port port = running.open();
            port.send(new Command.SetGoal("", "pytest -q", true));
            port.send(new Command.ChangeGoal(Goal.Status.CLEARED));
            port.send(new Command.Say("go"));
            Running.await(port, Event.TurnEnded.class, 1);
            assertThat(cli.server.request(0).toString()).contains("The user has ended the goal");
        }
    }
}
