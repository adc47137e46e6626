package dev.wick.dev;

import static java.util.stream.Collectors.joining;

import dev.wick.agent.call.SlipBenchmark;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.front.tui.FrameCost;
import dev.wick.front.tui.SlowLink;
import dev.wick.protocol.Event;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Usage;
import dev.wick.session.EventBus;
import dev.wick.session.SessionStore;
import dev.wick.testing.Await;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;

/** Measures the built wick and prints the table in docs/performance.md. Linux only; needs tmux. */
public final class Benchmarks {
    private static final int RUNS = 5;
    private static final String SECTION = """
        ### Part %1$d

        Each **worker** takes one job from the queue, so `drain_%1$d()` never holds two locks at a time. A job that
        fails goes back with its error, and the caller chooses when to give up. 失败的任务会回到队列。

        - take the oldest job from the queue
        - run it, and record result %1$d in the journal

        ```python
        def drain_%1$d(queue):
            return Result(queue.take(), attempt=%1$d)
        ```

        """;

    private Benchmarks() {}

    public static void main(String[] arguments) throws Exception {
        switch (String.join(" ", arguments)) {
            case "peers" -> PeerBenchmarks.run();
            case "growth" -> GrowthBenchmarks.run();
            case "trees" -> TreeBenchmarks.run(Benchmarks::row);
            case "tasks" -> TreeBenchmarks.tasks(Benchmarks::row);
            case "resume" -> resume();
            default -> alone();
        }
    }

    private static void resume() throws Exception {
        for (int events : List.of(1000, 10_000, 100_000)) {
            resume(events);
        }
    }

    private static void alone() throws Exception {
        System.out.println("| Measure | Result |\n|---|---|");
        startUp();
        traffic();
        for (int lines : List.of(100, 100_000)) {
            double[] millis = FrameCost.ofKeys(lines);
            row(
                    "Key to frame, %,d lines of transcript".formatted(lines),
                    "%.2f ms; 99th percentile %.2f ms"
                            .formatted(millis[millis.length / 2], millis[millis.length * 99 / 100]));
        }
        resume();
        memory();
        newSessions();
        row("Three sub-agents that each wait 2 s", SubAgentBenchmark.millis() + " ms");
        row("Scripted slips that cost an extra request", SlipBenchmark.summary());
        SessionBenchmarks.run(Benchmarks::row);
        TreeBenchmarks.run(Benchmarks::row);
        row("Jar, without the JRE", "%.2f MB".formatted(Files.size(Path.of("target/wick.jar")) / 1e6));
    }

    private static void startUp() throws Exception {
        try (Scratch scratch = new Scratch();
                ModelServer server = new ModelServer()) {
            Tmux.wick(scratch, server, 100, 30).close();
            File cache = new File(scratch.variables.get("XDG_CACHE_HOME"), "wick");
            Await.until(
                    () -> Stream.of(cache.list()).noneMatch(name -> name.endsWith(".work")),
                    () -> "the class-data archive");
            row("First frame", timeToSee(scratch, server, "deepseek-flash") + " ms");
        }
    }

    private static void traffic() throws Exception {
        String reply = IntStream.range(0, 24).mapToObj(SECTION::formatted).collect(joining()) + "FINISHED";
        try (Scratch scratch = new Scratch();
                ModelServer server = new ModelServer();
                Tmux tmux = Tmux.wick(scratch, server, 100, 30)) {
            Footprint jvm = new Footprint(tmux.jvm());
            Await.pause(3000);
            double settled = jvm.cpuMillis();
            Await.pause(10_000);
            row("CPU while idle", "%.2f%% of a core".formatted((jvm.cpuMillis() - settled) / 100));
            row("Resident memory while idle", jvm.residentMegabytes() + " MB");
            double idle = jvm.cpuMillis();
            String stream = Script.say(reply).stream("/chat");
            server.then(new MockResponse.Builder()
                    .body(stream)
                    .headersDelay(6, TimeUnit.SECONDS)
                    .throttleBody(stream.length() / 2000, 5, TimeUnit.MILLISECONDS));
            tmux.say("go").see("working 1s");
            row("Written while waiting for the model", bytesIn(tmux, 4000) / 4 + " bytes a second");
            long before = tmux.bytesWritten();
            tmux.see("FINISHED");
            Await.pause(1000);
            row(
                    "Written for a reply of %,d characters over 10 s".formatted(reply.length()),
                    "%.1f KB".formatted((tmux.bytesWritten() - before) / 1e3));
            row("CPU for that reply, the first of the run", "%.2f s".formatted((jvm.cpuMillis() - idle) / 1000));
            row("Resident memory after it", jvm.residentMegabytes() + " MB");
            double warm = jvm.cpuMillis();
            server.then(new MockResponse.Builder()
                    .body(stream)
                    .throttleBody(stream.length() / 2000, 5, TimeUnit.MILLISECONDS));
            tmux.say("again").see("Esc stops");
            Await.until(() -> !tmux.screen().contains("Esc stops"), tmux::screen);
            row("CPU for a second such reply", "%.2f s".formatted((jvm.cpuMillis() - warm) / 1000));
            row("Written in 3 s of idling", bytesIn(tmux, 3000) + " bytes");
        }
        for (int speed : List.of(1_000_000, 1000)) {
            row("That reply over a link of %,d bytes a second".formatted(speed), SlowLink.describe(reply, speed));
        }
    }

