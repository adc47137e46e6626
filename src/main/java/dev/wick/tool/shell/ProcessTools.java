package dev.wick.tool.shell;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.os.process.RunningCommand;
import dev.wick.policy.shell.CheckCommands;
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
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The tools with which the model starts, watches, writes to and stops background {@link Processes}. */
public record ProcessTools(Processes processes) {
    /** Long enough to catch a command that fails at once, or a quick answer. */
    private static final Duration FIRST_LOOK = Duration.ofMillis(400);

    private static final Duration LOOK_INTERVAL = Duration.ofMillis(100);
    private static final long MAX_WAIT_SECONDS = 3600;
    private static final long USUAL_WAIT_SECONDS = 60;
    private static final int MAX_INPUT_BYTES = 16_000;
    private static final int LIVE_BYTES = 8000;

    private interface Preparer {
        Prepared prepare(String name, Arguments arguments) throws ToolException, IOException;
    }

    private record Named(ToolSpec spec, Preparer preparer) implements Tool {
        @Override
        public Prepared prepare(Arguments arguments) throws ToolException, IOException {
            return preparer.prepare(arguments.text("name"), arguments);
        }
    }

    public List<Tool> all() {
        return List.of(
                new Named(
                        named().required("command", "string", "")
                                .describing(
                                        "process_start",
                                        "Start a server or watcher in the background. It runs until process_stop, or until wick ends."),
                        this::start),
                new Named(
                        named().optional("wait", "integer", "Seconds to wait for it to end")
                                .optional("until", "string", "Stop waiting when it prints this")
                                .describing(
                                        "process_status",
                                        "Show whether a background process runs, and its new output."),
                        this::status),
                new Named(
                        named().required("text", "string", "")
                                .describing(
                                        "process_input", "Write a line to the stdin of a process from process_start."),
                        this::input),
                new Named(
                        named().describing("process_stop", "Kill a background process and all that it started."),
                        (name, arguments) -> new Prepared(
                                name,
                                List.of(),
                                Preview.text(name),
                                context -> processes.find(name).stop())));
    }

    private Prepared start(String name, Arguments arguments) throws ToolException, IOException {
        String line = new Bash(processes).lineOf(arguments);
        return new Prepared(
                name + ": " + line,
                List.of(new Effect(Effect.Kind.RUN, line)),
                new Preview.Command(line),
                context -> firstLook(processes.start(name, line, context)).startReport());
    }

    /** Interrupting the wait leaves the process running. */
    private Prepared status(String name, Arguments arguments) throws ToolException {
        String until = arguments.text("until", "");
        Duration wait = Duration.ofSeconds(
                Math.min(MAX_WAIT_SECONDS, arguments.count("wait", until.isEmpty() ? 0 : USUAL_WAIT_SECONDS)));
        return new Prepared(name, List.of(), Preview.text(name), context -> {
            Processes.Background process = processes.find(name);
            RunningCommand running = process.run().running();
            long deadline = System.nanoTime() + wait.toNanos();
            long shown = 0;
            boolean isOver = false;
            while (true) {
                if (running.output().size() > shown) {
                    shown = running.output().size();
                    if (!until.isEmpty() && process.hasPrinted(until)) {
                        return process.report("\n[It has printed \"" + until + "\".]");
                    }
                    context.progress().accept(running.output().latest(LIVE_BYTES));
                }
                if (isOver) {
                    return process.report(until.isEmpty() ? "" : "\n[It has not printed that.]");
                }
                if (context.cancellation().isCancelled()
                        || Thread.currentThread().isInterrupted()) {
                    return new Output(
                            Status.INTERRUPTED,
                            "The user interrupted the wait. " + name + " is still running.",
                            List.of(),
                            phrase("interrupted"));
                }
                isOver = System.nanoTime() - deadline >= 0 || running.awaitEnd(LOOK_INTERVAL);
            }
        });
    }

    /** What a shell is given is a command, and the rules for commands apply to it. */
    private Prepared input(String name, Arguments arguments) throws ToolException {
        String given = arguments.text("text");
        String text = given.endsWith("\n") ? given : given + "\n";
        if (text.getBytes(UTF_8).length > MAX_INPUT_BYTES) {
            throw new ToolException("The text is over " + MAX_INPUT_BYTES
                    + " bytes. Put it in a file, and give the process the file's name.");
        }
        Processes.Background process = processes.find(name);
        if (!process.run().isService() || !process.isRunning()) {
            throw new ToolException(name + " takes no input. Only a running process from process_start does.");
        }
        List<Effect> effects = new ArrayList<>(List.of(new Effect(Effect.Kind.ALTER, name)));
        if (CheckCommands.partsOf(process.run().line()).stream()
                .anyMatch(part -> part.program().matches("(ba|da|z|k|a|fi|s)?sh|su"))) {
            effects.add(new Effect(Effect.Kind.RUN, text));
        }
        Preview preview =
                Preview.text(phrase("Write this to {0}:\n{1}", process.run().line(), text));
        return new Prepared(name + ": " + text.strip(), effects, preview, context -> {
                    process.write(text);
                    return firstLook(process).report("");
                })
                .recordedAs(Prepared.Recording.WORKSPACE);
    }

    private static Processes.Background firstLook(Processes.Background process) {
        process.run().running().awaitEnd(FIRST_LOOK);
        return process;
    }

    private static Schema named() {
        return new Schema().required("name", "string", "");
    }
}
