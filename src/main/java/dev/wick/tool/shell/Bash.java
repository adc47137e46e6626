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
public record Bash(Shell shell) implements Tool {
    private static final long DEFAULT_SECONDS = 120;
    private static final long MAX_SECONDS = 3600;

    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("command", "string", "")
                .optional("timeout", "integer", "Seconds; 120 by default, 3600 at most")
                .optional("workdir", "string", "The folder to run in")
                .describing(
                        "bash",
                        "Run a command in a new shell in the workspace; cd and variables do not carry over. There is no stdin or terminal, so pass flags that avoid prompts. Returns stdout and stderr together, cut in the middle if long."
                                + (shell.isSandboxed()
                                        ? " Commands are sandboxed: no network, and only the workspace, without .git, and $TMPDIR are writable."
                                        : ""));
    }

    @Override
    public Optional<Correction> correct(Arguments arguments) throws ToolException {
        return PatchInShell.read(arguments.text("command"), arguments.text("workdir", ""))
                .map(patch -> new Correction(ApplyPatch.NAME, patch, ""));
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException, IOException {
        long seconds = arguments.count("timeout", (long) Math.ceil(arguments.count("timeout_ms", 0) / 1000.0));
        Prepared prepared = prepare(
                lineOf(arguments), Duration.ofSeconds(seconds == 0 ? DEFAULT_SECONDS : Math.min(seconds, MAX_SECONDS)));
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

    public Prepared prepare(String command, Duration timeout) throws ToolException {
        requireRunnable(command);
        return new Prepared(
                command, List.of(new Effect(Effect.Kind.RUN, command)), new Preview.Command(command), context -> {
                    SecretsPassedOver secrets =
                            new SecretsPassedOver(context.person().secretsPassedBy(command));
                    Shell.Result result =
                            shell.run(secrets.applyTo(command), timeout, context.cancellation(), context.progress());
                    return secrets.explain(report(result, timeout));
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
                                + " s and was killed. Pass a longer timeout, or start it in the background with its output sent to a file.]",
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
