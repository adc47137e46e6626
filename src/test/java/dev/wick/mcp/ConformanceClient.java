package dev.wick.mcp;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.os.Environment;
import dev.wick.testing.Await;
import dev.wick.tool.Prepared;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plays the model and the user for the conformance suite: it calls a scenario's tools through wick's client, and accepts every default. */
public final class ConformanceClient implements Prepared.Person {
    public static void main(String[] arguments) throws McpException {
        Environment environment = new Environment(Map.of());
        try (Server server = new Server(
                "suite",
                Json.object("url", arguments[0]),
                new McpServers.Surroundings(Path.of("."), environment, environment, System.err::println))) {
            server.start();
            Await.until(() -> !server.isStarting(), () -> server.report().toString());
            Client client = server.client();
            Caller caller = new Caller(
                    new Cancellation(),
                    Duration.ofSeconds(20),
                    progress -> {},
                    Optional.of(new Elicitation("suite", new ConformanceClient())::fill));
            Map<String, Json> tools = new LinkedHashMap<>();
            server.offer().tools().forEach(tool -> tools.put(tool.get("name").text(), tool));
            for (Json call : callsFor(tools)) {
                try {
                    client.call(tools.get(call.get("name").text()), call.get("arguments"), caller);
                } catch (McpException e) {
                    System.err.println(e.getMessage()); // the suite judges what it was sent
                }
            }
        }
    }

    private static List<Json> callsFor(Map<String, Json> tools) {
        Json dictated = Json.parseOrAbsent(System.getenv().getOrDefault("MCP_CONFORMANCE_CONTEXT", "{}"))
                .get("toolCalls");
        if (tools.containsKey("json_schema_echo")) {
            return List.of(Json.object(
                    "name",
                    "json_schema_echo",
                    "arguments",
                    Json.object("schema", tools.get("json_schema_2020_12_tool").get("inputSchema"))));
        }
        return dictated.isPresent()
                ? dictated.items()
                : tools.values().stream()
                        .map(tool ->
                                Json.object("name", tool.get("name"), "arguments", sample(tool.get("inputSchema"))))
                        .toList();
    }

    private static Json sample(Json schema) {
        Json values = Json.object();
        for (Map.Entry<String, Json> field : schema.get("properties").fields().entrySet()) {
            values = values.with(
                    field.getKey(), field.getValue().get("type").text().matches("number|integer") ? 2 : "text");
        }
        return values;
    }

    @Override
    public Optional<String> ask(String question, List<String> options) {
        return Optional.of(
                options.isEmpty()
                        ? question.replaceAll("(?s).*Or: |,.*", "")
                        : options.get(0).startsWith("(") ? "text" : options.get(0));
    }
}
