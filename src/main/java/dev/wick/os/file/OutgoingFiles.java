package dev.wick.os.file;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoFailure;
import dev.wick.os.Environment;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;

/** Copies of the files that the model sends to a chat. A copy cannot change between the call's approval and the upload. */
public record OutgoingFiles(Path folder) {
    private static final Duration KEPT_FOR = Duration.ofDays(1);

    public static OutgoingFiles of(Environment environment) {
        return new OutgoingFiles(environment.stateFolder().resolve("outbox"));
    }

    public static String nameOf(String key) {
        return key.substring(key.indexOf('/') + 1);
    }

    /** Returns the copy's key. Copies that no chat has taken are removed after a day. */
    public String put(String name, byte[] content) throws IOException {
        for (File old : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
            if (System.currentTimeMillis() - old.lastModified() > KEPT_FOR.toMillis()) {
                Files.deleteIfExists(old.toPath());
            }
        }
        Path copy = folder.resolve(UUID.randomUUID().toString());
        SafeFiles.createPrivate(copy);
        Files.write(copy, content);
        return copy.getFileName() + "/" + name;
    }

    public byte[] take(String key) throws IOException {
        if (!key.matches("(?s)[0-9a-f-]{36}/.*")) {
            throw new IoFailure(phrase("it is not in wick's outbox"));
        }
        Path copy = folder.resolve(key.substring(0, key.indexOf('/')));
        byte[] content = Files.readAllBytes(copy);
        Files.delete(copy);
        return content;
    }
}
