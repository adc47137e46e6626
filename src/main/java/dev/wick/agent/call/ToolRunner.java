package dev.wick.agent.call;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.wick.agent.hook.HookAnswer;
import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.policy.Policy;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.Live;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.protocol.Tokens;
import dev.wick.session.Channel;
import dev.wick.session.Session;
import dev.wick.tool.CallingAgent;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.PreparedCall;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import dev.wick.tool.shell.Bash;
import dev.wick.undo.Checkpoints;
import dev.wick.undo.scan.WatchedCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Takes calls through prepare, judge, ask, checkpoint and run. Every call gets exactly one result, whatever happens. */
public final class ToolRunner {
    private static final int MIN_RESULT_BYTES = 1500;
    private static final int MAX_PARALLEL = 8;
    private static final int CHECK_SECONDS = 3600;

    private static final Output NOT_RUN = new Output(
            Status.INTERRUPTED,
            "The user stopped the turn before this call, so it did not run.",
            List.of(),
            phrase("not run"));

    private static final Output NOT_STORED = new Output(
            Status.REFUSED,
            "This call did not run, because wick could not keep a copy of the file first. Tell the user.",
            List.of(),
            phrase("refused"));

    private final AgentProfile profile;
    private final Toolbox toolbox;
    private final Approvals approvals;
    private final Permissions permissions;
    private final LocalInstructions instructions;
    private final Channel channel;
    private final CallingAgent.Knowledge knowledge;

    public ToolRunner(
            Toolbox toolbox,
            AgentProfile profile,
            Approvals approvals,
            Permissions permissions,
            LocalInstructions instructions,
            Session session) {
        this.instructions = instructions;
        this.toolbox = toolbox;
        this.profile = profile;
        this.approvals = approvals;
        this.permissions = permissions;
        this.channel = session.channel();
        this.knowledge = new CallingAgent.Knowledge() {
            @Override
            public OptionalLong firstUnseenLine(String path, String hash) {
                return session.conversation().firstUnseenLine(path, hash);
            }

            @Override
            public String encodingOf(String path) {
                return session.conversation().encodingOf(path);
            }
        };
    }

    /**
     * Returns the results in the order of the calls.
     *
     * @param lastIsCut whether the reply ran into the output limit
     * @param room how many tokens the results may take together
     */
    public List<Message.ToolResult> run(
            List<Part.Call> calls, boolean lastIsCut, long room, Cancellation cancellation) {
        Map<String, Message.ToolResult> results = new ConcurrentHashMap<>();
        List<CallPermission> batch = new ArrayList<>();
        long share = room / Math.max(1, calls.size());
        for (int i = 0; i < calls.size(); i++) {
            Part.Call call = calls.get(i);
            boolean isCut = lastIsCut && i == calls.size() - 1;
            if (!batch.isEmpty() && joins(batch, call, isCut, cancellation)) {
                continue;
            }
            // What has just run may have changed the files and the mode, so the call is prepared only now.
            runTogether(batch, share, cancellation, results);
            try {
                batch.add(prepare(call, isCut, cancellation));
            } catch (ToolException | IOException | RuntimeException | StackOverflowError e) {
                results.put(call.id(), reject(call, e));
            }
            if (!batch.isEmpty() && !(toolbox.parallel() && batch.get(0).mayRunWithOthers())) {
                runTogether(batch, share, cancellation, results);
            }
        }
        runTogether(batch, share, cancellation, results);
        return calls.stream()
                .map(call -> requireNonNull(results.get(call.id())))
                .toList();
    }

    /** Takes a command of a prompt's the same way as one of the model's. Returns what stands for it in the prompt. */
    public String runInline(String command, long room, Cancellation cancellation) {
        Part.Call call = new Part.Call(
                Part.Call.INLINE + channel.bus().lastSeq(),
                "bash",
                Json.object("command", command).toString(),
                Json.ABSENT);
        Message.ToolResult result =
                run(List.of(call), false, room, cancellation).get(0);
        return result.failed()
                ? "[$ " + command + "\n" + result.text() + "]"
                : result.text().replaceFirst("\\s*\\[exit status 0]$", "");
    }

