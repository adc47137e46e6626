package dev.wick.os.process;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.Resources;
import dev.wick.base.TerminalText;
import dev.wick.base.Threads;
import dev.wick.os.Environment;
import dev.wick.os.file.Encoding;
import dev.wick.os.file.KeptOutput;
import dev.wick.os.file.Workspace;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Runs commands with no input and no terminal, each in a session of its own so that it can be ended whole. */
public final class Shell implements AutoCloseable {
    /** The kernel refuses a single argument much longer than this. */
    public static final int MAX_COMMAND_BYTES = 120_000;

    private static final int RESULT_BYTES = 30_000;
    /** A service's output is held for as long as the session lasts. */
    private static final int SERVICE_BYTES = 500_000;

    private static final int LIVE_BYTES = 4096;
    private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(100);
    private static final String PRELUDE_VARIABLE = "WICK_PRELUDE";
    private static final Map<String, String> NON_INTERACTIVE = Map.of(
            "TERM", "dumb", "PAGER", "cat", "GIT_PAGER", "cat", "GIT_TERMINAL_PROMPT", "0", "GIT_EDITOR", "false");

    public enum Ending {
        EXITED,
        TIMED_OUT,
        CANCELLED
    }

    /**
     * How a command ended, and what it printed.
     *
     * @param status means something only if the command exited by itself
     * @param uncut much more of the output, if {@code output} lacks its middle; otherwise ""
     */
    public record Result(Ending ending, int status, String output, String uncut) {
        static Result of(Ending ending, int status, HeadAndTail output) {
            String printed = output.text();
            if (!TerminalText.isPlain(printed)) {
                String whole = TerminalText.of(printed);
                String cut = HeadAndTail.cut(whole, RESULT_BYTES);
                return new Result(ending, status, cut, cut.equals(whole) ? "" : whole);
            }
            return new Result(ending, status, output.text(RESULT_BYTES), output.size() > RESULT_BYTES ? printed : "");
        }
    }

    /** Read at the first command, and only once. */
    private static final class Prelude {
        static final String TEXT = Resources.text("prelude.sh");
    }

    private final Path folder;
    private final Environment environment;
    private final Optional<Sandbox> sandbox;
    private final Encoding encoding;
    private final Watchdog watchdog;
    private final Map<String, String> exported = new ConcurrentHashMap<>();
    private final Queue<ProcessTree> started = new ConcurrentLinkedQueue<>();
    private final Queue<RunningCommand> services = new ConcurrentLinkedQueue<>();
    /** A sandbox dies with the thread that started it, so one thread that outlives every turn starts all commands. */
    private final ExecutorService starter =
            Executors.newSingleThreadExecutor(work -> Threads.daemon("command starter", work));

    public Shell(Path folder, Environment environment, Optional<Sandbox> sandbox, Encoding encoding) {
        this.encoding = encoding;
        this.watchdog = new Watchdog(environment);
        this.folder = folder;
        this.environment = environment.without(List.of("CDPATH")); // policy takes "cd x" to mean ./x
        this.sandbox = sandbox;
    }

