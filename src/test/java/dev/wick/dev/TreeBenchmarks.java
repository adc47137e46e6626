package dev.wick.dev;

import dev.wick.agent.UndoLog;
import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.os.Environment;
import dev.wick.os.process.Programs;
import dev.wick.session.EventBus;
import dev.wick.session.Journal;
import dev.wick.testing.Scratch;
import dev.wick.tool.Arguments;
import dev.wick.tool.Prepared;
import dev.wick.tool.Tool;
import dev.wick.tool.search.GrepFiles;
import dev.wick.undo.Checkpoints;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** What checkpoints and searches cost in a large tree, timed in process. */
final class TreeBenchmarks {
    private static final int RUNS = 7;

    private interface Work {
        void run() throws Exception;
    }

    private TreeBenchmarks() {}

    static void run(BiConsumer<String, String> row) throws Exception {
        for (int files : List.of(10_000, 100_000)) {
            try (Scratch scratch = new Scratch();
                    EventBus bus = new EventBus(new Journal(scratch.root.resolve("log"), scratch.work))) {
                scratch.write(".gitignore", "*.log\nbuild/\n/dist\n");
                for (int i = 0; i < files; i++) {
                    scratch.write(
                            "m" + i / 1000 + "/p" + i / 20 + "/File" + i + ".java",
                            ("    int value" + i + " = compute(input, options); // an ordinary line\n")
                                    .repeat(files == 10_000 ? 100 : 10));
                }
                Checkpoints checkpoints = new Checkpoints(
                        scratch.workspace(), scratch.environment(), scratch.root.resolve("store/w"), new UndoLog(bus));
                Cancellation never = new Cancellation();
                Runnable step = () -> checkpoints
                        .beforeCommand("main", new Checkpoints.Command("", List.of()), never)
                        .finish(never);
                long first = millis(step::run);
                row.accept(
                        "Checkpoint around a command, %,d files".formatted(files),
                        "%d ms; the first, %d ms".formatted(median(step::run), first));
                if (files == 10_000) {
                    search(scratch, row);
                }
            }
        }
    }

    private static void search(Scratch scratch, BiConsumer<String, String> row) throws Exception {
        Environment withoutRipgrep = scratch.environment().without(List.of("PATH"));
        for (String pattern : List.of("value777 =", "value7[0-9]7x+", "[qz]{2}[0-9]")) {
            List<String> times = new ArrayList<>();
            for (Environment environment : List.of(withoutRipgrep, scratch.environment())) {
                Tool grep = new GrepFiles(scratch.workspace(), environment);
                times.add(median(() -> grep.prepare(Arguments.parse(
                                        grep.spec(),
                                        Json.object("pattern", pattern).toString()))
                                .body()
                                .run(Prepared.Context.detached(path -> false)))
                        + "");
            }
            for (List<String> peer : List.of(
                    List.of("grep", "-rE", pattern, scratch.work.toString()),
                    List.of("rg", pattern, scratch.work.toString()))) {
                times.add(median(() -> Programs.run(scratch.environment(), peer, "", Duration.ofMinutes(1))) + "");
            }
            row.accept(
                    "Search for `" + pattern + "`: built in, with ripgrep, `grep -r`, `rg`",
                    String.join(", ", times) + " ms");
        }
    }

    private static long median(Work work) throws Exception {
        long[] times = new long[RUNS];
        for (int i = 0; i < RUNS; i++) {
            times[i] = millis(work);
        }
        Arrays.sort(times);
        return times[RUNS / 2];
    }

    private static long millis(Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1_000_000;
    }
}
