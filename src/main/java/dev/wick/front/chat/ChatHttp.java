package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.net.HttpClients;
import dev.wick.os.Environment;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** The HTTP client of a transport. Each call has a time limit and can be cancelled, and no failure shows the token. */
public final class ChatHttp {
    /** The most that a file may have, in either direction. */
    public static final int MAX_FILE_BYTES = 20 << 20;

    public static final long CALL_SECONDS = 20;
    public static final long TRANSFER_SECONDS = 120;

    /** Room for the padding of an encrypted file. */
    private static final int MAX_BODY_BYTES = MAX_FILE_BYTES + 16;

    /** A body over the limit is cut, and {@link #isTooLarge}. */
    public record Reply(int status, Headers headers, byte[] body) {
        public boolean isTooLarge() {
            return body.length > MAX_BODY_BYTES;
        }

        public Json json() {
            return Json.parseOrAbsent(new String(body, UTF_8));
        }
    }

    private final OkHttpClient client;
    private final String secret;

    /** {@code secret} may be "". */
    public ChatHttp(HttpUrl server, String secret, Environment environment) throws IOException {
        this.secret = secret;
        this.client = HttpClients.forUrl(server, environment)
                .readTimeout(Duration.ZERO) // each call has a limit of its own
                .protocols(List.of(Protocol.HTTP_1_1)) // HTTP/2 would keep using a connection that has died silently
                .build();
    }

    /** The "apiBase" of an app's settings, or else {@code usual}. */
    public static HttpUrl apiBase(Settings settings, String section, String usual) throws ConfigException {
        HttpUrl address = HttpUrl.parse(settings.chat(section).get("apiBase").text(usual));
        if (address == null) {
            throw new ConfigException(phrase(
                    "\"{0}.apiBase\" is not a web address. Write it like {1}, or leave it out.", section, usual));
        }
        return address;
    }

    public static RequestBody body(Json json) {
        return RequestBody.create(json.toString().getBytes(UTF_8), MediaType.get("application/json"));
    }

    public String mask(String text) {
        return secret.isEmpty() ? text : text.replace(secret, "[masked]");
    }

    /** Throws if no whole answer came. */
    public Reply exchange(Request.Builder request, long seconds, Cancellation cancellation) throws ChatFailure {
        Call call = client.newCall(request.build());
        call.timeout().timeout(seconds, TimeUnit.SECONDS);
        Cancellation.Registration registration = cancellation.onCancel(call::cancel);
        try (registration;
                Response response = call.execute()) {
            return new Reply(
                    response.code(),
                    response.headers(),
                    response.body().byteStream().readNBytes(MAX_BODY_BYTES + 1));
        } catch (IOException e) {
            client.connectionPool().evictAll(); // the idle connections have most likely died with this one
            Phrase why = IoErrors.describe(e);
            String masked = mask(why.english());
            throw new ChatFailure(masked.equals(why.english()) ? why : Phrase.plain(masked));
        }
    }
}
