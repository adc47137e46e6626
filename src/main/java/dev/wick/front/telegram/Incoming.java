package dev.wick.front.telegram;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import java.util.List;

/** One update: a message, the press of a button, or something that wick ignores. */
record Incoming(Json update) {
    /** Telegram's apps split a longer text, at a good place in the second half or else right here. */
    private static final int MAX_TEXT = 4096;

    private static final long SPLIT_MILLIS = 3000;

    /** The text of one message, or of the pieces that a long one was split into. */
    static String textOf(List<Incoming> pieces) {
        return pieces.stream()
                .map(piece ->
                        piece.wholeText() + (piece.message().get("text").text().length() >= MAX_TEXT ? "" : "\n"))
                .collect(joining())
                .strip();
    }

    /** Whether it is part of an album, or so long that it may be a piece of a longer text. */
    boolean mayGoOn() {
        return !album().isEmpty() || message().get("text").text().length() >= MAX_TEXT / 2;
    }

    /** Nothing marks the pieces of a text, except that they come together. */
    boolean goesOnWith(Incoming next) {
        return mayGoOn()
                && next.message().get("text").isText()
                && next.sender() == sender()
                && next.isForwarded() == isForwarded()
                && next.sentAt() - sentAt() <= SPLIT_MILLIS;
    }

    long id() {
        return update.get("update_id").asLong(0);
    }

    /** Absent for a press, and for an edit, which must not run again. */
    Json message() {
        return update.get("message");
    }

    Json press() {
        return update.get("callback_query");
    }

    /** The person's id, or 0 if there is none: a post on behalf of a chat carries a shared stand-in. */
    long sender() {
        return message().get("sender_chat").isPresent()
                ? 0
                : message().or(press()).get("from").get("id").asLong(0);
    }

    /** The language of the sender's Telegram app, such as "zh-hans", or "". */
    String languageCode() {
        return message().or(press()).get("from").get("language_code").text();
    }

    /** Whether it is a message in the sender's own chat with the bot, which has the sender's id. */
    boolean isPrivate() {
        return sender() != 0 && message().get("chat").get("id").asLong(0) == sender();
    }

    /** In a private chat, both sides' messages are numbered in one rising series. */
    long messageId() {
        return message().get("message_id").asLong(0);
    }

    /** The message that this one replies to, or 0. */
    long repliesTo() {
        return message().get("reply_to_message").get("message_id").asLong(0);
    }

    /** The text of the message that this one replies to, or "". */
    String repliedText() {
        Json original = message().get("reply_to_message");
        return original.get("text").or(original.get("caption")).text();
    }

    /** The part of that message which the user marked, or else all of it without wick's label. */
    String quote() {
        String whole = repliedText();
        return message()
                .get("quote")
                .get("text")
                .text(Voice.sessionIn(whole).isPresent() ? whole.substring(whole.indexOf('\n') + 1) : whole);
    }

    /** In epoch milliseconds. */
    long sentAt() {
        return message().get("date").asLong(0) * 1000;
    }

    String text() {
        return wholeText().strip();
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

    /** Whether it is text of the sender's own. A caption or a forwarded message is never an answer or a command. */
    boolean isTyped() {
        return message().get("text").or(message().get("rich_message")).isPresent() && !isForwarded();
    }

    boolean isForwarded() {
        return message().get("forward_origin").isPresent();
    }

    /** The album that it is part of, or "". */
    String album() {
        return message().get("media_group_id").text();
    }
}
