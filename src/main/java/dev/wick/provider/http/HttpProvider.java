package dev.wick.provider.http;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.JsonException;
import dev.wick.base.Phrase;
import dev.wick.config.Backend;
import dev.wick.config.ModelInfo;
import dev.wick.config.Thinking;
import dev.wick.net.SseReader;
import dev.wick.protocol.Part;
import dev.wick.provider.ApiError;
import dev.wick.provider.Prompt;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import dev.wick.provider.RefusedParts;
import dev.wick.provider.Reply;
import dev.wick.provider.ReplySize;
import dev.wick.provider.StreamListener;
import dev.wick.provider.format.AnthropicFormat;
import dev.wick.provider.format.ChatFormat;
import dev.wick.provider.format.ResponsesFormat;
import dev.wick.provider.format.WireFormat;
import dev.wick.provider.format.WrittenMessages;
import dev.wick.provider.repair.Repetition;
import dev.wick.provider.repair.TextCalls;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import okio.Buffer;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** A model behind a streaming HTTP API. */
final class HttpProvider implements Provider {
    private static final int TRANSCRIPT_BYTES = 256 << 10;

    private record Exchange(ByteString request, HeadAndTail response) {}

    private final Backend backend;
    private final Optional<Thinking> thinking;
    private final ServerFit fit;
    private final WindowProbe probe;
    private final Connection connection;
    private final Backoff backoff;
    private final WrittenMessages writtenMessages = new WrittenMessages();
    private volatile @Nullable Exchange last;

    HttpProvider(
            Backend backend, ModelInfo model, Optional<Thinking> thinking, Connection connection, Backoff backoff) {
        this.backend = backend;
        this.thinking = thinking;
        this.fit = new ServerFit(model);
        this.probe = new WindowProbe(backend, model, connection);
        this.connection = connection;
        this.backoff = backoff;
    }

    @Override
    public ModelInfo model() {
        return fit.model();
    }

    @Override
    public void measure(Cancellation cancellation) {
        fit.probed(probe.ask(cancellation));
    }

    @Override
    public Phrase windowAdvice() {
        return model().windowSource() == ModelInfo.Source.SETTINGS
                ? phrase("Raise the model's \"contextWindow\" in config.json, if its server has a larger one.")
                : probe.advice();
    }

    @Override
    public String origin() {
        return Json.of(backend.protocol()).text() + "/" + model().id();
    }

    @Override
    public boolean bindsReasoning() {
        return backend.protocol() == Backend.Protocol.ANTHROPIC;
    }

    @Override
    public Reply complete(Prompt prompt, StreamListener listener, Cancellation cancellation) throws ProviderException {
        long promptTokens = prompt.estimatedTokens();
        refuseIfItWouldBeTrimmed(promptTokens);
        long maxOutput = model().maxOutput();
        Request request = new Request(prompt, promptTokens, listener, cancellation);
        try {
            return withFewCalls(TextCalls.recover(backoff.retry(request, listener, cancellation), prompt));
        } catch (ProviderException e) {
            ApiError error = e.error().orElseThrow(() -> e);
            fit.restoreOutput(maxOutput);
            throw withCulprits(e, error, request.sent());
        }
    }

    /** One prompt, written anew for each attempt with what has been learned of the server. */
    private final class Request implements Backoff.Attempt {
        private final Prompt prompt;
        private final long promptTokens;
        private final StreamListener listener;
        private final Cancellation cancellation;
        private ServerFit.@Nullable Sent sent;

        Request(Prompt prompt, long promptTokens, StreamListener listener, Cancellation cancellation) {
            this.prompt = prompt;
            this.promptTokens = promptTokens;
            this.listener = listener;
            this.cancellation = cancellation;
        }

        ServerFit.Sent sent() {
            return Objects.requireNonNull(sent);
        }

