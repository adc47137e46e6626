package dev.wick.front.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Json;
import dev.wick.config.ConfigException;
import dev.wick.config.SavedFile;
import dev.wick.os.Environment;
import java.util.Optional;
import java.util.UUID;
import okhttp3.HttpUrl;

/**
 * What signing in to WeChat gave. It is stored in {@link SavedFile#weChat}.
 *
 * @param owner the id of the person who signed in
 * @param baseUrl the address that WeChat named for this bot
 * @param apiBase the address at which it was made. It holds for no other
 */
record SignIn(String token, String bot, String owner, String baseUrl, String apiBase) {
    static Optional<SignIn> saved(Environment environment, HttpUrl apiBase) throws ConfigException {
        Json stored = SavedFile.weChat(environment).read();
        SignIn found = new SignIn(
                stored.get("token").text(),
                stored.get("bot").text(),
                stored.get("owner").text(),
                stored.get("baseUrl").text(),
                stored.get("apiBase").text());
        return found.isWhole() && found.apiBase.equals(apiBase.toString()) ? Optional.of(found) : Optional.empty();
    }

    /** The token must be fit for a header. */
    boolean isWhole() {
        return token.matches("\\p{Graph}+") && !owner.isEmpty() && HttpUrl.parse(baseUrl) != null;
    }

    void save(Environment environment) throws ConfigException {
        SavedFile.weChat(environment)
                .write(Json.object()
                        .with("token", token)
                        .with("bot", bot)
                        .with("owner", owner)
                        .with("baseUrl", baseUrl)
                        .with("apiBase", apiBase));
    }

    /** Leaves a newer sign-in as it is. */
    void forget(Environment environment) throws ConfigException {
        SavedFile.weChat(environment)
                .change(stored -> stored.get("token").text().equals(token) ? Json.object() : stored);
    }

    /** It stays the same when one person signs in again, so that what waits for them reaches them, and nobody else. */
    String account() {
        return UUID.nameUUIDFromBytes(owner.getBytes(UTF_8)).toString();
    }

    @Override
    public String toString() {
        return bot;
    }
}
