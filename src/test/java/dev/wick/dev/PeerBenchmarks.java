package dev.wick.dev;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Hashes;
import dev.wick.base.Json;
import dev.wick.os.Environment;
import dev.wick.os.Programs;
import dev.wick.testing.Await;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import dev.wick.worktree.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** wick beside those agents of {@code agents.json} that are on PATH. Each gets an empty home folder, and only a server on loopback. */
final class PeerBenchmarks {
    private static final int RUNS = 5;
    private static final int BILL_STEPS = 300;

    private record Agent(String name, Path program, Json entry) {
        Script command(String line) {
            return Script.call(entry.get("tool").text(), entry.get("argument").text(), line);
        }

        /** Writes its settings, and returns its command line. It has a task if it is headless. */
        List<String> setUp(Scratch scratch, ScriptedModel server, String model, boolean isHeadless) {
            Json filled = Json.parseOrAbsent(entry.toString()
                    .replace("$URL", server.url())
                    .replace("$MODEL", model)
                    .replace("$VENDOR", model.split("-", -1)[0])
                    .replace("$WORK", scratch.work.toString()));
            filled.get("variables")
                    .fields()
                    .forEach((variable, value) -> scratch.variables.put(variable, value.text()));
            filled.get("files")
                    .fields()
                    .forEach((file, content) -> scratch.write(
                            "../" + file,
                            content.isArray()
                                    ? String.join("\n", content.items(Json::text)) + "\n"
                                    : content.toString()));
            scratch.variables.put(
                    "XDG_CACHE_HOME",
                    Path.of("target/test-cache").toAbsolutePath().toString());
            List<String> line = new ArrayList<>(List.of(program.toString()));
            line.addAll(isHeadless ? filled.get("headless").items(Json::text) : List.of());
            line.addAll(filled.get("flags").items(Json::text));
            line.addAll(isHeadless ? List.of("Do the task.") : List.of());
            return line;
        }

        /** Returns the milliseconds that it took. */
        double runHeadless(Scratch scratch, ScriptedModel server, String model) {
            List<String> line = new ArrayList<>(
                    List.of("sh", "-c", "cd \"$0\" && exec \"$@\" </dev/null", scratch.work.toString()));
            line.addAll(setUp(scratch, server, model, true));
            long start = System.nanoTime();
            Programs.Result result = Programs.run(scratch.environment(), line, "", Duration.ofMinutes(20));
            assertThat(result.status()).as(name + ": " + result.errors()).isZero();
            return (System.nanoTime() - start) / 1e6;
        }
    }

    private PeerBenchmarks() {}

    static void run() throws Exception {
        System.out.println(
                "| | Bill on GLM | Bill on DeepSeek | One-shot ms | Step ms | Request KB | First frame ms | Idle MB |\n|---|---|---|---|---|---|---|---|");
        Json table = Json.parseRelaxed(Files.readString(Path.of("src/test/resources/agents.json")));
        for (Map.Entry<String, Json> entry : table.fields().entrySet()) {
            Optional<Path> program = entry.getKey().equals("wick")
                    ? Optional.of(Path.of(Tmux.LAUNCHER))
                    : new Environment(System.getenv()).program(entry.getKey());
            if (program.isPresent()) {
                Agent agent = new Agent(entry.getKey(), program.get(), entry.getValue());
                double[] start = medians(agent);
                System.out.printf(
                        "| %s | $%.2f | $%.2f | %.0f | %.0f | %.1f | %.0f | %.0f |%n",
                        agent.name(),
                        bill(agent, "glm-5.4", 1.4, 0.26, 4.4),
                        bill(agent, "deepseek-flash", 0.3, 0.006, 1.2),
                        start[0],
                        step(agent),
                        start[1],
                        start[2],
                        start[3]);
            }
        }
    }

    private static Scratch repository() {
        Scratch scratch = new Scratch();
        Checkout.init(scratch);
        return scratch;
    }