    /** A word as a shell must be given it to take it literally. */
    public static String quote(String word) {
        return word.matches("[\\w./=:@%+,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    public String interpreter() {
        return environment.program("bash").map(Path::toString).orElseGet(() -> program("sh"));
    }

    /** Returns when the command's own process ends. Its background children run on until {@link #close}. */
    public Result run(String command, Duration timeout, Cancellation cancellation, Consumer<String> latestOutput)
            throws IOException {
        return run(inShell(command), timeout, cancellation, latestOutput);
    }

    /** Runs a program with arguments that no shell reads. */
    public Result run(List<String> argv, Duration timeout, Cancellation cancellation, Consumer<String> latestOutput)
            throws IOException {
        return await(launchWatched(argv, KeptOutput.MAX_FILE_BYTES), timeout, cancellation, latestOutput);
    }

    private static Result await(
            RunningCommand running, Duration timeout, Cancellation cancellation, Consumer<String> latestOutput) {
        long start = System.nanoTime();
        long shown = 0;
        while (!running.awaitEnd(PROGRESS_INTERVAL)) {
            boolean late = System.nanoTime() - start > timeout.toNanos();
            if (late || cancellation.isCancelled() || Thread.currentThread().isInterrupted()) {
                running.kill();
                return Result.of(late ? Ending.TIMED_OUT : Ending.CANCELLED, -1, running.output());
            }
            if (running.output().size() > shown) {
                shown = running.output().size();
                latestOutput.accept(running.output().latest(LIVE_BYTES));
            }
        }
        return Result.of(Ending.EXITED, running.status().orElseThrow(), running.output());
    }

    /**
     * Runs a command of wick's own that leaves nothing in the background. {@link #close} then need not search all the
     * machine's processes for its children.
     */
    public Result query(String command, Duration timeout) throws IOException {
        RunningCommand running = launch(inShell(command), KeptOutput.MAX_FILE_BYTES);
        Result result = await(running, timeout, new Cancellation(), output -> {});
        started.remove(running.tree());
        return result;
    }

    /** The folder in which commands start. */
    public Workspace workspace() throws IOException {
        Workspace.requirePresent(folder);
        return new Workspace(folder, environment.home(), encoding);
    }

    public Environment environment() {
        return environment;
    }

    /** Gives later commands these variables too. */
    public void export(Map<String, String> variables) {
        exported.putAll(variables);
        exported.remove("CDPATH");
    }

    public boolean isSandboxed() {
        return sandbox.isPresent();
    }

    /** Starts a command that runs until it is killed. {@link #close} kills it with all that it started, daemons too. */
    public RunningCommand startService(String command) throws IOException {
        RunningCommand service = launchWatched(inShell(command), SERVICE_BYTES);
        services.add(service);
        return service;
    }

    /** Ends what commands left in the background, except daemons that moved to a session of their own. */
    @Override
    public void close() {
        services.forEach(RunningCommand::kill);
        ProcessTree.killSessions(List.copyOf(started));
        watchdog.close();
        starter.shutdown();
    }

    private List<String> inShell(String command) {
        return List.of(
                interpreter(), "-c", "eval \"$" + PRELUDE_VARIABLE + "\"; unset " + PRELUDE_VARIABLE + "; " + command);
    }

    private RunningCommand launchWatched(List<String> line, int outputBytes) throws IOException {
        watchdog.start();
        RunningCommand running = launch(line, outputBytes);
        watchdog.add(running.tree());
        return running;
    }

    private RunningCommand launch(List<String> line, int outputBytes) throws IOException {
        Workspace.requirePresent(folder);
        Runnable releaseNames = sandbox.isPresent() ? sandbox.get().reserveNames() : () -> {};
        try {
            return new RunningCommand(
                    start(line), new HeadAndTail(outputBytes, encoding::decodeOutput), releaseNames, watchdog::update);
        } catch (IOException | RuntimeException e) {
            releaseNames.run();
            throw e;
        }
    }

    private ProcessTree start(List<String> line) throws IOException {
        String tag = ProcessTree.newTag();
        ProcessBuilder shell = environment
                .child(ProcessTree.inOwnSession(
                        environment, sandbox.map(box -> box.confine(line)).orElse(line)))
                .directory(folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true);
        shell.environment().putAll(exported);
        shell.environment().putAll(NON_INTERACTIVE);
        shell.environment().putAll(Map.of(ProcessTree.TAG_VARIABLE, tag, PRELUDE_VARIABLE, Prelude.TEXT));
        // Java closes a child's pipe when the child exits, which would kill a background server with SIGPIPE at its
        // next line of output. Reading through cat keeps the pipe open for as long as anyone writes to it.
        ProcessBuilder relay = environment
                .child(ProcessTree.inOwnSession(environment, List.of(program("cat"))))
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        try {
            List<Process> pipeline = starter.submit(() -> ProcessBuilder.startPipeline(List.of(shell, relay)))
                    .get();
            ProcessTree tree = new ProcessTree(pipeline.get(0), pipeline.get(1), tag);
            started.add(tree);
            return tree;
        } catch (ExecutionException e) {
            throw new IOException(Objects.requireNonNullElse(e.getCause(), e).getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    private String program(String name) {
        return environment.program(name).map(Path::toString).orElse(name);
    }
}
