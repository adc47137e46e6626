package dev.wick.mcp;

import static dev.wick.testing.Script.call;
import static dev.wick.testing.Script.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.cli.ExitStatus;
import dev.wick.cli.Running;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Live;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import dev.wick.protocol.Report;
import dev.wick.testing.Await;
import dev.wick.testing.Cli;
import dev.wick.testing.FakeMcp;
import dev.wick.testing.ModelServer;
import dev.wick.text.ReportText;
import java.net.InetAddress;
import java.util.List;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class McpTest {
    private final Cli cli = new Cli();

    @AfterEach
    void close() {
        cli.close();
    }

    private void configure(Object... namesAndEntries) {
        cli.scratch.write(
                "../.config/wick/mcp.json",
                Json.object("mcpServers", Json.object(namesAndEntries)).toString());
    }

    @Test
    void pagedToolsGetLegalNamesAndNoKeyAndTheServerEndsWithWick() {
        cli.scratch.variables.put("MINE", "值");
        configure("fake", FakeMcp.entry().with("env", Json.object("GIVEN", "${MINE}-${UNSET:-else}")));
        cli.server.then(call("mcp__fake__echo", "n", 1).andCall("mcp__fake__fail"), say("done"));
        assertThat(cli.deepseek("--yolo", "go").status()).isZero();
        assertThat(ModelServer.toolsIn(cli.server.request(0)))
                .allMatch(name -> name.matches("[\\w-]{1,64}"))
                .filteredOn(name -> name.startsWith("mcp__fake__"))
                .hasSize(9);
        assertThat(cli.server.request(0).get("messages").first().toString()).contains("Echo politely.");
        assertThat(cli.server.results().get(0))
                .startsWith("echo {\"n\":1} null ")
                .endsWith("-else");
        assertThat(cli.server.results().get(1)).isEqualTo("Error: no such thing");
        assertThat(cli.scratch.isRunning("server.pid")).isFalse();
    }

    @Test
    void aToolAsksWhateverItClaimsUnlessARuleAllowsIt() {
        configure("fake", FakeMcp.entry());
        cli.server.then(call("mcp__fake__echo"), say("done"), call("mcp__fake__echo"), say("done"));
        cli.deepseek("go");
        assertThat(cli.scratch.read("heard")).contains("tools/list").doesNotContain("tools/call");
        cli.scratch.configure("{'permissions': {'allow': ['mcp__fake']}}");
        cli.deepseek("go");
        assertThat(cli.scratch.read("heard")).contains("tools/call");
    }

    @Test
    void aProjectsServerStartsOnlyOnceTrusted() {
        cli.scratch.write(
                ".mcp.json",
                Json.object("servers", Json.object("fake", FakeMcp.entry())).toString());
        cli.server.then(say("done"), say("done"));
        cli.deepseek("go");
        assertThat(cli.scratch.has("server.pid")).isFalse();
        cli.deepseek("--trust", "go");
        assertThat(ModelServer.toolsIn(cli.server.last())).contains("mcp__fake__echo");
    }

    @Test
    void aToolThatArrivesLaterIsOfferedFromTheNextStep() {
        configure("fake", FakeMcp.entry());
        cli.server.then(call("mcp__fake__grow").thinking("hm"), call("mcp__fake__late"), say("done"));
        assertThat(cli.deepseek("--yolo", "go").status()).isZero();
        assertThat(ModelServer.toolsIn(cli.server.request(0))).doesNotContain("mcp__fake__late");
        assertThat(ModelServer.toolsIn(cli.server.request(1))).contains("mcp__fake__late");
        assertThat(cli.server.results().get(1)).startsWith("late {}");
    }

    @ParameterizedTest
    @CsvSource({"die,exited with status 3", "flood,flooded", "huge,over 8 MB"})
    void aServerThatMisbehavesCostsOnlyItsOwnTools(String tool, String cause) {
        configure("fake", FakeMcp.entry(), "missing", Json.object("command", "no-such-program"));
        cli.server.then(call("mcp__fake__" + tool), call("list_dir", "path", "."), say("done"));
        Cli.Result result = cli.deepseek("--yolo", "go");
        assertThat(result.status()).isZero();
        assertThat(result.err()).contains("There is no program \"no-such-program\"");
        assertThat(cli.server.results().get(0)).contains(cause);
        assertThat(cli.server.results().get(1)).contains("server.pid");
    }

    @Test
    void theReportShowsTheLastWordsOfADeadServerAndItCanBeRestarted() throws Exception {
        configure("fake", FakeMcp.entry());
        cli.server.then(call("mcp__fake__die"), say("done"), call("mcp__fake__echo"), say("done"));
        try (Running wick = new Running(cli, "--yolo")) {
            Port port = wick.open();
            port.send(new Command.Say("go"));
            Running.await(port, Event.TurnEnded.class, 1);
            assertThat(ReportText.of(port.report(Report.Topic.MCP, new Cancellation()), Catalogue.ENGLISH))
                    .contains("fake: failed", "out of cheese");
            port.send(new Command.RestartServer("fake"));
            port.send(new Command.Say("again"));
            Running.await(port, Event.TurnEnded.class, 2);
            assertThat(cli.server.results().get(1)).startsWith("echo");
            assertThat(ReportText.of(port.report(Report.Topic.MCP, new Cancellation()), Catalogue.ENGLISH))
                    .contains("fake: ready, 9 tools, 1 prompt (MCP 2025-03-26)");
        }
    }

    @Test
    void progressShowsAndAnInterruptCancels() throws Exception {
        configure("fake", FakeMcp.entry());
        cli.server.then(call("mcp__fake__hang"));
        try (Running wick = new Running(cli, "--yolo")) {
            Port port = wick.open();
            port.send(new Command.Say("go"));
            Await.until(() -> port.feed().read(0).liveText(Live.Kind.OUTPUT).equals("1/4 warming"), () -> "progress");
            port.send(new Command.Interrupt());
            assertThat(Running.await(port, Event.ToolFinished.class, 1).status())
                    .isEqualTo(Event.ToolFinished.Status.INTERRUPTED);
            Await.until(() -> cli.scratch.read("heard").contains("notifications/cancelled"), () -> "the cancellation");
        }
    }

    @Test
    void aPingIsAnsweredAndAFormIsFilledInByQuestions() throws Exception {
        configure("fake", FakeMcp.entry());
        cli.server.then(call("mcp__fake__ask"), say("done"));
        try (Running wick = new Running(cli, "--yolo")) {
            Port port = wick.open();
            port.send(new Command.Say("go"));
            List<String> answers = List.of("12", "７", "2");
            for (int i = 0; i < answers.size(); i++) {
                Question question = Running.question(port, i + 1);
                assertThat(question.preview().text()).contains("The MCP server fake asks: Which?");
                port.send(new Command.Respond(question.id(), question.answerIn(answers.get(i))));
            }
            assertThat(Running.await(port, Event.ToolFinished.class, 1).result().text())
                    .isEqualTo(
                            "{\"jsonrpc\":\"2.0\",\"id\":\"p\",\"result\":{}}{\"action\":\"accept\",\"content\":{\"size\":7,\"city\":\"Xi'an\"}}");
        }
    }

    @Test
    void aPromptIsASlashCommand() {
        configure("fake", FakeMcp.entry());
        cli.server.then(say("done"));
        assertThat(cli.deepseek("/mcp__fake__greet").err()).contains("An argument is missing");
        cli.deepseek("/mcp__fake__greet the whole team");
        assertThat(cli.server.requestsOf("Greet the whole team")).hasSize(1);
    }

    @Test
    void staticHeadersAreSentAndALoginIsExplained() throws Exception {
        try (MockWebServer remote = new MockWebServer()) {
            remote.start(InetAddress.getLoopbackAddress(), 0);
            remote.enqueue(ModelServer.error(401, "who are you").build());
            cli.scratch.variables.put("TOKEN", "abc");
            assertThat(cli.run(
                                    "mcp",
                                    "add",
                                    "-H",
                                    "Authorization: Bearer ${TOKEN}",
                                    "far",
                                    remote.url("/mcp").toString())
                            .status())
                    .isZero();
            Cli.Result listed = cli.run("mcp", "list");
            assertThat(listed.out()).contains("far: failed", "Check the token in its \"headers\"");
            assertThat(cli.run("mcp", "login", "far").err()).contains("has an Authorization header");
            assertThat(listed.status()).isEqualTo(ExitStatus.FAILED);
            assertThat(remote.takeRequest().getHeaders().get("Authorization")).isEqualTo("Bearer abc");
        }
    }

    @Test
    void addAndRemoveKeepWhatElseIsInTheFile() {
        cli.scratch.write(".mcp.json", "{\"note\": 1, \"mcpServers\": {\"old\": {\"command\": \"x\"}}}");
        assertThat(cli.run("mcp", "add", "--project", "-e", "A=b=c", "new", "npx", "-y", "--help")
                        .status())
                .isZero();
        assertThat(cli.run("mcp", "add", "--project", "new", "other").err()).contains("already has");
        assertThat(cli.run("mcp", "remove", "old").status()).isZero();
        assertThat(cli.run("mcp", "remove", "old").status()).isEqualTo(ExitStatus.WRONG_USAGE);
        assertThat(Json.parseOrAbsent(cli.scratch.read(".mcp.json")))
                .hasToString(
                        "{\"note\":1,\"mcpServers\":{\"new\":{\"command\":\"npx\",\"args\":[\"-y\",\"--help\"],\"env\":{\"A\":\"b=c\"}}}}");
    }

    @Test
    void aProjectsFileMayLackItsWrapperAndANullUnsetsAVariable() {
        cli.scratch.variables.put("GIVEN", "inherited");
        Json entry = FakeMcp.entry().with("env", Json.object().withNullable("GIVEN", Json.ABSENT));
        cli.scratch.write(
                ".mcp.json", Json.object("$schema", "x", "bare", entry).toString());
        assertThat(cli.run("mcp", "list").err()).contains("ignored until you trust them");
        assertThat(cli.run("mcp", "add", "--project", "other", "true").status()).isZero();
        assertThat(Json.parseOrAbsent(cli.scratch.read(".mcp.json")).fields())
                .containsOnlyKeys("$schema", "bare", "other");
        assertThat(cli.run("mcp", "remove", "other").status()).isZero();
        cli.server.then(call("mcp__bare__echo"), say("done"));
        cli.deepseek("--yolo", "--trust", "go");
        assertThat(cli.server.results()).containsExactly("echo {} null null");
    }

    @Test
    void manyToolsAreFoundAndCalledThroughTwoThatNeverChange() {
        Json large = Json.object("n", Json.object("type", "integer", "description", "x".repeat(2500)));
        configure("fake", FakeMcp.entry().with("env", Json.object("PROPERTIES", large.toString())));
        cli.scratch.configure("{'permissions': {'deny': ['mcp__fake__die']}}");
        List<String> results = cli.results(
                "--yolo",
                call("find_tools", "query", "Echo it"),
                call("call_tool", "name", "mcp__fake__echo", "arguments", Json.object("n", 1)),
                call("call_tool", "name", "mcp__fake__die"),
                call("mcp__fake__grow"),
                call("call_tool", "name", "mcp__fake__late", "arguments", "{\"n\": 2}"),
                call("call_tool", "name", "mcp__fake__echo", "n", 3));
        assertThat(ModelServer.toolsIn(cli.server.request(0)))
                .contains("find_tools", "call_tool")
                .noneMatch(name -> name.startsWith("mcp__"));
        assertThat(cli.server.last().get("tools"))
                .isEqualTo(cli.server.request(0).get("tools"));
        assertThat(results.get(0)).startsWith("mcp__fake__echo").contains("\"integer\"");
        assertThat(results.get(1)).startsWith("echo {\"n\":1}");
        assertThat(results.get(2)).contains("mcp__fake__die forbids it");
        assertThat(results.get(4)).startsWith("late {\"n\":2}");
        assertThat(results.get(5)).startsWith("echo {\"n\":3}");
    }
}