    /** Runs a goal's check, which the user has approved, with its place in the tool log and in undo. Deny rules and hooks still apply. */
    public Message.ToolResult runCheck(String command, long room, Cancellation cancellation) {
        Part.Call call = new Part.Call(
                Part.Call.INLINE + channel.bus().lastSeq(),
                "bash",
                Json.object("command", command, "timeout", CHECK_SECONDS).toString(),
                Json.ABSENT);
        try {
            CallPermission gate = prepare(call, List.of(Bash.forCheck(toolbox.processes())), cancellation);
            gate.approveInAdvance();
            Map<String, Message.ToolResult> results = new ConcurrentHashMap<>();
            runTogether(new ArrayList<>(List.of(gate)), room, cancellation, results);
            return requireNonNull(results.get(call.id()));
        } catch (ToolException | IOException e) {
            return reject(call, e);
        }
    }

    /** Runs a body that needs no approval, or has it. */
    public Output execute(String callId, String tool, Prepared prepared, long room, Cancellation cancellation) {
        return shortened(runBody(callId, tool, prepared, room, cancellation), room);
    }

    /** The result is masked, and not yet cut to size. */
    private Output runBody(String callId, String tool, Prepared prepared, long room, Cancellation cancellation) {
        Output output;
        try {
            channel.bus().save(); // nothing takes effect that the log does not know of
            toolbox.servers().concealTokens();
            output = prepared.body()
                    .run(new Prepared.Context(
                            callId,
                            cancellation,
                            latest -> channel.replaceLive(Live.Kind.OUTPUT, latest),
                            bytesFor(room),
                            permissions::hides,
                            toolbox.secrets(),
                            user(callId, tool, cancellation)));
        } catch (ToolException | IOException | RuntimeException | StackOverflowError e) {
            output = failure(e);
        }
        toolbox.servers().concealTokens();
        return output.withText(toolbox.secrets().maskResult(output.text()));
    }

    private static int bytesFor(long tokens) {
        return (int) Math.max(
                MIN_RESULT_BYTES, Math.min(tokens, Output.MAX_BYTES / Tokens.BYTES_PER_TOKEN) * Tokens.BYTES_PER_TOKEN);
    }

    /** What is cut is kept in a file, and the model has then not seen it. */
    private Output shortened(Output output, long tokens) {
        int maxBytes = bytesFor(tokens);
        String text = output.text();
        if (output.uncut().isEmpty() && text.getBytes(UTF_8).length <= maxBytes) {
            return output;
        }
        String note;
        try {
            Path file = toolbox.keptOutput()
                    .keep(output.uncut().isEmpty() ? text : toolbox.secrets().maskResult(output.uncut()));
            note = "[This output is cut. Use read_file or grep_files on " + file + " for the rest.]\n";
        } catch (IOException e) {
            note = "[This output is cut, and the rest could not be kept: "
                    + IoErrors.describe(e).english() + ".]\n";
        }
        note += filesOfDiff(
                toolbox.secrets().maskResult(output.uncut().isEmpty() ? text : output.uncut()), maxBytes / 8);
        int room = Math.max(maxBytes / 2, maxBytes - note.getBytes(UTF_8).length);
        return output.withText(note + HeadAndTail.cut(text, room)).cutFrom("").showing(List.of());
    }

    /** "" unless the text holds a diff of git's. */
    private static String filesOfDiff(String text, int maxBytes) {
        String names = text.lines()
                .filter(line -> line.startsWith("diff --git "))
                .map(line -> line.substring(
                        line.lastIndexOf(" b/") < 0 ? "diff --git ".length() : line.lastIndexOf(" b/") + 3))
                .distinct()
                .collect(Collectors.joining(", "));
        return names.isEmpty() ? "" : "[The diff covers: " + HeadAndTail.cut(names, maxBytes) + "]\n";
    }

    public static Output failure(Throwable cause) {
        String message = "The tool itself failed: " + cause;
        if (cause instanceof IOException io) {
            message = IoErrors.describe(io).english();
        } else if (cause instanceof ToolException) {
            message = String.valueOf(cause.getMessage());
        }
        return new Output(Status.FAILED, "Error: " + message, List.of(), phrase("failed"));
    }

