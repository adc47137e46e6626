package dev.wick.config;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.JsonException;
import dev.wick.base.Phrase;
import dev.wick.os.file.TextFile;
import dev.wick.os.process.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A JSON object in a file that a person may have written: any encoding, with comments and trailing commas. */
public record JsonFile(Path path, String text, Json content) {
    private static final int MAX_BYTES = 1 << 20;
    /** Merging settings takes time that grows with the square of their number. */
    private static final int MAX_KEYS = 5000;

    /** A missing or empty file reads as an empty object. */
    public static JsonFile read(Path path) throws ConfigException {
        if (path.toFile().length() > MAX_BYTES) {
            throw new ConfigException(
                    phrase("{0} holds over {1} MB. Shorten it, or move it away.", path, MAX_BYTES >> 20));
        }
        JsonFile file = readOwn(path);
        if (keysIn(file.content()) > MAX_KEYS) {
            throw new ConfigException(phrase("{0} holds over {1} keys. Shorten it, or move it away.", path, MAX_KEYS));
        }
        return file;
    }

    /** For a file that wick wrote, which may outgrow the limits on settings. */
    static JsonFile readOwn(Path path) throws ConfigException {
        if (!Files.exists(path) || Sandbox.isPlaceholder(path)) {
            return new JsonFile(path, "", Json.object());
        }
        try {
            String text = TextFile.read(path).text();
            Json content = Json.parseRelaxed(text).or(Json.object());
            if (!content.isObject()) {
                throw new ConfigException(phrase(
                        "{0}, line 1: the file must hold one JSON object. Put its content in {1}.", path, "{ }"));
            }
            return new JsonFile(path, text, content);
        } catch (JsonException e) {
            throw new ConfigException(phrase(
                    "{0}, line {1}: {2}.\nFix the JSON there, or move the file away.",
                    path, e.line(), e.explanation()));
        } catch (IOException e) {
            throw new ConfigException(phrase("Cannot read {0}. Fix the file, or move it away.", IoErrors.describe(e)));
        }
    }

    /** The file and line of the value that these nested keys lead to. */
    public Phrase locate(List<String> keys) {
        int offset = 0;
        for (String key : keys) {
            Matcher field =
                    Pattern.compile("\"" + Pattern.quote(key) + "\"\\s*:").matcher(text);
            offset = field.find(offset) ? field.start() : offset;
        }
        return phrase(
                "{0}, line {1}",
                path,
                1 + text.substring(0, offset).chars().filter(c -> c == '\n').count());
    }

    private static int keysIn(Json value) {
        int keys = value.fields().size();
        for (Json inner : value.isObject() ? value.fields().values() : value.items()) {
            keys += keysIn(inner);
        }
        return keys;
    }
}
