package dev.wick.agent.hook;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.Environment;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.file.Workspace;
import dev.wick.os.process.Shell;
import dev.wick.protocol.Event;
import dev.wick.session.Session;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs a hook's command in the way that other agents share: JSON on stdin, and status 2 to block. */
final class HookProcess implements AutoCloseable {
    private static final long DEFAULT_SECONDS = 60;
    private static final long MAX_SECONDS = 3600;
    private static final int BLOCKS = 2;

    private static final int MAX_MESSAGE_BYTES = 10_000;

    private final Path workspace;
    private final Optional<Workspace.Origin> origin;
    private final Environment environment;
    private final Session session;
    /** Hooks are the user's own, so they are never sandboxed. */
    private final Shell shell;

    private final Consumer<Map<String, String>> exports;

    /** {@code exports} gets the variables that a SessionStart hook sets for the session's commands. */
    HookProcess(Workspace workspace, Environment environment, Session session, Consumer<Map<String, String>> exports) {
        this.exports = exports;
        this.workspace = workspace.root();
        this.origin = workspace.origin();
        this.environment = environment;
        this.session = session;
        this.shell = new Shell(workspace.root(), environment, Optional.empty(), workspace.encoding());
    }

    /** A hook that fails in any other way is reported, and blocks only if its "onFailure" says so. */
    HookAnswer run(String event, Json hook, Json fields, Cancellation cancellation) {
        if (cancellation.isCancelled()) {
            return HookAnswer.NONE;
        }
        if (hook.get("unusable").isPresent()) {
            return failed(
                    event,
                    hook,
                    hook.get("unusable").text().equals("trust")
                            ? phrase("it would run a file of this project, which needs --trust")
                            : phrase("wick runs only hooks that are commands"));
        }
        Json input = Json.object("hook_event_name", event, "session_id", session.id(), "cwd", workspace.toString())
                .overlaidBy(fields);
        String command = hook.get("command").text();
        Duration limit =
                Duration.ofSeconds(Math.min(MAX_SECONDS, hook.get("timeout").asLong(DEFAULT_SECONDS)));
        Phrase failure;
        boolean wantsReplacement = false;
        try {
            Path folder = Files.createTempDirectory(environment.tempFolder(), "wick-hook-");
            try {
                Path in = Files.write(folder.resolve("in"), (input + "\n").getBytes(StandardCharsets.UTF_8));
                Path errors = Files.createFile(folder.resolve("errors"));
                String setUp = "exec <" + Shell.quote(in.toString()) + " 2>" + Shell.quote(errors.toString())
                        + "; export WICK_PROJECT_DIR=\"$PWD\" CLAUDE_PROJECT_DIR=\"$PWD\"\n";
                Path variables = folder.resolve("variables");
                if (event.equals("SessionStart")) {
                    setUp += "export CLAUDE_ENV_FILE=" + Shell.quote(variables.toString()) + "\n";
                }
                Shell.Result result = shell.run(setUp + command, limit, cancellation, latest -> {});
                if (Files.exists(variables)) {
                    exports.accept(variablesSetBy(variables, limit, cancellation));
                }
                String said = start(errors);
                String printed = result.uncut().isEmpty() ? result.output() : result.uncut();
                wantsReplacement = printed.contains("ToolOutput\"");
                if (result.status() == 0 && event.contains("ToolUse") && hasBrokenDecision(printed)) {
                    failure = phrase("it printed a decision, but its output is not one JSON object");
                } else if (result.status() == 0 || result.status() == BLOCKS || cancellation.isCancelled()) {
                    return result.status() == BLOCKS ? HookAnswer.objecting(said) : answerIn(printed, result.output());
                } else if (event.equals("PreToolUse") && needsFileOfCheckout(command)) {
                    // A guard that works in the checkout must not be lost by starting a task.
                    return failed(
                            event,
                            hook.with("onFailure", "block"),
                            Phrase.sentences(
                                    phrase(
                                            "the task's tree lacks its program. If git ignores that, list it in .worktreeinclude."),
                                    Phrase.plain(said)));
                } else if (result.ending() == Shell.Ending.TIMED_OUT) {
                    failure = phrase("it took over {0} s", limit.toSeconds());
                } else {
                    failure = Phrase.list(List.of(phrase("status {0}", result.status()), said));
                }
            } finally {
                SafeFiles.deleteTree(folder);
            }
        } catch (IOException e) {
            failure = IoErrors.describe(e);
        }
        // A replacement that cannot be read must not let the original through.
        return failed(event, wantsReplacement ? hook.with("onFailure", "block") : hook, failure);
    }

    /** Whether a command names a file that the checkout has and the task's tree has not. */
    private boolean needsFileOfCheckout(String command) {
        return origin.stream()
                .map(task -> task.checkout().resolve(task.tree().relativize(workspace)))
                .anyMatch(twin -> Stream.of(command.replaceAll("[\"']", "")
                                .replaceAll("\\$\\{?\\w*PROJECT_DIR}?/", "")
                                .split("[\\s;&|<>()]+"))
                        .anyMatch(word -> new File(twin.toFile(), word).exists()
                                && !new File(workspace.toFile(), word).exists()));
    }

    /** The file is a script, with lines such as {@code export PATH="$PATH:bin"}. */
    private Map<String, String> variablesSetBy(Path file, Duration limit, Cancellation cancellation)
            throws IOException {
        Path listing = Files.createFile(file.resolveSibling("listing"));
        String script =
                "set -a; . " + Shell.quote(file.toString()) + "; command -p env -0 >" + Shell.quote(listing.toString());
        shell.run(script, limit, cancellation, latest -> {});
        Map<String, String> variables = new HashMap<>();
        for (String entry : new String(Files.readAllBytes(listing), StandardCharsets.UTF_8).split("\0", -1)) {
            String[] sides = entry.split("=", 2);
            if (sides.length == 2
                    && !sides[0].matches("_|SHLVL|(OLD)?PWD|WICK_.*")
                    && !sides[1].equals(environment.variables().get(sides[0]))) {
                variables.put(sides[0], sides[1]);
            }
        }
        return variables;
    }

    private HookAnswer failed(String event, Json hook, Phrase failure) {
        String command = hook.get("command").text();
        if (hook.get("onFailure").text().equals("block")) {
            Phrase why = phrase("The {0} hook \"{1}\" failed, so it blocks: {2}", event, command, failure);
            session.bus().publish(Event.warning(why));
            return HookAnswer.failing(why.english());
        }
        session.bus()
                .publish(Event.warning(
                        phrase("The {0} hook \"{1}\" failed, and was skipped: {2}", event, command, failure)));
        return HookAnswer.NONE;
    }

    @Override
    public void close() {
        shell.close();
    }

    private static boolean hasBrokenDecision(String output) {
        return (output.contains("\"permissionDecision\"")
                        || output.contains("\"decision\"")
                        || output.contains("ToolOutput\""))
                && !Json.parseOrAbsent(output).isObject();
    }

    private HookAnswer answerIn(String whole, String output) {
        Json answer = Json.parseOrAbsent(whole);
        String message = answer.get("systemMessage").text();
        if (!message.isBlank()) {
            session.bus().publish(Event.info(phrase("A hook says: {0}", HeadAndTail.cut(message, MAX_MESSAGE_BYTES))));
        }
        return answer.isObject() ? HookAnswer.of(answer) : HookAnswer.printing(output);
    }

    private static String start(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MAX_MESSAGE_BYTES), StandardCharsets.UTF_8).strip();
        }
    }
}
