package dev.wick.tool.web;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.net.HttpClients;
import dev.wick.os.Environment;
import dev.wick.os.file.TextFile;
import dev.wick.policy.rule.WebAddress;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.Preview;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import okhttp3.Call;
import okhttp3.Dns;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** One call of a web tool, with its redirects. It is apart from the tool so that start-up does not load OkHttp. */
record Fetch(Environment environment, boolean raw, long offset, Prepared.Context context) {
    private static final int FOOTER_BYTES = 100;
    private static final int MAX_BYTES = 5 << 20;
    private static final int MAX_REDIRECTS = 10;
    private static final Duration TIME_LIMIT = Duration.ofSeconds(30);

    static Prepared prepare(Environment environment, Arguments arguments, boolean general) throws ToolException {
        HttpUrl url = HttpUrl.parse(arguments.text("url"));
        if (url == null) {
            throw arguments.wrong("url", "a whole http:// or https:// address");
        }
        String method = general ? arguments.text("method").toUpperCase(Locale.ROOT) : "GET";
        String body = general ? arguments.text("body", "") : "";
        Json given = Json.parseOrAbsent(body);
        Json headers = general ? arguments.all().get("headers") : Json.ABSENT;
        if (headers.isPresent() && !headers.isObject() && !headers.equals(Json.of(""))) {
            throw arguments.wrong("headers", "an object of names and values");
        }
        long offset = general ? 0 : arguments.count("offset", 0);
        Request.Builder request = new Request.Builder().url(url).header("User-Agent", "wick");
        StringBuilder shown = new StringBuilder(method + " " + url);
        try {
            if (!method.matches("[A-Z]+")) {
                throw new IllegalArgumentException("the method is not a word");
            }
            if (given.isArray() || given.isObject()) {
                request.header("Content-Type", "application/json");
            }
            headers.fields().forEach((name, value) -> {
                request.header(name, value.text(value.toString()));
                shown.append('\n').append(name).append(": ").append(value.text(value.toString()));
            });
            boolean hasBody = !body.isEmpty() || List.of("POST", "PUT", "PATCH").contains(method);
            request.method(method, hasBody ? RequestBody.create(body.getBytes(UTF_8), (MediaType) null) : null);
        } catch (IllegalArgumentException e) {
            throw new ToolException("The request is not valid: " + e.getMessage()
                    + ". Header names and values must be ASCII on one line, and GET takes no body.");
        }
        return new Prepared(
                (general ? method + " " : "") + url,
                List.of(effectOf(request.build())),
                Preview.text(shown + (body.isEmpty() ? "" : "\n\n" + body)),
                context -> new Fetch(environment, general, offset, context).send(request.build()));
    }

    private static Effect effectOf(Request request) {
        return new Effect(
                List.of("GET", "HEAD").contains(request.method()) ? Effect.Kind.FETCH : Effect.Kind.SEND,
                request.url().toString());
    }

