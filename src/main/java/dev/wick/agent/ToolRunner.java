package dev.wick.agent;

import static java.util.Objects.requireNonNull;

import dev.wick.mcp.McpTool;
import dev.wick.os.HeadAndTail;
import dev.wick.os.IoErrors;
import dev.wick.policy.Verdict;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Cancellation;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.Json;
import dev.wick.protocol.Live;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Threads;
import dev.wick.protocol.Tokens;
import dev.wick.session.Channel;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import dev.wick.tool.UndoTools;
import dev.wick.undo.Checkpoints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Takes calls through prepare, judge, ask, checkpoint and run. Every call gets exactly one result, whatever happens. */
final class ToolRunner {
    private static final int MIN_RESULT_BYTES = 1500;
    private static final int MAX_PARALLEL = 8;

    /** There is no tool or verdict for a call that could not be prepared. */
    private record Judged(
            Part.Call call,
            Prepared prepared,
            @Nullable Tool tool,
            @Nullable Verdict verdict) {
        boolean mayRunWithOthers() {
            return (verdict instanceof Verdict.Allow allow
                            && allow.readOnly()
                            && !prepared.effects().isEmpty())
                    || has(Effect.Kind.DELEGATE);
        }

        boolean has(Effect.Kind kind) {
            return prepared.effects().stream().anyMatch(effect -> effect.kind() == kind);
        }
    }

    private final Charter charter;
    private final Toolbox toolbox;
    private final Approvals approvals;
    private final Permissions permissions;
    private final Channel channel;

    ToolRunner(Toolbox toolbox, Charter charter, Approvals approvals, Permissions permissions, Channel channel) {
        this.toolbox = toolbox;
        this.charter = charter;
        this.approvals = approvals;
        this.permissions = permissions;
        this.channel = channel;
    }

    /**
     * Returns the results in the order of the calls.
     *
     * @param lastIsCut whether the reply ran into the output limit
     * @param room how many tokens the results may take together
     */
    List<Message.ToolResult> run(List<Part.Call> calls, boolean lastIsCut, long room, Cancellation cancellation) {
        Map<String, Message.ToolResult> results = new ConcurrentHashMap<>();
        List<Judged> reads = new ArrayList<>();
        long share = room / Math.max(1, calls.size());
        for (int i = 0; i < calls.size(); i++) {
            Part.Call call = calls.get(i);
            Judged judged = judgeOrFail(call, lastIsCut && i == calls.size() - 1);
            boolean joins = toolbox.parallel() && judged.mayRunWithOthers();
            if (!joins || reads.size() == MAX_PARALLEL) {
                runTogether(reads, share, cancellation, results);
            }
            if (joins) {
                reads.add(judged);
            } else {
                runTogether(new ArrayList<>(List.of(judged)), share, cancellation, results);
            }
        }
        runTogether(reads, share, cancellation, results);
        return calls.stream()
                .map(call -> requireNonNull(results.get(call.id())))
                .toList();
    }

    /** Runs a body that needs no approval, or has it. */
    Output execute(String callId, String tool, Prepared prepared, long room, Cancellation cancellation) {
        int maxBytes = (int) Math.max(
                MIN_RESULT_BYTES, Math.min(room, Output.MAX_BYTES / Tokens.BYTES_PER_TOKEN) * Tokens.BYTES_PER_TOKEN);
        try {
            channel.bus().save(); // nothing takes effect that the log does not know of
            Output output = prepared.body()
                    .run(new Prepared.Context(
                            callId,
                            cancellation,
                            latest -> channel.replaceLive(Live.Kind.OUTPUT, latest),
                            maxBytes,
                            permissions::hides,
                            toolbox.secrets(),
                            user(tool, cancellation)));
            return output.withText(HeadAndTail.cut(toolbox.secrets().mask(output.text()), maxBytes));
        } catch (ToolException | IOException | RuntimeException e) {
            return failure(e);
        }
    }

    static Output failure(Exception cause) {
        String message = cause instanceof IOException io
                ? IoErrors.describe(io)
                : cause instanceof ToolException
                        ? String.valueOf(cause.getMessage())
                        : "The tool itself failed: " + cause;
        return new Output(Status.FAILED, "Error: " + message, List.of(), "failed");
    }

    /** A call that cannot be prepared becomes one whose only outcome is its error. */
    private Judged judgeOrFail(Part.Call call, boolean isCut) {
        try {
            return judge(call, isCut);
        } catch (ToolException | IOException | RuntimeException e) {
            Json arguments = call.replayableArguments();
            return new Judged(
                    call,
                    new Prepared(
                            arguments.get("path").or(arguments.get("command")).text(),
                            List.of(),
                            Preview.text(""),
                            context -> failure(e)),
                    null,
                    null);
        }
    }

    private Judged judge(Part.Call call, boolean isCut) throws ToolException, IOException {
        List<Tool> tools = charter.tools().get();
        // Stops at the match, since a later tool's spec may have to be read from disk.
        Tool tool = tools.stream()
                .filter(each -> each.spec().name().equals(call.name()))
                .findFirst()
                .orElse(null);
        Optional<String> mask =
                toolbox.secrets().maskIn(call.replayableArguments().toString());
        if (isCut) {
            throw new ToolException(
                    "Your reply reached the output limit during this call, so it did not run. Send it again in smaller pieces.");
        }
        if (tool == null) {
            throw new ToolException("There is no tool \"" + call.name() + "\". The tools are: "
                    + String.join(
                            ", ",
                            tools.stream()
                                    .map(each -> each.spec().name())
                                    .distinct()
                                    .toList()) + ".");
        }
        if (mask.isPresent()) {
            throw new ToolException(
                    mask.get()
                            + " stands for a secret that you cannot see, and writing it would destroy the secret. Use edit_file on the text around it.");
        }
        Prepared prepared = tool.prepare(Arguments.parse(tool.spec(), call.arguments()));
        Verdict verdict = permissions.judge(call.name(), prepared.effects());
        boolean beyondRole = charter.readOnly() && !verdict.readOnly() && !(verdict instanceof Verdict.Deny);
        return new Judged(
                call,
                prepared,
                tool,
                beyondRole ? new Verdict.Deny("Your role is read-only. Report what should change instead.") : verdict);
    }

