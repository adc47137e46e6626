package dev.wick.tool.shell;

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
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.time.Duration;
import java.util.List;

/** Runs a shell command in the workspace. */
public record Bash(Shell shell) implements Tool {
    private static final long DEFAULT_SECONDS = 120;
    private static final long MAX_SECONDS = 3600;

    /** In logs that have no event for a session's terms, these words are the only sign of the sandbox. */
    private static final String SANDBOXED = "Commands are sandboxed";

    /** Whether these tools tell the model that its commands run in the sandbox. */
    public static boolean isSandboxedIn(List<ToolSpec> tools) {
        return tools.stream()
                .anyMatch(
                        tool -> tool.name().equals("bash") && tool.description().contains(SANDBOXED));
    }

    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("command", "string", "")
                .optional("timeout", "integer", "Seconds; 120 by default, 3600 at most")
                .describing(
                        "bash",
                        "Run a command in a new shell in the workspace; cd and variables do not carry over. There is no stdin or terminal, so pass flags that avoid prompts. Returns stdout and stderr together, cut in the middle if long."
                                + (shell.isSandboxed()
                                        ? " " + SANDBOXED
                                                + ": no network, and only the workspace, without .git, and $TMPDIR are writable."
                                        : ""));
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException {
        long seconds = arguments.count("timeout", 0);
        return prepare(
                arguments.text("command"),
                Duration.ofSeconds(seconds == 0 ? DEFAULT_SECONDS : Math.min(seconds, MAX_SECONDS)));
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

    public Prepared prepare(String command, Duration timeout) throws ToolException {
        requireRunnable(command);
        return new Prepared(
                command,
                List.of(new Effect(Effect.Kind.RUN, command)),
                new Preview.Command(command),
                context -> report(shell.run(command, timeout, context.cancellation(), context.progress()), timeout));
    }

    static Output report(Shell.Result result, Duration timeout) {
        String output = result.output().isBlank() ? "" : result.output().stripTrailing() + "\n";
        return switch (result.ending()) {
            case EXITED ->
                new Output(
                                result.status() == 0 ? Status.DONE : Status.FAILED,
                                output,
                                List.of(),
                                result.status() == 0
                                        ? Output.count(output.lines().count(), "line")
                                        : "exit " + result.status())
                        .withFooter("[exit status " + result.status() + "]");
            case TIMED_OUT ->
                new Output(
                        Status.FAILED,
                        output + "[Timed out after " + timeout.toSeconds()
                                + " s and was killed. Pass a longer timeout, or start it in the background with its output sent to a file.]",
                        List.of(),
                        "timed out");
            case CANCELLED ->
                new Output(
                        Status.INTERRUPTED,
                        output + "[Interrupted by the user before it finished.]",
                        List.of(),
                        "interrupted");
        };
    }
}