    /** Adds the call to a batch that has not started yet, if they can run together. */
    private boolean joins(List<CallPermission> batch, Part.Call call, boolean isCut, Cancellation cancellation) {
        try {
            CallPermission gate = prepare(call, isCut, cancellation);
            return batch.size() < MAX_PARALLEL && gate.mayRunWithOthers() && batch.add(gate);
        } catch (ToolException | IOException | RuntimeException | StackOverflowError reportedWhenItsTurnComes) {
            return false;
        }
    }

    private Message.ToolResult reject(Part.Call call, Throwable cause) {
        Json arguments = call.replayableArguments();
        String subject = arguments.get("path").or(arguments.get("command")).text();
        channel.publish(new Event.ToolCalled(call.id(), call.name(), subject, Preview.text("")));
        return finish(call.id(), failure(cause), 0);
    }

    private CallPermission prepare(Part.Call call, boolean isCut, Cancellation cancellation)
            throws ToolException, IOException {
        if (isCut) {
            throw new ToolException(
                    "Your reply reached the output limit during this call, so it did not run. Send it again in smaller pieces.");
        }
        return prepare(call, profile.tools().get(), cancellation);
    }

    private CallPermission prepare(Part.Call call, List<Tool> tools, Cancellation cancellation)
            throws ToolException, IOException {
        CallingAgent caller = new CallingAgent(channel.agent(), knowledge, permissions::hides, cancellation);
        return new CallPermission(
                call, new CallReader(tools, toolbox.secrets(), caller), permissions, profile.limits());
    }

    private CallDialogs user(String callId, String tool, Cancellation cancellation) {
        return new CallDialogs(
                new Question.Call(channel.agent(), callId),
                tool,
                approvals,
                permissions,
                toolbox.hasScreen() ? Optional.of(channel.bus()) : Optional.empty(),
                cancellation);
    }

    /** Empties {@code batch}. */
    private void runTogether(
            List<CallPermission> batch, long room, Cancellation cancellation, Map<String, Message.ToolResult> results) {
        boolean parallel = batch.size() > 1;
        List<Runnable> jobs = new ArrayList<>();
        for (CallPermission gate : batch) {
            try {
                if (toolbox.hooks().mayRewriteCalls()) {
                    gate.settleCall(toolbox.hooks(), approvals, cancellation);
                }
            } catch (RuntimeException | StackOverflowError bug) {
                Threads.report(bug);
                gate.block(failure(bug));
            }
            PreparedCall call = gate.call();
            channel.publish(new Event.ToolCalled(
                    call.id(),
                    call.name(),
                    call.prepared().subject(),
                    call.prepared().preview()));
            jobs.add(() -> {
                try {
                    results.put(call.id(), proceed(gate, parallel, room, cancellation));
                } catch (RuntimeException | Error bug) {
                    Threads.report(bug);
                    results.put(call.id(), finish(call.id(), failure(bug), 0));
                }
            });
        }
        Threads.runAll("tool", jobs);
        batch.clear();
    }

