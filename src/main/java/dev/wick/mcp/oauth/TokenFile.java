package dev.wick.mcp.oauth;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.mcp.transport.McpException;
import dev.wick.mcp.transport.ServerContext;
import dev.wick.os.file.LockFile;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.file.TextFile;
import dev.wick.protocol.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/**
 * The grants of all sign-ins, by issuer and then by the MCP server's address, in a private file that every wick shares.
 * Each secret that passes through here is masked from then on.
 */
public record TokenFile(Path path, Secrets secrets) {
    public static final String NAME = "mcp-tokens.json";

    private static final int VERSION = 1;

    public interface Change {
        Optional<Grant> apply(Optional<Grant> stored) throws McpException;
    }

    public static TokenFile of(ServerContext surroundings) {
        return new TokenFile(surroundings.forEntries().configFolder().resolve(NAME), surroundings.secrets());
    }

    public Optional<Grant> grantFor(HttpUrl server) throws McpException {
        return find(read(), server);
    }

    /** Runs {@code change} under a lock that holds across processes, since a refresh token works only once. */
    public Optional<Grant> change(HttpUrl server, Change change) throws McpException {
        try {
            LockFile lock = LockFile.forUpdating(path, OAuthHttp.PATIENCE.multipliedBy(2));
            try (lock) {
                Json content = read();
                Optional<Grant> old = find(content, server);
                Optional<Grant> changed = change.apply(old);
                if (old.isPresent()) {
                    content = with(content, old.get().issuer(), server, Json.ABSENT);
                }
                if (changed.isPresent()) {
                    conceal(changed.get());
                    content = with(
                            content,
                            changed.get().issuer(),
                            server,
                            changed.get().fields());
                }
                if (!changed.equals(old)) {
                    SafeFiles.writePrivate(path, content.pretty() + "\n");
                }
                return changed;
            }
        } catch (IOException e) {
            throw new McpException(phrase(
                    "Cannot save {0}. Check that {1} is writable.",
                    IoErrors.describe(e), String.valueOf(path.getParent())));
        }
    }

    public Json read() throws McpException {
        if (!Files.exists(path)) {
            return Json.object("version", VERSION);
        }
        Json content;
        try {
            content = Json.parseOrAbsent(TextFile.read(path).text());
        } catch (IOException e) {
            throw new McpException(
                    phrase("Cannot read {0}. Move the file away, and sign in again.", IoErrors.describe(e)));
        }
        content.get("issuers")
                .fields()
                .forEach((issuer, grants) ->
                        grants.fields().values().forEach(fields -> conceal(new Grant(issuer, fields))));
        if (!content.get("version").isNumber()) {
            throw new McpException(phrase("{0} is damaged. Move the file away, and sign in again.", path));
        }
        if (content.get("version").asLong(VERSION) > VERSION) {
            throw new McpException(
                    phrase("{0} was written by a newer wick. Upgrade wick, or move the file away.", path));
        }
        return content;
    }

    private void conceal(Grant grant) {
        Stream.of(grant.accessToken(), grant.refreshToken(), grant.client().secret())
                .forEach(secret -> secrets.add("mcp-token", secret));
    }

    private static Optional<Grant> find(Json content, HttpUrl server) {
        return content.get("issuers").fields().entrySet().stream()
                .map(issuer -> new Grant(issuer.getKey(), issuer.getValue().get(server.toString())))
                .filter(grant -> grant.fields().isObject())
                .findFirst();
    }

    private static Json with(Json content, String issuer, HttpUrl server, Json fields) {
        Json grants = content.get("issuers").get(issuer).with(server.toString(), fields);
        return content.with(
                "issuers", content.get("issuers").with(issuer, grants.fields().isEmpty() ? null : grants));
    }
}