    private UserOfCall user(String tool, Cancellation cancellation) {
        return new UserOfCall(
                channel.agent(),
                tool,
                approvals,
                permissions,
                Optional.of(channel.bus()).filter(bus -> toolbox.hasScreen()),
                cancellation);
    }

    /** Empties {@code batch}. */
    private void runTogether(
            List<Judged> batch, long room, Cancellation cancellation, Map<String, Message.ToolResult> results) {
        boolean parallel = batch.size() > 1;
        batch.forEach(this::announce);
        Threads.runAll(
                "tool",
                batch.stream()
                        .<Runnable>map(judged ->
                                () -> results.put(judged.call().id(), proceed(judged, parallel, room, cancellation)))
                        .toList());
        batch.clear();
    }

    private void announce(Judged judged) {
        channel.publish(new Event.ToolCalled(
                judged.call().id(),
                judged.call().name(),
                judged.prepared().subject(),
                judged.prepared().preview()));
    }

    private Message.ToolResult proceed(Judged judged, boolean parallel, long room, Cancellation cancellation) {
        Part.Call call = judged.call();
        Prepared prepared = judged.prepared();
        if (judged.verdict() == null) {
            return finish(call, execute(call.id(), call.name(), prepared, room, cancellation), 0);
        }
        Optional<Output> refusal = refusal(judged, cancellation);
        if (refusal.isPresent()) {
            return finish(call, refusal.get(), 0);
        }
        Checkpoints.Recording recording = cancellation.isCancelled() ? () -> {} : checkpoint(judged);
        if (cancellation.isCancelled()) {
            return finish(
                    call,
                    new Output(
                            Status.INTERRUPTED,
                            "The user stopped the turn before this call, so it did not run.",
                            List.of(),
                            "not run"),
                    0);
        }
        channel.publish(new Event.ToolStarted(
                call.id(), judged.verdict() instanceof Verdict.Allow allow ? allow.by() : "you", parallel));
        long start = System.nanoTime();
        Output output = execute(call.id(), call.name(), prepared, room, cancellation);
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        // Inside the recording, so that undo also takes back what a formatting hook does to the file.
        Optional<String> remark =
                toolbox.hooks().afterTool(call, prepared, output, cancellation).objection();
        recording.finish();
        return finish(
                call,
                remark.map(text -> output.withText(output.text() + "\nThe user's hook says: " + text))
                        .orElse(output),
                millis);
    }

    /** Puts the call to the rules, the hooks and the user, in that order. Empty if none of them stops it. */
    private Optional<Output> refusal(Judged judged, Cancellation cancellation) {
        Part.Call call = judged.call();
        Prepared prepared = judged.prepared();
        if (judged.verdict() instanceof Verdict.Deny deny) {
            return refused("This call did not run. " + deny.reason(), "denied");
        }
        Optional<String> objection =
                toolbox.hooks().beforeTool(call, prepared, cancellation).objection();
        if (objection.isPresent()) {
            return refused("This call did not run. The user's hook says: " + objection.get(), "blocked");
        }
        if (!(judged.verdict() instanceof Verdict.Ask ask) || cancellation.isCancelled()) {
            return Optional.empty();
        }
        String title =
                prepared.preview().kind() == Preview.Kind.DIFF ? call.name() + " " + prepared.subject() : call.name();
        Answer answer = user(call.name(), cancellation).approve(title, ask, prepared.preview(), prepared.effects());
        String advice = answer.reason().isBlank()
                ? "Do not retry it: go on without it, or ask the user what they want."
                : "Reason: " + answer.reason();
        return switch (answer.choice()) {
            case YES, ALL, ALWAYS -> Optional.empty();
            case NO -> refused("This call was refused and did not run. " + advice, "refused");
            case ABORT -> refused("The user stopped the turn here, so this call did not run.", "aborted");
        };
    }

    private Checkpoints.Recording checkpoint(Judged judged) {
        List<Effect> effects = judged.prepared().effects();
        boolean recordsItself = judged.tool() instanceof UndoTools.Undo;
        if (requireNonNull(judged.verdict()).readOnly() || recordsItself) {
            return () -> {};
        }
        return judged.has(Effect.Kind.RUN) || judged.tool() instanceof McpTool
                ? toolbox.checkpoints().beforeCommand()
                : toolbox.checkpoints()
                        .beforeWriting(effects.stream()
                                .filter(effect -> effect.kind() == Effect.Kind.WRITE)
                                .map(effect -> permissions.realPath(effect.target()))
                                .toList());
    }

    private static Optional<Output> refused(String text, String brief) {
        return Optional.of(new Output(Status.REFUSED, text, List.of(), brief));
    }

    private Message.ToolResult finish(Part.Call call, Output output, long millis) {
        Message.ToolResult result = new Message.ToolResult(
                call.id(),
                output.text().isBlank() ? "(no output)" : output.text(),
                output.images(),
                output.status() != Status.DONE);
        channel.publish(new Event.ToolFinished(result, output.status(), output.brief(), millis));
        return result;
    }
}