    private static void resume(int events) throws Exception {
        try (Scratch scratch = new Scratch();
                ModelServer server = new ModelServer()) {
            try (EventBus bus = new EventBus(
                    new SessionStore(scratch.environment().stateFolder().resolve("sessions"), scratch.work).create())) {
                bus.publish(new Event.TurnStarted());
                for (int step = 0; bus.lastSeq() < events; step++) {
                    String id = "call_" + step;
                    List<Part> parts = List.of(
                            new Part.Reasoning("Some thought. ".repeat(15), Json.ABSENT),
                            new Part.Text("Step " + step),
                            new Part.Call(id, "bash", "{\"command\":\"make\"}", Json.ABSENT));
                    Stream.of(
                                    new Event.Replied(new Message.Assistant("", parts), Stop.COMPLETE, Usage.NONE, 0),
                                    new Event.ToolCalled(id, "bash", "make", Preview.text("make")),
                                    new Event.ToolStarted(id, Phrase.plain("you"), false, false),
                                    new Event.ToolFinished(
                                            new Message.ToolResult(
                                                    id, "a line of output\n".repeat(60), List.of(), false),
                                            Event.ToolFinished.Status.DONE,
                                            Phrase.NONE,
                                            1))
                            .forEach(bus::publish);
                }
                bus.publish(new Event.TurnEnded(Event.TurnEnded.Outcome.DONE, Phrase.plain("THE END")));
            }
            row(
                    "Launch to a resumed screen, and to its status line, %,d events (%.0f MB)"
                            .formatted(events, Files.size(scratch.logs().get(0)) / 1e6),
                    timeToSee(scratch, server, "THE END", "-c") + " and "
                            + timeToSee(scratch, server, "deepseek-flash", "-c") + " ms");
        }
    }

    private static void memory() throws Exception {
        try (Scratch scratch = new Scratch();
                ModelServer server = new ModelServer()) {
            scratch.configure("{'models': {'deepseek-flash': {'contextWindow': 128000, 'maxOutput': 8000}}}");
            scratch.write("big", "a line of a large source file\n".repeat(6000));
            for (int step = 1; step < 3000; step++) {
                String stream = Script.say("Step " + step)
                        .thinking("hm")
                        .andCall("read_file", "path", "big", "offset", step, "limit", 500)
                        .stream("/chat");
                server.thenRaw(stream.replace("\"prompt_tokens\":100", "\"prompt_tokens\":0"));
            }
            try (Tmux tmux = Tmux.wick(scratch, server, 100, 30, "--max-turns", "2100", "go")) {
                Footprint jvm = new Footprint(tmux.jvm());
                List<String> readings = new ArrayList<>();
                for (int step = 100; step <= 2000; step += 100) {
                    int wanted = step;
                    Await.until(() -> server.count() >= wanted, tmux::screen);
                    if (step % 500 == 0) {
                        readings.add(String.valueOf(jvm.residentMegabytes()));
                    }
                }
                row("Resident memory after 500, 1,000, 1,500 and 2,000 steps", String.join(", ", readings) + " MB");
                tmux.jvm().destroy(); // its turn would go on without the screen
            }
        }
    }

    /** As on a phone, where a session has the most threads. Each session runs one command before it is left. */
    static void newSessions() throws Exception {
        try (Scratch scratch = new Scratch();
                ModelServer server = new ModelServer()) {
            scratch.variables.put("TERMUX_VERSION", "0.118");
            try (Tmux tmux = Tmux.wick(scratch, server, 100, 30, "--yolo")) {
                Footprint jvm = new Footprint(tmux.jvm());
                List<String> megabytes = new ArrayList<>();
                List<String> threads = new ArrayList<>();
                for (int count = 1; count <= 200; count++) {
                    String reply = "Reply " + count + ".";
                    server.then(Script.bash("echo hello"), Script.say(reply));
                    tmux.say("go").see(reply);
                    Await.until(() -> !tmux.screen().contains("Esc stops"), tmux::screen);
                    tmux.say("/new");
                    Await.until(() -> !tmux.screen().contains(reply), tmux::screen);
                    if (count % 50 == 0) {
                        megabytes.add(String.valueOf(jvm.residentMegabytes()));
                        threads.add(String.valueOf(jvm.threads()));
                    }
                }
                row("Resident memory after 50, 100, 150 and 200 times `/new`", String.join(", ", megabytes) + " MB");
                row("Threads at the same moments", String.join(", ", threads));
            }
        }
    }

    /** The median, from starting the launcher until tmux shows {@code text}. */
    private static long timeToSee(Scratch scratch, ModelServer server, String text, String... arguments)
            throws IOException {
        long[] millis = new long[RUNS];
        for (int i = 0; i < RUNS; i++) {
            try (Tmux tmux = new Tmux(scratch, 100, 30, Tmux.command(server, arguments))) {
                long start = System.nanoTime();
                tmux.see(text);
                millis[i] = (System.nanoTime() - start) / 1_000_000;
                tmux.press("C-d").exitStatus();
            }
        }
        Arrays.sort(millis);
        return millis[RUNS / 2];
    }

    private static long bytesIn(Tmux tmux, long millis) {
        long before = tmux.bytesWritten();
        Await.pause(millis);
        return tmux.bytesWritten() - before;
    }

    private static void row(String measure, String result) {
        System.out.println("| " + measure + " | " + result + " |");
    }
}
