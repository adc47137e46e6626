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
import okhttp3.MediaType;
import okhttp3.MultipartBody;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Calls the Bot API until it is cancelled. The token is in every address, so no failure leaves here unmasked. */
record BotApi(OkHttpClient client, BotSettings settings, Time time, Cancellation cancellation) {
    /** The most that Telegram lets a bot download. */
    static final int MAX_FILE_BYTES = 20 << 20;

    private static final long CALL_SECONDS = 20;
    private static final long TRANSFER_SECONDS = 120;
    private static final int TRANSFER_ATTEMPTS = 3;

    interface Attempt<T> {
        T run() throws ApiFailure;
    }

    private record Reply(int status, byte[] body) {}

    static BotApi open(BotSettings settings, Environment environment, Time time) throws IOException {
        OkHttpClient client = HttpClients.forUrl(settings.apiBase(), environment)
                .readTimeout(Duration.ZERO) // each call has a limit of its own
                .protocols(List.of(Protocol.HTTP_1_1)) // HTTP/2 would keep using a connection that has died silently
                .build();
        return new BotApi(client, settings, time, new Cancellation());
    }

    /** The same connections, for calls that are cancelled separately. */
    BotApi sibling() {
        return new BotApi(client, settings, time, new Cancellation());
    }

    /** One attempt. A "timeout" among the arguments is time that the server may take on top of the usual. */
    Json call(String method, Json arguments) throws ApiFailure {
        return post(
                method,
                RequestBody.create(arguments.toString().getBytes(UTF_8), MediaType.get("application/json")),
                CALL_SECONDS + arguments.get("timeout").asLong(0));
    }

    /** For a call whose failure changes nothing that matters. */
    void tryCall(String method, Json arguments) {
        try {
            call(method, arguments);
        } catch (ApiFailure e) {
            // The next poll reports whatever is wrong with the connection.
        }
    }

    /** Returns the message's id. A picture is shown as one, unless Telegram refuses that. */
    long upload(long chat, String name, byte[] content, String caption) throws ApiFailure {
        if (name.matches("(?i).*\\.(png|jpe?g|webp)")) {
            try {
                return upload("sendPhoto", "photo", chat, name, content, caption);
            } catch (ApiFailure e) {
                if (e.code() != 400) {
                    throw e;
                }
            }
        }
        return upload("sendDocument", "document", chat, name, content, caption);
    }

    private long upload(String method, String field, long chat, String name, byte[] content, String caption)
            throws ApiFailure {
        RequestBody form = new MultipartBody.Builder()
                .setType(MultipartBody.FORM)
                .addFormDataPart("chat_id", String.valueOf(chat))
                .addFormDataPart("caption", caption)
                .addFormDataPart(field, name, RequestBody.create(content, MediaType.get("application/octet-stream")))
                .build();
        return retrying(TRANSFER_ATTEMPTS, () -> post(method, form, TRANSFER_SECONDS))
                .get("message_id")
                .asLong(0);
    }

    byte[] download(String fileId) throws ApiFailure {
        return retrying(TRANSFER_ATTEMPTS, () -> {
            String path = call("getFile", Json.object("file_id", fileId))
                    .get("file_path")
                    .text();
            Reply reply = exchange(request("file/bot" + settings.token() + "/" + path), TRANSFER_SECONDS);
            if (reply.status() != 200) {
                throw new ApiFailure(reply.status(), Phrase.plain("HTTP " + reply.status()), 0);
            }
            return reply.body();
        });
    }

    /** Repeats an attempt while its failure may pass, waiting as long as Telegram asks. */
    <T> T retrying(int attempts, Attempt<T> attempt) throws ApiFailure {
        for (int count = 1; ; count++) {
            try {
                return attempt.run();
            } catch (ApiFailure e) {
                if (!e.mayPass() || count == attempts || !sleep(e.pause(count))) {
                    throw e;
                }
            }
        }
    }

    /** Returns false if cancelled. */
    boolean sleep(Duration length) {
        return time.sleep(length, cancellation);
    }

    boolean isCancelled() {
        return cancellation.isCancelled();
    }

    private Json post(String method, RequestBody body, long seconds) throws ApiFailure {
        Reply reply = exchange(request("bot" + settings.token() + "/" + method).post(body), seconds);
        Json answer = Json.parseOrAbsent(new String(reply.body(), UTF_8));
        if (!answer.get("ok").isBoolean()) {
            throw new ApiFailure(
                    ApiFailure.NO_ANSWER, phrase("HTTP {0} from something that is not the Bot API", reply.status()), 0);
        }
        if (!answer.get("ok").asBoolean(false)) {
            throw new ApiFailure(
                    (int) answer.get("error_code").asLong(reply.status()),
                    Phrase.plain(settings.mask(answer.get("description").text("HTTP " + reply.status()))),
                    Math.min(answer.get("parameters").get("retry_after").asLong(0), Integer.MAX_VALUE));
        }
        return answer.get("result");
    }

    private Request.Builder request(String path) {
        return new Request.Builder()
                .url(settings.apiBase().newBuilder().addPathSegments(path).build());
    }

    private Reply exchange(Request.Builder request, long seconds) throws ApiFailure {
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
            String masked = settings.mask(why.english());
            throw new ApiFailure(ApiFailure.NO_ANSWER, masked.equals(why.english()) ? why : Phrase.plain(masked), 0);
        }
    }
}
