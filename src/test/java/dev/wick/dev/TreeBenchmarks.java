package dev.wick.dev;

import dev.wick.agent.UndoLog;
import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.os.Programs;
import dev.wick.os.file.Encoding;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.process.Shell;
import dev.wick.session.EventBus;
import dev.wick.session.Journal;
import dev.wick.testing.Await;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import dev.wick.tool.Arguments;
import dev.wick.tool.Prepared;
import dev.wick.tool.Tool;
import dev.wick.tool.search.GrepFiles;
import dev.wick.undo.Checkpoints;
import dev.wick.undo.scan.WatchedCommand;
import dev.wick.worktree.Checkout;
import dev.wick.worktree.Repository;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** What checkpoints and searches cost in a large tree, timed in process. */
final class TreeBenchmarks {
    private static final int SEARCHES = 7;
    private static final int COMMANDS = 21;
    private static final int THINKING_MILLIS = 300;

    private interface Work {
        void run() throws Exception;
    }

    private TreeBenchmarks() {}

    static void run(BiConsumer<String, String> row) throws Exception {
        try (Scratch small = tree(10_000, 100);
                Scratch large = tree(100_000, 10)) {
            commands(small, 0); // so that both trees are timed with compiled code
            double base = checkpoints(small, 10_000, row);
            double ratio = checkpoints(large, 100_000, row) / base;
            row.accept("A command in a warm tree of 100,000 files, against 10,000", "%.2f times".formatted(ratio));
            search(small, row);
        }
        tasks(row);
    }

    /** A task's start beside git's own, and what idle tasks take. */
    static void tasks(BiConsumer<String, String> row) throws Exception {
        try (Scratch scratch = tree(10_000, 20);
                ModelServer server = new ModelServer()) {
            Checkout.init(scratch);
            scratch.write("a.txt", "uncommitted\n");
            double[] plain = new double[5];
            double[] own = new double[5];
            for (int i = 0; i < own.length; i++) {
                String name = "t" + i;
                plain[i] = millis(() -> Checkout.sh(scratch, scratch.work, "git worktree add -q ../plain-" + name));
                own[i] = millis(() -> Repository.of(scratch.work, scratch.environment())
                        .task(name)
                        .open(new Cancellation()));
            }
            row.accept(
                    "A task's tree of 10,000 files, and `git worktree add`",
                    "%.0f and %.0f ms".formatted(median(own), median(plain)));
            List<String> megabytes = new ArrayList<>();
            try (Tmux tmux = Tmux.wick(scratch, server, 100, 30)) {
                for (int number = 1; number <= 3; number++) {
                    server.then(Script.bash("touch made"));
                    tmux.say("/task job " + number).see("job-" + number).see("$ touch made");
                    Await.pause(8000);
                    megabytes.add(String.valueOf(new Footprint(tmux.jvm()).residentMegabytes()));
                    tmux.press("Tab");
                }
                tmux.jvm().destroy(); // the open questions would keep it alive
            }
            row.accept(
                    "Resident memory with one, two and three such tasks that wait",
                    String.join(", ", megabytes) + " MB");
        }
    }

    static Scratch tree(int files, int lines) {
        Scratch scratch = new Scratch();
        scratch.write(".gitignore", "*.log\nbuild/\n/dist\n");
        for (int i = 0; i < files; i++) {
            scratch.write(
                    "m" + i / 1000 + "/p" + i / 20 + "/File" + i + ".java",
                    ("    int value" + i + " = compute(input, options); // an ordinary line\n").repeat(lines));
        }
        return scratch;
    }

    /** In milliseconds: the snapshot of a new workspace, a command, undo's part of that, and the snapshot of a later turn. */
    private record Times(double first, double command, double checkpoint, double later) {}

