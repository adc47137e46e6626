package dev.wick.front.wechat;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.front.chat.ChatFailure;
import dev.wick.front.chat.ChatHttp;
import dev.wick.os.Environment;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** Calls WeChat's bot API at one address, before or after signing in. */
final class WeChatApi {
    private static final int STALE_SIGN_IN = -14;

    /** WeChat holds a poll open for 35 seconds. */
    static final long POLL_SECONDS = 35 + ChatHttp.CALL_SECONDS;

    /** {@code time} is the latest moment, by the server's clock, at which it can have been sent. */
    record Answer(Json body, long time) {}

    final HttpUrl base;

    private final ChatHttp http;
    private final String token;
    private final String version =
            Objects.requireNonNullElse(WeChatApi.class.getPackage().getImplementationVersion(), "0.0.0");
    private final SecureRandom random = new SecureRandom();

    /** {@code token} is "" before signing in. */
    WeChatApi(HttpUrl base, String token, Environment environment) throws IOException {
        this.base = base;
        this.token = token;
        this.http = new ChatHttp(base, token, environment);
    }

    HttpUrl.Builder address(String method) {
        return base.newBuilder().addPathSegments("ilink/bot/" + method);
    }

    Json call(String method, Json arguments, Cancellation cancellation) throws WeChatFailure {
        return post(address(method).build(), arguments, ChatHttp.CALL_SECONDS, cancellation)
                .body();
    }

    /** For a call whose failure changes nothing that matters. Absent if it failed. */
    Json tryCall(String method, Json arguments, long seconds, Cancellation cancellation) {
        try {
            return post(address(method).build(), arguments, seconds, cancellation)
                    .body();
        } catch (WeChatFailure e) {
            return Json.ABSENT; // the next poll reports whatever is wrong with the connection
        }
    }

    Answer post(HttpUrl address, Json arguments, long seconds, Cancellation cancellation) throws WeChatFailure {
        byte[] number = Integer.toUnsignedString(random.nextInt()).getBytes(UTF_8);
        Request.Builder request = new Request.Builder()
                .url(address)
                .header("AuthorizationType", "ilink_bot_token")
                .header("X-WECHAT-UIN", Base64.getEncoder().encodeToString(number));
        if (token.isEmpty()) {
            return send(request.post(ChatHttp.body(arguments)), seconds, cancellation);
        }
        Json about = Json.object("channel_version", version, "bot_agent", "wick/" + version);
        request.header("Authorization", "Bearer " + token).post(ChatHttp.body(arguments.with("base_info", about)));
        return send(request, seconds, cancellation);
    }

    Answer send(Request.Builder request, long seconds, Cancellation cancellation) throws WeChatFailure {
        request.header("iLink-App-Id", "bot").header("iLink-App-ClientVersion", String.valueOf(packed(version)));
        ChatHttp.Reply reply = exchange(http, request, seconds, cancellation);
        Json body = reply.json();
        long code = body.get("errcode").asLong(0) != 0
                ? body.get("errcode").asLong(0)
                : body.get("ret").asLong(0);
        if (code != 0 || reply.status() != 200) {
            boolean isStale = code == STALE_SIGN_IN || body.get("ret").asLong(0) == STALE_SIGN_IN;
            String what = (code == 0 ? "HTTP " + reply.status() : code) + " "
                    + body.get("errmsg").text();
            throw new WeChatFailure(
                    isStale ? WeChatFailure.Kind.STALE_SIGN_IN : WeChatFailure.Kind.REFUSAL,
                    Phrase.plain(http.mask(what.strip())));
        }
        if (!body.isObject() && reply.body().length > 0) {
            throw new WeChatFailure(
                    WeChatFailure.Kind.SERVER_ERROR,
                    phrase("HTTP {0} from something that is not the Bot API", reply.status()));
        }
        // The header has whole seconds.
        Instant date = reply.headers().getInstant("Date");
        return new Answer(body, date == null ? System.currentTimeMillis() : date.toEpochMilli() + 999);
    }

    /** Throws for an outage or a server's error, and leaves any other status to the caller. */
    static ChatHttp.Reply exchange(ChatHttp http, Request.Builder request, long seconds, Cancellation cancellation)
            throws WeChatFailure {
        ChatHttp.Reply reply;
        try {
            reply = http.exchange(request, seconds, cancellation);
        } catch (ChatFailure e) {
            throw new WeChatFailure(WeChatFailure.Kind.OUTAGE, e.explanation());
        }
        if (reply.status() >= 500) {
            throw new WeChatFailure(WeChatFailure.Kind.SERVER_ERROR, Phrase.plain("HTTP " + reply.status()));
        }
        return reply;
    }

    /** An address that WeChat has named. Empty if it is none, or if it would give up the encryption that {@link #base} has. */
    Optional<HttpUrl> trusted(String address) {
        return Optional.ofNullable(HttpUrl.parse(address)).filter(url -> url.isHttps() || !base.isHttps());
    }

    /** A byte for each of the three numbers. */
    static int packed(String version) {
        return Stream.of(version.split("\\D+"))
                .limit(3)
                .mapToInt(Integer::parseInt)
                .reduce(0, (high, low) -> high << 8 | (low & 0xff));
    }
}
