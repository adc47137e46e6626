package dev.wick.agent.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Json;
import dev.wick.base.JsonException;
import dev.wick.testing.Cli;
import dev.wick.testing.FakeMcp;
import dev.wick.testing.Script;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Plays the slips of scripted-slips.json. It measures wick, not any model. */
public final class SlipBenchmark {
    private static final Json DATA = load();

    private SlipBenchmark() {}

    /** How many slips cost an extra request, and which. */
    public static String summary() {
        List<String> costly =
                names().stream().filter(name -> costOf(name).isPresent()).toList();
        return costly.size() + " of " + names().size() + (costly.isEmpty() ? "" : ": " + String.join("; ", costly));
    }

    static List<String> names() {
        return List.copyOf(DATA.get("slips").fields().keySet());
    }

    static Optional<String> costOf(String name) {
        return costOf(DATA.get("slips").get(name));
    }

    /** Why the model would have to try again; empty if its one reply did what it meant. */
    static Optional<String> costOf(Json slip) {
        try (Cli cli = new Cli()) {
            DATA.get("files").fields().forEach((name, content) -> cli.scratch.write(name, content.text()));
            if (slip.get("call").first().text().startsWith("mcp__")) {
                Json server = FakeMcp.entry()
                        .with(
                                "env",
                                Json.object(
                                        "PROPERTIES", DATA.get("mcpProperties").toString()));
                cli.scratch.write(
                        "../.config/wick/config.json",
                        Json.object("mcpServers", Json.object("fake", server)).toString());
            }
            cli.server.thenRaw(streamOf(slip)).then(Script.say("Finished."));
            Cli.Result run = cli.deepseek("--yolo", "go");
            List<String> results = cli.server.results();
            if (run.status() != 0 || cli.server.count() != 2 || results.size() != 1) {
                return Optional.of(cli.server.count() + " requests gave " + results + "\n" + run.err());
            }
            boolean filesAreRight = slip.get("files").fields().entrySet().stream()
                    .allMatch(file -> cli.scratch
                            .read(file.getKey())
                            .equals(file.getValue().text()));
            return filesAreRight && results.get(0).contains(slip.get("result").text())
                    ? Optional.empty()
                    : Optional.of(results.get(0));
        }
    }

    private static String streamOf(Json slip) {
        if (slip.get("deltas").isPresent()) {
            Json[] chunks = slip.get("deltas")
                    .items(delta -> Json.object("choices", List.of(Json.object("delta", delta))))
                    .toArray(Json[]::new);
            return Script.events(chunks) + Script.events(Script.finish("tool_calls")) + "data: [DONE]\n\n";
        }
        Script reply = Script.say(slip.get("text").text())
                .thinking(slip.get("thinking").text());
        if (slip.get("call").isPresent()) {
            Json arguments = slip.get("call").items().get(1);
            reply = reply.andRawCall(slip.get("call").first().text(), arguments.text(arguments.toString()));
        }
        return reply.stream("/chat/completions");
    }

    private static Json load() {
        try (InputStream in = SlipBenchmark.class.getResourceAsStream("/scripted-slips.json")) {
            return Json.parseRelaxed(new String(in.readAllBytes(), UTF_8));
        } catch (IOException | JsonException e) {
            throw new AssertionError(e);
        }
    }
}