    private Output send(Request first) throws IOException, ToolException {
        Request request = first;
        for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
            Call call = clientFor(request.url()).newCall(request);
            Cancellation.Registration registration = context.cancellation().onCancel(call::cancel);
            try (registration;
                    Response response = call.execute()) {
                String location = response.isRedirect() ? response.header("Location") : null;
                if (location == null) {
                    return report(response);
                }
                request = follow(request, response.code(), location);
            } catch (InterruptedIOException e) {
                throw new ToolException(
                        request.url().host() + " did not finish answering in " + TIME_LIMIT.toSeconds() + " s.");
            }
        }
        throw new ToolException("Gave up after " + MAX_REDIRECTS + " redirects.");
    }

    /** Another server is judged afresh, and gets none of the headers that were meant for this one. */
    private Request follow(Request from, int status, String location) throws ToolException {
        HttpUrl url = from.url().resolve(location);
        if (url == null) {
            throw new ToolException("The server redirects to " + location + ", which is not an http or https address.");
        }
        boolean upgrade = url.isHttps() && url.port() == 443 && from.url().port() == 80;
        boolean sameServer = url.host().equals(from.url().host())
                && (upgrade
                        || (url.port() == from.url().port()
                                && url.isHttps() == from.url().isHttps()));
        boolean resends = status == 307 || status == 308 || from.method().equals("HEAD");
        Request next = (sameServer ? from.newBuilder() : new Request.Builder().header("User-Agent", "wick"))
                .url(url)
                .method(resends ? from.method() : "GET", resends ? from.body() : null)
                .build();
        if (sameServer
                ? context.person().forbids(effectOf(next))
                : !context.person()
                        .approves(effectOf(next), Preview.text(phrase("Redirected to {0} {1}", next.method(), url)))) {
            throw new ToolException("The server redirects to " + url + ", which was not approved.");
        }
        return next;
    }

    /** Policy judges an address by its text, so a name must not lead to one that would have been asked about. */
    private OkHttpClient clientFor(HttpUrl url) throws IOException {
        return HttpClients.forUrl(url, environment)
                .callTimeout(TIME_LIMIT)
                .readTimeout(TIME_LIMIT)
                .dns(name -> {
                    List<InetAddress> addresses = Dns.SYSTEM.lookup(name).stream()
                            .filter(address -> !address.isLinkLocalAddress() || WebAddress.isLinkLocal(url.toString()))
                            .toList();
                    if (addresses.isEmpty()) {
                        throw new UnknownHostException(
                                name
                                        + " leads to a link-local address. Give that address itself, so that the user is asked.");
                    }
                    return addresses;
                })
                .build();
    }

    private Output report(Response response) throws IOException, ToolException {
        byte[] bytes = response.body().byteStream().readNBytes(MAX_BYTES);
        String text = textOf(bytes, response);
        String head = "HTTP " + response.code() + " " + response.request().url() + "\n"
                + (raw ? response.headers().toString() : "")
                + (bytes.length == MAX_BYTES ? "[Only the first " + (MAX_BYTES >> 20) + " MB were read.]\n" : "");
        if (!raw) {
            text = part(context.secrets().mask(text), context.maxBytes() - head.getBytes(UTF_8).length);
        }
        Status status = response.code() < 400 ? Status.DONE : Status.FAILED;
        return new Output(status, head + "\n" + text, List.of(), Phrase.plain("HTTP " + response.code()));
    }

    private String textOf(byte[] bytes, Response response) throws IOException {
        MediaType type = response.body().contentType();
        Charset charset = type == null ? null : type.charset();
        if (!raw && type != null && type.subtype().contains("html")) {
            return ReadablePage.of(bytes, charset, response.request().url().toString());
        }
        if (charset != null) {
            return new String(bytes, ReadablePage.asInBrowsers(charset));
        }
        return TextFile.of(bytes).map(TextFile::text).orElse("(" + bytes.length + " bytes of " + type + ", not text)");
    }

    /** As much from the offset on as fits in {@code room} bytes. It ends with a whole line, unless that line is very long. */
    private String part(String text, int room) throws ToolException {
        if (offset > 0 && offset >= text.length()) {
            throw new ToolException("The page has only " + text.length() + " characters. Use a smaller offset.");
        }
        int start = (int) offset;
        CharBuffer rest = CharBuffer.wrap(text, start, text.length());
        UTF_8.newEncoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .encode(rest, ByteBuffer.allocate(Math.max(FOOTER_BYTES, room - FOOTER_BYTES)), true);
        if (!rest.hasRemaining()) {
            return text.substring(start);
        }
        int lineEnd = text.lastIndexOf('\n', rest.position() - 1) + 1;
        int end = lineEnd > (start + rest.position()) / 2 ? lineEnd : rest.position();
        return text.substring(start, end) + "\n[Characters " + start + "-" + end + " of " + text.length()
                + ". Continue with offset " + end + ".]";
    }
}
