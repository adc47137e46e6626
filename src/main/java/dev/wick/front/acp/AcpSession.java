package dev.wick.front.acp;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Threads;
import dev.wick.protocol.Command;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Live;
import dev.wick.protocol.Port;
import dev.wick.protocol.Preview;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.Question;
import dev.wick.protocol.Report;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.Update;
import dev.wick.text.Sanitizer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Follows one session's log for the client, and answers a prompt when all that it started has ended. */
final class AcpSession {
    private static final Duration BATCH_TIME = Duration.ofMillis(30);

    private final Port port;
    private final Wire wire;
    private final Updates updates;
    private final SessionState state = new SessionState();
    private final SessionOptions options;
    private final Map<Question.Call, Json> calls = new HashMap<>();
    /** What the client has got of the reply and of the thought that are streaming. */
    private final Map<String, String> streamed = new HashMap<>();

    private final Lock reading = new ReentrantLock();
    private long seq;
    private boolean replaying;
    private boolean cancelled;
    /** The id of the prompt that waits for its answer. */
    private Json prompt = Json.ABSENT;

    private Event.TurnEnded ending = new Event.TurnEnded(Event.TurnEnded.Outcome.DONE, "");

    AcpSession(Port port, Path folder, Wire wire) {
        this.port = port;
        this.wire = wire;
        this.updates = new Updates(folder);
        this.options = new SessionOptions(port, state, new CopyOnWriteArrayList<>());
    }

    /** Tells the stored conversation if asked to, and returns the session's modes and options. */
    Json arrive(boolean replays) {
        SessionState present = new SessionState();
        replaying = true;
        port.feed().forEachAfter(0, entry -> {
            present.accept(entry);
            if (entry.seq() <= port.resumedAt()) {
                state.accept(entry);
                if (replays) {
                    tell(entry);
                }
            }
        });
        seq = port.resumedAt();
        replaying = false;
        SessionOptions now = new SessionOptions(port, present, List.of());
        return Json.object("modes", now.modes(), "configOptions", now.all());
    }

    void start() {
        List<Json> commands = new ArrayList<>();
        EditorControls.commands()
                .forEach(row -> commands.add(Json.object("name", row.name(), "description", row.meaning())));
        port.promptCommands()
                .forEach(own -> commands.add(Json.object("name", own.name(), "description", own.description())));
        send(Json.object("sessionUpdate", "available_commands_update", "availableCommands", commands));
        Threads.start("acp models", this::listModels);
        Threads.start("acp", () -> {
            try {
                while (!port.hasEnded() && new Cancellation().sleep(BATCH_TIME)) {
                    long revision = catchUp();
                    if (!port.hasEnded()) {
                        port.feed().await(revision);
                    }
                }
            } catch (InterruptedException e) {
                // The process is ending.
            }
        });
    }

    void prompt(Json id, String text) throws Wire.Refusal {
        reading.lock();
        try {
            catchUp();
            if (prompt.isPresent()) {
                throw new Wire.Refusal(
                        Wire.INVALID_REQUEST, "A prompt is still running in this session. Wait for it, or cancel it.");
            }
            cancelled = false;
            ending = new Event.TurnEnded(Event.TurnEnded.Outcome.DONE, "");
            String[] words = text.strip().split("\\s+", 2);
            EditorControls.commands().stream()
                    .filter(row -> words[0].equals("/" + row.name())
                            && (words.length == 1 || !row.arguments().isEmpty()))
                    .findFirst()
                    .ifPresentOrElse(
                            row -> row.action()
                                    .accept(
                                            new EditorControls(port, state.mode(), state.model(), this::say),
                                            words.length > 1 ? words[1] : ""),
                            () -> port.send(new Command.Say(PromptCommand.promptFor(text, port::promptCommands))));
            prompt = id;
            catchUp();
        } finally {
            reading.unlock();
        }
    }

    /** Returns all the options as they then are. */
    Json setOption(String option, String value) throws Wire.Refusal {
        reading.lock();
        try {
            options.set(option, value);
            catchUp();
            return options.all();
        } finally {
            reading.unlock();
        }
    }

    void cancel() {
        reading.lock();
        try {
            cancelled = true;
            port.send(new Command.Interrupt());
        } finally {
            reading.unlock();
        }
    }

    void close() {
        cancel();
        port.close();
        catchUp();
    }

    /** This asks the model's server, so it does not hold up the start of the session. */
    private void listModels() {
        if (port.report(Port.Topic.MODELS, new Cancellation()) instanceof Report.Models models && !port.hasEnded()) {
            options.listed().addAll(models.names());
            reading.lock();
            try {
                catchUp();
                send(Json.object("sessionUpdate", "config_option_update", "configOptions", options.all()));
            } finally {
                reading.unlock();
            }
        }
    }

