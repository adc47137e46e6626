package dev.wick.mcp.oauth;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.mcp.transport.McpException;
import java.util.List;
import java.util.Map;

/** Chooses what wick is called at an issuer: the first of a configured client, a metadata document, and a new registration. */
public record Registration(OAuthHttp http, Issuer issuer) {
    private static final String METHODS = "token_endpoint_auth_methods_supported";

    /** It registers for each sign-in, since the redirect's port changes and an issuer may forget its clients. */
    public Grant.Identity identify(Map<String, String> settings, String redirect) throws McpException {
        String configured = settings.getOrDefault("clientId", "");
        String document = settings.getOrDefault("clientMetadataUrl", "");
        if (!configured.isEmpty()) {
            String secret = settings.getOrDefault("clientSecret", "");
            return new Grant.Identity(configured, secret, methodFor(secret));
        }
        if (!document.isEmpty() && issuer.supports("client_id_metadata_document")) {
            return new Grant.Identity(document, "", Grant.Identity.NONE);
        }
        if (issuer.endpoint("registration").isEmpty()) {
            throw new McpException(phrase(
                    "The sign-in service {0} takes only clients that it knows. Register one there, and give its \"clientId\" under \"oauth\" in the server's entry.",
                    issuer.id()));
        }
        boolean mayBePublic = issuer.lists(METHODS, Grant.Identity.NONE)
                || !issuer.metadata().get(METHODS).isPresent();
        OAuthHttp.Reply reply = http.post(
                issuer.endpoint("registration"),
                Json.object(
                        "client_name",
                        "wick",
                        "application_type",
                        "native",
                        "redirect_uris",
                        List.of(redirect),
                        "grant_types",
                        List.of("authorization_code", "refresh_token"),
                        "response_types",
                        List.of("code"),
                        "token_endpoint_auth_method",
                        mayBePublic ? Grant.Identity.NONE : secretMethod()));
        String id = reply.body().get("client_id").text();
        if (!reply.isGood() || id.isEmpty()) {
            throw new McpException(phrase(
                    "The sign-in service {0} did not register wick ({1}). Give a \"clientId\" under \"oauth\" in the server's entry, or a token in its \"headers\".",
                    issuer.id(), reply.fault()));
        }
        String secret = reply.body().get("client_secret").text();
        return new Grant.Identity(
                id, secret, reply.body().get("token_endpoint_auth_method").text(methodFor(secret)));
    }

    private String methodFor(String secret) {
        return secret.isEmpty() ? Grant.Identity.NONE : secretMethod();
    }

    private String secretMethod() {
        if (issuer.lists(METHODS, Grant.Identity.BASIC)
                || !issuer.metadata().get(METHODS).isPresent()) {
            return Grant.Identity.BASIC;
        }
        return issuer.lists(METHODS, Grant.Identity.POST) ? Grant.Identity.POST : Grant.Identity.NONE;
    }
}
