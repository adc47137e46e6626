package dev.wick.config;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.os.Environment;
import dev.wick.os.file.LockFile;
import dev.wick.os.file.SafeFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/**
 * A private file that wick itself writes in the settings folder. The user's {@code config.json} is never rewritten,
 * so its comments and layout are safe.
 */
public record SavedFile(Path path) {
    private static final int VERSION = 1;

    /** API keys by backend name, under "keys". */
    public static SavedFile credentials(Environment environment) {
        return new SavedFile(environment.configFolder().resolve("credentials.json"));
    }

    /** The sign-in to WeChat, with its "token". */
    public static SavedFile weChat(Environment environment) {
        return new SavedFile(environment.configFolder().resolve("wechat.json"));
    }

    /** Settings chosen on screen; {@code config.json} overrides them. */
    public static SavedFile choices(Environment environment) {
        return new SavedFile(environment.configFolder().resolve("choices.json"));
    }

    public Json read() throws ConfigException {
        Json content = JsonFile.readOwn(path).content();
        if (content.get("version").asLong(VERSION) > VERSION) {
            throw new ConfigException(
                    phrase("{0} was written by a newer wick. Upgrade wick, or move the file away.", path));
        }
        return content.with("version", null);
    }

    /** Lays {@code changes} over what the file holds. */
    public void update(Json changes) throws ConfigException {
        change(content -> content.overlaidBy(changes));
    }

    /** Reads the file and writes it back under a lock, so that what another wick saves meanwhile is not lost. */
    public Json change(UnaryOperator<Json> change) throws ConfigException {
        try {
            LockFile lock = LockFile.forUpdating(path);
            try (lock) {
                Json changed = change.apply(read());
                write(changed);
                return changed;
            }
        } catch (IOException e) {
            throw cannotSave(e);
        }
    }

    /** Replaces the content, with no lock. It is for a file that one process has to itself. */
    public void write(Json content) throws ConfigException {
        try {
            SafeFiles.writePrivate(
                    path, Json.object("version", VERSION).overlaidBy(content).pretty() + "\n");
        } catch (IOException e) {
            throw cannotSave(e);
        }
    }

    private ConfigException cannotSave(IOException cause) {
        return new ConfigException(phrase(
                "Cannot save {0}. Check that {1} is writable.",
                IoErrors.describe(cause), String.valueOf(path.getParent())));
    }
}
