package dev.wick.mcp.oauth;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.mcp.transport.Challenge;
import dev.wick.mcp.transport.McpException;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one sign-in has given wick for one MCP server, with all that it takes to renew it. {@code fields} is its stored
 * form, so that what a later wick adds is kept.
 */
public record Grant(String issuer, Json fields) {
    private static final long RENEW_EARLY_SECONDS = 60;

    /** What wick is called at the issuer, and how it proves that. */
    public record Identity(String id, String secret, String method) {
        static final String NONE = "none";
        static final String BASIC = "client_secret_basic";
        static final String POST = "client_secret_post";
    }

    /** One that has no tokens yet. */
    public static Grant of(Issuer issuer, Identity client, String scope) {
        return new Grant(
                issuer.id(),
                Json.object(
                        "clientId", client.id(),
                        "clientSecret", client.secret(),
                        "clientMethod", client.method(),
                        "tokenEndpoint", issuer.endpoint("token"),
                        "revocationEndpoint", issuer.endpoint("revocation"),
                        "resource", issuer.resource(),
                        "scope", scope));
    }

    public Identity client() {
        return new Identity(text("clientId"), text("clientSecret"), text("clientMethod"));
    }

    String accessToken() {
        return text("accessToken");
    }

    String refreshToken() {
        return text("refreshToken");
    }

    /** What the next sign-in asks for again. */
    public String scope() {
        return text("scope");
    }

    boolean isDue() {
        return Instant.now().getEpochSecond() >= fields.get("renewAt").asLong(Long.MAX_VALUE);
    }

    Grant wanting(String more) {
        return new Grant(issuer, fields.with("scope", Challenge.union(scope(), more)));
    }

    Grant withoutRefreshToken() {
        return new Grant(issuer, fields.with("refreshToken", null));
    }

    public OAuthHttp.Reply requestTokens(OAuthHttp http, Map<String, String> proof) throws McpException {
        Map<String, String> form = new TreeMap<>(proof);
        form.put("resource", text("resource"));
        return http.postForm(text("tokenEndpoint"), client(), form);
    }

    /** Takes the reply to {@link #requestTokens}. One with no refresh token leaves the old one in force. */
    public Grant with(OAuthHttp.Reply reply) throws McpException {
        Json tokens = reply.body();
        if (!reply.isGood()
                || !tokens.get("access_token").text().matches("[!-~]+")
                || !tokens.get("token_type").text("bearer").equalsIgnoreCase("bearer")) {
            throw new McpException(phrase(
                    "The sign-in service {0} gave no token that wick can use ({1}). Try again later, or sign in again.",
                    issuer, reply.fault()));
        }
        long life = tokens.get("expires_in").asLong(-1);
        return new Grant(
                issuer,
                fields.with(
                        "accessToken", tokens.get("access_token"),
                        "refreshToken",
                                tokens.get("refresh_token").text().isEmpty()
                                        ? fields.get("refreshToken")
                                        : tokens.get("refresh_token"),
                        "renewAt",
                                life < 0
                                        ? null
                                        : Instant.now().getEpochSecond()
                                                + life
                                                - Math.min(RENEW_EARLY_SECONDS, life / 2)));
    }

    /** Returns whether the issuer has confirmed that the tokens are no longer valid. */
    public boolean revoke(OAuthHttp http) {
        String token = refreshToken().isEmpty() ? accessToken() : refreshToken();
        try {
            return !text("revocationEndpoint").isEmpty()
                    && http.postForm(text("revocationEndpoint"), client(), Map.of("token", token))
                            .isGood();
        } catch (McpException e) {
            return false;
        }
    }

    private String text(String field) {
        return fields.get(field).text();
    }
}