    private Message.ToolResult proceed(CallPermission gate, boolean parallel, long room, Cancellation cancellation) {
        Optional<Output> refusal =
                gate.refusal(toolbox, user(gate.call().id(), gate.call().name(), cancellation), cancellation);
        PreparedCall call = gate.call();
        if (refusal.isPresent()) {
            return finish(call.id(), refusal.get(), 0);
        }
        Policy.NamedPaths named = permissions.pathsNamedBy(call);
        Checkpoints.Recording recording = cancellation.isCancelled() || gate.isReadOnly()
                ? Checkpoints.Recording.NONE
                : checkpoint(call, named, cancellation);
        if (!mayLoseFiles(call, recording, cancellation)) {
            return finish(call.id(), NOT_STORED, 0);
        }
        Checks.Baseline baseline = toolbox.checks().before(editedBy(call), cancellation);
        if (cancellation.isCancelled()) {
            return finish(call.id(), NOT_RUN, 0);
        }
        if (gate.isOutOfDate()) { // a first checkpoint can take many seconds
            return proceed(gate, parallel, room, cancellation);
        }
        channel.publish(new Event.ToolStarted(
                call.id(), gate.approvedBy(), parallel, !recording.equals(Checkpoints.Recording.NONE)));
        long start = System.nanoTime();
        Output output;
        long millis;
        HookAnswer after;
        String errors;
        try {
            output = runBody(call.id(), call.name(), call.prepared(), room, cancellation);
            millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
            // Inside the recording, so that undo also takes back what a formatting hook does to the file.
            after = toolbox.hooks().afterTool(call, output, cancellation);
            errors = output.status() == Status.DONE ? baseline.newErrors(cancellation) : "";
        } finally {
            if (!recording.equals(Checkpoints.Recording.NONE)
                    && recording.failure().isEmpty()) {
                toolbox.processes()
                        .takeLeftBy(call.id())
                        .ifPresent(goesOn -> toolbox.checkpoints()
                                .follow(channel.agent(), watched(call, named).namingNoChange(), goesOn));
            }
            recording.finish(cancellation);
        }
        toolbox.hooks().stopIfTold(after, cancellation);
        instructions.touch(pathsOf(named.all()).stream().filter(Files::exists).toList());
        String remarks = PreparedCall.inBrackets(call.notes())
                + errors
                + remarksOf(gate.hooksSaid().and(after));
        Output result = shortened(after.applyTo(output), room);
        return finish(
                call.id(), result.withText(result.text() + toolbox.secrets().maskResult(remarks)), millis);
    }

    /** A file tool whose files could not be stored first runs only if the user says so. */
    private boolean mayLoseFiles(PreparedCall call, Checkpoints.Recording recording, Cancellation cancellation) {
        if (recording.failure().isEmpty() || call.prepared().recording() != Prepared.Recording.NAMED_FILES) {
            return true;
        }
        Effect loss = new Effect(Effect.Kind.REVERT, phrase("this cannot be undone: {0}", recording.failure()));
        return user(call.id(), call.name(), cancellation)
                .approves(loss, call.prepared().preview());
    }

    private static String remarksOf(HookAnswer hooks) {
        String said = (hooks.objection().orElse(Phrase.NONE).english() + "\n" + hooks.context()).strip();
        return said.isEmpty() ? "" : "\nThe user's hook says: " + said;
    }

    private Checkpoints.Recording checkpoint(PreparedCall call, Policy.NamedPaths named, Cancellation cancellation) {
        return switch (call.prepared().recording()) {
            case NOTHING -> Checkpoints.Recording.NONE;
            case WORKSPACE -> toolbox.checkpoints().beforeCommand(channel.agent(), watched(call, named), cancellation);
            case NAMED_FILES -> toolbox.checkpoints().beforeWriting(channel.agent(), editedBy(call), cancellation);
        };
    }

    private static WatchedCommand watched(PreparedCall call, Policy.NamedPaths named) {
        return new WatchedCommand(
                String.join("\n", call.targetsOf(Effect.Kind.RUN)), pathsOf(named.read()), pathsOf(named.mayChange()));
    }

    private static List<Path> pathsOf(Set<String> names) {
        List<Path> paths = new ArrayList<>();
        for (String name : names) {
            try {
                if (name.startsWith("/")) {
                    paths.add(Path.of(name));
                }
            } catch (InvalidPathException notAPath) {
                // Any word of a command may be among the names.
            }
        }
        return paths;
    }

    private List<Path> editedBy(PreparedCall call) {
        if (call.prepared().recording() != Prepared.Recording.NAMED_FILES) {
            return List.of();
        }
        return call.targetsOf(Effect.Kind.WRITE).stream()
                .map(permissions::realPath)
                .distinct()
                .toList();
    }

    private Message.ToolResult finish(String callId, Output output, long millis) {
        Message.ToolResult result = new Message.ToolResult(
                callId,
                output.text().isBlank() ? "(no output)" : output.text(),
                output.images(),
                output.status() != Status.DONE);
        channel.publish(new Event.ToolFinished(
                result, output.status(), output.brief(), millis, output.seen(), output.footer()));
        // The model gets the images from the log. Those of a thousand calls would not fit in memory.
        return new Message.ToolResult(result.callId(), result.text(), List.of(), result.failed());
    }
}
