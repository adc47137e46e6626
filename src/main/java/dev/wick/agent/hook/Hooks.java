package dev.wick.agent.hook;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.Settings;
import dev.wick.os.Environment;
import dev.wick.os.file.Workspace;
import dev.wick.policy.Policy;
import dev.wick.policy.rule.Places;
import dev.wick.protocol.ClaudeCode;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Event;
import dev.wick.protocol.Part;
import dev.wick.protocol.ToolNames;
import dev.wick.session.Session;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.PreparedCall;
import dev.wick.tool.WorkspacePlaces;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the user's commands for each fixed point of a turn: first those in wick's own files, then those for Claude Code. */
public final class Hooks implements AutoCloseable {
    /** The call that {@code hook} wants in place of the model's. */
    public record Rewrite(Json hook, Part.Call call) {}

    public record BeforeTool(HookAnswer answer, Optional<Rewrite> rewrite) {}

    /** A hook for Claude Code that applies to a call, and its input. */
    private record Match(Json hook, ClaudeHookInput view, Json fields) {}

    private final Json own;
    private final Json claude;
    private final Places places;
    private final Session session;
    private final HookProcess process;
    private final AtomicReference<Phrase> stopReason = new AtomicReference<>(Phrase.NONE);

    public Hooks(
            Settings settings,
            Workspace workspace,
            Environment environment,
            Session session,
            Consumer<Map<String, String>> exports) {
        this.own = settings.hooks();
        this.claude = settings.claudeHooks();
        this.places = new WorkspacePlaces(workspace, environment);
        this.session = session;
        this.process = new HookProcess(workspace, environment, session, exports);
    }

    public boolean mayRewriteCalls() {
        return claude.get("PreToolUse").isPresent();
    }

    /** Returns at the first hook that refuses or rewrites the call. The {@code rewriters} have had their turn. */
    public BeforeTool beforeTool(PreparedCall call, List<Json> rewriters, Cancellation cancellation) {
        HookAnswer all = HookAnswer.NONE;
        for (Json plain : describe(call)) {
            all = runInTurn(all, "PreToolUse", ownHooks("PreToolUse", namesOf(call, plain)), plain, cancellation);
        }
        for (Match match : matchesOf("PreToolUse", call)) {
            if (all.refusal().isPresent() || rewriters.contains(match.hook())) {
                continue;
            }
            HookAnswer answer = process.run("PreToolUse", match.hook(), match.fields(), cancellation);
            all = all.and(answer);
            Optional<Part.Call> updated = match.view().updated(answer.updatedInput());
            if (updated.isPresent() && !call.prepared().plainCalls().isEmpty()) {
                all = all.and(
                        HookAnswer.objecting(
                                "It must change this edit, which it cannot do inside a patch or a list of edits. Use edit_file or write_file, one change at a time."));
            } else if (updated.isPresent() && all.refusal().isEmpty()) {
                return new BeforeTool(all, Optional.of(new Rewrite(match.hook(), updated.get())));
            }
        }
        return new BeforeTool(all, Optional.empty());
    }

    /** Each hook sees the result as those before it have left it. */
    public HookAnswer afterTool(PreparedCall call, Output output, Cancellation cancellation) {
        HookAnswer all = HookAnswer.NONE;
        for (Json plain : describe(call)) {
            for (Json hook : ownHooks("PostToolUse", namesOf(call, plain))) {
                Json response = Json.object(
                        "status", output.status(), "text", all.applyTo(output).text());
                all = all.and(process.run("PostToolUse", hook, plain.with("tool_response", response), cancellation));
            }
        }
        String event = output.status() == Event.ToolFinished.Status.DONE ? "PostToolUse" : "PostToolUseFailure";
        for (Match match : matchesOf(event, call)) {
            all = all.and(process.run(
                    event,
                    match.hook(),
                    match.fields().overlaidBy(match.view().result(all.applyTo(output))),
                    cancellation));
        }
        return all;
    }

    public HookAnswer onPrompt(String prompt, Cancellation cancellation) {
        return run("UserPromptSubmit", List.of(), Json.object("prompt", prompt), cancellation);
    }

