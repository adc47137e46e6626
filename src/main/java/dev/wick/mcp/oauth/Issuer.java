package dev.wick.mcp.oauth;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.mcp.transport.Challenge;
import dev.wick.mcp.transport.McpException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/**
 * The authorization server of one MCP server, as their metadata describe it.
 *
 * @param resource the MCP server's name for itself, to which the tokens are bound
 * @param usualScope all the scopes that the MCP server lists
 */
public record Issuer(String id, Json metadata, String resource, String usualScope) {
    private static final String RESOURCE_PATH = "/.well-known/oauth-protected-resource";
    private static final String OAUTH_PATH = "/.well-known/oauth-authorization-server";
    private static final String OPENID_PATH = "/.well-known/openid-configuration";

    /** {@code challenge} is empty if the server has let wick in with no token. */
    public static Issuer discover(OAuthHttp http, Optional<Challenge> challenge) throws McpException {
        HttpUrl server = http.server();
        String named = challenge.orElse(Challenge.NONE).metadataUrl();
        Json described = http.firstDocument(
                named.isEmpty()
                        ? Stream.of(originOf(server) + RESOURCE_PATH + pathOf(server), originOf(server) + RESOURCE_PATH)
                                .distinct()
                                .toList()
                        : List.of(named));
        String id = described.get("authorization_servers").first().text();
        if (id.isEmpty()) {
            return ofOlderServer(http, challenge.isPresent());
        }
        String resource = described.get("resource").text();
        if (!covers(resource, server)) {
            throw new McpException(phrase(
                    "The server asks for a token for another address, \"{0}\". Check its \"url\".",
                    HeadAndTail.cut(resource, 200)));
        }
        HttpUrl url = http.secure(id);
        Json metadata = http.firstDocument(Stream.of(
                        originOf(url) + OAUTH_PATH + pathOf(url),
                        originOf(url) + OPENID_PATH + pathOf(url),
                        originOf(url) + pathOf(url) + OPENID_PATH)
                .distinct()
                .toList());
        // An origin is the same address with and without its slash.
        Set<String> names =
                pathOf(url).isEmpty() ? Set.of(id.replaceFirst("/$", ""), id.replaceFirst("/?$", "/")) : Set.of(id);
        if (!names.contains(metadata.get("issuer").text())) {
            throw new McpException(phrase(
                    "The sign-in service {0} does not describe itself under that name. Tell the server's owner.", id));
        }
        return new Issuer(
                        id,
                        metadata,
                        resource,
                        String.join(" ", described.get("scopes_supported").items(Json::text)))
                .withPkce();
    }

    /** Takes a name such as "token". It is "" if there is none. */
    public String endpoint(String name) {
        return metadata.get(name + "_endpoint").text();
    }

    public boolean lists(String field, String value) {
        return metadata.get(field).items(Json::text).contains(value);
    }

    public boolean supports(String feature) {
        return metadata.get(feature + "_supported").asBoolean(false);
    }

    /** Servers of 2025-03-26 are their own issuer, and need not have metadata at all. */
    private static Issuer ofOlderServer(OAuthHttp http, boolean wantsSignIn) throws McpException {
        String origin = originOf(http.server());
        String resource = origin + pathOf(http.server());
        Json metadata = http.firstDocument(List.of(origin + OAUTH_PATH, origin + OPENID_PATH));
        if (metadata.get("authorization_endpoint").isText()) {
            return new Issuer(origin, metadata, resource, "").withPkce();
        }
        if (!wantsSignIn) {
            throw new McpException(phrase("The server offers no sign-in, and works without one."));
        }
        Json usual = Json.object(
                "issuer", origin,
                "authorization_endpoint", origin + "/authorize",
                "token_endpoint", origin + "/token",
                "registration_endpoint", origin + "/register");
        return new Issuer(origin, usual, resource, "");
    }

    private Issuer withPkce() throws McpException {
        if (!lists("code_challenge_methods_supported", "S256")) {
            throw new McpException(phrase(
                    "The sign-in service {0} does not offer PKCE with S256, which keeps a sign-in safe. Give a token in the server's \"headers\" instead.",
                    id));
        }
        return this;
    }

    /** A server may go by its whole address, or by a start of it such as its origin. */
    private static boolean covers(String resource, HttpUrl server) {
        HttpUrl url = HttpUrl.parse(resource);
        return url != null
                && originOf(url).equals(originOf(server))
                && (pathOf(server) + "/").startsWith(pathOf(url) + "/");
    }

    private static String originOf(HttpUrl url) {
        String root = url.newBuilder()
                .username("")
                .password("")
                .encodedPath("/")
                .query(null)
                .fragment(null)
                .toString();
        return root.substring(0, root.length() - 1);
    }

    private static String pathOf(HttpUrl url) {
        return url.encodedPath().replaceFirst("/$", "");
    }
}