    private static double checkpoints(Scratch scratch, int files, BiConsumer<String, String> row) throws Exception {
        Times times = commands(scratch, THINKING_MILLIS);
        row.accept(
                "A command in a warm tree, %,d files".formatted(files),
                "%.1f ms, of which %.1f ms for undo".formatted(times.command(), times.checkpoint()));
        row.accept(
                "Snapshot while the model thinks, %,d files".formatted(files),
                "%.0f ms; the first, %.0f ms".formatted(times.later(), times.first()));
        row.accept(
                "Disk for the checkpoints of %,d files".formatted(files),
                "%d MB for %d MB of content"
                        .formatted(
                                megabytes(scratch, "du -sk ../../store"),
                                megabytes(scratch, "find . -type f -exec cat {} + | wc -c") / 1024));
        return times.command();
    }

    private static Times commands(Scratch scratch, int thinkingMillis) throws Exception {
        SafeFiles.deleteTree(scratch.root.resolve("store"));
        Cancellation never = new Cancellation();
        try (EventBus bus = new EventBus(new Journal(scratch.root.resolve("logs/" + thinkingMillis), scratch.work));
                Shell shell = new Shell(scratch.work, scratch.environment(), Optional.empty(), Encoding.UNNAMED);
                Checkpoints checkpoints = new Checkpoints(
                        scratch.workspace(),
                        scratch.environment(),
                        scratch.root.resolve("store/w"),
                        new UndoLog(bus))) {
            WatchedCommand command =
                    new WatchedCommand("echo 1 >>steps", List.of(), List.of(scratch.work.resolve("steps")));
            Work snapshot = () -> checkpoints.beforeCommand("main", command, never);
            double first = millis(snapshot);
            checkpoints.endTurn(0, never);
            double later = millis(
                    () -> checkpoints.beforeCommand("main", command, never).finish(never));
            double[] whole = new double[COMMANDS];
            double[] undo = new double[COMMANDS];
            for (int i = 0; i < COMMANDS; i++) {
                Await.pause(thinkingMillis);
                long start = System.nanoTime();
                Checkpoints.Recording recording = checkpoints.beforeCommand("main", command, never);
                double own = millis(() -> shell.run(command.line(), Duration.ofMinutes(1), never, text -> {}));
                recording.finish(never);
                whole[i] = (System.nanoTime() - start) / 1e6;
                undo[i] = whole[i] - own;
            }
            return new Times(first, median(whole), median(undo), later);
        }
    }

    /** The first number that the command prints is in kilobytes. */
    private static long megabytes(Scratch scratch, String command) {
        List<String> shell = List.of("sh", "-c", "cd \"$0\" && " + command, scratch.work.toString());
        String output = Programs.run(scratch.environment(), shell, "", Duration.ofMinutes(1))
                .output();
        return Long.parseLong(output.strip().split("\\s", -1)[0]) / 1024;
    }

    private static void search(Scratch scratch, BiConsumer<String, String> row) throws Exception {
        Tool grep = new GrepFiles(scratch.workspace(), scratch.environment());
        for (String pattern : List.of("value777 =", "value7[0-9]7x+", "[qz]{2}[0-9]")) {
            List<String> times = new ArrayList<>();
            times.add(median(() -> grep.prepare(Arguments.parse(
                            grep.spec(), Json.object("pattern", pattern).toString()))
                    .body()
                    .run(Prepared.Context.detached(path -> false))));
            for (List<String> peer : List.of(
                    List.of("grep", "-rE", pattern, scratch.work.toString()),
                    List.of("rg", pattern, scratch.work.toString()))) {
                times.add(median(() -> Programs.run(scratch.environment(), peer, "", Duration.ofMinutes(1))));
            }
            row.accept("Search for `" + pattern + "`: built in, `grep -r`, `rg`", String.join(", ", times) + " ms");
        }
    }

    private static String median(Work work) throws Exception {
        double[] times = new double[SEARCHES];
        for (int i = 0; i < SEARCHES; i++) {
            times[i] = millis(work);
        }
        return "%.0f".formatted(median(times));
    }

    private static double median(double[] times) {
        Arrays.sort(times);
        return times[times.length / 2];
    }

    private static double millis(Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e6;
    }
}
