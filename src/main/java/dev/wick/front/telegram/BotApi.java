package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.front.chat.ChatFailure;
import dev.wick.front.chat.ChatHttp;
import dev.wick.os.Environment;
import java.io.IOException;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.RequestBody;

/** Calls the Bot API. The token is in every address, so no failure leaves here unmasked. */
final class BotApi {
    private final ChatHttp http;
    private final HttpUrl apiBase;
    private final String token;

    BotApi(String token, HttpUrl apiBase, Environment environment) throws IOException {
        this.token = token;
        this.apiBase = apiBase;
        // The secret part alone, since the colon before it may be written in other ways.
        this.http = new ChatHttp(apiBase, token.substring(token.indexOf(':') + 1), environment);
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
                ChatHttp.body(arguments),
                ChatHttp.CALL_SECONDS + arguments.get("timeout").asLong(0),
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
        return post(method, form, ChatHttp.TRANSFER_SECONDS, cancellation);
    }

    byte[] download(String fileId, Cancellation cancellation) throws ApiFailure {
        String path = call("getFile", Json.object("file_id", fileId), cancellation)
                .get("file_path")
                .text();
        ChatHttp.Reply reply =
                exchange(request("file/bot" + token + "/" + path), ChatHttp.TRANSFER_SECONDS, cancellation);
        if (reply.status() != 200) {
            throw new ApiFailure(reply.status(), Phrase.plain("HTTP " + reply.status()), 0);
        }
        return reply.body();
    }

    private Json post(String method, RequestBody body, long seconds, Cancellation cancellation) throws ApiFailure {
        ChatHttp.Reply reply = exchange(request("bot" + token + "/" + method).post(body), seconds, cancellation);
        Json answer = reply.json();
        if (!answer.get("ok").isBoolean()) {
            throw new ApiFailure(
                    ApiFailure.NO_ANSWER, phrase("HTTP {0} from something that is not the Bot API", reply.status()), 0);
        }
        if (!answer.get("ok").asBoolean(false)) {
            throw new ApiFailure(
                    (int) answer.get("error_code").asLong(reply.status()),
                    Phrase.plain(http.mask(answer.get("description").text("HTTP " + reply.status()))),
                    Math.min(answer.get("parameters").get("retry_after").asLong(0), Integer.MAX_VALUE));
        }
        return answer.get("result");
    }

    private Request.Builder request(String path) {
        return new Request.Builder()
                .url(apiBase.newBuilder().addPathSegments(path).build());
    }

    private ChatHttp.Reply exchange(Request.Builder request, long seconds, Cancellation cancellation)
            throws ApiFailure {
        ChatHttp.Reply reply;
        try {
            reply = http.exchange(request, seconds, cancellation);
        } catch (ChatFailure e) {
            throw new ApiFailure(ApiFailure.NO_ANSWER, e.explanation(), 0);
        }
        if (reply.isTooLarge()) {
            throw new ApiFailure(413, phrase("it is over 20 MB"), 0);
        }
        return reply;
    }
}
