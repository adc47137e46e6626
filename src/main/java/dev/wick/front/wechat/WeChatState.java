package dev.wick.front.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Json;
import dev.wick.config.ConfigException;
import dev.wick.config.SavedFile;
import dev.wick.os.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/** What the transport must remember across restarts: how far it has read, what a reply needs, and what it has sent. */
final class WeChatState {
    private static final int REMEMBERED_MESSAGES = 100;
    private static final int REMEMBERED_CHARS = 300;

    private final SavedFile file;
    private Json content;

    /** Only the messages are kept from another sign-in. */
    WeChatState(Environment environment, SignIn signIn) throws ConfigException {
        file = new SavedFile(environment.stateFolder().resolve("wechat").resolve(signIn.account() + ".chat.json"));
        content = file.read();
        String key = UUID.nameUUIDFromBytes(signIn.token().getBytes(UTF_8)).toString();
        if (!content.get("signIn").text().equals(key)) {
            content = Json.object("signIn", key, "sent", content.get("sent").items());
        }
    }

    synchronized String cursor() {
        return content.get("cursor").text();
    }

    /** That of the owner's latest message, or "". */
    synchronized String contextToken() {
        return content.get("contextToken").text();
    }

    /** The "place" and "text" of the message with this id, or absent. */
    synchronized Json sent(String id) {
        return content.get("sent").items().stream()
                .filter(message -> message.get("id").text().equals(id))
                .findFirst()
                .orElse(Json.ABSENT);
    }

    void keepCursor(String cursor) {
        keep("cursor", Json.of(cursor));
    }

    void keepContextToken(String token) {
        keep("contextToken", Json.of(token));
    }

    synchronized void keepSent(String id, long place, String text) {
        List<Json> all = new ArrayList<>(content.get("sent").items());
        String start = text.codePoints()
                .limit(REMEMBERED_CHARS)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
        all.add(Json.object("id", id, "place", place, "text", start));
        keep("sent", Json.of(all.subList(Math.max(0, all.size() - REMEMBERED_MESSAGES), all.size())));
    }

    private synchronized void keep(String name, Json value) {
        if (value.equals(content.get(name))) {
            return;
        }
        content = content.with(name, value);
        try {
            file.write(content);
        } catch (ConfigException e) {
            // Recording the user's message fails in the same way, and that is reported.
        }
    }
}