    public HookAnswer onSessionStart(Cancellation cancellation) {
        String source = session.resumedAt() > 0 ? "resume" : "startup";
        return run("SessionStart", List.of(source), Json.object("source", source), cancellation);
    }

    public HookAnswer onStop(String reply, boolean hasObjectedBefore, Cancellation cancellation) {
        return run(
                "Stop",
                List.of(),
                Json.object("stop_hook_active", hasObjectedBefore, "last_assistant_message", reply),
                cancellation);
    }

    /** Ends the turn, with its sub-agents, if the hooks of a call want that. */
    public void stopIfTold(HookAnswer answer, Cancellation cancellation) {
        if (answer.stop().isPresent()) {
            stopReason.set(phrase("A hook stopped the turn: {0}", answer.stop().get()));
            cancellation.cancel();
        }
    }

    /** A turn that a hook has stopped was not interrupted by the user. */
    public Event.TurnEnded explain(Event.TurnEnded ending) {
        Phrase reason = stopReason.getAndSet(Phrase.NONE);
        return reason.isEmpty() ? ending : new Event.TurnEnded(Event.TurnEnded.Outcome.LIMIT, reason);
    }

    @Override
    public void close() {
        process.close();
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

    private List<Match> matchesOf(String event, PreparedCall call) {
        List<Prepared.PlainCall> plainCalls = call.prepared().plainCalls().isEmpty()
                ? List.of(new Prepared.PlainCall(call.name(), call.arguments()))
                : call.prepared().plainCalls();
        List<Match> matches = new ArrayList<>();
        for (Json group : claude.get(event).items()) {
            for (Prepared.PlainCall plain : plainCalls) {
                ClaudeHookInput view = new ClaudeHookInput(call, plain, places);
                Optional<String> name = view.nameFor(group.get("matcher").text());
                for (Json hook : group.get("hooks").items()) {
                    if (name.isPresent() && meetsCondition(hook, call)) {
                        matches.add(new Match(
                                hook,
                                view,
                                forClaude(Json.object(
                                        "tool_name",
                                        name.get(),
                                        "tool_input",
                                        view.input(),
                                        "tool_use_id",
                                        call.id()))));
                    }
                }
            }
        }
        return matches;
    }

    /** A hook's "if" is a permission rule. It covers the calls that the same rule would deny. */
    private boolean meetsCondition(Json hook, PreparedCall call) {
        if (!hook.get("if").isPresent()) {
            return true;
        }
        return Policy.covers(hook.get("if"), call.name(), call.prepared().effects(), places);
    }

    /** Scripts count on this field. It is empty, because wick's log is not in the format that they would parse. */
    private static Json forClaude(Json fields) {
        return fields.with("transcript_path", "");
    }

    private HookAnswer run(String event, List<String> subjects, Json fields, Cancellation cancellation) {
        HookAnswer all = runInTurn(HookAnswer.NONE, event, ownHooks(event, subjects), fields, cancellation);
        for (Json group : claude.get(event).items()) {
            if (subjects.stream()
                    .allMatch(subject -> ClaudeCode.matches(group.get("matcher").text(), subject))) {
                all = runInTurn(all, event, group.get("hooks").items(), forClaude(fields), cancellation);
            }
        }
        return all;
    }

    /** Adds the hooks' answers to {@code earlier}, until one of them refuses. */
    private HookAnswer runInTurn(
            HookAnswer earlier, String event, List<Json> hooks, Json fields, Cancellation cancellation) {
        HookAnswer all = earlier;
        for (Json hook : hooks) {
            if (all.refusal().isEmpty()) {
                all = all.and(process.run(event, hook, fields, cancellation));
            }
        }
        return all;
    }

    private List<Json> ownHooks(String event, List<String> subjects) {
        return own.get(event).items().stream()
                .filter(group -> matches(group.get("matcher").text(), subjects))
                .flatMap(group -> group.get("hooks").items().stream())
                .toList();
    }

    private static boolean matches(String matcher, List<String> subjects) {
        return matcher.isEmpty()
                || matcher.equals("*")
                || subjects.isEmpty()
                || subjects.stream()
                        .flatMap(name -> Stream.concat(Stream.of(name), ToolNames.aliasesOf(name).stream()))
                        .anyMatch(name -> name.matches(matcher));
    }
}
