package dev.wick.config;

import dev.wick.os.IoErrors;
import dev.wick.os.TextFile;
import dev.wick.protocol.Json;
import dev.wick.protocol.JsonException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A JSON object in a file that a person may have written: any encoding, with comments and trailing commas. */
public record JsonFile(Path path, String text, Json content) {
    /** A missing or empty file reads as an empty object. */
    public static JsonFile read(Path path) throws ConfigException {
        if (!Files.exists(path)) {
            return new JsonFile(path, "", Json.object());
        }
        try {
            String text = TextFile.read(path).text();
            Json content = Json.parseRelaxed(text).or(Json.object());
            if (!content.isObject()) {
                throw new ConfigException(
                        path + ", line 1: the file must hold one JSON object. Put its content in { }.");
            }
            return new JsonFile(path, text, content);
        } catch (JsonException e) {
            throw new ConfigException(path + ", line " + e.line() + ": " + e.getMessage()
                    + ".\nMend the JSON there, or move the file away.");
        } catch (IOException e) {
            throw new ConfigException("Cannot read " + IoErrors.describe(e) + ". Mend the file, or move it away.");
        }
    }

    /** The file and line of the value that these nested keys lead to. */
    public String locate(List<String> keys) {
        int offset = 0;
        for (String key : keys) {
            Matcher field =
                    Pattern.compile("\"" + Pattern.quote(key) + "\"\\s*:").matcher(text);
            offset = field.find(offset) ? field.start() : offset;
        }
        return path + ", line "
                + (1 + text.substring(0, offset).chars().filter(c -> c == '\n').count());
    }
}
