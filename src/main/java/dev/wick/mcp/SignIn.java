package dev.wick.mcp;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.Hashes;
import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.mcp.oauth.Grant;
import dev.wick.mcp.oauth.Issuer;
import dev.wick.mcp.oauth.OAuthHttp;
import dev.wick.mcp.oauth.Registration;
import dev.wick.mcp.oauth.TokenFile;
import dev.wick.mcp.transport.Access;
import dev.wick.mcp.transport.Challenge;
import dev.wick.mcp.transport.McpException;
import dev.wick.mcp.transport.ServerContext;
import dev.wick.mcp.transport.ServerEntry;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import okhttp3.HttpUrl;

/** Signs the user in to one MCP server, by OAuth's authorization code with PKCE, or out again. */
public final class SignIn {
    private static final List<String> SETTINGS =
            List.of("clientId", "clientSecret", "clientMetadataUrl", "callbackPort", "scope");
    private static final int RANDOM_BYTES = 32;
    private static final int MAX_PORT = 65_535;

    /** The user, who has a browser on some device. */
    public interface Person {
        void show(String address);

        /** For the page that the browser shows. A session does not know the language of its screens. */
        default String words(Phrase text) {
            return text.english();
        }

        /** Waits for pasted text. It is empty if the user gives up, or once {@code over} is cancelled. */
        Optional<String> paste(Phrase advice, Cancellation over);
    }

    private final String name;
    private final Json entry;
    private final ServerContext surroundings;
    private final ServerEntry.Remote remote;
    private final TokenFile file;

    public SignIn(String name, Json entry, ServerContext surroundings) throws McpException {
        if (!entry.isPresent()) {
            throw new McpException(phrase("There is no MCP server \"{0}\". wick mcp list shows their names.", name));
        }
        if (!(ServerEntry.parse(entry, surroundings.forEntries()) instanceof ServerEntry.Remote parsed)) {
            throw new McpException(phrase(
                    "The MCP server {0} is a program, and only a server with a \"url\" has a sign-in. Give its key in \"env\".",
                    name));
        }
        this.name = name;
        this.entry = entry;
        this.surroundings = surroundings;
        this.remote = parsed;
        this.file = TokenFile.of(surroundings);
    }

    /** Returns what to tell the user. An earlier sign-in stays in force unless this one succeeds. */
    public Phrase login(Person person, Cancellation cancellation) throws McpException {
        Map<String, String> settings = settings();
        OAuthHttp http = new OAuthHttp(remote.url(), surroundings.forEntries(), cancellation);
        http.secure(remote.url().redact());
        Optional<Grant> earlier = file.grantFor(remote.url());
        Optional<Challenge> challenge = challenge(cancellation);
        Issuer issuer = Issuer.discover(http, challenge);
        if (earlier.isPresent() && !earlier.get().issuer().equals(issuer.id())) {
            if (earlier.get().client().id().equals(settings.get("clientId"))) {
                throw new McpException(phrase(
                        "The server now names the sign-in service {0}, and its \"clientId\" belongs to {1}. If you expect that, sign out first.",
                        issuer.id(), earlier.get().issuer()));
            }
            earlier = Optional.empty();
        }
        String scope = scopeFor(issuer, settings, challenge.orElse(Challenge.NONE), earlier);
        String state = random();
        String verifier = random();
        try (Redirect redirect = new Redirect(portIn(settings), state, person)) {
            Grant.Identity client = new Registration(http, issuer).identify(settings, redirect.address());
            HttpUrl.Builder address = http.secure(issuer.endpoint("authorization"))
                    .newBuilder()
                    .addQueryParameter("response_type", "code")
                    .addQueryParameter("client_id", client.id())
                    .addQueryParameter("redirect_uri", redirect.address())
                    .addQueryParameter("state", state)
                    .addQueryParameter(
                            "code_challenge", base64(HexFormat.of().parseHex(Hashes.sha256(verifier.getBytes(UTF_8)))))
                    .addQueryParameter("code_challenge_method", "S256")
                    .addQueryParameter("resource", issuer.resource());
            if (!scope.isEmpty()) {
                address.addQueryParameter("scope", scope);
            }
            if (List.of(scope.split(" ", -1)).contains("offline_access")) {
                address.addQueryParameter("prompt", "consent"); // OpenID Connect gives no refresh token without it
            }
            person.show(address.toString());
            String code = codeIn(redirect.await(cancellation), issuer);
            Grant pending = Grant.of(issuer, client, scope);
            Grant grant = pending.with(pending.requestTokens(
                    http,
                    Map.of(
                            "grant_type",
                            "authorization_code",
                            "code",
                            code,
                            "redirect_uri",
                            redirect.address(),
                            "code_verifier",
                            verifier)));
            file.change(remote.url(), stored -> Optional.of(grant));
        }
        return phrase("You are signed in to {0}.", name);
    }

