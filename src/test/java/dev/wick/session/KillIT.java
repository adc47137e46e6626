package dev.wick.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.testing.Cli;
import dev.wick.testing.Dice;
import dev.wick.testing.Fuzz;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Kills the shipped wick with SIGKILL in the middle of a task, {@code -Dkills} times, and looks at what is left. */
class KillIT {
    private static final int KILLS = Integer.getInteger("kills", 20);
    private static final int KILLED = 128 + 9;

    /** So long that writing it takes a while. */
    private static final String FILLER = "a line that stays as it is\n".repeat(60_000);

    private static final String NOTES = "笔记 notes\n".repeat(100);

    /** A call, and what {@code file} holds after it. */
    private record Step(Script call, String file, String content) {}

    private static final Map<String, String> AT_FIRST =
            Map.of("big.txt", "one\n" + FILLER, "linked.txt", "one\n" + FILLER, "old.txt", NOTES + NOTES);

    private static final List<Step> STEPS = List.of(
            edit("big.txt", "one", "a longer second"),
            write("new.txt", NOTES),
            edit("linked.txt", "one", "2"),
            new Step(Script.call("read_file", "path", "old.txt"), "old.txt", NOTES + NOTES),
            write("old.txt", NOTES),
            edit("big.txt", "a longer second", "3"));

    /** From the start to the first request, from each request to the next, and from the last to the exit. */
    private final List<Long> stageNanos = new ArrayList<>();

    private final Map<String, Integer> tally = new TreeMap<>();

    private static Step edit(String file, String from, String to) {
        return new Step(
                Script.call("edit_file", "path", file, "old_string", from + "\n", "new_string", to + "\n"),
                file,
                to + "\n" + FILLER);
    }

    private static Step write(String file, String content) {
        return new Step(Script.call("write_file", "path", file, "content", content), file, content);
    }

