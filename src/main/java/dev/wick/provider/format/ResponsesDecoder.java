package dev.wick.provider.format;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import dev.wick.protocol.Part;
import dev.wick.protocol.Usage;
import dev.wick.provider.ApiError;
import dev.wick.provider.Reply;
import dev.wick.provider.ReplySize;
import dev.wick.provider.StreamListener;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads a Responses stream. Deltas are only for display; the reply is made of the finished items. */
final class ResponsesDecoder implements WireFormat.Decoder {
    private final StreamListener listener;
    private final List<Json> items = new ArrayList<>();

    /** The reply comes twice, as deltas and as items, so each has its own count. */
    private final ReplySize streamed = new ReplySize();

    private final ReplySize finished = new ReplySize();
    private Json response = Json.ABSENT;
    private Ending ending = Ending.COMPLETE;
    private boolean isReasoning;
    private boolean hasSummary;

    ResponsesDecoder(StreamListener listener) {
        this.listener = listener;
    }

    @Override
    public void accept(Json event) throws ApiError {
        streamed.count(event.get("delta").text());
        switch (event.get("type").text()) {
            case "response.output_text.delta" ->
                listener.text(event.get("delta").text());
            case "response.reasoning_summary_text.delta", "response.reasoning_text.delta" ->
                listener.thinking(event.get("delta").text());
            case "response.reasoning_summary_part.added" -> {
                listener.thinking(streamed.count(hasSummary ? "\n\n" : ""));
                hasSummary = true;
            }
            case "response.output_item.added" -> {
                isReasoning = event.get("item").get("type").text().equals("reasoning");
                if (event.get("item").get("name").isText()) {
                    listener.callStarted(event.get("item").get("name").text());
                }
            }
            case "response.output_item.done" -> items.add(finished.count(event.get("item")));
            case "response.completed", "response.incomplete" -> {
                ending = endingOf(event.get("response"));
                response = event.get("response").or(Json.object());
                if (items.isEmpty()) {
                    items.addAll(finished.count(response.get("output")).items());
                }
            }
            case "response.failed" -> throw ApiError.from(200, event.get("response"), "the response failed");
            case "error" -> throw ApiError.from(200, event, "");
            default -> {}
        }
    }

    @Override
    public long size() {
        return Math.max(streamed.chars(), finished.chars());
    }

    @Override
    public boolean isDone() {
        return response.isPresent();
    }

    @Override
    public Optional<Reply> finish(boolean sawDoneMarker) {
        if (!isDone()) {
            return Optional.empty();
        }
        String refusal = items.stream()
                .map(item -> joined(item.get("content"), "refusal"))
                .collect(joining());
        Ending reason = refusal.isEmpty() ? ending : Ending.REFUSED;
        Json usage = response.get("usage");
        Json cache = usage.get("input_tokens_details");
        return Optional.of(reason.reply(
                items.stream().map(ResponsesDecoder::part).toList(),
                refusal,
                new Usage(
                        usage.get("input_tokens").asLong(0),
                        cache.get("cached_tokens").asLong(0),
                        cache.get("cache_write_tokens").asLong(0),
                        usage.get("output_tokens").asLong(0),
                        null)));
    }

    @Override
    public long progress() {
        return streamed.chars() + finished.chars();
    }

    @Override
    public boolean mayWorkUnseen() {
        return isReasoning;
    }

    private static Ending endingOf(Json response) throws ApiError {
        if (response.get("error").get("message").isText()) {
            throw ApiError.from(200, response, "");
        }
        String status = response.get("status").text();
        String reason = response.get("incomplete_details").get("reason").text();
        Ending ending = Ending.of(reason.isEmpty() ? status : reason);
        boolean isIncomplete = !reason.isEmpty() || status.equals("incomplete");
        return isIncomplete && ending == Ending.COMPLETE ? Ending.LENGTH : ending;
    }

    private static Part part(Json item) {
        Json identity = Json.object("id", item.get("id"), "phase", item.get("phase"));
        return switch (item.get("type").text()) {
            case "function_call" ->
                new Part.Call(
                        item.get("call_id").text(),
                        item.get("name").text(),
                        item.get("arguments").text().isBlank()
                                ? "{}"
                                : item.get("arguments").text(),
                        identity);
            case "message" -> new Part.Text(joined(item.get("content"), "text"), identity);
            default ->
                new Part.Reasoning(joined(item.get("summary"), "text") + joined(item.get("content"), "text"), item);
        };
    }

    private static String joined(Json parts, String field) {
        return parts.items().stream()
                .map(part -> part.get(field).text())
                .filter(text -> !text.isEmpty())
                .collect(joining("\n\n"));
    }
}
