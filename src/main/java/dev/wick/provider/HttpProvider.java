package dev.wick.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.JsonException;
import dev.wick.config.Backend;
import dev.wick.config.ModelInfo;
import dev.wick.config.Thinking;
import dev.wick.net.SseReader;
import dev.wick.protocol.Part;
import java.io.IOException;
import java.util.Optional;
import okio.Buffer;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** A model behind a streaming HTTP API. */
final class HttpProvider implements Provider {
    private static final int TRANSCRIPT_BYTES = 256 << 10;

    private record Exchange(ByteString request, HeadAndTail response) {}

    private final Backend backend;
    private final ModelInfo model;
    private final WireFormat format;
    private final Connection connection;
    private final Backoff backoff;
    private volatile @Nullable Exchange last;

    HttpProvider(
            Backend backend, ModelInfo model, Optional<Thinking> thinking, Connection connection, Backoff backoff) {
        this.backend = backend;
        this.model = model;
        this.connection = connection;
        this.backoff = backoff;
        this.format = switch (backend.protocol()) {
            case ANTHROPIC -> new AnthropicFormat(model, thinking);
            case OPENAI -> new ChatFormat(backend.dialect(), model, thinking);
            case RESPONSES -> new ResponsesFormat(model, thinking);
        };
    }

    @Override
    public ModelInfo model() {
        return model;
    }

    @Override
    public String origin() {
        return Json.of(backend.protocol()).text() + "/" + model.id();
    }

    @Override
    public boolean bindsReasoning() {
        return backend.protocol() == Backend.Protocol.ANTHROPIC;
    }

    @Override
    public Reply complete(Prompt prompt, StreamListener listener, Cancellation cancellation) throws ProviderException {
        Buffer written = new Buffer(); // It grows and is sent without being copied, which counts when there are images.
        format.request(prompt).writeTo(written.outputStream());
        ByteString request = written.snapshot();
        return backoff.retry(
                () -> {
                    HeadAndTail response = new HeadAndTail(TRANSCRIPT_BYTES);
                    last = new Exchange(request, response);
                    return connection.send(
                            format.endpoint(),
                            request,
                            new Diagnosis(backend, model.id()),
                            cancellation,
                            response,
                            body -> withFewCalls(decode(
                                    new SseReader(new BatchedInput(body, cancellation), response),
                                    format.decoder(listener),
                                    cancellation)));
                },
                listener,
                cancellation);
    }

    @Override
    public String lastExchange() {
        Exchange exchange = last;
        if (exchange == null) {
            return "";
        }
        StringBuilder text = new StringBuilder("POST " + backend.apiBase() + format.endpoint() + "\n");
        connection
                .headers()
                .forEach((name, value) ->
                        text.append(name).append(": ").append(value).append('\n'));
        return backend.mask(text + "\n" + exchange.request().string(UTF_8) + "\n\n--- reply ---\n"
                + exchange.response().text());
    }

    private Reply decode(SseReader events, WireFormat.Decoder decoder, Cancellation cancellation)
            throws IOException, ApiError, ProviderException {
        boolean sawEvent = false;
        try {
            for (String data = events.next(); data != null; data = decoder.isDone() ? null : events.next()) {
                if (cancellation.isCancelled()) {
                    throw ProviderException.cancelled();
                }
                if (data.strip().equals("[DONE]")) {
                    return decoder.finish(true).orElseThrow(this::cut);
                }
                sawEvent = true;
                feed(decoder, Json.parse(data));
            }
        } catch (JsonException e) {
            throw e.isOverLimit()
                    ? overLimit("JSON beyond the limits: " + e.getMessage())
                    : new ProviderException(
                            ProviderException.Kind.TRANSIENT, backend.name() + " sent a damaged stream");
        } catch (IOException e) {
            // The reply may be whole, with only its usage lost.
            return decoder.finish(false)
                    .filter(reply -> !cancellation.isCancelled())
                    .orElseThrow(() -> e);
        }
        if (!sawEvent && !events.otherText().isBlank()) {
            return decodeDocument(events.otherText(), decoder);
        }
        return decoder.finish(false).orElseThrow(this::cut);
    }

    /** Some servers answer 200 with a plain JSON error, and some ignore {@code stream}. */
    private Reply decodeDocument(String text, WireFormat.Decoder decoder) throws ApiError, ProviderException {
        Json document = Json.parseOrAbsent(text);
        if (document.get("choices").first().isPresent()) {
            feed(decoder, document);
            return decoder.finish(true).orElseThrow(this::cut);
        }
        if (document.get("error").or(document.get("base_resp")).isPresent()) {
            throw ApiError.from(200, document, text);
        }
        throw new ProviderException(
                ProviderException.Kind.LASTING,
                backend.apiBase() + format.endpoint()
                        + " did not answer with a model's stream.\nCheck the address (--api-base) and the kind of server (--backend).");
    }

    private void feed(WireFormat.Decoder decoder, Json event) throws ApiError, ProviderException {
        decoder.accept(event);
        if (decoder.size() > ReplySize.MAX_CHARS) {
            throw overLimit("over " + ReplySize.MAX_CHARS / 1_000_000 + " million characters in one reply");
        }
    }

    private Reply withFewCalls(Reply reply) throws ProviderException {
        if (reply.parts().stream().filter(Part.Call.class::isInstance).count() > Reply.MAX_CALLS) {
            throw overLimit("over " + Reply.MAX_CALLS + " tool calls in one reply");
        }
        return reply;
    }

    private ProviderException overLimit(String what) {
        return new ProviderException(
                ProviderException.Kind.LASTING,
                backend.name() + " sent " + what + ".\nAsk again, or choose another model with --model.");
    }

    private ProviderException cut() {
        return new ProviderException(
                ProviderException.Kind.TRANSIENT, "The reply from " + backend.name() + " was cut off");
    }
}
