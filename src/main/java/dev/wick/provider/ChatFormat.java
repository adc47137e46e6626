package dev.wick.provider;

import dev.wick.base.Json;
import dev.wick.config.Backend.Dialect;
import dev.wick.config.Effort;
import dev.wick.config.ModelInfo;
import dev.wick.config.Thinking;
import dev.wick.protocol.Image;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.ToolSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Requests to OpenAI's Chat Completions API and the servers that copy it. */
record ChatFormat(Dialect dialect, ModelInfo model, Optional<Thinking> thinking) implements WireFormat {
    private static final long MLX_OUTPUT = 16_384;
    private static final List<Effort> DEEPSEEK_EFFORTS = List.of(Effort.LOW, Effort.HIGH, Effort.MAX);
    private static final List<Effort> COMMON_EFFORTS = List.of(Effort.OFF, Effort.LOW, Effort.MEDIUM, Effort.HIGH);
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
    public Json request(Prompt prompt) {
        Json tools = Json.array(prompt.tools(), tool -> Json.object("type", "function", "function", function(tool)));
        // Unless told otherwise, mlx stops after 512 tokens. Other servers pick a limit that fits an unknown model.
        long limit = model.outputLimit(dialect == Dialect.MLX ? MLX_OUTPUT : 0);
        String limitName =
                model.id().startsWith("gpt-") && dialect == Dialect.STANDARD ? "max_completion_tokens" : "max_tokens";
        return Json.object(
                        "model",
                        model.id(),
                        "stream",
                        true,
                        "stream_options",
                        Json.object("include_usage", true),
                        limitName,
                        limit > 0 ? limit : null)
                .overlaidBy(thinking.filter(wanted -> model.thinking() != ModelInfo.Control.NONE)
                        .map(this::thinkingFields)
                        .orElse(Json.ABSENT))
                .with("tools", prompt.tools().isEmpty() ? null : tools, "messages", messages(prompt));
    }

    /** A tool as both of OpenAI's APIs describe it. */
    static Json function(ToolSpec tool) {
        return Json.object("name", tool.name(), "description", tool.description(), "parameters", tool.parameters());
    }

    private Json thinkingFields(Thinking wanted) {
        boolean on = !wanted.isOff();
        Json toggle = Json.object("type", on ? "enabled" : "disabled");
        Effort nearest = wanted.effort().nearestOf(model.efforts().isEmpty() ? COMMON_EFFORTS : model.efforts());
        String effort = nearest == Effort.OFF ? "none" : nearest.word();
        return switch (dialect) {
            case DEEPSEEK ->
                Json.object("thinking", toggle, "reasoning_effort", on ? deepSeekEffort(wanted.effort()) : null);
            case OPENROUTER -> Json.object("reasoning", Json.object("effort", effort));
            case QWEN -> Json.object("enable_thinking", on, "thinking_budget", on ? wanted.budget() : null);
            case GLM -> Json.object("thinking", toggle.with("clear_thinking", false));
            case KIMI ->
                model.thinking() == ModelInfo.Control.EFFORT
                        ? Json.object("reasoning_effort", effort)
                        : Json.object("thinking", toggle);
            case TEMPLATE, MLX -> Json.object("chat_template_kwargs", Json.object("enable_thinking", on));
            case STANDARD, GEMINI -> Json.object("reasoning_effort", effort);
        };
    }

    private static Effort deepSeekEffort(Effort wanted) {
        return wanted == Effort.XHIGH ? Effort.HIGH : wanted.nearestOf(DEEPSEEK_EFFORTS);
    }

    private List<Json> messages(Prompt prompt) {
        List<Json> messages = new ArrayList<>(List.of(Json.object("role", "system", "content", prompt.system())));
        // Tool messages hold text only, so their images follow all of them, with whatever the user said next.
        List<String> texts = new ArrayList<>();
        List<Image> images = new ArrayList<>();
        for (Message message : prompt.messages()) {
            if (message instanceof Message.ToolResult result) {
                messages.add(Json.object("role", "tool", "tool_call_id", result.callId(), "content", result.text()));
                images.addAll(result.images());
            } else if (message instanceof Message.User user) {
                texts.addAll(user.texts());
                images.addAll(user.images());
            } else {
                flushUser(messages, texts, images);
                messages.add(assistant((Message.Assistant) message));
            }
        }
        flushUser(messages, texts, images);
        return messages;
    }

    /** One message, since many chat templates refuse two user messages in a row. */
    private static void flushUser(List<Json> messages, List<String> texts, List<Image> images) {
        if (texts.isEmpty() && images.isEmpty()) {
            return;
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
        return message.with(
                "tool_calls",
                reply.calls().isEmpty()
                        ? null
                        : Json.array(
                                reply.calls(),
                                call -> Json.object(
                                                "id",
                                                call.id(),
                                                "type",
                                                "function",
                                                "function",
                                                Json.object(
                                                        "name",
                                                        call.name(),
                                                        "arguments",
                                                        call.replayableArguments()
                                                                .toString()))
                                        .overlaidBy(unsigned ? FOREIGN_CALL : call.payload())));
    }

    /** These refuse an assistant message without {@code reasoning_content}, though it may be empty. */
    private boolean insistsOnReasoning() {
        return isFrom(Dialect.DEEPSEEK, "deepseek") || isFrom(Dialect.KIMI, "kimi");
    }

    private boolean isFrom(Dialect vendor, String idPrefix) {
        return dialect == vendor || model.id().toLowerCase(Locale.ROOT).startsWith(idPrefix);
    }
}
