package dev.wick.front.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Json;
import dev.wick.front.chat.Incoming;
import java.io.File;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * One item of a message from the owner. WeChat's ids do not rise, so a message's place in the chat is its time.
 *
 * @param stored the "message" without its items, this "item", its "index", and the place and text of the message that it "quotes"
 */
record WeChatMessage(Json stored) implements Incoming {
    private static final int TEXT = 1;
    private static final int VOICE = 3;

    /** The field of each kind of item that has a file, and the name of a file that has none. */
    private static final Map<String, String> FILES =
            Map.of("image_item", "photo.jpg", "file_item", "file", "video_item", "video.mp4");

    /** An id can be a string, or a number that no {@code long} holds. */
    static String idText(Json id) {
        return id.isNumber() ? id.toString() : id.text();
    }

    @Override
    public long id() {
        String own = idText(message().get("message_id"));
        String key = own.isEmpty() ? stored.with("quotes", null).toString() : own + "/" + stored.get("index");
        return UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).getMostSignificantBits();
    }

    @Override
    public long sender() {
        return WeChat.OWNER;
    }

    @Override
    public long sentAt() {
        return message().get("create_time_ms").asLong(0);
    }

    @Override
    public long messageId() {
        return sentAt();
    }

    @Override
    public String text() {
        return item().get(isSpoken() ? "voice_item" : "text_item")
                .get("text")
                .text()
                .strip();
    }

    @Override
    public boolean isTyped() {
        return item().get("type").asLong(0) == TEXT;
    }

    @Override
    public boolean isSpoken() {
        return item().get("type").asLong(0) == VOICE;
    }

    /** The file's id is its part of the item, which says where it is and has its key. */
    @Override
    public Optional<File> file() {
        return FILES.keySet().stream()
                .filter(field -> item().get(field).get("media").isPresent())
                .findFirst()
                .map(field -> {
                    Json file = item().get(field);
                    String size = idText(file.get("len"));
                    return new File(
                            file.toString(),
                            file.get("file_name").text(FILES.getOrDefault(field, "")),
                            size.matches("\\d{1,18}") ? Long.parseLong(size) : 0,
                            false);
                });
    }

    @Override
    public long repliesTo() {
        return item().get("ref_msg").isPresent()
                ? stored.get("quotes").get("place").asLong(-1)
                : 0;
    }

    @Override
    public String repliedText() {
        return stored.get("quotes")
                .get("text")
                .or(item().get("ref_msg").get("message_item").get("text_item").get("text"))
                .text();
    }

    @Override
    public boolean goesOnWith(Incoming next) {
        return next.stored().get("index").asLong(0) > 0
                && next.stored().get("message").equals(message());
    }

    private Json message() {
        return stored.get("message");
    }

    private Json item() {
        return stored.get("item");
    }
}
