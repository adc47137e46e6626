package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says things in the chat for one session. Each message starts with the session's project, and a reply to it goes to that session. */
record Voice(Outbox outbox, String sessionId, String project) {
    private static final int ID_CHARS = 6;
    private static final Pattern LABEL = Pattern.compile("\\A📁 .* · ([0-9a-f]{" + ID_CHARS + "})\n");

    interface Content {
        byte[] read() throws IOException;
    }

    /** The start of the id in a message's label. It still tells whose the message is after a restart. */
    static Optional<String> sessionIn(String message) {
        Matcher label = LABEL.matcher(message);
        return label.find() ? Optional.of(label.group(1)) : Optional.empty();
    }

    String name() {
        return Narrator.excerpt(project, 40) + " · " + sessionId.substring(0, Math.min(ID_CHARS, sessionId.length()));
    }

    Post post(boolean silent) {
        return new Post(outbox.chat(), silent, sessionId);
    }

    Catalogue language() {
        return outbox.language();
    }

    void say(Phrase text) {
        say(RichText.of(Sanitizer.clean(language().text(text))));
    }

    /** {@code text} after a warning sign. */
    static Phrase warning(Phrase text) {
        return Phrase.join(" ", List.of("⚠", text));
    }

    void say(RichText text) {
        text.pages().forEach(page -> show(post(false), page, List.of()));
    }

    /** {@code page} must fit a message. */
    void show(Post post, RichText page, List<Json> buttons) {
        outbox.show(
                post,
                page.plain().isBlank() ? page : RichText.of("📁 " + name(), "i").plus("\n", page),
                buttons);
    }

    /** Waits until it has been sent. */
    void upload(long chat, String fileName, byte[] content) throws ApiFailure {
        String caption = "📁 " + name() + "\n" + Narrator.excerpt(fileName, 200);
        outbox.remember(chat, outbox.api().upload(chat, fileName, content, caption), sessionId);
    }

    /** Sends it from another thread, and says if that fails. */
    void send(String fileName, Content content) {
        long chat = outbox.chat();
        Threads.start("telegram-upload", () -> {
            try {
                upload(chat, fileName, content.read());
            } catch (ApiFailure e) {
                say(warning(phrase("Cannot send {0}: {1}", fileName, e.explanation())));
            } catch (IOException e) {
                say(warning(phrase("Cannot send {0}: {1}", fileName, IoErrors.describe(e))));
            }
        });
    }
}
