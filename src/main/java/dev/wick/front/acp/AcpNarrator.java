package dev.wick.front.acp;

import dev.wick.base.Json;
import dev.wick.front.common.Export;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.LinkedEntry;
import dev.wick.protocol.Live;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolCall;
import dev.wick.protocol.Update;
import dev.wick.text.Sanitizer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Tells the client what is said and done in one session. Its caller gives it one entry at a time. */
final class AcpNarrator {
    private static final String MESSAGE = "agent_message";
    private static final String THOUGHT = "agent_thought";

    private final Updates updates;
    private final Consumer<Json> client;
    private final Feed feed;

    /** What the client has got of the reply and of the thought that are streaming. */
    private final Map<String, String> streamed = new HashMap<>();

    /** The same texts as the model has written them. */
    private final Map<String, String> written = new HashMap<>();

    /** The kind of the last update if it was text, or "". Clients join chunks of one kind with nothing between them. */
    private String lastText = "";

    private boolean isSilent;

    AcpNarrator(Updates updates, Feed feed, Consumer<Json> client) {
        this.feed = feed;
        this.updates = updates;
        this.client = client;
    }

    /** As {@link #tell}, for an entry of an earlier run. Only then are the user's messages new to the client. */
    void replay(LinkedEntry entry) {
        if (entry.isMain() && entry.event() instanceof Event.UserSaid said) {
            begin("user_message", Sanitizer.clean(said.text()));
        }
        tell(entry);
    }

    void tell(LinkedEntry entry) {
        Event event = entry.event();
        if (event instanceof Event.ToolCalled called) {
            announce(describe(entry.call().orElseThrow()));
            if (entry.isMain() && called.preview() instanceof Preview.Checklist list) {
                client.accept(Updates.plan(list));
            }
        } else if (event instanceof Event.ToolStarted) {
            entry.call().ifPresent(call -> progress(describe(call), "in_progress", ""));
        } else if (event instanceof Event.ToolFinished finished) {
            String status = finished.status() == Event.ToolFinished.Status.DONE ? "completed" : "failed";
            entry.call()
                    .ifPresent(call ->
                            progress(describe(call), status, finished.result().text()));
        } else if (entry.isMain() && event instanceof Event.Replied replied) {
            stream(THOUGHT, replied.message().thinking());
            stream(MESSAGE, replied.message().text());
            streamed.clear();
            written.clear();
        } else if (event instanceof Event.TurnEnded) {
            streamed.clear();
            written.clear();
        }
    }

    /** Passes on what is new in the text that is still streaming. */
    void follow(Update update) {
        stream(THOUGHT, update.liveText(Live.Kind.THINKING));
        stream(MESSAGE, update.liveText(Live.Kind.REPLY));
    }

    /** Adds wick's own words, as a paragraph. */
    void say(String text) {
        if (!text.isEmpty()) {
            boolean replyMayGoOn = streamed.containsKey(MESSAGE);
            begin(MESSAGE, Sanitizer.clean(text) + (replyMayGoOn ? "\n\n" : ""));
        }
    }

    /** The user has sent a message, which the client shows itself. */
    void userSpoke() {
        lastText = "";
        isSilent = true;
    }

    /** Whether nothing has been said since then. */
    boolean isSilent() {
        return isSilent;
    }

    Json describe(ToolCall call) {
        Event.ToolCalled called = feed.event(call.seq(), Event.ToolCalled.class)
                .orElse(new Event.ToolCalled("", call.name(), call.subject(), Preview.text("")));
        return updates.call(called.name(), called.subject(), called.preview()).with("toolCallId", "call-" + call.seq());
    }

    void announce(Json call) {
        lastText = "";
        client.accept(call.with("sessionUpdate", "tool_call", "status", "pending"));
    }

    /** An edit that succeeds keeps its diff, and any other call shows its result. */
    void progress(Json call, String status, String result) {
        boolean keepsContent = result.isEmpty()
                || (status.equals("completed") && call.get("kind").text().matches("edit|delete"));
        client.accept(Json.object(
                "sessionUpdate",
                "tool_call_update",
                "toolCallId",
                call.get("toolCallId"),
                "title",
                call.get("title"),
                "status",
                status,
                "content",
                keepsContent ? null : List.of(Updates.words(Export.fenced("", result)))));
    }

    /** Chunks cannot be withdrawn, so a request that was tried again starts a new paragraph where its text differs. */
    private void stream(String kind, String raw) {
        String sent = streamed.getOrDefault(kind, "");
        String before = written.getOrDefault(kind, "");
        // Only the new part is cleaned, so that a long reply costs no more than its length.
        String whole = !sent.isEmpty() && raw.startsWith(before) && endsPlainly(before)
                ? sent + Sanitizer.clean(raw.substring(before.length()))
                : Sanitizer.clean(raw);
        if (sent.strip().startsWith(whole.strip())) {
            return;
        }
        if (!sent.isEmpty() && whole.startsWith(sent)) {
            client.accept(Updates.chunk(kind, whole.substring(sent.length())));
            lastText = kind;
        } else {
            begin(kind, whole);
        }
        streamed.put(kind, whole);
        written.put(kind, raw);
    }

    /** False if it may end inside an escape sequence or a character. */
    private static boolean endsPlainly(String text) {
        String end = text.substring(Math.max(0, text.length() - 256));
        return end.indexOf('\u001b') < 0 && !Character.isHighSurrogate(end.charAt(end.length() - 1));
    }

    private void begin(String kind, String text) {
        isSilent = false;
        client.accept(Updates.chunk(kind, lastText.equals(kind) ? "\n\n" + text : text));
        lastText = kind;
    }
}
