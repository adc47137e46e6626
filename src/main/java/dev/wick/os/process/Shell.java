package dev.wick.os.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.Resources;
import dev.wick.base.TerminalText;
import dev.wick.base.Threads;
import dev.wick.base.Untranslated;
import dev.wick.os.Environment;
import dev.wick.os.Programs;
import dev.wick.os.file.Encoding;
import dev.wick.os.file.KeptOutput;
import dev.wick.os.file.Workspace;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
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

    /** The status that timeout(1) gives. */
    public static final int TIMED_OUT_STATUS = 124;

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

    /** A temporary file that a command writes and wick reads. The sandbox gives it another path. */
    public record SharedFile(Path path, String forCommand) {
        /** Reads its start, and deletes it. A confined command may have put a link or a pipe in its place. */
        public String take(int maxBytes) {
            try {
                if (!Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
                    return "";
                }
                try (InputStream in =
                        Files.newInputStream(path, LinkOption.NOFOLLOW_LINKS, StandardOpenOption.DELETE_ON_CLOSE)) {
                    return new String(in.readNBytes(maxBytes), UTF_8);
                }
            } catch (IOException gone) {
                return "";
            }
        }
    }

    private enum Input {
        NONE,
        /** Only the line that lets it begin. */
        GATE,
        OPEN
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
        return await(launchWatched(argv, sandbox, Input.NONE), timeout, cancellation, latestOutput);
    }

    /** Starts a command, which leaves the sandbox unless it is {@code confined}. */
    public RunningCommand start(String command, boolean confined) throws IOException {
        return launchShell(command, confined ? sandbox : Optional.empty(), false);
    }

    /** Empty if there is no room for temporary files. */
    public Optional<SharedFile> shareFile(boolean confined) {
        Optional<Sandbox> box = confined ? sandbox : Optional.empty();
        try {
            Path file = Files.createTempFile(
                    box.map(Sandbox::temporary).orElse(environment.tempFolder()), "wick-notes-", "");
            return Optional.of(new SharedFile(
                    file,
                    box.map(present -> present.inside(file))
                            .orElse(file.toAbsolutePath().toString())));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static Result await(
            RunningCommand running, Duration timeout, Cancellation cancellation, Consumer<String> latestOutput) {
        return awaitOrLeave(running, timeout, cancellation, latestOutput).orElseGet(() -> timeOut(running));
    }

    public static Result timeOut(RunningCommand running) {
        running.kill();
        return Result.of(Ending.TIMED_OUT, -1, running.output());
    }

    /** Empty if the command still runs after {@code time}. Cancelling kills it. */
    public static Optional<Result> awaitOrLeave(
            RunningCommand running, Duration time, Cancellation cancellation, Consumer<String> latestOutput) {
        long start = System.nanoTime();
        long shown = 0;
        while (!running.awaitEnd(PROGRESS_INTERVAL)) {
            if (cancellation.isCancelled() || Thread.currentThread().isInterrupted()) {
                running.kill();
                return Optional.of(Result.of(Ending.CANCELLED, -1, running.output()));
            }
            if (System.nanoTime() - start > time.toNanos()) {
                return Optional.empty();
            }
            if (running.output().size() > shown) {
                shown = running.output().size();
                latestOutput.accept(running.output().latest(LIVE_BYTES));
            }
        }
        return Optional.of(Result.of(Ending.EXITED, running.status().orElseThrow(), running.output()));
    }

    /** Runs a command of wick's own that leaves nothing in the background. {@link #close} then need not search all the
     * machine's processes for its children.
     */
    public Result query(String command, Duration timeout) throws IOException {
        RunningCommand running = launch(inShell(command), sandbox, Input.NONE);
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

    public Optional<Sandbox> sandbox() {
        return sandbox;
    }

    /** Starts a command that has an input, and runs until it is killed. {@link #close} kills it with all that it started, daemons too. */
    public RunningCommand startService(String command) throws IOException {
        RunningCommand service = launchShell(command, sandbox, true);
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

    /** The shell waits for a first line, which it gets once the watchdog knows of it. So wick cannot be killed too early to end it. */
    private RunningCommand launchShell(String command, Optional<Sandbox> box, boolean isService) throws IOException {
        @Untranslated String gate = "read -r _ || exit; " + (isService ? "" : "exec </dev/null; ");
        RunningCommand running = launchWatched(inShell(gate + command), box, isService ? Input.OPEN : Input.GATE);
        OutputStream input = running.tree().leader().getOutputStream();
        try {
            input.write('\n');
            input.flush();
            if (!isService) {
                input.close();
            }
        } catch (IOException ended) {
            // Its output says why.
        }
        return running;
    }

    private RunningCommand launchWatched(List<String> line, Optional<Sandbox> box, Input input) throws IOException {
        watchdog.start();
        RunningCommand running = launch(line, box, input);
        watchdog.add(running.tree());
        return running;
    }

    private RunningCommand launch(List<String> line, Optional<Sandbox> box, Input input) throws IOException {
        Workspace.requirePresent(folder);
        Runnable releaseNames = box.isPresent() ? box.get().reserveNames() : () -> {};
        try {
            return new RunningCommand(
                    spawn(box.map(present -> present.confine(line)).orElse(line), input != Input.NONE),
                    new HeadAndTail(
                            input == Input.OPEN ? SERVICE_BYTES : KeptOutput.MAX_FILE_BYTES, encoding::decodeOutput),
                    releaseNames,
                    watchdog::update);
        } catch (IOException | RuntimeException e) {
            releaseNames.run();
            throw e;
        }
    }

    private ProcessTree spawn(List<String> line, boolean hasInput) throws IOException {
        String tag = ProcessTree.newTag();
        ProcessBuilder shell = environment
                .child(Programs.inOwnSession(environment, line))
                .directory(folder.toFile())
                .redirectInput(
                        hasInput ? ProcessBuilder.Redirect.PIPE : ProcessBuilder.Redirect.from(new File("/dev/null")))
                .redirectErrorStream(true);
        shell.environment().putAll(exported);
        shell.environment().putAll(NON_INTERACTIVE);
        shell.environment().putAll(Map.of(ProcessTree.TAG_VARIABLE, tag, PRELUDE_VARIABLE, Prelude.TEXT));
        // Java closes a child's pipe when the child exits, which would kill a background server with SIGPIPE at its
        // next line of output. Reading through cat keeps the pipe open for as long as anyone writes to it.
        ProcessBuilder relay = environment
                .child(Programs.inOwnSession(environment, List.of(program("cat"))))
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
