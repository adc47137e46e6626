package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.net.HttpClients;
import dev.wick.os.Environment;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Calls the Bot API. The token is in every address, so no failure leaves here unmasked. */
final class BotApi {
    /** The most that Telegram lets a bot download. */
    static final int MAX_FILE_BYTES = 20 << 20;

    private static final long CALL_SECONDS = 20;
    private static final long TRANSFER_SECONDS = 120;

    private record Reply(int status, byte[] body) {}

    private final OkHttpClient client;
    private final HttpUrl apiBase;
    private final String token;

    BotApi(String token, HttpUrl apiBase, Environment environment) throws IOException {
        this.token = token;
        this.apiBase = apiBase;
        this.client = HttpClients.forUrl(apiBase, environment)
                .readTimeout(Duration.ZERO) // each call has a limit of its own
                .protocols(List.of(Protocol.HTTP_1_1)) // HTTP/2 would keep using a connection that has died silently
                .build();
    }

    /** The token's public part. */
    String botId() {
        return token.substring(0, token.indexOf(':'));
    }

    String host() {
        return apiBase.host();
    }

    /** One attempt. A "timeout" among the arguments is time that the server may take on top of the usual. */
    Json call(String method, Json arguments, Cancellation cancellation) throws ApiFailure {
        return post(
                method,
                RequestBody.create(arguments.toString().getBytes(UTF_8), MediaType.get("application/json")),
                CALL_SECONDS + arguments.get("timeout").asLong(0),
                cancellation);
    }

    /** For a call whose failure changes nothing that matters. */
    void tryCall(String method, Json arguments, Cancellation cancellation) {
        try {
            call(method, arguments, cancellation);
        } catch (ApiFailure e) {
            // The next poll reports whatever is wrong with the connection.
        }
    }

    Json upload(String method, RequestBody form, Cancellation cancellation) throws ApiFailure {
        return post(method, form, TRANSFER_SECONDS, cancellation);
    }

    byte[] download(String fileId, Cancellation cancellation) throws ApiFailure {
        String path = call("getFile", Json.object("file_id", fileId), cancellation)
                .get("file_path")
                .text();
        Reply reply = exchange(request("file/bot" + token + "/" + path), TRANSFER_SECONDS, cancellation);
        if (reply.status() != 200) {
            throw new ApiFailure(reply.status(), Phrase.plain("HTTP " + reply.status()), 0);
        }
        return reply.body();
    }

    /** Hides the token's secret part, however the colon before it is written. */
    private String mask(String text) {
        return text.replace(token.substring(token.indexOf(':') + 1), "[masked]");
    }

    private Json post(String method, RequestBody body, long seconds, Cancellation cancellation) throws ApiFailure {
        Reply reply = exchange(request("bot" + token + "/" + method).post(body), seconds, cancellation);
        Json answer = Json.parseOrAbsent(new String(reply.body(), UTF_8));
        if (!answer.get("ok").isBoolean()) {
            throw new ApiFailure(
                    ApiFailure.NO_ANSWER, phrase("HTTP {0} from something that is not the Bot API", reply.status()), 0);
        }
        if (!answer.get("ok").asBoolean(false)) {
            throw new ApiFailure(
                    (int) answer.get("error_code").asLong(reply.status()),
                    Phrase.plain(mask(answer.get("description").text("HTTP " + reply.status()))),
                    Math.min(answer.get("parameters").get("retry_after").asLong(0), Integer.MAX_VALUE));
        }
        return answer.get("result");
    }

    private Request.Builder request(String path) {
        return new Request.Builder()
                .url(apiBase.newBuilder().addPathSegments(path).build());
    }

    private Reply exchange(Request.Builder request, long seconds, Cancellation cancellation) throws ApiFailure {
        Call call = client.newCall(request.build());
        call.timeout().timeout(seconds, TimeUnit.SECONDS);
        Cancellation.Registration registration = cancellation.onCancel(call::cancel);
        try (registration;
                Response response = call.execute()) {
            byte[] body = response.body().byteStream().readNBytes(MAX_FILE_BYTES + 1);
            if (body.length > MAX_FILE_BYTES) {
                throw new ApiFailure(413, phrase("it is over 20 MB"), 0);
            }
            return new Reply(response.code(), body);
        } catch (IOException e) {
            client.connectionPool().evictAll(); // the idle connections have most likely died with this one
            Phrase why = IoErrors.describe(e);
            String masked = mask(why.english());
            throw new ApiFailure(ApiFailure.NO_ANSWER, masked.equals(why.english()) ? why : Phrase.plain(masked), 0);
        }
    }
}
