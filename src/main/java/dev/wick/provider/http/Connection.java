package dev.wick.provider.http;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.config.Backend;
import dev.wick.net.HttpClients;
import dev.wick.net.SseReader;
import dev.wick.os.Environment;
import dev.wick.os.device.Termux;
import dev.wick.provider.ApiError;
import dev.wick.provider.ProviderException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** HTTP to one backend. Making one loads OkHttp and TLS, which is slow, so it waits until after the first frame. */
final class Connection {
    /** Reads a successful response's body. */
    interface BodyReader<T> {
        T read(InputStream body) throws IOException, ApiError, ProviderException;
    }

    private static final int MAX_ERROR_BYTES = 64 << 10;

    private final Backend backend;
    private final OkHttpClient client;
    private final boolean onPhone;
    private volatile boolean hasAnswered;

    Connection(Backend backend, Environment environment, Duration stallTime) throws ProviderException {
        HttpUrl url = HttpUrl.parse(backend.apiBase());
        if (url == null) {
            throw new ProviderException(
                    ProviderException.Kind.LASTING,
                    phrase("{0} is not a valid address. Check --api-base.", backend.apiBase()));
        }
        try {
            this.client = HttpClients.forUrl(url, environment)
                    .readTimeout(stallTime)
                    .writeTimeout(stallTime)
                    .build();
        } catch (IOException e) {
            throw new ProviderException(ProviderException.Kind.LASTING, IoErrors.describe(e));
        }
        this.backend = backend;
        this.onPhone = Termux.isHost(environment);
    }

    Map<String, String> headers() {
        Map<String, String> headers = new LinkedHashMap<>();
        boolean anthropic = backend.protocol() == Backend.Protocol.ANTHROPIC;
        headers.put("User-Agent", "wick");
        if (anthropic) {
            headers.put("anthropic-version", "2023-06-01");
        }
        backend.key().ifPresent(key -> {
            if (anthropic && !key.isToken()) {
                headers.put("x-api-key", key.value());
            } else {
                headers.put("Authorization", "Bearer " + key.value());
            }
        });
        backend.headers().forEach((name, value) -> {
            headers.keySet().removeIf(name::equalsIgnoreCase);
            headers.put(name, value);
        });
        return headers;
    }

    Duration stallTime() {
        return Duration.ofMillis(client.readTimeoutMillis());
    }

    /**
     * Asks for something that the server need not have. Any failure gives an absent value.
     *
     * @param body what to post; absent to get
     */
    Json lookUp(String url, Json body, Duration patience, Cancellation cancellation) {
        Call call = call(url, body.isPresent() ? ByteString.encodeUtf8(body.toString()) : null);
        call.timeout().timeout(patience.toMillis(), TimeUnit.MILLISECONDS);
        Cancellation.Registration registration = cancellation.onCancel(call::cancel);
        try (registration;
                Response response = call.execute()) {
            return response.isSuccessful()
                    ? Json.parseOrAbsent(
                            response.peekBody(Providers.MAX_LIST_BYTES).string())
                    : Json.ABSENT;
        } catch (IOException e) {
            return Json.ABSENT; // the request for a reply will report what is wrong
        }
    }

    private Call call(String url, @Nullable ByteString json) {
        Request.Builder request = new Request.Builder().url(url);
        headers().forEach(request::header);
        if (json != null) {
            request.post(RequestBody.create(json, MediaType.get("application/json")));
        }
        return client.newCall(request.build());
    }

    /** Posts {@code json}, or gets if it is null. The body of an error response is copied to {@code errorBody}. */
    <T> T send(
            String endpoint,
            @Nullable ByteString json,
            Diagnosis diagnosis,
            Cancellation cancellation,
            HeadAndTail errorBody,
            BodyReader<T> reader)
            throws ProviderException {
        Call call = call(backend.apiBase() + endpoint, json);
        Cancellation.Registration registration = cancellation.onCancel(call::cancel);
        try (registration;
                Response response = call.execute()) {
            hasAnswered = true;
            if (response.isSuccessful()) {
                return reader.read(response.body().byteStream());
            }
            byte[] bytes = response.body().byteStream().readNBytes(MAX_ERROR_BYTES);
            errorBody.write(bytes, bytes.length);
            String text = new String(bytes, UTF_8);
            throw diagnosis.of(
                    ApiError.from(response.code(), Json.parseOrAbsent(text), text),
                    Backoff.requested(response.header("retry-after-ms"), response.header("retry-after")),
                    response.header("x-should-retry"));
        } catch (ApiError e) {
            throw diagnosis.of(e, Duration.ZERO, null);
        } catch (SseReader.TooLarge e) {
            throw new ProviderException(
                    ProviderException.Kind.LASTING,
                    phrase(
                            "{0} sent more than {1} MB in one event or {2} MB in one reply.\nCheck that --api-base names a model server.",
                            backend.name(), SseReader.MAX_EVENT_BYTES >> 20, SseReader.MAX_STREAM_BYTES >> 20));
        } catch (IOException e) {
            throw cancellation.isCancelled() ? ProviderException.cancelled() : diagnosis.of(e, hasAnswered, onPhone);
        }
    }
}
