package dev.wick.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.app.Application;
import dev.wick.base.Json;
import dev.wick.base.Threads;
import dev.wick.testing.Await;
import dev.wick.testing.FakeDevice;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code wick acp} with a real agent, and the test as its client. */
class AcpTest {
    private final Cli cli = new Cli();
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final PipedOutputStream input = new PipedOutputStream();
    private final CompletableFuture<Integer> status = new CompletableFuture<>();
    private int lastId;

    @BeforeEach
    void start() throws IOException {
        PrintStream out = new PrintStream(output, true, StandardCharsets.UTF_8);
        Host host = new Host(
                Application.of(cli.scratch.environment(), System.err::println),
                cli.scratch.home,
                new PipedInputStream(input, 1 << 16),
                out,
                System.err,
                false,
                false,
                new FakeDevice());
        Threads.start(
                "wick",
                () -> status.complete(
                        Wick.run(host, List.of("--backend", "deepseek", "--api-base", cli.server.url(), "acp"))));
        assertThat(call("initialize", Json.object("protocolVersion", 2))
                        .get("result")
                        .get("protocolVersion"))
                .isEqualTo(Json.of(1));
    }

    @AfterEach
    void stop() throws IOException {
        input.close();
        assertThat(status.join()).isZero();
        cli.close();
    }

    @Test
    void aTurnStreamsAsksAndCanBeListedAndLoaded() throws IOException {
        cli.server.then(
                Script.call("write_file", "path", "a.txt", "content", "one\n").thinking("Hm."),
                Script.bash("rm a.txt"),
                Script.say("Done."));
        String session = open();
        Json prompt = send("session/prompt", prompt(session, "go"));
        Json write = permission(1);
        assertThat(write.get("params").get("toolCall").get("content").first().toString())
                .contains("\"diff\"", cli.scratch.work + "/a.txt", "\"newText\":\"one\\n\"", "\"oldText\":null");
        assertThat(kinds(write)).containsExactly("allow_once", "allow_always", "reject_once");
        choose(write, "0");
        assertThat(kinds(permission(2))).as("a dangerous call").containsExactly("allow_once", "reject_once");
        choose(permission(2), "an option that was not offered");

        assertThat(reply(prompt).get("result").get("stopReason").text()).isEqualTo("end_turn");
        assertThat(cli.scratch.read("a.txt")).isEqualTo("one\n");
        assertThat(List.of(said("agent_thought_chunk"), said("agent_message_chunk")))
                .containsExactly("Hm.", "Done.");

        call("session/close", Json.object("sessionId", session));
        assertThat(call("session/list", Json.object()).toString()).contains(session, "\"title\":\"go\"");
        call(
                "session/load",
                Json.object("sessionId", session, "cwd", cli.scratch.work.toString(), "mcpServers", List.of()));
        assertThat(List.of(said("user_message_chunk"), said("agent_message_chunk")))
                .containsExactly("go", "Done.Done.");
    }

    @Test
    void cancellingEndsThePromptAndModesAndCommandsWork() throws IOException {
        cli.server.then(
                Script.bash("touch a"), Script.call("write_file", "path", "b", "content", "x"), Script.say("Written."));
        String session = open();
        Json prompt = send("session/prompt", prompt(session, "go"));
        permission(1);
        write(Json.object("method", "session/cancel", "params", Json.object("sessionId", session))
                .toString());
        assertThat(reply(prompt).get("result").get("stopReason").text()).isEqualTo("cancelled");

        Json options = call(
                "session/set_config_option",
                Json.object("sessionId", session, "configId", "mode", "value", "accept-edits"));
        assertThat(options.get("result")
                        .get("configOptions")
                        .first()
                        .get("currentValue")
                        .text())
                .isEqualTo("accept-edits");
        call("session/prompt", prompt(session, "write"));
        call("session/prompt", prompt(session, "/diff"));
        assertThat(List.of(cli.scratch.has("a"), cli.scratch.has("b"))).containsExactly(false, true);
        assertThat(said("agent_message_chunk")).contains("```diff", "+x");
    }

    @Test
    void badMessagesAndFailedTurnsGetErrorsAndEndNothing() throws IOException {
        write("not json");
        write("[]");
        assertThat(code(call("no/such", Json.object()))).isEqualTo(-32601);
        assertThat(code(call("session/new", Json.object("cwd", "relative")))).isEqualTo(-32602);
        assertThat(code(call("session/prompt", prompt("absent", "go")))).isEqualTo(-32002);
        assertThat(messages().stream().map(AcpTest::code)).contains(-32700L, -32600L);
        cli.server.then(ModelServer.error(402, "Insufficient Balance"));
        assertThat(call("session/prompt", prompt(open(), "go"))
                        .get("error")
                        .get("message")
                        .text())
                .contains("Insufficient Balance");
    }

    private String open() throws IOException {
        return call("session/new", Json.object("cwd", cli.scratch.work.toString(), "mcpServers", List.of()))
                .get("result")
                .get("sessionId")
                .text();
    }

    private static Json prompt(String session, String text) {
        return Json.object("sessionId", session, "prompt", List.of(Json.object("type", "text", "text", text)));
    }

    private static long code(Json reply) {
        return reply.get("error").get("code").asLong(0);
    }

    private static List<String> kinds(Json request) {
        return request.get("params")
                .get("options")
                .items(option -> option.get("kind").text());
    }

    private void choose(Json request, String option) throws IOException {
        write(Json.object(
                        "id",
                        request.get("id"),
                        "result",
                        Json.object("outcome", Json.object("outcome", "selected", "optionId", option)))
                .toString());
    }

    private Json permission(int number) {
        return await(message -> message.get("method").text().equals("session/request_permission"), number);
    }

    private String said(String kind) {
        return messages().stream()
                .map(message -> message.get("params").get("update"))
                .filter(update -> update.get("sessionUpdate").text().equals(kind))
                .map(update -> update.get("content").get("text").text())
                .collect(Collectors.joining());
    }

    private Json call(String method, Json params) throws IOException {
        return reply(send(method, params));
    }

    private Json send(String method, Json params) throws IOException {
        Json id = Json.of("request " + ++lastId);
        write(Json.object("jsonrpc", "2.0", "id", id, "method", method, "params", params)
                .toString());
        return id;
    }

    private Json reply(Json id) {
        return await(message -> message.get("id").equals(id), 1);
    }

    private Json await(Predicate<Json> wanted, int number) {
        Await.until(() -> messages().stream().filter(wanted).count() >= number, () -> "a message in " + messages());
        return messages().stream().filter(wanted).toList().get(number - 1);
    }

    private void write(String line) throws IOException {
        input.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        input.flush();
    }

    private List<Json> messages() {
        return output.toString(StandardCharsets.UTF_8)
                .lines()
                .map(Json::parseOrAbsent)
                .toList();
    }
}
