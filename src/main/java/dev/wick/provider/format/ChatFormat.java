package dev.wick.provider.format;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import dev.wick.config.Backend.Dialect;
import dev.wick.config.Effort;
import dev.wick.config.ModelInfo;
import dev.wick.config.Thinking;
import dev.wick.protocol.Image;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.ToolSpec;
import dev.wick.provider.Prompt;
import dev.wick.provider.StreamListener;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Requests to OpenAI's Chat Completions API and the servers that copy it. */
public record ChatFormat(Dialect dialect, ModelInfo model, Optional<Thinking> thinking, WrittenMessages written)
        implements WireFormat {
    private static final Json DIALECTS = Resources.json("dialects.json");
    /** What Gemini takes in place of the signature on a call that another model made. */
    private static final Json FOREIGN_CALL = Json.object(
            "extra_content",
            Json.object("google", Json.object("thought_signature", "skip_thought_signature_validator")));

    @Override
    public String endpoint() {
        return "/chat/completions";
    }

    @Override
    public Decoder decoder(StreamListener listener) {
        return new ChatDecoder(listener, model.startsThinking());
    }

    @Override
    public long outputLimit(long promptTokens) {
        return model.outputLimit(
                trait("unknownOutput").asLong(0), trait("ampleOutput").asLong(ModelInfo.AMPLE_OUTPUT), promptTokens);
    }

    @Override
    public Json request(Prompt prompt, long limit) {
        Json tools = Json.array(prompt.tools(), tool -> Json.object("type", "function", "function", function(tool)));

        String limitName =
                model.id().startsWith("gpt-") && dialect == Dialect.STANDARD ? "max_completion_tokens" : "max_tokens";
        Json request = Json.object(
                        "model", model.id(), "stream", true, "stream_options", Json.object("include_usage", true))
                .with(limitName, limit > 0 ? limit : null)
                .with("prompt_cache_key", model.id().matches(trait("cacheKey").text()) ? prompt.cacheKey() : null);
        if (thinking.isPresent() && model.thinking() != ModelInfo.Control.NONE) {
            request = request.overlaidBy(thinkingFields(thinking.get()));
        }
        if (!prompt.tools().isEmpty()) {
            request = request.overlaidBy(trait("withTools")).with("tools", tools);
        }
        return request.with("messages", withCacheMarkers(messages(prompt)));
    }

    /** A tool as both of OpenAI's APIs describe it. */
    static Json function(ToolSpec tool) {
        return Json.object("name", tool.name(), "description", tool.description(), "parameters", tool.parameters());
    }

    private Json trait(String name) {
        return DIALECTS.get(Json.of(dialect).text())
                .get(name)
                .or(DIALECTS.get("standard").get(name));
    }

    private Json thinkingFields(Thinking wanted) {
        if (wanted.isOff() && model.canStopThinking()) {
            return trait("off");
        }
        Effort effort = wanted.effort()
                .nearestOf(model.efforts().stream()
                        .filter(level -> level != Effort.OFF)
                        .toList());
        String word =
                model.efforts().isEmpty() ? trait("efforts").get(effort.word()).text(effort.word()) : effort.word();
        Json fields =
                model.thinking() == ModelInfo.Control.EFFORT ? trait("byEffort").or(trait("on")) : trait("on");
        long budget = wanted.isOff() ? effort.tokens() : wanted.budget();
        return Json.parseOrAbsent(
                fields.toString().replace("$effort", word).replace("\"$budget\"", String.valueOf(budget)));
    }

    /** Marks the system prompt, and the ends of this request and of the one before, as Anthropic's own format does. */
    private List<Json> withCacheMarkers(List<Json> messages) {
        if (!trait("cacheMarkers").isText()
                || !model.id().contains(trait("cacheMarkers").text())) {
            return messages;
        }
        int lastReply = messages.stream()
                .map(message -> message.get("role").text())
                .toList()
                .lastIndexOf("assistant");
        for (int index : new TreeSet<>(List.of(0, Math.max(0, lastReply - 1), messages.size() - 1))) {
            Json content = messages.get(index).get("content");
            List<Json> parts = new ArrayList<>(
                    content.isText() ? List.of(Json.object("type", "text", "text", content)) : content.items());
            if (!parts.get(0).get("text").text().isBlank()) {
                parts.set(0, parts.get(0).with("cache_control", AnthropicFormat.CACHE_MARKER));
                messages.set(index, messages.get(index).with("content", parts));
            }
        }
        return messages;
    }

    private List<Json> messages(Prompt prompt) {
        List<Json> messages = new ArrayList<>(List.of(Json.object("role", "system", "content", prompt.system())));
        // Tool messages hold text only, so their images follow all of them, with whatever the user said next.
        List<String> texts = new ArrayList<>();
        List<Image> images = new ArrayList<>();
        for (Message message : prompt.messages()) {
            if (message instanceof Message.ToolResult result) {
                messages.addAll(written.of(
                        message,
                        key -> List.of(Json.object(
                                "role", "tool", "tool_call_id", result.callId(), "content", result.text()))));
                images.addAll(result.images());
            } else if (message instanceof Message.User user) {
                texts.addAll(user.texts());
                images.addAll(user.images());
            } else {
                flushUser(messages, texts, images);
                messages.addAll(written.of(message, key -> List.of(assistant((Message.Assistant) key))));
            }
        }
        flushUser(messages, texts, images);
        return messages;
    }

    /** One message, since many chat templates refuse two user messages in a row. Mistral's do so even with calls between them. */
    private void flushUser(List<Json> messages, List<String> texts, List<Image> images) {
        if (texts.isEmpty() && images.isEmpty()) {
            return;
        }
        if (trait("alternates").asBoolean(false)
                && messages.get(messages.size() - 1).get("role").text().equals("tool")) {
            messages.add(assistant(new Message.Assistant("", List.of(new Part.Text("I have the results.")))));
        }
        String text = texts.isEmpty() ? "The images from the tool results:" : String.join("\n\n", texts);
        Object content = images.isEmpty()
                ? text
                : Stream.concat(
                                Stream.of(Json.object("type", "text", "text", text)),
                                images.stream()
                                        .map(image -> Json.object(
                                                "type", "image_url", "image_url", Json.object("url", image.dataUrl()))))
                        .toList();
        messages.add(Json.object("role", "user", "content", content));
        texts.clear();
        images.clear();
    }

    private Json assistant(Message.Assistant reply) {
        Json message = Json.object(
                "role", "assistant", "content", reply.text(), "reasoning_content", insistsOnReasoning() ? "" : null);
        for (Part.Reasoning thought : reply.all(Part.Reasoning.class)) {
            Json field = thought.payload().get("field");
            message = (field.isText() ? message.with(field.text(), thought.text()) : message)
                    .with("reasoning_details", thought.payload().get("details"));
        }
        boolean unsigned = isFrom(Dialect.GEMINI, "gemini")
                && reply.calls().stream().noneMatch(call -> call.payload().isPresent());
        Json calls =
                Json.array(reply.calls(), call -> toolCall(call).overlaidBy(unsigned ? FOREIGN_CALL : call.payload()));
        return message.with("tool_calls", reply.calls().isEmpty() ? null : calls);
    }

    private static Json toolCall(Part.Call call) {
        Json function = Json.object(
                "name", call.name(), "arguments", call.replayableArguments().toString());
        return Json.object("id", call.id(), "type", "function", "function", function);
    }

    /** These refuse an assistant message without {@code reasoning_content}, though it may be empty. */
    private boolean insistsOnReasoning() {
        return isFrom(Dialect.DEEPSEEK, "deepseek") || isFrom(Dialect.KIMI, "kimi");
    }

    private boolean isFrom(Dialect vendor, String idPrefix) {
        return dialect == vendor || model.id().toLowerCase(Locale.ROOT).startsWith(idPrefix);
    }
}
