package dev.wick.mcp;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.mcp.transport.Caller;
import dev.wick.mcp.transport.Client;
import dev.wick.mcp.transport.McpException;
import dev.wick.mcp.transport.ServerContext;
import dev.wick.os.Environment;
import dev.wick.protocol.Secrets;
import dev.wick.testing.Browser;
import dev.wick.tool.Prepared;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plays the model and the user for the conformance suite: it calls a scenario's tools through wick's client, and accepts every default. */
public final class ConformanceClient implements Prepared.Person, SignIn.Person {
    /** The suite lets a client ask this often for a scope that is never enough. */
    private static final int MAX_SIGN_INS = 3;

    private static final Json CONTEXT =
            Json.parseOrAbsent(System.getenv().getOrDefault("MCP_CONFORMANCE_CONTEXT", "{}"));

    private String redirect = "";

    public static void main(String[] arguments) throws McpException {
        Environment environment = new Environment(Map.of("HOME", System.getenv("HOME")));
        ServerContext surroundings =
                new ServerContext(Path.of("."), environment, environment, new Secrets(Map.of()), System.err::println);
        Json oauth = Json.object(
                "clientId", CONTEXT.get("client_id"),
                "clientSecret", CONTEXT.get("client_secret"),
                "clientMetadataUrl", "https://conformance-test.local/client-metadata.json");
        Json entry = Json.object("url", arguments[0], "oauth", oauth);
        for (int signIns = 0; isToldToSignIn(entry, surroundings) && signIns < MAX_SIGN_INS; signIns++) {
            new SignIn("suite", entry, surroundings).login(new ConformanceClient(), new Cancellation());
        }
    }

    /** Makes the scenario's calls. */
    private static boolean isToldToSignIn(Json entry, ServerContext surroundings) throws McpException {
        try (Server server = new Server("suite", entry, surroundings)) {
            server.start();
            server.awaitStart(new Cancellation());
            String failures = server.report().failure().english();
            if (failures.contains("mcp login suite")) {
                return true;
            }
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
                    failures += e.getMessage();
                }
            }
            return failures.contains("mcp login suite");
        }
    }

    @Override
    public void show(String address) {
        redirect = Browser.redirectOf(address);
    }

    @Override
    public Optional<String> paste(Phrase advice, Cancellation over) {
        String pasted = redirect;
        redirect = "";
        return pasted.isEmpty() ? Optional.empty() : Optional.of(pasted);
    }

    private static List<Json> callsFor(Map<String, Json> tools) {
        Json dictated = CONTEXT.get("toolCalls");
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
    public Optional<String> ask(Phrase words, List<String> options) {
        String question = words.english();
        return Optional.of(
                options.isEmpty()
                        ? question.replaceAll("(?s).*Or: |,.*", "")
                        : options.get(0).startsWith("(") ? "text" : options.get(0));
    }
}
