package dev.wick.front.chat;

import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import dev.wick.config.SavedFile;
import dev.wick.os.file.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Keeps the posts of a {@link RationedQueue} on disk until they are sent: a numbered file for each, and its attachment
 * beside it. If the disk fails, that is reported and the post still waits in memory.
 */
final class HeldPosts {
    private interface Write {
        void run() throws ConfigException, IOException;
    }

    private final Path folder;
    private final Consumer<Phrase> report;
    private final SavedFile allowance;
    private final Map<Post, Long> numbers = new HashMap<>();
    private long lastNumber;

    HeldPosts(Path folder, Consumer<Phrase> report) throws IOException {
        this.folder = folder;
        this.report = report;
        this.allowance = new SavedFile(folder.resolve("allowance.json"));
        SafeFiles.createPrivateFolder(folder);
    }

    int sendsLeft() throws ConfigException {
        return (int) allowance.read().get("left").asLong(0);
    }

    void keepSendsLeft(int sends) {
        attempt(() -> allowance.write(Json.object("left", sends)));
    }

    /** What earlier runs could not send, oldest first. */
    List<Post> restore() throws ConfigException, IOException {
        List<Long> found = Stream.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0]))
                .filter(name -> name.matches("\\d{1,15}\\.json"))
                .map(name -> Long.valueOf(name.replace(".json", "")))
                .sorted()
                .toList();
        List<Post> posts = new ArrayList<>();
        for (long number : found) {
            Json stored = record(number).read();
            Post post = new Post(
                    stored.get("chat").asLong(0),
                    stored.get("kind").asEnum(Post.Kind.NOTE),
                    false,
                    stored.get("session").text());
            post.wanted = new Post.Content(new RichText(stored.get("spans").items(HeldPosts::span)), List.of());
            if (stored.get("file").isText()) {
                post.attachment =
                        new Post.Attachment(stored.get("file").text(), Files.readAllBytes(attachment(number)));
            }
            post.isRestored = true;
            numbers.put(post, number);
            lastNumber = number;
            posts.add(post);
        }
        return posts;
    }

    void keep(Post post) {
        long number = numbers.computeIfAbsent(post, fresh -> ++lastNumber);
        Post.Attachment file = post.attachment;
        attempt(() -> {
            if (file != null) {
                SafeFiles.createPrivate(attachment(number));
                Files.write(attachment(number), file.content());
            }
            record(number)
                    .write(Json.object()
                            .with("chat", post.chat)
                            .with("kind", post.kind)
                            .with("session", post.sessionId)
                            .with("file", file == null ? null : file.name())
                            .with("spans", Json.array(post.wanted.text().spans(), HeldPosts::stored)));
        });
    }

    void forget(Post post) {
        Long number = numbers.remove(post);
        if (number != null) {
            attempt(() -> {
                Files.deleteIfExists(record(number).path());
                Files.deleteIfExists(attachment(number));
            });
        }
    }

    private static Json stored(RichText.Span span) {
        return Json.object("text", span.text(), "marks", span.marks(), "language", span.language());
    }

    private static RichText.Span span(Json stored) {
        return new RichText.Span(
                stored.get("text").text(),
                stored.get("marks").items(mark -> mark.asEnum(RichText.Mark.CODE)),
                stored.get("language").text());
    }

    private SavedFile record(long number) {
        return new SavedFile(folder.resolve(number + ".json"));
    }

    private Path attachment(long number) {
        return folder.resolve(number + ".file");
    }

    private void attempt(Write write) {
        try {
            write.run();
        } catch (ConfigException e) {
            report.accept(e.explanation());
        } catch (IOException e) {
            report.accept(IoErrors.describe(e));
        }
    }
}
