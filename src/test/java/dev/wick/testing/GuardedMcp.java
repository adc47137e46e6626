package dev.wick.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okhttp3.HttpUrl;
import okio.ByteString;

/**
 * An MCP server on loopback that wants OAuth, and is its own issuer. Each refresh token works once. Its one tool, "me",
 * returns the request's Authorization header.
 */
public final class GuardedMcp extends Dispatcher implements AutoCloseable {
    /** The path of each request, with the token that it carried. */
    public final List<String> heard = new CopyOnWriteArrayList<>();

    public final AtomicInteger refreshes = new AtomicInteger();
    public final List<String> revoked = new CopyOnWriteArrayList<>();
    /** Answers that replace the usual ones, by path. */
    public final Map<String, MockResponse> overrides = new ConcurrentHashMap<>();

    public volatile boolean consents = true;
    public volatile long lifeSeconds = 3600;
    public volatile String scopeOfCalls = "read";
    public volatile Runnable beforeRefresh = () -> {};

    private final MockWebServer server = new MockWebServer();
    private final AtomicInteger issued = new AtomicInteger();
    private final Set<String> valid = ConcurrentHashMap.newKeySet();
    private volatile String codeChallenge = "";
    private volatile String scope = "";

    public GuardedMcp() {
        server.setDispatcher(this);
        try {
            server.start(InetAddress.getLoopbackAddress(), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String url(String path) {
        return "http://127.0.0.1:" + server.getPort() + path;
    }

    /** Takes "access" or "refresh". */
    public void expire(String kind) {
        valid.removeIf(token -> token.startsWith(kind));
    }

    @Override
    public MockResponse dispatch(RecordedRequest request) {
        String path = request.getUrl().encodedPath();
        String token = Objects.requireNonNullElse(request.getHeaders().get("Authorization"), "")
                .replace("Bearer ", "");
        String body = request.getBody() == null ? "" : request.getBody().utf8();
        heard.add((path + " " + token).strip());
        if (overrides.containsKey(path)) {
            return overrides.get(path);
        }
        return switch (path) {
            case "/mcp" -> mcp(token, Json.parseOrAbsent(body));
            case "/resource" -> json(200, "resource", url("/mcp"), "authorization_servers", List.of(url("")));
            case "/.well-known/oauth-authorization-server" -> json(200, metadata());
            case "/register" -> json(201, "client_id", "client");
            case "/authorize" -> authorize(request.getUrl());
            case "/token" -> tokens(HttpUrl.get(url("/?" + body)));
            case "/revoke" -> {
                revoked.add(HttpUrl.get(url("/?" + body)).queryParameter("token"));
                yield json(200);
            }
            default -> json(404);
        };
    }

    public Json metadata() {
        return Json.object(
                "issuer", url(""),
                "authorization_endpoint", url("/authorize"),
                "token_endpoint", url("/token"),
                "registration_endpoint", url("/register"),
                "revocation_endpoint", url("/revoke"),
                "code_challenge_methods_supported", List.of("S256"));
    }

    public static MockResponse json(int status, Object... fields) {
        return json(status, Json.object(fields));
    }

    public static MockResponse json(int status, Json body) {
        return new MockResponse.Builder().code(status).body(body.toString()).build();
    }

    @Override
    public void close() {
        server.close();
    }

    private MockResponse mcp(String token, Json message) {
        String method = message.get("method").text();
        if (!valid.contains(token)) {
            return challenge(401, "resource_metadata=\"" + url("/resource") + "\", scope=\"read\"");
        }
        if (method.equals("tools/call") && !scope.contains(scopeOfCalls)) {
            return challenge(403, "error=insufficient_scope, scope=\"" + scopeOfCalls + "\"");
        }
        Json result = switch (method) {
            case "tools/list" -> Json.object("tools", List.of(Json.object("name", "me")));
            case "tools/call" ->
                Json.object("content", List.of(Json.object("type", "text", "text", "Bearer " + token)));
            default -> Json.object("supportedVersions", List.of("2026-07-28"));
        };
        return json(200, "jsonrpc", "2.0", "id", message.get("id"), "result", result);
    }

    private static MockResponse challenge(int status, String parameters) {
        return new MockResponse.Builder()
                .code(status)
                .addHeader("WWW-Authenticate", "Bearer " + parameters + ", Basic scope=\"other\"")
                .build();
    }

    private MockResponse authorize(HttpUrl asked) {
        codeChallenge = asked.queryParameter("code_challenge");
        scope = asked.queryParameter("scope");
        String back = asked.queryParameter("redirect_uri") + "?state=" + asked.queryParameter("state")
                + (consents ? "&code=granted" : "&error=access_denied&error_description=You+said+no");
        return new MockResponse.Builder().code(302).addHeader("Location", back).build();
    }

    private MockResponse tokens(HttpUrl form) {
        boolean proven;
        if ("refresh_token".equals(form.queryParameter("grant_type"))) {
            refreshes.incrementAndGet();
            beforeRefresh.run();
            proven = valid.remove(form.queryParameter("refresh_token"));
        } else {
            String hash = ByteString.encodeString(form.queryParameter("code_verifier"), UTF_8)
                    .sha256()
                    .base64Url();
            proven = "granted".equals(form.queryParameter("code")) && hash.equals(codeChallenge + "=");
        }
        if (!proven || !url("/mcp").equals(form.queryParameter("resource"))) {
            return json(400, "error", "invalid_grant");
        }
        int number = issued.incrementAndGet();
        valid.addAll(List.of("access-token-" + number, "refresh-token-" + number));
        return json(
                200,
                "access_token",
                "access-token-" + number,
                "refresh_token",
                "refresh-token-" + number,
                "token_type",
                "Bearer",
                "expires_in",
                lifeSeconds);
    }
}