    /** The one-shot, its request, the first frame and the idle memory. A first round warms the caches, and does not count. */
    private static double[] medians(Agent agent) throws IOException {
        double[][] rounds = new double[RUNS + 1][];
        for (int round = 0; round <= RUNS; round++) {
            AtomicInteger largest = new AtomicInteger();
            try (Scratch scratch = repository();
                    ScriptedModel server = new ScriptedModel(request -> {
                        largest.accumulateAndGet(request.length, Math::max);
                        return Script.say("Done.");
                    })) {
                double oneShot = agent.runHeadless(scratch, server, "glm-5.4");
                try (Tmux tmux = new Tmux(scratch, 100, 30, agent.setUp(scratch, server, "glm-5.4", false))) {
                    long start = System.nanoTime();
                    tmux.see("glm-5.4");
                    double frame = (System.nanoTime() - start) / 1e6;
                    Await.pause(round == 0 ? 10_000 : 2000);
                    rounds[round] = new double[] {
                        oneShot,
                        largest.get() / 1000.0,
                        frame,
                        Footprint.allOf(scratch).stream()
                                .mapToDouble(Footprint::proportionalMegabytes)
                                .sum()
                    };
                }
            }
        }
        return IntStream.range(0, 4)
                .mapToDouble(column -> Stream.of(rounds)
                        .skip(1)
                        .mapToDouble(round -> round[column])
                        .sorted()
                        .toArray()[RUNS / 2])
                .toArray();
    }

    private static double step(Agent agent) throws IOException {
        AtomicInteger steps = new AtomicInteger();
        try (Scratch scratch = TreeBenchmarks.tree(10_000, 10);
                ScriptedModel server = new ScriptedModel(request -> {
                    Await.pause(300);
                    return isAside(Json.parseOwn(new String(request, UTF_8))) || steps.incrementAndGet() > 20
                            ? Script.say("Done.")
                            : agent.command("echo " + steps + " >> notes.txt");
                })) {
            Checkout.init(scratch);
            agent.runHeadless(scratch, server, "glm-5.4");
            return server.stepMillis(12);
        }
    }

    /** Such as a request for a title or a summary. */
    private static boolean isAside(Json request) {
        List<Json> messages = request.get("messages").or(request.get("input")).items();
        Json last = messages.get(messages.size() - 1);
        return request.get("tools").items().isEmpty()
                || (messages.size() > 5
                        && last.get("role").text().equals("user")
                        && last.toString().toLowerCase(Locale.ROOT).contains("summar"));
    }

    /** The prices are dollars for a million tokens. A token is four bytes, and a request is cached as far as an earlier one was the same. */
    private static double bill(Agent agent, String model, double fresh, double cached, double output)
            throws IOException {
        Set<String> prefixes = new HashSet<>();
        DoubleAdder dollars = new DoubleAdder();
        AtomicInteger steps = new AtomicInteger();
        try (Scratch scratch = repository();
                ScriptedModel server = new ScriptedModel(bytes -> {
                    Json request = Json.parseOwn(new String(bytes, UTF_8));
                    List<Json> parts = new ArrayList<>(List.of(request.get("tools"), request.get("instructions")));
                    parts.addAll(
                            request.get("messages").or(request.get("input")).items());
                    String chain = "";
                    for (Json part : parts) {
                        byte[] text = part.toString().getBytes(UTF_8);
                        chain = Hashes.sha256((chain + Hashes.sha256(text)).getBytes(UTF_8));
                        dollars.add(text.length / 4.0 * (prefixes.add(chain) ? fresh : cached) / 1e6);
                    }
                    boolean isAside = isAside(request);
                    dollars.add((isAside ? 1500 : 200) * output / 1e6);
                    return isAside || steps.incrementAndGet() > BILL_STEPS
                            ? Script.say("Each file was read in order. ".repeat(5))
                            : agent.command("cat f" + steps + ".txt");
                })) {
            Random sizes = new Random(1);
            for (int file = 1; file <= BILL_STEPS; file++) {
                scratch.write(
                        "f" + file + ".txt",
                        IntStream.range(0, 40 + sizes.nextInt(240))
                                .mapToObj(n ->
                                        "total = total + weight(" + sizes.nextInt(1_000_000) + ", options) // a line\n")
                                .collect(Collectors.joining()));
            }
            agent.runHeadless(scratch, server, model);
            assertThat(steps.get()).as(agent.name() + "'s steps").isGreaterThan(BILL_STEPS);
            return dollars.sum();
        }
    }
}
