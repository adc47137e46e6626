package dev.wick.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.os.Environment;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.process.Shell;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Event;
import dev.wick.protocol.ToolNames;
import dev.wick.session.Session;
import dev.wick.tool.Output;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the user's commands at fixed points, in the shape that other agents share: JSON on stdin, and status 2 to block. */
public final class Hooks implements AutoCloseable {
    private static final long DEFAULT_SECONDS = 60;
    private static final long MAX_SECONDS = 3600;
    private static final int BLOCKS = 2;
    private static final int MAX_MESSAGE_BYTES = 10_000;

    /** {@code objection} is a blocking hook's reason, and {@code output} what the others printed. */
    record Outcome(Optional<String> objection, String output) {}

    private final Json configured;
    private final Path workspace;
    private final Environment environment;
    private final Session session;
    /** Hooks are the user's own, so they are never sandboxed. */
    private final Shell shell;

    public Hooks(Json configured, Path workspace, Environment environment, Session session) {
        this.configured = configured;
        this.workspace = workspace;
        this.environment = environment;
        this.session = session;
        this.shell = new Shell(workspace, environment, Optional.empty());
    }

    Outcome beforeTool(PreparedCall call, Cancellation cancellation) {
        for (Json plain : describe(call)) {
            Outcome outcome = run("PreToolUse", namesOf(call, plain), plain, cancellation);
            if (outcome.objection().isPresent()) {
                return outcome;
            }
        }
        return new Outcome(Optional.empty(), "");
    }

    Outcome afterTool(PreparedCall call, Output output, Cancellation cancellation) {
        Json response = Json.object("status", output.status(), "text", output.text());
        List<String> objections = new ArrayList<>();
        for (Json plain : describe(call)) {
            run("PostToolUse", namesOf(call, plain), plain.with("tool_response", response), cancellation)
                    .objection()
                    .ifPresent(objections::add);
        }
        return new Outcome(objections.stream().distinct().reduce((first, second) -> first + "\n" + second), "");
    }

    Outcome onPrompt(String prompt, Cancellation cancellation) {
        return run("UserPromptSubmit", List.of(), Json.object("prompt", prompt), cancellation);
    }

    Outcome onSessionStart(Cancellation cancellation) {
        String source = session.resumedAt() > 0 ? "resume" : "startup";
        return run("SessionStart", List.of(source), Json.object("source", source), cancellation);
    }

    Outcome onStop(boolean hasObjectedBefore, Cancellation cancellation) {
        return run("Stop", List.of(), Json.object("stop_hook_active", hasObjectedBefore), cancellation);
    }

    @Override
    public void close() {
        shell.close();
    }

    private static List<String> namesOf(PreparedCall call, Json plain) {
        return List.of(call.name(), plain.get("tool_name").text());
    }

    /** A hook runs once for each of these, so a patch reaches it as one edit for each file. */
    private static List<Json> describe(PreparedCall call) {
        if (call.prepared().plainCalls().isEmpty()) {
            return List.of(describeWhole(call));
        }
        return call.prepared().plainCalls().stream()
                .map(plain -> Json.object(
                        "tool_name",
                        plain.tool(),
                        "tool_input",
                        plain.arguments().with("file_path", plain.arguments().get("path"))))
                .toList();
    }

    /**
     * Hooks written for other agents look for "file_path", and for a "command" in anything that runs one. Both come from
     * what the call will really do, so that a stray argument of that name cannot stand in for them.
     */
    private static Json describeWhole(PreparedCall call) {
        Json arguments = call.arguments();
        Json input = Json.object("file_path", arguments.get("path")).overlaidBy(arguments);
        Json declared = call.tool().parameters().get("properties");
        List<String> paths = call.targetsOf(Effect.Kind.READ, Effect.Kind.WRITE);
        List<String> commands = call.targetsOf(Effect.Kind.RUN);
        if (paths.size() + commands.size() == 1) {
            if (!declared.get("file_path").isPresent()) {
                Json named = declared.get("path").isPresent() ? arguments.get("path") : Json.ABSENT;
                input = input.with("file_path", paths.isEmpty() ? named : paths.get(0));
            }
            if (!declared.get("command").isPresent()) {
                input = input.with("command", commands.isEmpty() ? null : commands.get(0));
            }
        }
        return Json.object("tool_name", call.name(), "tool_input", input);
    }

