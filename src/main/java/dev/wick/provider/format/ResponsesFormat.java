package dev.wick.provider.format;

import dev.wick.base.Json;
import dev.wick.config.Effort;
import dev.wick.config.ModelInfo;
import dev.wick.config.Thinking;
import dev.wick.protocol.Image;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.provider.Prompt;
import dev.wick.provider.StreamListener;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Requests to OpenAI's Responses API. Nothing is stored at the server, so each request carries the whole history. */
public record ResponsesFormat(ModelInfo model, Optional<Thinking> thinking, WrittenMessages written)
        implements WireFormat {
    @Override
    public String endpoint() {
        return "/responses";
    }

    @Override
    public Decoder decoder(StreamListener listener) {
        return new ResponsesDecoder(listener);
    }

    @Override
    public long outputLimit(long promptTokens) {
        return model.outputLimit(0, ModelInfo.AMPLE_OUTPUT, promptTokens);
    }

    @Override
    public Json request(Prompt prompt, long outputLimit) {
        Json tools =
                Json.array(prompt.tools(), tool -> ChatFormat.function(tool).with("type", "function", "strict", false));
        return Json.object(
                "model",
                model.id(),
                "stream",
                true,
                "store",
                false,
                "prompt_cache_key",
                prompt.cacheKey(),
                "max_output_tokens",
                outputLimit > 0 ? outputLimit : null,
                "reasoning",
                reasoning(),
                "tools",
                prompt.tools().isEmpty() ? null : tools,
                "instructions",
                prompt.system(),
                "input",
                prompt.messages().stream()
                        .flatMap(
                                message -> written.of(message, key -> items(key).toList()).stream())
                        .toList());
    }

    private Json reasoning() {
        if (model.thinking() == ModelInfo.Control.NONE
                || (thinking.isEmpty() && model.thinking() != ModelInfo.Control.EFFORT)) {
            return Json.ABSENT;
        }
        String effort = thinking.map(wanted -> wanted.effort().nearestOf(model.efforts()))
                .map(level -> level == Effort.OFF ? "none" : level.word())
                .orElse(null);
        return Json.object("effort", effort, "summary", "auto");
    }

    private static Stream<Json> items(Message message) {
        if (message instanceof Message.Assistant reply) {
            return items(reply);
        }
        if (message instanceof Message.ToolResult result) {
            Object output =
                    result.images().isEmpty() ? result.text() : content(List.of(result.text()), result.images());
            return Stream.of(Json.object("type", "function_call_output", "call_id", result.callId(), "output", output));
        }
        Message.User user = (Message.User) message;
        return Stream.of(Json.object("role", "user", "content", content(user.texts(), user.images())));
    }

    /** An item's id ties it to the reasoning before it, so the payloads that hold ids go back only with reasoning. */
    private static Stream<Json> items(Message.Assistant reply) {
        boolean withIds = !reply.all(Part.Reasoning.class).isEmpty();
        return reply.parts().stream().map(part -> {
            if (part instanceof Part.Call call) {
                return Json.object(
                                "type",
                                "function_call",
                                "call_id",
                                call.id(),
                                "name",
                                call.name(),
                                "arguments",
                                call.replayableArguments().toString())
                        .overlaidBy(withIds ? call.payload() : Json.ABSENT);
            }
            if (part instanceof Part.Text text) {
                return Json.object(
                                "type",
                                "message",
                                "role",
                                "assistant",
                                "content",
                                List.of(Json.object(
                                        "type", "output_text", "text", text.text(), "annotations", List.of())))
                        .overlaidBy(withIds ? text.payload() : text.payload().with("id", null));
            }
            return ((Part.Reasoning) part).payload();
        });
    }

    private static List<Json> content(List<String> texts, List<Image> images) {
        return Stream.concat(
                        texts.stream().map(text -> Json.object("type", "input_text", "text", text)),
                        images.stream().map(image -> Json.object("type", "input_image", "image_url", image.dataUrl())))
                .toList();
    }
}