    /** Returns what to tell the user. */
    public Phrase logout(Cancellation cancellation) throws McpException {
        List<Grant> removed = new ArrayList<>();
        file.change(remote.url(), stored -> {
            stored.ifPresent(removed::add);
            return Optional.empty();
        });
        if (removed.isEmpty()) {
            return phrase("You were not signed in to {0}.", name);
        }
        Grant grant = removed.get(0);
        return grant.revoke(new OAuthHttp(remote.url(), surroundings.forEntries(), cancellation))
                ? phrase("You are signed out of {0}.", name)
                : phrase(
                        "You are signed out of {0}. wick has deleted its tokens, but {1} did not cancel them. You can do that in your account there.",
                        name, grant.issuer());
    }

    private Map<String, String> settings() throws McpException {
        if (remote.hasOwnToken()) {
            throw new McpException(phrase(
                    "The entry of {0} has an Authorization header, which is sent instead of a sign-in. Remove it first.",
                    name));
        }
        Json oauth = entry.get("oauth");
        Json scopes = oauth.get("scopes").isArray()
                ? Json.of(String.join(" ", oauth.get("scopes").items(Json::text)))
                : oauth.get("scopes");
        Map<String, String> settings = ServerEntry.expandFields(
                oauth.with("scopes", null, "scope", oauth.get("scope").or(scopes)), surroundings.forEntries());
        for (String key : settings.keySet()) {
            if (!SETTINGS.contains(key)) {
                throw new McpException(phrase(
                        "wick does not know \"{0}\" under \"oauth\". Use only these: {1}.",
                        key, Phrase.list(SETTINGS)));
            }
        }
        return settings;
    }

    /** Connects with no token, to hear what the server asks for. It is empty if the server lists its tools anyway. */
    private Optional<Challenge> challenge(Cancellation cancellation) throws McpException {
        List<Challenge> heard = new CopyOnWriteArrayList<>();
        Access anonymous = (status, challenge) -> {
            heard.add(challenge);
            return Phrase.NONE;
        };
        try (Server server = new Server(name, entry, surroundings.silent(), ignored -> anonymous)) {
            server.start();
            server.awaitStart(cancellation);
            if (heard.isEmpty() && !server.isReady()) {
                throw new McpException(
                        McpException.ofServer(name, server.report().failure()));
            }
        }
        return heard.stream().findFirst();
    }

    private static String scopeFor(
            Issuer issuer, Map<String, String> settings, Challenge challenge, Optional<Grant> earlier) {
        String asked =
                settings.getOrDefault("scope", challenge.scope().isEmpty() ? issuer.usualScope() : challenge.scope());
        String scope = Challenge.union(asked, earlier.map(Grant::scope).orElse(""));
        // Alone, offline_access would replace the issuer's default scopes.
        boolean mayStay = !scope.isEmpty() && issuer.lists("scopes_supported", "offline_access");
        return mayStay ? Challenge.union(scope, "offline_access") : scope;
    }

    private static int portIn(Map<String, String> settings) throws McpException {
        String port = settings.getOrDefault("callbackPort", "0");
        if (!port.matches("\\d{1,5}") || Integer.parseInt(port) > MAX_PORT) {
            throw new McpException(phrase("\"callbackPort\" is not a port. Give a number from 1 to 65535."));
        }
        return Integer.parseInt(port);
    }

    /** An answer from another issuer could be a trick, so not even its error is shown. */
    private static String codeIn(HttpUrl answer, Issuer issuer) throws McpException {
        String from = answer.queryParameter("iss");
        if (from == null
                ? issuer.supports("authorization_response_iss_parameter")
                : !from.equals(issuer.metadata().get("issuer").text())) {
            throw new McpException(phrase(
                    "The answer does not say that it is from {0}, so wick did not use it. Start the sign-in again.",
                    issuer.id()));
        }
        String error = answer.queryParameter("error");
        if (error != null) {
            String said = error + " " + Objects.requireNonNullElse(answer.queryParameter("error_description"), "");
            throw new McpException(phrase(
                    "The sign-in was refused ({0}). Start it again, and allow the access.",
                    HeadAndTail.cut(said.strip(), 300)));
        }
        return String.valueOf(answer.queryParameter("code"));
    }

    private static String random() {
        byte[] bytes = new byte[RANDOM_BYTES];
        new SecureRandom().nextBytes(bytes);
        return base64(bytes);
    }

    private static String base64(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
