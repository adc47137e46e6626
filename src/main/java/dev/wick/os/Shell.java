package dev.wick.os;

import dev.wick.protocol.Cancellation;
import dev.wick.protocol.Threads;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs commands with no input and no terminal, each in a session of its own so that it can be ended whole. */
public final class Shell implements AutoCloseable {
    /** The kernel refuses a single argument much longer than this. */
    public static final int MAX_COMMAND_BYTES = 120_000;

    private static final int OUTPUT_LIMIT = 30_000;
    private static final int LIVE_BYTES = 4096;
    private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(100);
    /** How long to wait for the last output when a background child keeps the pipe open. */
    private static final Duration DRAIN_TIME = Duration.ofMillis(400);

    private static final Map<String, String> NON_INTERACTIVE = Map.of(
            "TERM", "dumb", "PAGER", "cat", "GIT_PAGER", "cat", "GIT_TERMINAL_PROMPT", "0", "GIT_EDITOR", "false");

    public enum Ending {
        EXITED,
        TIMED_OUT,
        CANCELLED
    }

    /** {@code status} means something only if the command exited by itself. */
    public record Result(Ending ending, int status, String output) {}

    private final Path folder;
    private final Environment environment;
    private final Queue<ProcessTree> started = new ConcurrentLinkedQueue<>();

    public Shell(Path folder, Environment environment) {
        this.folder = folder;
        this.environment = environment;
    }

    /** Returns when the command's own process ends. Its background children run on until {@link #close}. */
    public Result run(String command, Duration timeout, Cancellation cancellation, Consumer<String> latestOutput)
            throws IOException {
        String tag = ProcessTree.newTag();
        ProcessBuilder shell = environment
                .child(commandLine(command))
                .directory(folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true);
        shell.environment().putAll(NON_INTERACTIVE);
        shell.environment().put(ProcessTree.TAG_VARIABLE, tag);
        // Java closes a child's pipe when the child exits, which would kill a background server with SIGPIPE at its
        // next line of output. Reading through cat keeps the pipe open for as long as anyone writes to it.
        ProcessBuilder relay =
                environment.child(inOwnSession(List.of(program("cat")))).redirectError(ProcessBuilder.Redirect.DISCARD);
        List<Process> pipeline = ProcessBuilder.startPipeline(List.of(shell, relay));
        ProcessTree tree = new ProcessTree(pipeline.get(0), pipeline.get(1), tag);
        started.add(tree);

        HeadAndTail output = new HeadAndTail(OUTPUT_LIMIT);
        Thread reader =
                Threads.start("command output", () -> copy(pipeline.get(1).getInputStream(), output));
        try {
            Ending ending = watch(pipeline.get(0), timeout, cancellation, output, latestOutput);
            if (ending != Ending.EXITED) {
                tree.kill();
                started.remove(tree);
            }
            reader.join(DRAIN_TIME.toMillis());
            return new Result(ending, ending == Ending.EXITED ? pipeline.get(0).exitValue() : -1, output.text());
        } catch (InterruptedException e) {
            tree.kill();
            Thread.currentThread().interrupt();
            return new Result(Ending.CANCELLED, -1, output.text());
        }
    }

    /** Ends what commands left in the background, except daemons that moved to a session of their own. */
    @Override
    public void close() {
        ProcessTree.killSessions(List.copyOf(started));
    }

    private static Ending watch(
            Process process,
            Duration timeout,
            Cancellation cancellation,
            HeadAndTail output,
            Consumer<String> latestOutput)
            throws InterruptedException {
        long start = System.nanoTime();
        long shown = 0;
        while (!process.waitFor(PROGRESS_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
            if (cancellation.isCancelled()) {
                return Ending.CANCELLED;
            }
            if (System.nanoTime() - start > timeout.toNanos()) {
                return Ending.TIMED_OUT;
            }
            if (output.size() > shown) {
                shown = output.size();
                latestOutput.accept(output.latest(LIVE_BYTES));
            }
        }
        return Ending.EXITED;
    }

    private static void copy(InputStream from, HeadAndTail to) {
        byte[] buffer = new byte[65536];
        try (from) {
            for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
                to.write(buffer, count);
            }
        } catch (IOException closed) {
            // The relay was killed; what it had passed on is kept.
        }
    }

    private List<String> commandLine(String command) {
        return inOwnSession(
                List.of(environment.program("bash").map(Path::toString).orElseGet(() -> program("sh")), "-c", command));
    }

    /** Without a controlling terminal, a password prompt fails at once instead of drawing over the screen. */
    private List<String> inOwnSession(List<String> command) {
        List<String> prefix = environment
                .program("setsid")
                .map(setsid -> List.of(setsid.toString()))
                .or(() -> environment
                        .program("perl")
                        .map(perl ->
                                List.of(perl.toString(), "-MPOSIX", "-e", "setsid; exec { $ARGV[0] } @ARGV", "--")))
                .orElse(List.of());
        return Stream.concat(prefix.stream(), command.stream()).toList();
    }

    private String program(String name) {
        return environment.program(name).map(Path::toString).orElse(name);
    }
}
