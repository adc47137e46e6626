package dev.wick.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Json;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Turns a conversation into messages that a given model's API will accept, whatever was interrupted, lost or said by
 * another model. Appending to the conversation only appends to the result, which keeps caches and signatures valid.
 */
public final class History {
    /**
     * The model that will read the history.
     *
     * @param bindsReasoning whether it refuses reasoning from before the prefix last changed
     */
    public record Reader(String origin, boolean bindsReasoning, boolean seesImages) {}

    private static final Pattern SAFE_ID = Pattern.compile("[a-zA-Z0-9_-]{1,40}");
    private static final Pattern SAFE_NAME = Pattern.compile("[a-zA-Z0-9_-]{1,64}");
    private static final String NO_IMAGES = "[An image was left out, because this model does not take images.]";

    private final Reader reader;
    private final Map<String, Message.ToolResult> results = new HashMap<>();
    private final List<Message> messages = new ArrayList<>();

    private History(Reader reader) {
        this.reader = reader;
    }

    static List<Message> legalFor(Reader reader, List<Conversation.Item> items, long prefixSeq) {
        History history = new History(reader);
        for (Conversation.Item item : items) {
            if (item.message() instanceof Message.ToolResult result) {
                history.results.putIfAbsent(result.callId(), result);
            }
        }
        for (Conversation.Item item : items) {
            if (item.message() instanceof Message.User user) {
                history.addUser(user);
            } else if (item.message() instanceof Message.Assistant reply) {
                history.addStep(reply, reader.bindsReasoning() && (item.seq() < prefixSeq || item.lostItsBasis()));
            }
        }
        return history.messages;
    }

    private void addUser(Message.User user) {
        boolean hide = !reader.seesImages() && !user.images().isEmpty();
        List<String> texts = Stream.concat(user.texts().stream(), Stream.of(hide ? NO_IMAGES : ""))
                .filter(text -> !text.isBlank())
                .toList();
        if (!texts.isEmpty()) {
            messages.add(new Message.User(texts, hide ? List.of() : user.images()));
        }
    }

    /** Adds a reply and, straight after it, one result for each of its calls. */
    private void addStep(Message.Assistant reply, boolean reasoningIsStale) {
        if (reply.text().isBlank() && reply.calls().isEmpty()) {
            return;
        }
        if (messages.isEmpty()) {
            messages.add(Message.User.of("[The start of this conversation is missing.]"));
        }
        boolean own = reply.origin().equals(reader.origin());
        List<Part> parts = new ArrayList<>();
        List<Message> answers = new ArrayList<>();
        for (Part part : reply.parts()) {
            if (part instanceof Part.Call call) {
                String id = own ? call.id() : safeId(call.id());
                parts.add(new Part.Call(
                        id,
                        SAFE_NAME.matcher(call.name()).matches() ? call.name() : "unknown_tool",
                        call.arguments(),
                        own ? call.payload() : Json.ABSENT));
                answers.add(resultOf(call, id));
            } else if (part instanceof Part.Text text && !text.text().isBlank()) {
                parts.add(own ? text : new Part.Text(text.text()));
            } else if (part instanceof Part.Reasoning thought
                    && own
                    && !reasoningIsStale
                    && thought.payload().isPresent()) {
                parts.add(thought);
            }
        }
        // What is cached for a message lasts as long as the object, so an unchanged one is passed on as it is.
        messages.add(parts.equals(reply.parts()) ? reply : new Message.Assistant(reply.origin(), parts));
        messages.addAll(answers);
    }

    private Message resultOf(Part.Call call, String id) {
        Message.ToolResult result = results.get(call.id());
        if (result == null) {
            return new Message.ToolResult(
                    id, "The result of this call was lost; its outcome is unknown.", List.of(), true);
        }
        boolean hide = !reader.seesImages() && !result.images().isEmpty();
        if (hide) {
            return new Message.ToolResult(id, result.text() + "\n" + NO_IMAGES, List.of(), result.failed());
        }
        return id.equals(result.callId())
                ? result
                : new Message.ToolResult(id, result.text(), result.images(), result.failed());
    }

    /** Kimi's ids, for one, hold characters that others refuse. The stand-in is the same in every request. */
    private static String safeId(String id) {
        return SAFE_ID.matcher(id).matches()
                ? id
                : "call_"
                        + UUID.nameUUIDFromBytes(id.getBytes(UTF_8)).toString().replace("-", "");
    }
}
