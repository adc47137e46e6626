package dev.wick.tool.shell;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Phrase;
import dev.wick.base.TerminalText;
import dev.wick.os.process.RunningCommand;
import dev.wick.os.process.Shell;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Report;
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
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentSkipListMap;

/** Named commands that run in the background until they are stopped or wick ends, and the three tools for them. */
public final class Processes {
    private static final int MAX_RUNNING = 16;
    private static final int STATUS_BYTES = 8000;
    /** Long enough to catch a command that fails at once. */
    private static final Duration FIRST_LOOK = Duration.ofMillis(400);

    private static final long MAX_WAIT_SECONDS = 3600;
    private static final Duration LOOK_INTERVAL = Duration.ofMillis(100);

    private record Service(String command, RunningCommand running) {
        String latest() {
            String all = TerminalText.of(running.output().text());
            byte[] bytes = all.getBytes(UTF_8);
            HeadAndTail end = new HeadAndTail(2 * STATUS_BYTES);
            end.write(bytes, bytes.length);
            return end.latest(STATUS_BYTES);
        }

        /** All the output that is held, if that is more than {@link #latest}; otherwise "". */
        String uncut() {
            String all = TerminalText.of(running.output().text());
            return all.getBytes(UTF_8).length > STATUS_BYTES ? all : "";
        }

        Phrase state() {
            return running.status().isEmpty()
                    ? phrase("running")
                    : phrase("exited with status {0}", running.status().getAsInt());
        }
    }

    private interface Preparer {
        Prepared prepare(String name, Arguments arguments) throws ToolException, IOException;
    }

    private record Named(ToolSpec spec, Preparer preparer) implements Tool {
        @Override
        public Prepared prepare(Arguments arguments) throws ToolException, IOException {
            return preparer.prepare(arguments.text("name"), arguments);
        }
    }

    private final Shell shell;
    private final Map<String, Service> services = new ConcurrentSkipListMap<>();

    public Processes(Shell shell) {
        this.shell = shell;
    }

    public Tool startTool() {
        return new Named(
                named().required("command", "string", "")
                        .describing(
                                "process_start",
                                "Start a server or watcher in the background. It runs until process_stop, or until wick ends."),
                (name, arguments) -> {
                    Bash bash = new Bash(shell);
                    Prepared command = bash.prepare(bash.lineOf(arguments), Duration.ZERO);
                    return new Prepared(
                            name + ": " + command.subject(),
                            command.effects(),
                            command.preview(),
                            context -> start(name, command.subject(), context));
                });
    }

    public Tool statusTool() {
        return new Named(
                named().optional("wait", "integer", "Seconds to wait for it to end")
                        .describing("process_status", "Show whether a background process runs, and its latest output."),
                (name, arguments) -> {
                    Duration wait = Duration.ofSeconds(Math.min(MAX_WAIT_SECONDS, arguments.count("wait", 0)));
                    return new Prepared(name, List.of(), Preview.text(name), context -> awaitEnd(name, wait, context));
                });
    }

    public Tool stopTool() {
        return new Named(
                named().describing("process_stop", "Kill a background process and all that it started."),
                (name, arguments) -> new Prepared(name, List.of(), Preview.text(name), context -> {
                    find(name).running().kill();
                    return Output.done(name + " was stopped.\n" + find(name).latest(), phrase("stopped"))
                            .cutFrom(find(name).uncut());
                }));
    }

    public List<Report.Background> report() {
        List<Report.Background> all = new ArrayList<>();
        services.forEach((name, service) -> all.add(new Report.Background(
                name,
                service.state(),
                service.command(),
                service.running().output().latest(400).strip())));
        return all;
    }

    private Output start(String name, String command, Prepared.Context context) throws ToolException, IOException {
        List<String> running = services.entrySet().stream()
                .filter(entry -> entry.getValue().running().status().isEmpty())
                .map(Map.Entry::getKey)
                .toList();
        if (running.contains(name) || running.size() >= MAX_RUNNING) {
            throw new ToolException(
                    (running.contains(name) ? name + " is running already" : MAX_RUNNING + " processes are running")
                            + ". Use process_stop first.");
        }
        SecretsPassedOver secrets = new SecretsPassedOver(context.person().secretsPassedBy(command));
        Service service = new Service(command, shell.startService(secrets.applyTo(command)));
        services.put(name, service);
        service.running().awaitEnd(FIRST_LOOK);
        return secrets.explain(report(name, service));
    }

    /** Interrupting the wait leaves the process running. */
    private Output awaitEnd(String name, Duration wait, Prepared.Context context) throws ToolException {
        Service service = find(name);
        long deadline = System.nanoTime() + wait.toNanos();
        long shown = 0;
        while (System.nanoTime() - deadline < 0 && !service.running().awaitEnd(LOOK_INTERVAL)) {
            if (context.cancellation().isCancelled() || Thread.currentThread().isInterrupted()) {
                return new Output(
                        Status.INTERRUPTED,
                        "The user interrupted the wait. " + name + " is still running.",
                        List.of(),
                        phrase("interrupted"));
            }
            if (service.running().output().size() > shown) {
                shown = service.running().output().size();
                context.progress().accept(service.running().output().latest(STATUS_BYTES));
            }
        }
        return report(name, service);
    }

    private static Output report(String name, Service service) {
        OptionalInt status = service.running().status();
        return new Output(
                        status.orElse(0) == 0 ? Status.DONE : Status.FAILED,
                        name + ": " + service.state().english() + "\n" + service.latest(),
                        List.of(),
                        status.isEmpty() ? phrase("started") : phrase("exit {0}", status.getAsInt()))
                .cutFrom(service.uncut());
    }

    private Service find(String name) throws ToolException {
        Service service = services.get(name);
        if (service == null) {
            throw new ToolException("There is no process \"" + name + "\". The names are: " + services.keySet() + ".");
        }
        return service;
    }

    private static Schema named() {
        return new Schema().required("name", "string", "");
    }
}
