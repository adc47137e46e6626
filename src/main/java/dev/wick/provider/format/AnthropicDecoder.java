package dev.wick.provider.format;

import dev.wick.base.Json;
import dev.wick.protocol.Part;
import dev.wick.protocol.Usage;
import dev.wick.provider.ApiError;
import dev.wick.provider.Reply;
import dev.wick.provider.ReplySize;
import dev.wick.provider.StreamListener;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads an Anthropic Messages stream. Event and block types that it does not know are skipped or kept raw. */
final class AnthropicDecoder implements WireFormat.Decoder {
    private static final class Block {
        final Json start;
        /** The text, thinking or tool input so far. */
        final StringBuilder content;

        String signature;

        Block(Json start) {
            this.start = start;
            this.content = new StringBuilder(
                    start.get("text").or(start.get("thinking")).text());
            this.signature = start.get("signature").text();
        }

        Part toPart() {
            String text = content.toString();
            return switch (start.get("type").text()) {
                case "text" -> new Part.Text(text);
                case "tool_use" ->
                    new Part.Call(
                            start.get("id").text(),
                            start.get("name").text(),
                            text.isBlank()
                                    ? start.get("input").or(Json.object()).toString()
                                    : text,
                            Json.ABSENT);
                case "thinking" ->
                    new Part.Reasoning(text, Json.object("type", "thinking", "thinking", text, "signature", signature));
                default -> new Part.Reasoning("", start);
            };
        }
    }

    private final StreamListener listener;
    private final SortedMap<Long, Block> blocks = new TreeMap<>();
    private final ReplySize size = new ReplySize();
    private Json usage = Json.object();
    private Json ending = Json.object();
    private Ending reason = Ending.COMPLETE;
    private boolean done;
    private boolean hasText;
    private boolean hasThinking;

    AnthropicDecoder(StreamListener listener) {
        this.listener = listener;
    }

    @Override
    public void accept(Json event) throws ApiError {
        switch (event.get("type").text()) {
            case "message_start" ->
                usage = usage.overlaidBy(size.count(event.get("message").get("usage")));
            case "content_block_start" ->
                open(event.get("index").asLong(blocks.size()), new Block(size.count(event.get("content_block"))));
            case "content_block_delta" ->
                extend(blocks.get(event.get("index").asLong(blocks.size() - 1L)), event.get("delta"));
            case "message_delta" -> {
                size.count(event);
                usage = usage.overlaidBy(event.get("usage")); // counts are cumulative
                ending = ending.overlaidBy(event.get("delta"));
                reason = Ending.of(ending.get("stop_reason").text());
            }
            case "message_stop" -> done = true;
            case "error" -> throw ApiError.from(200, event, "");
            default -> {}
        }
    }

    @Override
    public long size() {
        return size.chars();
    }

    @Override
    public boolean isDone() {
        return done;
    }

    @Override
    public Optional<Reply> finish(boolean sawDoneMarker) {
        if (!done) {
            return Optional.empty();
        }

        long read = usage.get("cache_read_input_tokens").asLong(0);
        long written = usage.get("cache_creation_input_tokens").asLong(0);
        Json details = ending.get("stop_details");
        return Optional.of(reason.reply(
                blocks.values().stream().map(Block::toPart).toList(),
                details.get("explanation").or(details.get("category")).text(),
                new Usage(
                        usage.get("input_tokens").asLong(0) + read + written,
                        read,
                        written,
                        usage.get("output_tokens").asLong(0),
                        null)));
    }

    /** The API holds back a call's input until it is whole, and may leave thinking out. */
    @Override
    public boolean mayWorkUnseen() {
        return !blocks.isEmpty()
                && !Objects.requireNonNull(blocks.get(blocks.lastKey()))
                        .start
                        .get("type")
                        .text()
                        .equals("text");
    }

    private void open(long index, Block block) {
        blocks.put(index, block);
        switch (block.start.get("type").text()) {
            case "tool_use" -> listener.callStarted(block.start.get("name").text());
            case "text" -> {
                listener.text((hasText ? "\n\n" : "") + block.content);
                hasText = true;
            }
            case "thinking" -> {
                listener.thinking((hasThinking ? "\n\n" : "") + block.content);
                hasThinking = true;
            }
            default -> {}
        }
    }

    private void extend(@Nullable Block block, Json delta) {
        if (block == null) {
            return;
        }
        switch (delta.get("type").text()) {
            case "text_delta" -> {
                block.content.append(size.count(delta.get("text").text()));
                listener.text(delta.get("text").text());
            }
            case "thinking_delta" -> {
                block.content.append(size.count(delta.get("thinking").text()));
                listener.thinking(delta.get("thinking").text());
            }
            case "input_json_delta" ->
                block.content.append(size.count(delta.get("partial_json").text()));
            case "signature_delta" ->
                block.signature = size.count(delta.get("signature").text());
            default -> {}
        }
    }
}
