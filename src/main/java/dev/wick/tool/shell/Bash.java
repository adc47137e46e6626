package dev.wick.tool.shell;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.os.process.Shell;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Slips;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import dev.wick.tool.file.ApplyPatch;
import dev.wick.tool.file.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs a shell command in the workspace. */
public final class Bash implements Tool {
    private static final long MAX_SECONDS = 3600;

    private final Shell shell;
    private final Processes processes;
    private final CommandRun.Kind usualKind;

    public Bash(Processes processes) {
        this(processes, CommandRun.Kind.ORDINARY);
    }

    private Bash(Processes processes, CommandRun.Kind usualKind) {
        this.shell = processes.shell();
        this.processes = processes;
        this.usualKind = usualKind;
    }

    /** For a goal's check. */
    public static Bash forCheck(Processes processes) {
        return new Bash(processes, CommandRun.Kind.CHECK);
    }

    /** For the user's own commands. */
    public static Bash unconfined(Processes processes) {
        return new Bash(processes, CommandRun.Kind.UNCONFINED);
    }

    @Override
    public ToolSpec spec() {
        Schema schema = new Schema()
                .required("command", "string", "")
                .optional(
                        "timeout",
                        "integer",
                        "Seconds until it is killed, 3600 at most. Without it, a slow command moves to the background")
                .optional("workdir", "string", "The folder to run in");
        String confinement = "";
        if (shell.sandbox().isPresent()) {
            schema.optional(
                    "unconfined",
                    "boolean",
                    "Ask the user to run it outside the sandbox, as for an install or a commit");
            confinement = " Commands are sandboxed: " + (shell.sandbox().get().hasNetwork() ? "" : "no network, and ")
                    + "only the workspace, without .git, and $TMPDIR are writable.";
        }
        return schema.describing(
                "bash",
                "Run a command in a new shell in the workspace; cd and variables do not carry over. There is no stdin or terminal, so pass flags that avoid prompts. Returns stdout and stderr together, cut in the middle if long."
                        + confinement);
    }

    @Override
    public Optional<Correction> correct(Arguments arguments) throws ToolException {
        return PatchInShell.read(arguments.text("command"), arguments.text("workdir", ""))
                .map(patch -> new Correction(ApplyPatch.NAME, patch, ""));
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException, IOException {
        long seconds = arguments.count("timeout", (long) Math.ceil(arguments.count("timeout_ms", 0) / 1000.0));
        String line = lineOf(arguments);
        Duration timeout = Duration.ofSeconds(Math.min(seconds, MAX_SECONDS));
        boolean leaves = shell.isSandboxed() && arguments.flag("unconfined");
        Prepared prepared = prepare(line, timeout, leaves ? CommandRun.Kind.UNCONFINED : usualKind);
        if (leaves) {
            List<Effect> effects = List.of(new Effect(Effect.Kind.RUN, line), new Effect(Effect.Kind.UNCONFINE, line));
            return new Prepared(prepared.subject(), effects, prepared.preview(), prepared.body());
        }
        if (!changesOnlyItsShell(arguments.text("command"))) {
            return prepared;
        }
        return new Prepared(prepared.subject(), prepared.effects(), prepared.preview(), context -> {
            Output output = prepared.body().run(context);
            return output.withText(
                    output.text()
                            + "\n[This does not last, because each call has a new shell. Put it before the command that needs it, joined by &&; for a folder, pass workdir.]");
        });
    }

    /** The call's command, after a cd to its workdir. The rules and the user thus see the folder in the line itself. */
    String lineOf(Arguments arguments) throws ToolException, IOException {
        String command = arguments.text("command");
        requireRunnable(command);
        Target folder = Target.of(shell.workspace(), arguments.text("workdir", ""));
        if (folder.path().equals(folder.workspace().root())) {
            return command;
        }
        if (!folder.isOutside()) { // what exists elsewhere is not told before the call is approved
            folder.requireExists(arguments.caller().hidden());
        }
        // A rule may name a link on the way, so the model's spelling stays, unless the shell would read it differently.
        String name = folder.given().startsWith("~") || folder.given().contains("..") ? folder.name() : folder.given();
        if (name.startsWith("-") || name.startsWith("~")) {
            name = "./" + name;
        }
        boolean isOneCommand = command.chars().noneMatch(c -> ";&|\n".indexOf(c) >= 0);
        return "cd " + Shell.quote(name) + " && " + (isOneCommand ? command : "{ " + command + "\n}");
    }

    private static boolean changesOnlyItsShell(String command) {
        return Stream.of(command.strip().split("&&|;|\n"))
                .map(part -> part.strip() + " ")
                .allMatch(part -> !part.contains("|")
                        && Slips.commandsThatDoNotLast().stream().anyMatch(start -> part.startsWith(start + " ")));
    }

    static void requireRunnable(String command) throws ToolException {
        if (command.isBlank() || command.contains("\0")) {
            throw new ToolException("The command is empty or holds a NUL character. Send a shell command line.");
        }
        if (command.getBytes(UTF_8).length > Shell.MAX_COMMAND_BYTES) {
            throw new ToolException("The command is over " + Shell.MAX_COMMAND_BYTES
                    + " bytes. Write it to a script with write_file, and run that.");
        }
    }

    /** With a {@code timeout} of zero, a slow command moves to the background. */
    public Prepared prepare(String command, Duration timeout) throws ToolException {
        return prepare(command, timeout, usualKind);
    }

    private Prepared prepare(String command, Duration timeout, CommandRun.Kind kind) throws ToolException {
        requireRunnable(command);
        return new Prepared(
                command, List.of(new Effect(Effect.Kind.RUN, command)), new Preview.Command(command), context -> {
                    CommandRun run = processes.launch(command, kind, context.person());
                    Duration time = timeout.isZero() ? processes.foregroundTime() : timeout;
                    boolean mayStay = timeout.isZero() && processes.hasRoom();
                    Optional<Shell.Result> result =
                            Shell.awaitOrLeave(run.running(), time, context.cancellation(), context.progress());
                    if (result.isEmpty() && mayStay) {
                        return processes.adopt(run, context.callId());
                    }
                    return run.report(result.orElseGet(() -> Shell.timeOut(run.running())), time);
                });
    }

    static Output report(Shell.Result result, Duration timeout) {
        return ending(result, timeout).cutFrom(result.uncut());
    }

    private static Output ending(Shell.Result result, Duration timeout) {
        String output = result.output().isBlank() ? "" : result.output().stripTrailing() + "\n";
        return switch (result.ending()) {
            case EXITED -> exited(result.status(), output);
            case TIMED_OUT ->
                new Output(
                        Status.FAILED,
                        output + "[Timed out after " + timeout.toSeconds()
                                + " s and was killed. Pass a longer timeout, or none.]",
                        List.of(),
                        phrase("timed out"));
            case CANCELLED ->
                new Output(
                        Status.INTERRUPTED,
                        output + "[Interrupted by the user before it finished.]",
                        List.of(),
                        phrase("interrupted"));
        };
    }

    private static Output exited(int status, String output) {
        Output result = status == 0
                ? new Output(
                        Status.DONE,
                        output,
                        List.of(),
                        Output.lines(output.lines().count()))
                : new Output(Status.FAILED, output, List.of(), phrase("exit {0}", status));
        return result.withFooter("[exit status " + status + "]");
    }
}
