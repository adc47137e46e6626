package dev.wick.provider;

import dev.wick.base.Json;
import dev.wick.protocol.Part;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a Chat Completions stream. On compatible servers no one sign of the end can be trusted, so any will do. */
final class ChatDecoder implements WireFormat.Decoder {
    private static final List<String> REASONING_FIELDS = List.of("reasoning_content", "reasoning", "reasoning_text");
    private static final Set<String> SERVER_GAVE_UP = Set.of("error", "insufficient_system_resource", "aborted");

    private final StreamListener listener;
    private final StringBuilder text = new StringBuilder();
    private final StringBuilder reasoning = new StringBuilder();
    private final ThinkTags thinkTags;
    private final CallFragments calls;
    private final ReplySize size = new ReplySize();
    private final ReasoningDetails reasoningDetails = new ReasoningDetails(size);
    private final StringBuilder refusal = new StringBuilder();
    /** The name under which reasoning came, and must go back. */
    private @Nullable String reasoningField;

    private String finishReason = "";

    private Json usage = Json.ABSENT;

    ChatDecoder(StreamListener listener, boolean startsThinking) {
        this.listener = listener;
        this.calls = new CallFragments(listener, size);
        this.thinkTags = new ThinkTags(startsThinking, this::addReasoning, this::addText);
    }

    @Override
    public void accept(Json event) throws ApiError {
        Json choice = event.get("choices").first();
        for (Json holder : List.of(event, choice)) {
            if (holder.get("error").isPresent()) {
                throw ApiError.from(200, holder, "an error without a message");
            }
        }
        usage = event.get("usage").or(choice.get("usage")).or(usage);
        Json delta = choice.get("delta").or(choice.get("message"));
        for (String field : REASONING_FIELDS) {
            if (!delta.get(field).text().isEmpty()) {
                reasoningField = reasoningField == null ? field : reasoningField;
                addReasoning(size.count(delta.get(field).text()));
                break;
            }
        }
        delta.get("reasoning_details").items().forEach(reasoningDetails::accept);
        thinkTags.accept(size.count(delta.get("content").text()));
        refusal.append(size.count(delta.get("refusal").text()));
        delta.get("tool_calls").items().forEach(calls::accept);
        calls.acceptExtra(delta.get("extra_content"));
        String reason = choice.get("finish_reason").text();
        if (SERVER_GAVE_UP.contains(reason)) {
            throw new ApiError(500, reason, "the reply ended with " + reason);
        }
        if (reason.equals("model_context_window_exceeded") && text.isEmpty()) {
            throw new ApiError(400, reason, "the context window is full");
        }
        finishReason = reason.isEmpty() ? finishReason : reason;
    }

    @Override
    public long size() {
        return size.chars();
    }

    /** Usage may follow the finish reason, so only the stream's end will tell. */
    @Override
    public boolean isDone() {
        return false;
    }

    @Override
    public Optional<Reply> finish(boolean sawDoneMarker) {
        if (finishReason.isEmpty() && !sawDoneMarker) {
            return Optional.empty();
        }
        thinkTags.finish();
        List<Part> parts = new ArrayList<>();
        List<Json> entries = reasoningDetails.finish();
        if (!reasoning.isEmpty() || !entries.isEmpty()) {
            Json payload = Json.object("field", reasoningField, "details", entries.isEmpty() ? null : entries);
            parts.add(new Part.Reasoning(reasoning.toString(), payload.fields().isEmpty() ? Json.ABSENT : payload));
        }
        if (!text.isEmpty()) {
            parts.add(new Part.Text(text.toString()));
        }
        parts.addAll(calls.finish());
        Stop stop = switch (finishReason) {
            case "length", "model_context_window_exceeded" -> Stop.LENGTH;
            case "content_filter", "sensitive" -> Stop.REFUSAL;
            default -> refusal.isEmpty() ? Stop.COMPLETE : Stop.REFUSAL;
        };
        Json details = usage.get("prompt_tokens_details");
        return Optional.of(new Reply(
                parts,
                stop,
                refusal.toString(),
                new Usage(
                        usage.get("prompt_tokens").asLong(0),
                        usage.get("prompt_cache_hit_tokens")
                                .or(details.get("cached_tokens"))
                                .or(usage.get("cached_tokens"))
                                .asLong(0),
                        details.get("cache_write_tokens").asLong(0),
                        usage.get("completion_tokens").asLong(0),
                        usage.get("cost").isNumber() ? usage.get("cost").asDouble(0) : null)));
    }

    private void addText(String delta) {
        text.append(delta);
        listener.text(delta);
    }

    private void addReasoning(String delta) {
        reasoning.append(delta);
        listener.thinking(delta);
    }
}
