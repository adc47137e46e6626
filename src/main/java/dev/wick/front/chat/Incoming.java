package dev.wick.front.chat;

import dev.wick.base.Json;
import java.util.Optional;

/** A message to the bot, or the press of a button. The defaults are those of a plain text in a private chat. */
public interface Incoming {
    /** {@code id} and {@code size} are as the app gives them, and {@code name} as the sender does. */
    record File(String id, String name, long size, boolean isVoice) {}

    /** It must never be used twice, even after a restart, because wick skips an id that it has handled. */
    long id();

    /** The person's id, or 0 if there is none. */
    long sender();

    /** In epoch milliseconds. */
    long sentAt();

    String text();

    /** Its place in the series of {@link ChatTransport#show}. */
    default long messageId() {
        return id();
    }

    /** Whether it is a message in the sender's own chat with the bot. No other is heard. */
    default boolean isPrivate() {
        return true;
    }

    /** Whether it is text of the sender's own. A caption or a forwarded message is never an answer or a command. */
    default boolean isTyped() {
        return true;
    }

    /** Whether its words come from a voice message. They never approve anything. */
    default boolean isSpoken() {
        return file().filter(File::isVoice).isPresent();
    }

    default boolean isForwarded() {
        return false;
    }

    /** The data of the button, if this is a press. */
    default Optional<String> pressed() {
        return Optional.empty();
    }

    default Optional<File> file() {
        return Optional.empty();
    }

    /** The language of the sender's app, such as "zh-hans", or "". */
    default String languageCode() {
        return "";
    }

    /** The message that this one replies to: 0 for none, and below 0 for one that is not known. */
    default long repliesTo() {
        return 0;
    }

    /** The text of that message, or "". */
    default String repliedText() {
        return "";
    }

    /** The part of that text which the user marked, or "". */
    default String markedText() {
        return "";
    }

    /** Whether {@code next} is a further part of this message, as in an album or a text that the app has split. */
    default boolean goesOnWith(Incoming next) {
        return false;
    }

    /** Its text with whatever must come before the text of the next part. */
    default String textAsPart() {
        return text() + "\n";
    }

    /** What to keep on disk while its file, or that of an earlier message, is fetched. */
    default Json stored() {
        return Json.ABSENT;
    }
}
