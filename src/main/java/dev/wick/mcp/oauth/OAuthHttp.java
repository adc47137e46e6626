package dev.wick.mcp.oauth;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.mcp.transport.McpException;
import dev.wick.net.HttpClients;
import dev.wick.net.Proxies;
import dev.wick.os.Environment;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import okhttp3.Credentials;
import okhttp3.FormBody;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** The requests of a sign-in for {@code server}. None has the server's headers, and none with a secret follows a redirect. */
public record OAuthHttp(HttpUrl server, Environment environment, Cancellation cancellation) {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final int MAX_REPLY_BYTES = 1 << 20;
    private static final int MAX_REDIRECTS = 3;

    record Reply(int status, Json body, String location) {
        boolean isGood() {
            return status / 100 == 2 && !body.get("error").isPresent();
        }

        String fault() {
            String said = body.get("error").text() + " "
                    + body.get("error_description").text();
            return ("HTTP " + status + " " + HeadAndTail.cut(said.strip(), 300)).strip();
        }
    }

    /** Plain HTTP would show the secrets to the network, so it is only for a server on this machine. */
    public HttpUrl secure(String address) throws McpException {
        HttpUrl url = HttpUrl.parse(address);
        if (url == null || !(url.isHttps() || (Proxies.isLoopback(url.host()) && Proxies.isLoopback(server.host())))) {
            throw new McpException(phrase(
                    "A sign-in needs https addresses, and \"{0}\" is not one. Tell the server's owner.",
                    HeadAndTail.cut(address, 200)));
        }
        return url;
    }

    /** The first of {@code addresses} that has a JSON object, or absent. */
    Json firstDocument(List<String> addresses) throws McpException {
        for (String address : addresses) {
            HttpUrl url = secure(address);
            Reply reply = send(new Request.Builder().url(url));
            for (int count = 0; count < MAX_REDIRECTS && reply.status() / 100 == 3; count++) {
                url = secure(String.valueOf(url.resolve(reply.location())));
                reply = send(new Request.Builder().url(url));
            }
            if (reply.isGood() && reply.body().isObject()) {
                return reply.body();
            }
        }
        return Json.ABSENT;
    }

    Reply post(String address, Json document) throws McpException {
        return send(new Request.Builder()
                .url(secure(address))
                .post(RequestBody.create(document.toString().getBytes(UTF_8), MediaType.get("application/json"))));
    }

    /** Names the client in exactly one way, since some servers refuse two. */
    Reply postForm(String address, Grant.Identity client, Map<String, String> fields) throws McpException {
        Request.Builder request = new Request.Builder().url(secure(address));
        FormBody.Builder form = new FormBody.Builder();
        fields.forEach(form::add);
        if (client.method().equals(Grant.Identity.BASIC)) {
            request.header(
                    "Authorization",
                    Credentials.basic(
                            URLEncoder.encode(client.id(), UTF_8), URLEncoder.encode(client.secret(), UTF_8)));
        } else {
            form.add("client_id", client.id());
        }
        if (client.method().equals(Grant.Identity.POST)) {
            form.add("client_secret", client.secret());
        }
        return send(request.post(form.build()));
    }

    private Reply send(Request.Builder builder) throws McpException {
        // A code or a refresh token works once, so its request must not meet a kept connection that has died.
        Request request = builder.header("Accept", "application/json")
                .header("User-Agent", "wick")
                .header("Connection", "close")
                .build();
        try {
            okhttp3.Call call = HttpClients.forUrl(request.url(), environment)
                    .readTimeout(PATIENCE)
                    .callTimeout(PATIENCE)
                    .build()
                    .newCall(request);
            Cancellation.Registration onCancel = cancellation.onCancel(call::cancel);
            try (onCancel;
                    Response response = call.execute()) {
                return new Reply(
                        response.code(),
                        Json.parseOrAbsent(
                                new String(response.body().byteStream().readNBytes(MAX_REPLY_BYTES), UTF_8)),
                        Objects.requireNonNullElse(response.header("Location"), ""));
            }
        } catch (IOException e) {
            throw new McpException(phrase(
                    "The connection to {0} failed ({1}). Check the network, and try again.",
                    request.url().host(), IoErrors.describe(e)));
        }
    }
}
