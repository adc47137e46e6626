package dev.wick.mcp.transport;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.net.HttpClients;
import dev.wick.net.SseReader;
import dev.wick.os.Environment;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** HTTP to one server's origin, with the headers from its entry and its token. They are never sent anywhere else. */
public final class HttpLink {
    interface BodyReader {
        void read(Response response) throws IOException, McpException;
    }

    static final String EVENT_STREAM = "text/event-stream";

    private static final int MAX_REDIRECTS = 3;
    private static final int MAX_ERROR_BYTES = 64 << 10;

    private final HttpUrl url;
    private final Headers configured;
    private final OkHttpClient client;
    private final Access access;
    private final Cancellation closed = new Cancellation();

    public HttpLink(ServerEntry.Remote entry, Environment environment, Access access) throws McpException {
        this.url = entry.url();
        this.access = access;
        try {
            configured = Headers.of(entry.headers());
            client = HttpClients.forUrl(url, environment)
                    .readTimeout(Duration.ZERO)
                    .build();
        } catch (IllegalArgumentException quotesTheSecret) {
            throw new McpException(phrase("Its \"headers\" hold a line break or a character outside ASCII. Fix them."));
        } catch (IOException e) {
            throw new McpException(IoErrors.describe(e));
        }
    }

    HttpUrl url() {
        return url;
    }

    /** Cancelling it ends every exchange. */
    Cancellation closed() {
        return closed;
    }

    HttpUrl resolve(String reference) throws McpException {
        HttpUrl target = url.resolve(reference);
        if (target == null
                || !target.scheme().equals(url.scheme())
                || !target.host().equals(url.host())
                || target.port() != url.port()) {
            throw new McpException(
                    phrase("It points to another address. If you trust that one, give it as the \"url\"."));
        }
        return target;
    }

    Request.Builder get() {
        return request(url).header("Accept", EVENT_STREAM);
    }

    Request.Builder post(HttpUrl target, Json message) {
        return request(target)
                .header("Accept", "application/json, " + EVENT_STREAM)
                .post(new SentOnce(message.toString().getBytes(UTF_8)));
    }

    /** {@code reader} sees only a successful response. */
    void exchange(Request first, Cancellation cancellation, BodyReader reader) throws McpException {
        Request request = first;
        // The farewell must not keep wick from ending.
        boolean mayRenew = !first.method().equals("DELETE");
        String token = mayRenew ? access.token() : access.lastToken();
        int redirects = 0;
        while (true) {
            okhttp3.Call call = client.newCall(
                    token.isEmpty()
                            ? request
                            : request.newBuilder()
                                    .header("Authorization", "Bearer " + token)
                                    .build());
            Cancellation.Registration onCancel = cancellation.onCancel(call::cancel);
            Cancellation.Registration onClose = closed.onCancel(call::cancel);
            try (onCancel;
                    onClose;
                    Response response = call.execute()) {
                if (response.isSuccessful()) {
                    reader.read(response);
                    return;
                }
                if (response.code() == 401 && mayRenew) {
                    mayRenew = false;
                    token = access.renew(token);
                    if (!token.isEmpty()) {
                        continue;
                    }
                }
                if ((response.code() != 307 && response.code() != 308) || redirects++ == MAX_REDIRECTS) {
                    throw failure(response);
                }
                request = request.newBuilder()
                        .url(resolve(String.valueOf(response.header("Location"))))
                        .build();
            } catch (SseReader.TooLarge e) {
                throw new McpException(Transport.TOO_LARGE);
            } catch (IOException e) {
                throw new McpException(phrase(
                        "The connection to {0} failed ({1}). Check the network, and try again.",
                        url.host() + ":" + url.port(), IoErrors.describe(e)));
            }
        }
    }

    /** For a message that gets no reply, and so has no time limit of its own. */
    void deliver(Request request, Duration limit) throws McpException {
        Cancellation late = new Cancellation();
        Threads.start("mcp time limit", () -> {
            late.sleep(limit);
            late.cancel();
        });
        try {
            exchange(request, late, response -> {});
        } finally {
            late.cancel();
        }
    }

    static SseReader events(Response response) {
        return new SseReader(response.body().byteStream(), new HeadAndTail(16));
    }

    private Request.Builder request(HttpUrl target) {
        // A kept connection that the server has meanwhile dropped would lose a message that must not be sent twice.
        return new Request.Builder()
                .url(target)
                .headers(configured)
                .header("User-Agent", "wick")
                .header("Connection", "close");
    }

    private McpException failure(Response response) throws IOException, McpException {
        int status = response.code();
        Json error = Json.parseOrAbsent(new String(response.body().byteStream().readNBytes(MAX_ERROR_BYTES), UTF_8))
                .get("error");
        String said = HeadAndTail.cut(error.get("message").or(error).text(), 500);
        Phrase cause = said.isEmpty()
                ? phrase("It answered HTTP {0}.", status)
                : phrase("It answered HTTP {0} ({1}).", status, said);
        if (status == 401 || status == 403) {
            Phrase advice = access.refused(status, Challenge.parse(response.headers("WWW-Authenticate")));
            return new McpException(McpException.Kind.UNAUTHORIZED, Phrase.sentences(cause, advice), Json.ABSENT);
        }
        boolean inSession = response.request().header(StreamableHttp.SESSION_HEADER) != null;
        boolean expired = inSession
                && (status == 404
                        || (status == 400 && said.toLowerCase(Locale.ROOT).contains("session")));
        return new McpException(expired ? McpException.Kind.SESSION_EXPIRED : McpException.Kind.REJECTED, cause, error);
    }

    /** OkHttp repeats a request after some failures, unless its body says that it cannot be. That could run a tool twice. */
    private static final class SentOnce extends RequestBody {
        private final byte[] bytes;

        SentOnce(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public MediaType contentType() {
            return MediaType.get("application/json");
        }

        @Override
        public long contentLength() {
            return bytes.length;
        }

        @Override
        public boolean isOneShot() {
            return true;
        }

        @Override
        public void writeTo(okio.BufferedSink sink) throws IOException {
            sink.write(bytes);
        }
    }
}
