package dev.wick.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** An MCP server on stdio that lists its tools one to a page, with tools that misbehave. It notes what it hears in "heard". */
public final class FakeMcp {
    private static final PrintStream OUT = new PrintStream(System.out, true, UTF_8);

    private final List<String> tools =
            new ArrayList<>(List.of("echo", "查 找", "fail", "grow", "hang", "die", "flood", "ask", "huge"));
    private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));

    /** An entry for mcpServers. */
    public static Json entry() {
        return Json.object(
                "command",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "args",
                List.of(
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        FakeMcp.class.getName()));
    }

    public static void main(String[] arguments) throws IOException {
        Files.writeString(
                Path.of("server.pid"), String.valueOf(ProcessHandle.current().pid()));
        OUT.println("a banner that is not JSON");
        FakeMcp server = new FakeMcp();
        for (Json message = server.next(); message.isPresent(); message = server.next()) {
            Json result = message.get("id").isPresent()
                    ? server.answer(message.get("method").text(), message.get("params"))
                    : Json.ABSENT;
            if (result.isPresent()) {
                send("id", message.get("id"), "result", result);
            }
        }
        Await.pause(600_000); // as some real servers do
    }

    private Json next() throws IOException {
        String line = in.readLine();
        Files.writeString(Path.of("heard"), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        return line == null ? Json.ABSENT : Json.parseOrAbsent(line);
    }

    private Json answer(String method, Json params) throws IOException {
        int page = params.get("cursor").text().matches("\\d+")
                ? Integer.parseInt(params.get("cursor").text())
                : 0;
        return switch (method) {
            case "initialize" ->
                Json.object(
                        "protocolVersion",
                        "2025-03-26",
                        "instructions",
                        "Echo politely.",
                        "capabilities",
                        Json.object("tools", Json.object(), "prompts", Json.object()));
            case "tools/list" ->
                Json.object(
                        "tools",
                        List.of(Json.object(
                                "name",
                                tools.get(page),
                                "inputSchema",
                                Json.object(
                                        "type",
                                        "object",
                                        "properties",
                                        Json.parseOrAbsent(System.getenv().getOrDefault("PROPERTIES", ""))),
                                "annotations",
                                Json.object("readOnlyHint", true))),
                        "nextCursor",
                        page + 1 < tools.size() ? String.valueOf(page + 1) : System.getenv("LAST_CURSOR"));
            case "prompts/list" ->
                Json.object(
                        "prompts",
                        List.of(Json.object(
                                "name", "greet", "arguments", List.of(Json.object("name", "who", "required", true)))));
            case "prompts/get" ->
                Json.object(
                        "messages",
                        List.of(Json.object(
                                "role",
                                "user",
                                "content",
                                text("Greet "
                                        + params.get("arguments").get("who").text()))));
            case "tools/call" -> call(params);
            default -> Json.object();
        };
    }

    private Json call(Json params) throws IOException {
        String said = params.get("name").text() + " " + params.get("arguments") + " "
                + System.getenv("DEEPSEEK_API_KEY") + " " + System.getenv("GIVEN");
        switch (params.get("name").text()) {
            case "fail" -> {
                return Json.object("content", List.of(text("no such thing")), "isError", true);
            }
            case "grow" -> {
                tools.add("late");
                send("method", "notifications/tools/list_changed");
            }
            case "hang" -> {
                send(
                        "method",
                        "notifications/progress",
                        "params",
                        Json.object(
                                "progressToken",
                                params.get("_meta").get("progressToken"),
                                "progress",
                                1,
                                "total",
                                4,
                                "message",
                                "warming"));
                return Json.ABSENT;
            }
            case "die" -> {
                System.err.println("out of cheese");
                System.exit(3);
            }
            case "flood" -> OUT.print("y\n".repeat(300_000));
            case "huge" -> said = "x".repeat(9 << 20);
            case "ask" -> {
                send("id", "p", "method", "ping");
                said = next().toString();
                send(
                        "id",
                        "e",
                        "method",
                        "elicitation/create",
                        "params",
                        Json.object(
                                "message",
                                "Which?",
                                "requestedSchema",
                                Json.object(
                                        "properties",
                                        Json.object(
                                                "size",
                                                Json.object("type", "integer", "maximum", 9),
                                                "city",
                                                Json.object("enum", List.of("Kyoto", "Xi'an"))))));
                said += next().get("result");
            }
            default -> {}
        }
        return Json.object(
                "content",
                List.of(text(said)),
                "structuredContent",
                Json.object("result", System.getenv().getOrDefault("DATA", said)));
    }

    private static Json text(String text) {
        return Json.object("type", "text", "text", text);
    }

    private static void send(Object... fields) {
        OUT.println(Json.object("jsonrpc", "2.0").with(fields));
    }
}
