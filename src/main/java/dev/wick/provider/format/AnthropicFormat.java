package dev.wick.provider.format;

import dev.wick.base.Json;
import dev.wick.config.ModelInfo;
import dev.wick.config.Thinking;
import dev.wick.protocol.Image;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.provider.Prompt;
import dev.wick.provider.StreamListener;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Requests to the Anthropic Messages API. */
public record AnthropicFormat(ModelInfo model, Optional<Thinking> thinking, WrittenMessages written)
        implements WireFormat {
    private static final long DEFAULT_OUTPUT = 16_384;
    private static final long MIN_BUDGET = 1024;
    static final Json CACHE_MARKER = Json.object("type", "ephemeral");

    private record Turn(String role, List<Json> blocks) {}

    @Override
    public String endpoint() {
        return "/messages";
    }

    @Override
    public Decoder decoder(StreamListener listener) {
        return new AnthropicDecoder(listener);
    }

    @Override
    public long outputLimit(long promptTokens) {
        return model.outputLimit(DEFAULT_OUTPUT, ModelInfo.AMPLE_OUTPUT, promptTokens);
    }

    @Override
    public Json request(Prompt prompt, long outputLimit) {
        Json tools = Json.array(
                prompt.tools(),
                tool -> Json.object(
                        "name", tool.name(), "description", tool.description(), "input_schema", tool.parameters()));
        return Json.object("model", model.id(), "max_tokens", outputLimit, "stream", true)
                .overlaidBy(thinkingFields(outputLimit))
                .with(
                        "tools",
                        prompt.tools().isEmpty() ? null : tools,
                        "system",
                        prompt.system().isBlank()
                                ? null
                                : List.of(text(prompt.system()).with("cache_control", CACHE_MARKER)),
                        "messages",
                        Json.array(
                                turns(prompt.messages()),
                                turn -> Json.object("role", turn.role(), "content", turn.blocks())));
    }

    private Json thinkingFields(long outputLimit) {
        // Without "summarized", current models send their thinking, and their remarks between calls, as empty blocks.
        Json adaptive = Json.object("thinking", Json.object("type", "adaptive", "display", "summarized"));
        boolean thinksByDefault = model.thinking() == ModelInfo.Control.ADAPTIVE;
        if (thinking.isEmpty() || model.thinking() == ModelInfo.Control.NONE) {
            return thinksByDefault ? adaptive : Json.ABSENT;
        }
        Thinking wanted = thinking.get();
        if (wanted.isOff() && !thinksByDefault) {
            return Json.ABSENT;
        }
        if (wanted.isOff() && !model.thinkingOff().isEmpty()) {
            return Json.object("thinking", Json.object("type", model.thinkingOff()));
        }
        if (thinksByDefault || model.thinking() == ModelInfo.Control.ADAPTIVE_ON_REQUEST) {
            return adaptive.with(
                    "output_config", Json.object("effort", wanted.effort().nearestOf(model.efforts())));
        }
        long budget = Math.max(MIN_BUDGET, Math.min(wanted.budget(), outputLimit - MIN_BUDGET));
        return Json.object(
                "max_tokens",
                Math.max(outputLimit, budget + MIN_BUDGET),
                "thinking",
                Json.object("type", "enabled", "budget_tokens", budget));
    }

    /** Joins neighbours of one role, so that a reply's results share the very next message. */
    private List<Turn> turns(List<Message> messages) {
        List<Turn> turns = new ArrayList<>();
        for (Message message : messages) {
            String role = message instanceof Message.Assistant ? "assistant" : "user";
            if (turns.isEmpty() || !turns.get(turns.size() - 1).role().equals(role)) {
                turns.add(new Turn(role, new ArrayList<>()));
            }
            turns.get(turns.size() - 1).blocks().addAll(written.of(message, AnthropicFormat::blocks));
        }
        // The cache looks back only 20 blocks from a marker, so the end of the previous request is marked as well.
        markForCache(turns, turns.size() - 1);
        markForCache(turns, turns.size() - 3);
        return turns;
    }

    private static void markForCache(List<Turn> turns, int index) {
        if (index >= 0) {
            List<Json> blocks = turns.get(index).blocks();
            blocks.set(blocks.size() - 1, blocks.get(blocks.size() - 1).with("cache_control", CACHE_MARKER));
        }
    }

    private static List<Json> blocks(Message message) {
        if (message instanceof Message.Assistant reply) {
            return reply.parts().stream().map(AnthropicFormat::block).toList();
        }
        if (message instanceof Message.ToolResult result) {
            Object content =
                    result.images().isEmpty() ? result.text() : content(List.of(result.text()), result.images());
            return List.of(Json.object(
                    "type",
                    "tool_result",
                    "tool_use_id",
                    result.callId(),
                    "content",
                    content,
                    "is_error",
                    result.failed() ? true : null));
        }
        Message.User user = (Message.User) message;
        return content(user.texts(), user.images());
    }

    private static Json block(Part part) {
        if (part instanceof Part.Call call) {
            return Json.object(
                    "type", "tool_use", "id", call.id(), "name", call.name(), "input", call.replayableArguments());
        }
        return part instanceof Part.Reasoning thought ? thought.payload() : text(((Part.Text) part).text());
    }

    private static List<Json> content(List<String> texts, List<Image> images) {
        return Stream.concat(
                        texts.stream().map(AnthropicFormat::text),
                        images.stream()
                                .map(image -> Json.object(
                                        "type",
                                        "image",
                                        "source",
                                        Json.object(
                                                "type",
                                                "base64",
                                                "media_type",
                                                image.mediaType(),
                                                "data",
                                                image.base64()))))
                .toList();
    }

    private static Json text(String text) {
        return Json.object("type", "text", "text", text);
    }
}
