package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says things in the chat for one session. Each message starts with the session's project, and a reply to it goes to that session. */
record SessionSender(Outbox outbox, String sessionId, String project) {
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
    void show(Post post, RichText page, List<List<ChatTransport.Button>> buttons) {
        outbox.show(
                post,
                page.plain().isBlank()
                        ? page
                        : RichText.of("📁 " + name(), RichText.Mark.ITALIC).plus("\n", page),
                buttons);
    }

    /** Reads and sends it on another thread. {@code onDone} gets why that failed, or an empty phrase. */
    void upload(long chat, String fileName, Content content, Consumer<Phrase> onDone) {
        String caption = "📁 " + name() + "\n" + Narrator.excerpt(fileName, 200);
        outbox.thread()
                .afterFetching(
                        () -> {
                            try {
                                outbox.upload(chat, sessionId, fileName, content.read(), caption);
                                return Phrase.NONE;
                            } catch (ChatFailure e) {
                                return e.explanation();
                            } catch (IOException e) {
                                return IoErrors.describe(e);
                            }
                        },
                        onDone);
    }

    /** Says so if that fails. */
    void send(String fileName, Content content) {
        upload(outbox.chat(), fileName, content, failure -> {
            if (!failure.isEmpty()) {
                say(warning(phrase("Cannot send {0}: {1}", fileName, failure)));
            }
        });
    }
}
