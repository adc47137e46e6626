package dev.wick.mcp.oauth;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.mcp.transport.Access;
import dev.wick.mcp.transport.Challenge;
import dev.wick.mcp.transport.McpException;
import dev.wick.mcp.transport.ServerContext;
import dev.wick.mcp.transport.ServerEntry;
import dev.wick.os.Environment;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;

/** Authorizes with the tokens of the user's sign-in. It reads them for each request, since any wick may change them. */
public record StoredAccess(String name, HttpUrl server, TokenFile file, Environment environment) implements Access {
    public static Access of(String name, ServerEntry.Remote remote, ServerContext surroundings) {
        if (remote.hasOwnToken()) {
            return (status, challenge) ->
                    phrase("Check the token in its \"headers\", or remove that header to sign in with OAuth.");
        }
        return new StoredAccess(name, remote.url(), TokenFile.of(surroundings), surroundings.forEntries());
    }

    @Override
    public String token() {
        try {
            Optional<Grant> grant = file.grantFor(server);
            String token = grant.map(Grant::accessToken).orElse("");
            String renewed = grant.filter(Grant::isDue).isPresent() ? renew(token) : "";
            return renewed.isEmpty() ? token : renewed;
        } catch (McpException e) {
            return lastToken(); // It may still work, or not be needed. If it is refused, renew() reports this fault.
        }
    }

    @Override
    public String lastToken() {
        try {
            return file.grantFor(server).map(Grant::accessToken).orElse("");
        } catch (McpException e) {
            return "";
        }
    }

    @Override
    public String renew(String refused) throws McpException {
        if (file.grantFor(server).isEmpty()) {
            return "";
        }
        Optional<Grant> grant = file.change(server, stored -> {
            boolean isStale = stored.isPresent() && stored.get().accessToken().equals(refused);
            return isStale ? Optional.of(refreshed(stored.get())) : stored;
        });
        return grant.map(Grant::accessToken)
                .filter(token -> !token.equals(refused))
                .orElse("");
    }

    @Override
    public Phrase refused(int status, Challenge challenge) throws McpException {
        if (status == 403 && challenge.error().equals("insufficient_scope")) {
            file.change(server, stored -> stored.map(grant -> grant.wanting(challenge.scope())));
            return phrase(
                    "It needs more permissions. Sign in again with /mcp login {0}, or with wick mcp login {0} in a shell.",
                    name);
        }
        return phrase(
                "Sign in with /mcp login {0}, or with wick mcp login {0} in a shell. If it has no OAuth, give a token in its \"headers\".",
                name);
    }

    /** Nothing cancels this: once the issuer has the old refresh token, only its reply has the new one. */
    private Grant refreshed(Grant grant) throws McpException {
        if (grant.refreshToken().isEmpty()) {
            return grant;
        }
        OAuthHttp.Reply reply = grant.requestTokens(
                new OAuthHttp(server, environment, new Cancellation()),
                Map.of("grant_type", "refresh_token", "refresh_token", grant.refreshToken()));
        boolean isOver = reply.body().get("error").text().matches("invalid_grant|invalid_client");
        return isOver ? grant.withoutRefreshToken() : grant.with(reply);
    }
}
