package dev.wick.provider.format;

import dev.wick.base.Json;
import dev.wick.protocol.Part;
import dev.wick.protocol.Usage;
import dev.wick.provider.ApiError;
import dev.wick.provider.Reply;
import dev.wick.provider.ReplySize;
import dev.wick.provider.StreamListener;
import dev.wick.provider.repair.CallFragments;
import dev.wick.provider.repair.ThinkTags;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a Chat Completions stream. On compatible servers no one sign of the end can be trusted, so any will do. */
final class ChatDecoder implements WireFormat.Decoder {
    private static final List<String> REASONING_FIELDS = List.of("reasoning_content", "reasoning", "reasoning_text");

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

    private @Nullable Ending ending;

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
        Json delta = choice.get("delta").or(choice.get("message"));
        for (Json holder : List.of(event.get("x_groq"), delta, choice, event)) {
            if (tokensIn(holder.get("usage")) > 0) {
                usage = holder.get("usage");
            }
        }
        for (String field : REASONING_FIELDS) {
            if (!delta.get(field).text().isEmpty()) {
                reasoningField = reasoningField == null ? field : reasoningField;
                addReasoning(size.count(delta.get(field).text()));
                break;
            }
        }
        delta.get("reasoning_details").items().forEach(reasoningDetails::accept);
        acceptContent(delta.get("content"));
        refusal.append(size.count(delta.get("refusal").text()));
        delta.get("tool_calls").items().forEach(calls::accept);
        if (delta.get("function_call").isObject() && !delta.get("tool_calls").isPresent()) { // the API's older form
            calls.accept(Json.object("function", delta.get("function_call")));
        }
        calls.acceptExtra(delta.get("extra_content"));
        String reason = choice.get("finish_reason").text();
        if (!reason.isEmpty()) {
            Ending.of(choice.get("native_finish_reason").text()); // a relay may pass a failure on as "stop"
            Ending latest = Ending.of(reason);
            if (latest == Ending.WINDOW_FULL && text.isEmpty()) {
                throw new ApiError(400, reason, "the context window is full");
            }
            if (ending == null || latest != Ending.COMPLETE) {
                ending = latest;
            }
        }
    }

    /** Text, or a list of parts that are text or thinking. */
    private void acceptContent(Json content) {
        thinkTags.accept(size.count(content.text()));
        for (Json part : content.items()) {
            Json thought = part.get("thinking").or(part.get("reasoning"));
            if (thought.isPresent() || part.get("type").text().matches("thinking|reasoning.*")) {
                addReasoning(size.count(textOf(thought.or(part))));
            } else {
                thinkTags.accept(size.count(textOf(part)));
            }
        }
    }

    private static String textOf(Json part) {
        return part.isArray()
                ? String.join("", part.items(ChatDecoder::textOf))
                : part.text(part.get("text").text());
    }

    private static long tokensIn(Json usage) {
        return inputOf(usage) + outputOf(usage);
    }

    private static long inputOf(Json usage) {
        return usage.get("prompt_tokens").or(usage.get("input_tokens")).asLong(0);
    }

    /** Gemini and xAI leave thinking out of the completion's count. It is then only in the total, or in the details. */
    private static long outputOf(Json usage) {
        long completion =
                usage.get("completion_tokens").or(usage.get("output_tokens")).asLong(0);
        long thinking = usage.get("completion_tokens_details")
                .get("reasoning_tokens")
                .or(usage.get("reasoning_tokens"))
                .asLong(0);
        long beyondPrompt = inputOf(usage) == 0 ? 0 : usage.get("total_tokens").asLong(0) - inputOf(usage);
        if (beyondPrompt > 0) {
            return Math.max(completion, beyondPrompt);
        }
        return thinking > completion ? completion + thinking : completion;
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
        if (ending == null && !sawDoneMarker) {
            return Optional.empty();
        }
        thinkTags.finish();
        int close = reasoning.isEmpty() ? ThinkTags.loneCloseIn(text.toString()) : -1;
        if (close >= 0) {
            reasoning.append(text.substring(0, close).strip());
            text.replace(
                    0,
                    text.length(),
                    text.substring(close + ThinkTags.CLOSE.length()).stripLeading());
        }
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
        Ending reason = refusal.isEmpty() ? Objects.requireNonNullElse(ending, Ending.COMPLETE) : Ending.REFUSED;
        Json details = usage.get("prompt_tokens_details");
        return Optional.of(reason.reply(
                parts,
                refusal.toString(),
                new Usage(
                        inputOf(usage),
                        usage.get("prompt_cache_hit_tokens")
                                .or(details.get("cached_tokens"))
                                .or(usage.get("cached_tokens"))
                                .asLong(0),
                        details.get("cache_write_tokens").asLong(0),
                        outputOf(usage),
                        usage.get("cost").isNumber() ? usage.get("cost").asDouble(0) : null)));
    }

    /** Some servers hold back a call's arguments until they are whole. */
    @Override
    public boolean mayWorkUnseen() {
        return ending == null && calls.awaitsArguments();
    }

    private void addText(String delta) {
        text.append(delta);
        listener.text(delta);
    }

    private void addReasoning(String delta) {
        reasoning.append(delta);
        listener.thinking(delta);
    }

    /** Joins the fragments of {@code reasoning_details}. Text comes in pieces, with its signature last; encrypted entries come whole. */
    private static final class ReasoningDetails {
        private static final class Detail {
            final String textField;
            final StringBuilder text = new StringBuilder();
            Json fields;

            Detail(Json first) {
                textField = first.get("summary").isText() ? "summary" : "text";
                text.append(first.get(textField).text());
                fields = first;
            }

            Json toJson() {
                return text.isEmpty() ? fields : fields.with(textField, text.toString());
            }
        }

        private final ReplySize size;
        private final List<Detail> details = new ArrayList<>();
        private final Map<List<Json>, Detail> firstByTypeAndIndex = new HashMap<>();

        ReasoningDetails(ReplySize size) {
            this.size = size;
        }

        void accept(Json fragment) {
            List<Json> key = List.of(fragment.get("type"), fragment.get("index"));
            Detail known = firstByTypeAndIndex.get(key);
            if (known == null || fragment.get("data").isPresent()) {
                Detail detail = new Detail(size.count(fragment));
                details.add(detail);
                firstByTypeAndIndex.putIfAbsent(key, detail);
                return;
            }
            known.text.append(size.count(fragment.get(known.textField).text()));
            Json merged = known.fields.overlaidBy(fragment.with(known.textField, ""));
            if (!merged.equals(known.fields)) {
                known.fields = size.count(merged);
            }
        }

        List<Json> finish() {
            return details.stream().map(Detail::toJson).toList();
        }
    }
}
