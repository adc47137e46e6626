package dev.wick.front.acp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.wick.app.Application;
import dev.wick.base.Json;
import dev.wick.base.Threads;
import dev.wick.cli.Host;
import dev.wick.cli.Wick;
import dev.wick.testing.Await;
import dev.wick.testing.Cli;
import dev.wick.testing.FakeDevice;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs {@code wick acp} in this process, and is its client. */
final class AcpClient implements AutoCloseable {
    /** As some chat bridges do. */
    boolean saysYesAtOnce;

    private final Set<Json> answered = new HashSet<>();
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final PipedOutputStream input = new PipedOutputStream();
    private final CompletableFuture<Integer> status = new CompletableFuture<>();
    private final Path work;
    private int lastId;

    AcpClient(Cli cli, String... flags) throws IOException {
        work = cli.scratch.work;
        Host host = new Host(
                Application.of(cli.scratch.environment(), System.err::println),
                cli.scratch.home,
                new PipedInputStream(input, 1 << 20),
                new PrintStream(output, true, StandardCharsets.UTF_8),
                System.err,
                false,
                false,
                new FakeDevice());
        List<String> arguments = new ArrayList<>(List.of(flags));
        arguments.addAll(List.of("--backend", "deepseek", "--api-base", cli.server.url(), "acp"));
        Threads.start("wick", () -> status.complete(Wick.run(host, arguments)));
        assertThat(call("initialize", Json.object("protocolVersion", 2))
                        .get("result")
                        .get("protocolVersion"))
                .isEqualTo(Json.of(1));
    }

    /** {@code fields} are added to the request. */
    String open(Object... fields) throws IOException {
        Json reply = call(
                "session/new",
                Json.object("cwd", work.toString(), "mcpServers", List.of()).with(fields));
        assertThat(reply.get("error")).isEqualTo(Json.ABSENT);
        return reply.get("result").get("sessionId").text();
    }

    Json load(String method, String session) throws IOException {
        return call(method, Json.object("sessionId", session, "cwd", work.toString(), "mcpServers", List.of()));
    }

    /** Returns the request's id. */
    Json prompt(String session, String text) throws IOException {
        return send(
                "session/prompt",
                Json.object("sessionId", session, "prompt", List.of(Json.object("type", "text", "text", text))));
    }

    String stopReason(Json id) {
        return reply(id).get("result").get("stopReason").text(reply(id).toString());
    }

    Json set(String session, String option, String value) throws IOException {
        return call("session/set_config_option", Json.object("sessionId", session, "configId", option, "value", value));
    }

    Json permission(int number) {
        return await(message -> message.get("method").text().equals("session/request_permission"), number);
    }

    void choose(Json request, String option) throws IOException {
        write(Json.object(
                        "id",
                        request.get("id"),
                        "result",
                        Json.object("outcome", Json.object("outcome", "selected", "optionId", option)))
                .toString());
    }

    List<Json> updates(String kind) {
        return messages().stream()
                .map(message -> message.get("params").get("update"))
                .filter(update -> update.get("sessionUpdate").text().equals(kind))
                .toList();
    }

    String said(String kind) {
        return updates(kind + "_chunk").stream()
                .map(update -> update.get("content").get("text").text())
                .collect(Collectors.joining());
    }

    Json call(String method, Json params) throws IOException {
        return reply(send(method, params));
    }

    Json send(String method, Json params) throws IOException {
        Json id = Json.of("request " + ++lastId);
        write(Json.object("jsonrpc", "2.0", "id", id, "method", method, "params", params)
                .toString());
        return id;
    }

    void tell(String method, Json params) throws IOException {
        write(Json.object("jsonrpc", "2.0", "method", method, "params", params).toString());
    }

    Json reply(Json id) {
        return await(message -> message.get("id").equals(id), 1);
    }

    Json await(Predicate<Json> wanted, int number) {
        Await.until(() -> answerIfAutomatic().filter(wanted).count() >= number, () -> "a message in " + messages());
        return messages().stream().filter(wanted).toList().get(number - 1);
    }

    void write(String line) throws IOException {
        byte[] bytes = (line + "\n").getBytes(StandardCharsets.UTF_8);
        input.write(bytes);
        input.flush();
    }

    List<Json> messages() {
        return output.toString(StandardCharsets.UTF_8)
                .lines()
                .map(Json::parseOrAbsent)
                .toList();
    }

    @Override
    public void close() throws IOException {
        input.close();
        assertThat(status.join()).isZero();
    }

    void tellQuietly(String method, Json params) {
        assertThatCode(() -> tell(method, params)).doesNotThrowAnyException();
    }

    private Stream<Json> answerIfAutomatic() {
        List<Json> all = messages();
        for (Json message : all) {
            if (saysYesAtOnce
                    && message.get("method").text().equals("session/request_permission")
                    && answered.add(message.get("id"))) {
                assertThatCode(() -> choose(message, "allow_once")).doesNotThrowAnyException();
            }
        }
        return all.stream();
    }
}
