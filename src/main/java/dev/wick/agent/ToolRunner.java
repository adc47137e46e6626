package dev.wick.agent;

import dev.wick.os.HeadAndTail;
import dev.wick.os.IoErrors;
import dev.wick.policy.Verdict;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Cancellation;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.Json;
import dev.wick.protocol.Live;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Tokens;
import dev.wick.protocol.ToolSpec;
import dev.wick.session.EventBus;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Takes a call through prepare, judge, ask and run. Every call gets exactly one result, whatever happens. */
final class ToolRunner {
    private static final int MIN_RESULT_BYTES = 1500;

    private final Map<String, Tool> tools = new LinkedHashMap<>();
    private final Approvals approvals;
    private final EventBus bus;

    ToolRunner(List<Tool> tools, Approvals approvals, EventBus bus) {
        tools.forEach(tool -> this.tools.put(tool.spec().name(), tool));
        this.approvals = approvals;
        this.bus = bus;
    }

    List<ToolSpec> specs() {
        return tools.values().stream().map(Tool::spec).toList();
    }

    /** {@code room} is how many tokens the result may take. */
    Message.ToolResult run(Part.Call call, long room, Cancellation cancellation) {
        if (cancellation.isCancelled()) {
            return skip(call, notRun());
        }
        Prepared prepared;
        try {
            prepared = prepare(call);
        } catch (ToolException | IOException | RuntimeException e) {
            return skip(call, failure(e));
        }
        bus.publish(new Event.ToolCalled(call.id(), call.name(), prepared.subject(), prepared.preview()));
        Optional<Output> refusal = seekApproval(call, prepared, cancellation);
        if (refusal.isPresent() || cancellation.isCancelled()) {
            return finish(call, refusal.orElseGet(ToolRunner::notRun), 0);
        }
        bus.publish(new Event.ToolStarted(call.id()));
        long start = System.nanoTime();
        Output output = execute(prepared, room, cancellation);
        return finish(call, output, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    }

    /** Gives a call its result without preparing it. */
    Message.ToolResult skip(Part.Call call, Output output) {
        Json arguments = call.replayableArguments();
        bus.publish(new Event.ToolCalled(
                call.id(),
                call.name(),
                arguments.get("path").or(arguments.get("command")).text(),
                Preview.text("")));
        return finish(call, output, 0);
    }

    /** Runs a body that needs no approval, or has it. */
    Output execute(Prepared prepared, long room, Cancellation cancellation) {
        int maxBytes = (int) Math.max(
                MIN_RESULT_BYTES, Math.min(room, Output.MAX_BYTES / Tokens.BYTES_PER_TOKEN) * Tokens.BYTES_PER_TOKEN);
        try {
            bus.save(); // nothing takes effect that the log does not know of
            Output output = prepared.body()
                    .run(new Prepared.Context(
                            cancellation, latest -> bus.replaceLive(Live.Kind.OUTPUT, latest), maxBytes));
            return output.withText(HeadAndTail.cut(output.text(), maxBytes));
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

    private Prepared prepare(Part.Call call) throws ToolException, IOException {
        Tool tool = tools.get(call.name());
        if (tool == null) {
            throw new ToolException("There is no tool \"" + call.name() + "\". The tools are: "
                    + String.join(", ", tools.keySet()) + ".");
        }
        return tool.prepare(Arguments.parse(tool.spec(), call.arguments()));
    }

    /** Empty if the call may run. */
    private Optional<Output> seekApproval(Part.Call call, Prepared prepared, Cancellation cancellation) {
        if (!(approvals.policy().judge(prepared.effects()) instanceof Verdict.Ask verdict)) {
            return Optional.empty();
        }
        String title =
                prepared.preview().kind() == Preview.Kind.DIFF ? call.name() + " " + prepared.subject() : call.name();
        Answer answer = approvals.ask(title, verdict, prepared.preview(), cancellation);
        return switch (answer.choice()) {
            case YES, ALL -> Optional.empty();
            case NO ->
                Optional.of(new Output(
                        Status.REFUSED,
                        "This call was refused and did not run. "
                                + (answer.reason().isBlank()
                                        ? "Do not retry it: go on without it, or ask the user what they want."
                                        : "Reason: " + answer.reason()),
                        List.of(),
                        "refused"));
            case ABORT ->
                Optional.of(new Output(
                        Status.REFUSED,
                        "The user stopped the turn here, so this call did not run.",
                        List.of(),
                        "aborted"));
        };
    }

    private static Output notRun() {
        return new Output(
                Status.INTERRUPTED,
                "The user stopped the turn before this call, so it did not run.",
                List.of(),
                "not run");
    }

    private Message.ToolResult finish(Part.Call call, Output output, long millis) {
        String text = output.text().isBlank() ? "(no output)" : output.text();
        Message.ToolResult result =
                new Message.ToolResult(call.id(), text, output.images(), output.status() != Status.DONE);
        bus.publish(new Event.ToolFinished(result, output.status(), output.brief(), millis));
        return result;
    }
}