    /** "" if the file does not exist by then. */
    private static String contentAfter(int steps, String file) {
        return STEPS.subList(0, Math.min(steps, STEPS.size())).stream()
                .filter(step -> step.file().equals(file))
                .map(Step::content)
                .reduce(AT_FIRST.getOrDefault(file, ""), (earlier, later) -> later);
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void afterAKillAtAnyMomentTheLogResumesAndNoFileIsTorn() throws Exception {
        runUndisturbed();
        Fuzz.check(KILLS, dice -> {
            boolean killed = false;
            while (!killed) { // a run that ends before its moment comes is no kill
                try (Cli cli = new Cli();
                        ModelServer server = new ModelServer()) {
                    killed = kill(start(cli.scratch, server), server, cli.scratch, dice);
                    if (killed) {
                        checkResuming(cli, server);
                    }
                }
            }
        });
        System.out.println(KILLS + " kills: " + tally);
    }

    private void runUndisturbed() throws Exception {
        try (Scratch scratch = new Scratch();
                ModelServer server = new ModelServer()) {
            Process wick = start(scratch, server);
            for (int stage = 0; stage <= STEPS.size() + 1; stage++) {
                long start = System.nanoTime();
                int requests = stage;
                watch(wick, () -> server.count() > requests);
                stageNanos.add(System.nanoTime() - start);
            }
            assertThat(wick.waitFor()).as(scratch.read("../output")).isZero();
            checkFiles(scratch, STEPS.size());
        }
    }

    private static Process start(Scratch scratch, ModelServer server) throws IOException {
        AT_FIRST.forEach(scratch::write);
        Files.createLink(scratch.home.resolve("link"), scratch.work.resolve("linked.txt"));
        STEPS.forEach(step -> server.then(step.call()));
        server.then(Script.say("DONE"));
        scratch.variables.put("JAVA_HOME", System.getProperty("java.home"));
        scratch.variables.put(
                "XDG_CACHE_HOME", Path.of("target/test-cache").toAbsolutePath().toString());
        return scratch.environment()
                .child(Tmux.command(server, "--yolo", "go"))
                .directory(scratch.work.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(scratch.home.resolve("output").toFile())
                .start();
    }

    /**
     * The moment is counted from a request, so that it falls in the same stage on any machine. Writing is a small part
     * of a stage, so half of the kills there wait for it to begin. Headless, the launcher's process is the JVM.
     */
    private boolean kill(Process wick, ModelServer server, Scratch scratch, Dice dice) throws InterruptedException {
        try {
            int stage = dice.below(stageNanos.size());
            watch(wick, () -> server.count() >= stage);
            if (stage >= 1 && stage <= STEPS.size() && dice.oneIn(2)) {
                List<String> before = listing(scratch);
                watch(wick, () -> !listing(scratch).equals(before));
                LockSupport.parkNanos(dice.below(2_000_000));
            } else {
                LockSupport.parkNanos(stageNanos.get(stage) * dice.below(1000) / 1000);
            }
        } finally {
            wick.destroyForcibly();
        }
        assertThat(wick.waitFor()).as(scratch.read("../output")).isIn(0, KILLED);
        return wick.exitValue() == KILLED;
    }

    private static void watch(Process wick, BooleanSupplier until) {
        while (wick.isAlive()
                && !until.getAsBoolean()
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(100_000);
        }
    }

    private static List<String> listing(Scratch scratch) {
        return Stream.of(scratch.work.toFile().listFiles())
                .map(file -> file.getName() + " " + file.length())
                .sorted()
                .toList();
    }

    private void checkResuming(Cli cli, ModelServer killed) throws IOException {
        count("left a temporary file", !leftovers(cli.scratch, ".tmp").isEmpty());
        count("came before there was a log", cli.scratch.logs().isEmpty());
        if (cli.scratch.logs().isEmpty()) {
            assertThat(killed.count()).as("requests that no log tells of").isZero();
            checkFiles(cli.scratch, 0);
            return;
        }
        cli.server.then(write("later.txt", NOTES).call(), Script.say("RESUMED"));
        Cli.Result resumed = cli.deepseek("-c", "--yolo", "go on");
        assertThat(resumed.status()).as(resumed.err()).isZero();
        assertThat(resumed.out()).isEqualTo("RESUMED\n");
        assertThat(cli.scratch.logs()).hasSize(1);
        List<Json> sent =
                killed.count() == 0 ? List.of() : killed.last().get("messages").items();
        List<Json> sentAgain = cli.server.last().get("messages").items();
        if (sent.size() > 2) {
            assertThat(sentAgain).startsWith(sent.toArray(Json[]::new));
        } else if (!sent.isEmpty()) { // a task that got no reply is joined to the next message
            assertThat(sentAgain.get(1).get("content").text()).isIn("go", "go\n\ngo on");
        }
        List<String> results = cli.server.results();
        boolean unknown = results.stream().anyMatch(result -> result.contains("outcome unknown"));
        int finished = (int) results.stream()
                        .filter(result -> !result.contains("wick was stopped"))
                        .count()
                - 1;
        count("cut a call short", unknown);
        if (unknown) {
            checkFilesDuring(cli.scratch, finished);
        } else {
            checkFiles(cli.scratch, finished);
        }
        assertThat(leftovers(cli.scratch, ".tmp")).isEmpty();
    }

    private static void checkFiles(Scratch scratch, int finishedSteps) {
        STEPS.forEach(step -> assertThat(holds(scratch, step.file(), contentAfter(finishedSteps, step.file())))
                .as("%s is as %d steps leave it", step.file(), finishedSteps)
                .isTrue());
    }

    /** A file with hard links is written in place, so all that can be promised of it is a whole backup. */
    private void checkFilesDuring(Scratch scratch, int step) {
        String file = STEPS.get(step).file();
        String old = contentAfter(step, file);
        if (holds(scratch, file, STEPS.get(step).content())) {
            checkFiles(scratch, step + 1);
        } else if (holds(scratch, file, old) || !file.equals("linked.txt")) {
            checkFiles(scratch, step);
        } else {
            count("left a hard-linked file to its backup", true);
            assertThat(leftovers(scratch, ".bak")).anyMatch(backup -> holds(scratch, backup, old));
        }
    }

    private static boolean holds(Scratch scratch, String file, String content) {
        return content.isEmpty() ? !scratch.has(file) : scratch.read(file).equals(content);
    }

    private static List<String> leftovers(Scratch scratch, String suffix) {
        return List.of(scratch.work.toFile().list((folder, name) -> name.endsWith(suffix)));
    }

    private void count(String what, boolean happened) {
        tally.merge(what, happened ? 1 : 0, Integer::sum);
    }
}
