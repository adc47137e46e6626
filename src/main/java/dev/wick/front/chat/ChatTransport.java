package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.config.ConfigException;
import dev.wick.front.common.SlashCommands;
import dev.wick.protocol.Answer;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/**
 * One chat app, as {@link ChatBot} uses it. An app needs only the first three methods. Each method may block, and must return
 * soon after its cancellation. {@link #receive} and {@link #show} are called on different threads.
 */
public interface ChatTransport {

    /** A press of it must come back with this {@code data}, as {@link Incoming#pressed}. */
    record Button(String label, String data) {}

    /**
     * A message of at most {@link RichText#PAGE_CHARS} characters and a label.
     *
     * @param chat the id of the user who gets it
     * @param replaces the id of the message that it is a newer state of, or 0
     * @param buttons in rows. An app that is not {@link #isInteractive} gets none
     * @param hadButtons whether the message that it replaces had any
     */
    record Outgoing(
            long chat,
            long replaces,
            RichText text,
            List<List<Button>> buttons,
            boolean hadButtons,
            boolean isSilent) {}

    /** As people write it. In lower case, it names the app's section of the settings and its folder of state. */
    String name();

    /** Waits for the next messages, through outages. The list may be empty. Throws if waiting will not help. */
    List<Incoming> receive(Cancellation cancellation) throws ConfigException;

    /**
     * Sends or edits a message, and returns its id. Ids are above 0, and those of both sides rise in one series, which is how wick
     * knows that an answer was written after its question.
     */
    long show(Outgoing message, Cancellation cancellation) throws ChatFailure;

    /** Tells bots of one app apart. It becomes part of a file's name. */
    default String account() {
        return "default";
    }

    /**
     * Whether messages can have buttons and can be edited. If not, only questions and results are sent, and each
     * question has a number and is answered in words.
     */
    default boolean isInteractive() {
        return true;
    }

    /** How many messages the app takes after each of the user's, if it limits that. Questions then never time out. */
    default OptionalInt allowance() {
        return OptionalInt.empty();
    }

    /** The only user, if signing in has shown who that is. There is then no list of users and no pairing. */
    default OptionalLong owner() {
        return OptionalLong.empty();
    }

    /** The command that transcribes a voice message does not get these. */
    default Set<String> secretVariables() {
        return Set.of();
    }

    default Answer.Source source() {
        return Answer.Source.CHAT;
    }

    /** Waits until the app has accepted the bot. Returns the name by which users find it, or "". */
    default String connect(Cancellation cancellation) throws ConfigException {
        return "";
    }

    /** Tells the app that the bot has stopped. It must return within a few seconds. */
    default void disconnect() {}

    /** Fills the app's menu of commands. {@code languageOf} gives the language for a code such as "zh". */
    default void offer(
            List<SlashCommands.Row> commands, Function<String, Catalogue> languageOf, Cancellation cancellation) {}

    /** Tells the app that a press has been handled. {@code remark} may be "". */
    default void acknowledge(Incoming press, String remark, Cancellation cancellation) {}

    default void delete(long chat, long messageId, Cancellation cancellation) {}

    /** Returns the id of the message that holds the file. */
    default long upload(long chat, String name, byte[] content, String caption, Cancellation cancellation)
            throws ChatFailure {
        throw new ChatFailure(phrase("this chat does not carry files"));
    }

    default byte[] download(Incoming.File file, Cancellation cancellation) throws ChatFailure {
        throw new ChatFailure(phrase("this chat does not carry files"));
    }

    /** Reads what {@link Incoming#stored} wrote. */
    default List<Incoming> restore(List<Json> stored) {
        return List.of();
    }
}