        @Override
        public Reply run() throws ProviderException {
            WireFormat format = format();
            long limit = format.outputLimit(promptTokens);
            sent = new ServerFit.Sent(
                    prompt, fit.withoutRefusedFields(format.request(prompt, limit)), promptTokens, limit);
            Reply reply = send(sent, format, listener, cancellation);
            fit.accepted(sent);
            return reply;
        }

        @Override
        public Optional<Phrase> change(ProviderException refusal) {
            return refusal.error().flatMap(error -> fit.learn(refusal.kind(), error, sent()));
        }
    }

    private static ProviderException withCulprits(ProviderException refusal, ApiError error, ServerFit.Sent sent) {
        RefusedParts heavy = error.status() == 413
                ? RefusedParts.heaviestImages(sent.prompt(), sent.promptTokens())
                : RefusedParts.UNKNOWN;
        if (!heavy.images().isEmpty()) { // a summary of the text would not make it much smaller
            return new ProviderException(ProviderException.Kind.IMAGE_TOO_LARGE, refusal.explanation()).blaming(heavy);
        }
        return refusal.blaming(RefusedParts.in(error, sent.body(), sent.prompt()));
    }

    /** Posts a request with no messages, once, and leaves the answer unread. */
    void sendNothing(Cancellation cancellation) throws ProviderException {
        Json request = Json.object("model", model().id(), "messages", List.of());
        connection.send(
                format().endpoint(),
                ByteString.encodeUtf8(request.toString()),
                new Diagnosis(backend, Phrase.plain(model().id())),
                cancellation,
                new HeadAndTail(1024),
                body -> true);
    }

    private WireFormat format() {
        return switch (backend.protocol()) {
            case ANTHROPIC -> new AnthropicFormat(model(), thinking, writtenMessages);
            case OPENAI -> new ChatFormat(backend.dialect(), model(), thinking, writtenMessages);
            case RESPONSES -> new ResponsesFormat(model(), thinking, writtenMessages);
        };
    }

    /** Stands in for the refusal that such a server does not make. The estimate is high, so a quarter is taken off. */
    private void refuseIfItWouldBeTrimmed(long promptTokens) throws ProviderException {
        ModelInfo model = model();
        if (probe.trimsSilently()
                && model.windowSource() == ModelInfo.Source.SERVER
                && promptTokens * 3 / 4 > model.contextWindow()) {
            throw new ProviderException(
                    ProviderException.Kind.OVERFLOW,
                    phrase(
                            "The request is larger than the context window, and {0} would drop a part of it without telling you.",
                            backend.name()));
        }
    }

    private Reply send(ServerFit.Sent sent, WireFormat format, StreamListener listener, Cancellation cancellation)
            throws ProviderException {
        Buffer written = new Buffer(); // It grows and is sent without being copied, which counts when there are images.
        sent.body().writeTo(written.outputStream());
        ByteString request = written.snapshot();
        HeadAndTail response = new HeadAndTail(TRANSCRIPT_BYTES);
        last = new Exchange(request, response);
        Repetition repetition = new Repetition(listener);
        WireFormat.Decoder decoder = format.decoder(repetition);
        return connection.send(
                format.endpoint(),
                request,
                new Diagnosis(backend, Phrase.plain(model().id())),
                cancellation,
                response,
                body -> {
                    InputStream watched =
                            new StallWatch(new BatchedInput(body, cancellation), decoder, connection.stallTime());
                    return decode(new SseReader(watched, response), decoder, repetition, cancellation)
                            .map(repetition::checked)
                            .orElseGet(() -> repetition.stopped(sent.promptTokens()));
                });
    }

    @Override
    public String lastExchange() {
        Exchange exchange = last;
        if (exchange == null) {
            return "";
        }
        StringBuilder text = new StringBuilder("POST " + backend.apiBase() + format().endpoint() + "\n");
        connection
                .headers()
                .forEach((name, value) ->
                        text.append(name).append(": ").append(value).append('\n'));
        return backend.mask(text + "\n" + exchange.request().string(UTF_8) + "\n\n--- reply ---\n"
                + exchange.response().text());
    }