    /** Returns the revision that it has reached. */
    private long catchUp() {
        reading.lock();
        try {
            boolean isOver =
                    port.state() == Port.State.IDLE || port.hasEnded(); // first, so that its last events are read below
            Update update = port.feed().read(seq);
            for (; !update.entries().isEmpty(); update = port.feed().read(seq)) {
                for (Entry entry : update.entries()) {
                    seq = entry.seq();
                    state.accept(entry);
                    tell(entry);
                }
            }
            stream("agent_thought", update.liveText(Live.Kind.THINKING));
            stream("agent_message", update.liveText(Live.Kind.REPLY));
            if (prompt.isPresent()
                    && !state.inTurn()
                    && (isOver
                            || (port.state() == Port.State.IDLE && port.feed().lastSeq() == seq))) {
                answerPrompt();
            }
            return update.revision();
        } finally {
            reading.unlock();
        }
    }

    private void answerPrompt() {
        if (ending.outcome() == Event.TurnEnded.Outcome.FAILED && !cancelled) {
            wire.fail(prompt, Wire.FAILED, ending.message());
        } else {
            String reason = switch (ending.outcome()) {
                case DONE -> "end_turn";
                case LIMIT -> "max_turn_requests";
                case FAILED, INTERRUPTED -> "cancelled";
            };
            wire.reply(prompt, Json.object("stopReason", cancelled ? "cancelled" : reason));
        }
        prompt = Json.ABSENT;
    }

    private void tell(Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.ToolCalled called) {
            Json call = updates.call(called.name(), called.subject(), called.preview())
                    .with("toolCallId", "call-" + entry.seq());
            calls.put(new Question.Call(entry.agent(), called.callId()), call);
            send(call.with("sessionUpdate", "tool_call", "status", "pending"));
            if (entry.isMain() && called.preview() instanceof Preview.Checklist list) {
                send(Updates.plan(list));
            }
        } else if (event instanceof Event.ToolStarted started) {
            progress(calls.get(new Question.Call(entry.agent(), started.callId())), "in_progress", "");
        } else if (event instanceof Event.ToolFinished finished) {
            String status = finished.status() == Event.ToolFinished.Status.DONE ? "completed" : "failed";
            progress(
                    calls.remove(
                            new Question.Call(entry.agent(), finished.result().callId())),
                    status,
                    finished.result().text());
        } else if (entry.isMain()) {
            tellOfMain(event);
        }
    }

    private void tellOfMain(Event event) {
        if (event instanceof Event.Replied replied) {
            stream("agent_thought", replied.message().thinking());
            stream("agent_message", replied.message().text());
            streamed.clear();
            send(Updates.usage(state));
        } else if (replaying) {
            if (event instanceof Event.UserSaid said) {
                send(Updates.chunk("user_message", said.text()));
            }
        } else if (event instanceof Event.Asked asked) {
            ask(asked.question());
        } else if (event instanceof Event.Noticed notice) {
            say(notice.text());
        } else if (event instanceof Event.ContextAdded added && added.source() == Event.ContextAdded.Source.UNDO) {
            say(added.label());
        } else if (event instanceof Event.ModeChanged || event instanceof Event.ModelSelected) {
            send(Json.object("sessionUpdate", "current_mode_update", "currentModeId", options.mode()));
            send(Json.object("sessionUpdate", "config_option_update", "configOptions", options.all()));
        } else if (event instanceof Event.TurnEnded ended) {
            ending = ended;
            streamed.clear();
            say(ended.outcome() == Event.TurnEnded.Outcome.FAILED ? "" : ended.message());
        }
    }

    private void ask(Question question) {
        PermissionRequest request = PermissionRequest.of(question);
        Json call = calls.getOrDefault(
                question.call(),
                Json.object("toolCallId", question.id(), "title", Sanitizer.escaped(question.title())));
        wire.request(
                "session/request_permission",
                request.params(port.sessionId(), call, updates),
                result -> port.send(new Command.Respond(question.id(), request.answerIn(result))));
    }

    /** An edit that succeeds keeps its diff, and any other call shows its result. */
    private void progress(@Nullable Json call, String status, String result) {
        if (call != null) {
            boolean keepsContent = result.isEmpty()
                    || (status.equals("completed") && call.get("kind").text().equals("edit"));
            send(Json.object(
                    "sessionUpdate",
                    "tool_call_update",
                    "toolCallId",
                    call.get("toolCallId"),
                    "status",
                    status,
                    "content",
                    keepsContent ? null : List.of(Updates.words(Sanitizer.clean(result)))));
        }
    }

    /** Chunks cannot be withdrawn, so the text of a request that was tried again starts on a new line. */
    private void stream(String kind, String whole) {
        String sent = streamed.getOrDefault(kind, "");
        if (!whole.isBlank() && !sent.stripTrailing().equals(whole.stripTrailing())) {
            send(Updates.chunk(kind, whole.startsWith(sent) ? whole.substring(sent.length()) : "\n\n" + whole));
            streamed.put(kind, whole);
        }
    }

    private void say(String text) {
        if (!text.isEmpty()) {
            send(Updates.chunk("agent_message", Sanitizer.clean(text) + "\n\n"));
        }
    }

    private void send(Json update) {
        wire.update(port.sessionId(), update);
    }
}
