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
        return post(Post.Kind.NOTE, silent);
    }

    Post post(Post.Kind kind, boolean silent) {
        return new Post(outbox.chat(), kind, silent, sessionId);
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
        say(Post.Kind.NOTE, text);
    }

    void say(Post.Kind kind, RichText text) {
        text.pages().forEach(page -> show(post(kind, false), page, List.of()));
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

    /** Reads and sends it on another thread. {@code onDone} gets why that failed, if it did. */
    void upload(Post post, String fileName, Content content, Consumer<Optional<Phrase>> onDone) {
        String caption = "📁 " + name() + "\n" + Narrator.excerpt(fileName, 200);
        outbox.thread()
                .afterFetching(
                        () -> {
                            try {
                                outbox.upload(post, new Post.Attachment(fileName, content.read()), caption);
                                return Optional.<Phrase>empty();
                            } catch (ChatFailure e) {
                                return Optional.of(e.explanation());
                            } catch (IOException e) {
                                return Optional.of(IoErrors.describe(e));
                            }
                        },
                        onDone);
    }

    /** Says so if that fails. */
    void send(String fileName, Content content) {
        upload(
                post(false),
                fileName,
                content,
                failure -> failure.ifPresent(why -> say(warning(phrase("Cannot send {0}: {1}", fileName, why)))));
    }
}
