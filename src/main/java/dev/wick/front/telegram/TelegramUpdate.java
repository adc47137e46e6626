package dev.wick.front.telegram;

import dev.wick.base.Json;
import dev.wick.front.chat.Incoming;
import java.io.File;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One update: a message, the press of a button, or something that wick ignores. */
record TelegramUpdate(Json stored) implements Incoming {
    /** Telegram's apps split a longer text, at a good place in the second half or else right here. */
    private static final int MAX_TEXT = 4096;

    private static final long SPLIT_MILLIS = 3000;

    @Override
    public long id() {
        return stored.get("update_id").asLong(0);
    }

    /** A post on behalf of a chat carries a shared stand-in, which is nobody. */
    @Override
    public long sender() {
        return message().get("sender_chat").isPresent()
                ? 0
                : message().or(press()).get("from").get("id").asLong(0);
    }

    @Override
    public long sentAt() {
        return message().get("date").asLong(0) * 1000;
    }

    @Override
    public String text() {
        return wholeText().strip();
    }

    @Override
    public String textAsPart() {
        return wholeText() + (message().get("text").text().length() >= MAX_TEXT ? "" : "\n");
    }

    @Override
    public long messageId() {
        return message().get("message_id").asLong(0);
    }

    /** A private chat has the id of its user. */
    @Override
    public boolean isPrivate() {
        return sender() != 0 && message().get("chat").get("id").asLong(0) == sender();
    }

    @Override
    public boolean isTyped() {
        return message().get("text").or(message().get("rich_message")).isPresent() && !isForwarded();
    }

    @Override
    public boolean isForwarded() {
        return message().get("forward_origin").isPresent();
    }

    @Override
    public Optional<String> pressed() {
        return press().isPresent() ? Optional.of(press().get("data").text()) : Optional.empty();
    }

    @Override
    public Optional<File> file() {
        Optional<Json> photo = message().get("photo").items().stream()
                .max(Comparator.comparingLong(
                        size -> size.get("width").asLong(0) * size.get("height").asLong(0)));
        if (photo.isPresent()) {
            return Optional.of(fileOf(photo.get(), "photo.jpg", false));
        }
        if (message().get("voice").isPresent()) {
            return Optional.of(fileOf(message().get("voice"), "voice.ogg", true));
        }
        return Stream.of("document", "audio", "video")
                .filter(kind -> message().get(kind).isPresent())
                .findFirst()
                .map(kind -> fileOf(
                        message().get(kind),
                        message().get(kind).get("file_name").text(kind),
                        false));
    }

    @Override
    public String languageCode() {
        return message().or(press()).get("from").get("language_code").text();
    }

    @Override
    public long repliesTo() {
        return message().get("reply_to_message").get("message_id").asLong(0);
    }

    @Override
    public String repliedText() {
        Json original = message().get("reply_to_message");
        return original.get("text").or(original.get("caption")).text();
    }

    @Override
    public String markedText() {
        return message().get("quote").get("text").text();
    }

    /** Nothing marks the pieces of a text, except that they come together. */
    @Override
    public boolean goesOnWith(Incoming other) {
        TelegramUpdate next = new TelegramUpdate(other.stored());
        if (!album().isEmpty()) {
            return album().equals(next.album());
        }
        return mayGoOn()
                && next.message().get("text").isText()
                && next.sender() == sender()
                && next.isForwarded() == isForwarded()
                && next.sentAt() - sentAt() <= SPLIT_MILLIS;
    }

    /** Whether it is part of an album, or so long that it may be a piece of a longer text. */
    boolean mayGoOn() {
        return !album().isEmpty() || message().get("text").text().length() >= MAX_TEXT / 2;
    }

    Json press() {
        return stored.get("callback_query");
    }

    /** Absent for a press, and for an edit, which must not run again. */
    private Json message() {
        return stored.get("message");
    }

    private String album() {
        return message().get("media_group_id").text();
    }

    private static File fileOf(Json file, String name, boolean isVoice) {
        return new File(file.get("file_id").text(), name, file.get("file_size").asLong(0), isVoice);
    }

    /** A link that shows other words gets its address after them. */
    private String wholeText() {
        StringBuilder text = new StringBuilder(
                message().get("text").or(message().get("caption")).text());
        List<Json> entities =
                message().get("entities").or(message().get("caption_entities")).items();
        int limit = text.length();
        for (int i = entities.size() - 1; i >= 0; i--) {
            Json entity = entities.get(i);
            if (entity.get("url").isText()) {
                limit = (int) Math.max(
                        0,
                        Math.min(
                                limit,
                                entity.get("offset").asLong(0)
                                        + entity.get("length").asLong(0)));
                text.insert(limit, " (" + entity.get("url").text() + ")");
            }
        }
        return text.isEmpty() ? RichMessage.textOf(message().get("rich_message")) : text.toString();
    }
}