    /** Empty if the reply was given up because it repeats without end. */
    private Optional<Reply> decode(
            SseReader events, WireFormat.Decoder decoder, Repetition repetition, Cancellation cancellation)
            throws IOException, ApiError, ProviderException {
        boolean sawEvent = false;
        try {
            for (String data = events.next(); data != null; data = decoder.isDone() ? null : events.next()) {
                if (cancellation.isCancelled()) {
                    throw ProviderException.cancelled();
                }
                if (data.strip().equals("[DONE]")) {
                    return Optional.of(decoder.finish(true).orElseThrow(this::cut));
                }
                sawEvent = true;
                feed(decoder, Json.parse(data));
                if (repetition.isEndless()) {
                    return Optional.empty();
                }
            }
        } catch (JsonException e) {
            throw e.isOverLimit()
                    ? overLimit(phrase("{0} sent JSON beyond the limits: {1}.", backend.name(), e.getMessage()))
                    : new ProviderException(
                            ProviderException.Kind.TRANSIENT, phrase("{0} sent a damaged stream", backend.name()));
        } catch (IOException e) {
            // The reply may be whole, with only its usage lost.
            Optional<Reply> whole = decoder.finish(false);
            if (whole.isEmpty() || cancellation.isCancelled()) {
                throw e;
            }
            return whole;
        }
        if (!sawEvent && !events.otherText().isBlank()) {
            return Optional.of(decodeDocument(events.otherText(), decoder));
        }
        return Optional.of(decoder.finish(false).orElseThrow(this::cut));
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
                phrase(
                        "{0} did not answer with a model's stream.\nCheck the address (--api-base) and the kind of server (--backend).",
                        backend.apiBase() + format().endpoint()));
    }

    private void feed(WireFormat.Decoder decoder, Json event) throws ApiError, ProviderException {
        decoder.accept(event);
        if (decoder.size() > ReplySize.MAX_CHARS) {
            throw overLimit(phrase(
                    "{0} sent over {1} characters in one reply.",
                    backend.name(), String.format(Locale.ROOT, "%,d", ReplySize.MAX_CHARS)));
        }
    }

    private Reply withFewCalls(Reply reply) throws ProviderException {
        if (reply.parts().stream().filter(Part.Call.class::isInstance).count() > Reply.MAX_CALLS) {
            throw overLimit(phrase("{0} sent over {1} tool calls in one reply.", backend.name(), Reply.MAX_CALLS));
        }
        return reply;
    }

    private static ProviderException overLimit(Phrase cause) {
        return new ProviderException(
                ProviderException.Kind.LASTING, phrase("{0}\nAsk again, or choose another model with --model.", cause));
    }

    private ProviderException cut() {
        return new ProviderException(
                ProviderException.Kind.TRANSIENT, phrase("The reply from {0} was cut off", backend.name()));
    }

    @Override
    public boolean reportsCost() {
        return backend.dialect() == Backend.Dialect.OPENROUTER;
    }

    /**
     * Ends a reply that has begun and then only sends signs of life. The socket's own timeout sees any byte as progress.
     * Before the reply begins, such signs may be a queue, and they are believed.
     */
    private static final class StallWatch extends FilterInputStream {
        /** How many times as long a model may take where its work does not show. */
        private static final int UNSEEN_WORK_FACTOR = 4;

        private final WireFormat.Decoder decoder;
        private final long stallNanos;
        private long progress;
        private long progressTime;

        StallWatch(InputStream in, WireFormat.Decoder decoder, Duration stallTime) {
            super(in);
            this.decoder = decoder;
            this.stallNanos = stallTime.toNanos();
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            long allowed = decoder.mayWorkUnseen() ? UNSEEN_WORK_FACTOR * stallNanos : stallNanos;
            if (decoder.progress() != progress) {
                progress = decoder.progress();
                progressTime = System.nanoTime();
            } else if (progress > 0 && System.nanoTime() - progressTime > allowed) {
                throw new SocketTimeoutException("only keep-alives came");
            }
            return in.read(buffer, offset, length);
        }
    }
}
