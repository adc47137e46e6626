package dev.wick.mcp;

import static dev.wick.testing.Script.call;
import static dev.wick.testing.Script.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.cli.Running;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Report;
import dev.wick.testing.Await;
import dev.wick.testing.Cli;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Peers;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import dev.wick.text.ReportText;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The whole program against other people's MCP servers. */
class McpPeerIT {
    private static final String EVERYTHING = "@modelcontextprotocol/server-everything/dist/index.js";
    private static final String MODERN =
            Path.of("src/test/resources/peers/modern.cjs").toAbsolutePath().toString();

    private final Cli cli = new Cli();
    private Process listening;

    @AfterEach
    void close() {
        if (listening != null) {
            listening.destroyForcibly();
        }
        cli.close();
    }

    private static Json local(String... arguments) {
        return Json.object(
                "command", Peers.node(), "args", List.of(arguments), "env", Json.object("NODE_PATH", Peers.module("")));
    }

    private Json remote(String path, String... arguments) throws IOException {
        ProcessBuilder builder = cli.scratch.environment().child(Peers.nodeOnLoopback(arguments));
        builder.environment().putAll(Map.of("PORT", "0", "NODE_PATH", Peers.module("")));
        Path log = cli.scratch.root.resolve("peer.log");
        listening =
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        Pattern port = Pattern.compile("loopback port (\\d+)\n");
        Await.until(
                () -> port.matcher(cli.scratch.read(log.toString())).find(), () -> cli.scratch.read(log.toString()));
        return Json.object(
                "url",
                "http://127.0.0.1:"
                        + port.matcher(cli.scratch.read(log.toString()))
                                .results()
                                .findFirst()
                                .orElseThrow()
                                .group(1) + path);
    }

    /** Sends the task once the server is ready, however slow the machine. */
    private List<String> results(Json entry, String task, Script... steps) throws Exception {
        cli.scratch.write(
                "../.config/wick/mcp.json",
                Json.object("mcpServers", Json.object("p", entry)).toString());
        cli.server.then(steps).then(say("done"));
        try (Running wick = new Running(cli, "--yolo")) {
            Port port = wick.open();
            Await.until(
                    () -> !ReportText.of(port.report(Report.Topic.MCP, new Cancellation()), Catalogue.ENGLISH)
                            .startsWith("p: starting"),
                    () -> "the server");
            assertThat(ReportText.of(port.report(Report.Topic.MCP, new Cancellation()), Catalogue.ENGLISH))
                    .startsWith("p: ready");
            port.send(new Command.Say(task));
            Running.await(port, Event.TurnEnded.class, 1);
            List<String> order = Stream.of(steps)
                    .flatMap(step -> step.calls().stream())
                    .map(Script.Call::id)
                    .toList();
            return Running.events(port, Event.ToolFinished.class).stream()
                    .map(Event.ToolFinished::result)
                    .sorted(Comparator.comparing(result -> order.indexOf(result.callId())))
                    .map(result -> result.text() + " images:" + result.images().size())
                    .toList();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"stdio", "streamableHttp", "sse"})
    void everything(String transport) throws Exception {
        Json entry = transport.equals("stdio")
                ? local(Peers.module(EVERYTHING), transport)
                : remote(transport.equals("sse") ? "/sse" : "/mcp", Peers.module(EVERYTHING), transport);
        List<String> results = results(
                entry,
                "/mcp__p__args-prompt 京都",
                call("mcp__p__echo", "message", "你好")
                        .andCall("mcp__p__get-tiny-image")
                        .andCall("mcp__p__get-resource-links", "count", 2)
                        .andCall("mcp__p__trigger-long-running-operation", "duration", 1, "steps", 2)
                        .andCall("mcp__p__list_resources")
                        .andCall("mcp__p__read_resource", "uri", "demo://resource/dynamic/text/1")
                        .andCall("mcp__p__get-sum", "a", "x"));
        assertThat(cli.server.request(0).get("messages").items().get(1).toString())
                .contains("weather in 京都");
        assertThat(ModelServer.toolsIn(cli.server.last())).doesNotContain("mcp__p__simulate-research-query");
        assertThat(results)
                .satisfiesExactly(
                        text -> assertThat(text).startsWith("Echo: 你好"),
                        text -> assertThat(text).contains("PNG image").endsWith("images:1"),
                        text -> assertThat(text).contains("[Resource: demo://"),
                        text -> assertThat(text).contains("completed"),
                        text -> assertThat(text).contains("demo://resource/static", "{resourceId}"),
                        text -> assertThat(text).contains("Resource 1"),
                        text -> assertThat(text).startsWith("Error"));
    }

    @Test
    void filesystem() throws Exception {
        List<String> results = results(
                local(
                        Peers.module("@modelcontextprotocol/server-filesystem/dist/index.js"),
                        cli.scratch.work.toString()),
                "go",
                call("mcp__p__write_file", "path", cli.scratch.work + "/note.txt", "content", "メモ")
                        .andCall("mcp__p__list_directory", "path", cli.scratch.root.toString()));
        assertThat(cli.scratch.read("note.txt")).isEqualTo("メモ");
        assertThat(results.get(1)).startsWith("Error: Access denied");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aServerOfOnlyTheNewestRevision(boolean http) throws Exception {
        assertThat(results(http ? remote("/mcp", MODERN, "http") : local(MODERN), "go", call("mcp__p__greet")))
                .containsExactly("hello from 2026 images:0");
    }

    @Test
    void playwrightDrivesChromiumOnALocalPage() throws Exception {
        Tmux.need("chromium");
        try (MockWebServer site = new MockWebServer()) {
            site.start(InetAddress.getLoopbackAddress(), 0);
            site.enqueue(new MockResponse.Builder()
                    .setHeader("Content-Type", "text/html; charset=utf-8")
                    .body(
                            "<link rel=icon href=data:,><h1>灯芯</h1><button onclick=\"this.textContent='pressed'\">press</button>")
                    .build());
            List<String> results = results(
                    local(
                            Peers.module("@playwright/mcp/cli.js"),
                            "--headless",
                            "--isolated",
                            "--no-sandbox",
                            "--executable-path",
                            cli.scratch
                                    .environment()
                                    .program("chromium")
                                    .orElseThrow()
                                    .toString()),
                    "go",
                    call("mcp__p__browser_navigate", "url", site.url("/").toString()),
                    call("mcp__p__browser_evaluate", "function", "() => document.querySelector('button').click()"),
                    call("mcp__p__browser_snapshot"),
                    call("mcp__p__browser_take_screenshot"));
            assertThat(results.get(2)).contains("heading \"灯芯\"", "button \"pressed\"");
            assertThat(results.get(3)).endsWith("images:1");
            Await.until(
                    () -> ProcessHandle.allProcesses()
                            .noneMatch(process ->
                                    process.info().commandLine().orElse("").contains(cli.scratch.root.toString())),
                    () -> "the browser to end");
        }
    }
}
