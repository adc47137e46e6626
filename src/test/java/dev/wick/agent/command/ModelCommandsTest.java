package dev.wick.agent.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.cli.Running;
import dev.wick.config.Effort;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Port;
import dev.wick.protocol.Report;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.Sessions;
import dev.wick.testing.Await;
import dev.wick.testing.Cli;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** /think, /model, /new and /btw, with a real agent. */
class ModelCommandsTest {
    private final Cli cli = new Cli();

    @BeforeEach
    void forgetTheVendors() {
        cli.scratch.variables.remove("ANTHROPIC_API_KEY");
        cli.scratch.variables.remove("OPENAI_API_KEY");
    }

    @AfterEach
    void close() {
        cli.close();
    }

    private static SessionState stateOf(Port port) {
        SessionState state = new SessionState();
        port.feed().forEachAfter(0, state::accept);
        return state;
    }

    private static String notices(Port port) {
        return Running.events(port, Event.Noticed.class).toString();
    }

    @Test
    void aNewSessionKeepsModelEffortAndModeButNotYesToAll() throws Exception {
        cli.server.then(Script.bash("touch a"), Script.say("one"), Script.say("two"));
        try (Running wick = new Running(cli)) {
            Port first = wick.open();
            first.send(new Command.SetEffort("low"));
            first.send(new Command.SelectModel("other"));
            first.send(new Command.SetMode(Mode.ASK_ALL));
            first.send(new Command.Say("go"));
            Running.answer(first, 1, Answer.Choice.ALL);
            Running.await(first, Event.TurnEnded.class, 1);
            first.send(new Command.SetPlanning(true));

            Port second = wick.sessions.create(Sessions.Kept.of(stateOf(first)));
            assertThat(stateOf(second).mode()).isEqualTo(new Event.ModeChanged(Mode.ASK_ALL, false, true));
            second.send(new Command.Say("again"));
            Running.await(second, Event.Replied.class, 1);
        }
        assertThat(cli.server.request(2).get("model").text()).isEqualTo("other");
        assertThat(cli.server.request(2).get("reasoning_effort").text()).isEqualTo("low");
    }

    @Test
    void aResumedSessionKeepsItsEffortUntilItIsChanged() throws Exception {
        cli.server.then(Script.say("1"), Script.say("2"), Script.say("3"), Script.say("4"));
        cli.deepseek("--think", "low", "go");
        cli.deepseek("-c", "more");
        cli.deepseek("-c", "--think", "high", "more");
        try (Running wick = new Running(cli, "-c")) {
            Port port = wick.open();
            port.send(new Command.SetEffort("default"));
            port.send(new Command.Say("more"));
            Running.await(port, Event.TurnEnded.class, 4);
        }
        assertThat(IntStream.range(0, 4)
                        .mapToObj(i ->
                                cli.server.request(i).get("reasoning_effort").text()))
                .containsExactly("low", "low", "high", "");
    }

    @Test
    void everyEffortCanBeChosen() {
        assertThat(Command.SetEffort.WORDS)
                .endsWith(Stream.of(Effort.values()).map(Effort::word).toArray(String[]::new));
    }

    @Test
    void theListHasTheServersModelsAndOnlyBackendsThatCanBeUsed() throws Exception {
        try (ModelServer box = new ModelServer()) {
            box.serving("/v1/models", () -> Json.object("data", List.of(Json.object("id", "tiny"))))
                    .serving("/empty/v1/models", Json::object);
            cli.scratch.configure("{'backends': {'box': {'apiBase': '" + box.url() + "/v1'}, 'empty': {'apiBase': '"
                    + box.url() + "/empty/v1'}, 'keyed': {'apiBase': '" + box.url()
                    + "', 'apiKeyEnv': 'MY_KEY', 'model': 'big'}}}");
            cli.scratch.variables.put("MY_KEY", Cli.KEY);
            try (Running wick = new Running(cli)) {
                assertThat(wick.open().report(Report.Topic.MODELS, new Cancellation()))
                        .isEqualTo(new Report.Models(
                                List.of(
                                        "deepseek:deepseek-flash",
                                        "deepseek:first",
                                        "deepseek:second",
                                        "box:tiny",
                                        "keyed:big"),
                                Phrase.NONE));
            }
        }
    }

    @Test
    void aSavedModelIsTheNextRunsUnlessTheUsersFileNamesAnother() throws Exception {
        try (Running wick = new Running(cli)) {
            Port port = wick.open();
            port.send(new Command.SelectModel("other", true));
            assertThat(notices(port)).contains("wick starts with deepseek:other at " + cli.server.url());
            cli.scratch.configure("{'model': 'mine'}");
            port.send(new Command.SelectModel("", true));
            assertThat(notices(port)).contains("config.json names another backend or model");
        }
        cli.scratch.configure("{}");
        assertThat(cli.scratch.read("../.config/wick/choices.json")).contains(cli.server.url());
        cli.server.then(Script.say("hi"));
        assertThat(cli.run("--api-base", cli.server.url(), "go").out()).isEqualTo("hi\n");
        assertThat(cli.server.last().get("model").text()).isEqualTo("other");
    }

    @Test
    void aSideQuestionIsAnsweredDuringATurnAndLeavesNoTraceForTheModel() throws Exception {
        cli.server.then(Script.bash("touch walrus"), Script.say("ASIDE"), Script.say("done"));
        try (Running wick = new Running(cli)) {
            Port port = wick.open();
            port.send(new Command.Say("go"));
            Running.question(port, 1);
            port.send(new Command.AskAside("WHY " + Cli.KEY));
            assertThat(Running.await(port, Event.AsideAnswered.class, 1)
                            .answer()
                            .english())
                    .isEqualTo("ASIDE");
            assertThat(cli.server.last().get("tools").isPresent()).isFalse();
            assertThat(cli.server.last().toString())
                    .contains("touch walrus", "WHY")
                    .doesNotContain(Cli.KEY);
            assertThat(stateOf(port).usage().output()).isEqualTo(40);

            Running.answer(port, 1, Answer.Choice.YES);
            Running.await(port, Event.TurnEnded.class, 1);
        }
        assertThat(cli.server.last().toString()).doesNotContain("WHY", "ASIDE");
    }

    @Test
    void aSideQuestionObeysHooksAndTheBudget() throws Exception {
        cli.scratch.configure(
                "{'hooks': {'UserPromptSubmit': [{'hooks': [{'type': 'command', 'command': 'if grep -q secret; then exit 2; fi'}]}]}}");
        cli.server.then(Script.say("one"));
        try (Running wick = new Running(cli, "--budget", "10")) {
            Port port = wick.open();
            port.send(new Command.AskAside("a secret"));
            Await.until(() -> notices(port).contains("hook says"), () -> notices(port));
            port.send(new Command.AskAside("first"));
            Running.await(port, Event.AsideAnswered.class, 1);
            port.send(new Command.AskAside("second"));
            Await.until(() -> notices(port).contains("--budget"), () -> notices(port));
        }
        assertThat(cli.server.count()).isOne();
    }
}