    private Outcome run(String event, List<String> subjects, Json fields, Cancellation cancellation) {
        Json input = Json.object("hook_event_name", event, "session_id", session.id(), "cwd", workspace.toString())
                .overlaidBy(fields);
        StringBuilder output = new StringBuilder();
        for (Json group : configured.get(event).items()) {
            for (Json hook : matches(group.get("matcher").text(), subjects)
                    ? group.get("hooks").items()
                    : List.<Json>of()) {
                Outcome outcome = cancellation.isCancelled()
                        ? new Outcome(Optional.empty(), "")
                        : runOne(event, hook, input, cancellation);
                if (outcome.objection().isPresent()) {
                    return outcome;
                }
                output.append(outcome.output());
            }
        }
        return new Outcome(Optional.empty(), output.toString().strip());
    }

    private static boolean matches(String matcher, List<String> subjects) {
        return matcher.isEmpty()
                || matcher.equals("*")
                || subjects.isEmpty()
                || subjects.stream()
                        .flatMap(name -> Stream.concat(Stream.of(name), ToolNames.aliasesOf(name).stream()))
                        .anyMatch(name -> name.matches(matcher));
    }

    /** A hook that fails in any other way is reported, and blocks nothing. */
    private Outcome runOne(String event, Json hook, Json input, Cancellation cancellation) {
        String command = hook.get("command").text();
        Duration limit =
                Duration.ofSeconds(Math.min(MAX_SECONDS, hook.get("timeout").asLong(DEFAULT_SECONDS)));
        String failure;
        try {
            Path folder = Files.createTempDirectory(environment.tempFolder(), "wick-hook-");
            try {
                Path in = Files.write(folder.resolve("in"), (input + "\n").getBytes(UTF_8));
                Path errors = Files.createFile(folder.resolve("errors"));
                String setUp = "exec <" + Shell.quote(in.toString()) + " 2>" + Shell.quote(errors.toString())
                        + "; export WICK_PROJECT_DIR=\"$PWD\" CLAUDE_PROJECT_DIR=\"$PWD\"\n";
                Shell.Result result = shell.run(setUp + command, limit, cancellation, latest -> {});
                String said = start(errors);
                if (result.status() == 0 || result.status() == BLOCKS || cancellation.isCancelled()) {
                    return result.status() == BLOCKS
                            ? new Outcome(Optional.of(said.isEmpty() ? "no reason given" : said), "")
                            : fromOutput(result.output());
                }
                failure = result.ending() == Shell.Ending.TIMED_OUT
                        ? "it took over " + limit.toSeconds() + " s"
                        : "status " + result.status() + (said.isEmpty() ? "" : ", " + said);
            } finally {
                SafeFiles.deleteTree(folder);
            }
        } catch (IOException e) {
            failure = IoErrors.describe(e);
        }
        session.bus()
                .publish(Event.warning(
                        "The " + event + " hook \"" + command + "\" failed, and was skipped: " + failure));
        return new Outcome(Optional.empty(), "");
    }

    /** A hook may also answer in JSON. It can block that way, but never approve. */
    private static Outcome fromOutput(String output) {
        Json answer = Json.parseOrAbsent(output);
        Json specific = answer.get("hookSpecificOutput");
        boolean blocks = answer.get("decision").text().equals("block")
                || specific.get("permissionDecision").text().equals("deny");
        return new Outcome(
                Optional.of(answer.get("reason")
                                .or(specific.get("permissionDecisionReason"))
                                .text("no reason given"))
                        .filter(reason -> blocks),
                answer.isObject() ? specific.get("additionalContext").text() : output);
    }

    private static String start(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MAX_MESSAGE_BYTES), UTF_8).strip();
        }
    }
}
