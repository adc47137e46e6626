package dev.wick.config;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.HeadAndTail;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.JsonException;
import dev.wick.base.Phrase;
import dev.wick.os.file.Encoding;
import dev.wick.os.file.TextFile;
import dev.wick.os.process.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A JSON object in a file that a person may have written: with a byte-order mark, comments and trailing commas. */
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

    /**
     * For a file that may restrict the model. One that cannot be read stops wick, since nobody knows what it forbids. Unless it is
     * {@code needed}, it is only left out if no word in it could start a restriction.
     */
    static JsonFile readRestrictions(Path path, boolean needed, Consumer<Phrase> warnings) throws ConfigException {
        JsonFile file;
        try {
            file = read(path);
        } catch (ConfigException e) {
            if (needed || mayRestrict(path)) {
                throw e;
            }
            warnings.accept(e.explanation());
            return new JsonFile(path, "", Json.object());
        }
        for (String key : file.text().isEmpty() ? Set.<String>of() : Json.repeatedKeys(file.text())) {
            Phrase twice = phrase(
                    "{0} has the key \"{1}\" twice, and only the last one applies. Join them into one.",
                    path, HeadAndTail.cut(key, 200));
            if (key.matches("permissions|deny|ask|hooks|PreToolUse")) {
                throw new ConfigException(twice);
            }
            warnings.accept(twice);
        }
        requireSpelledRight(file);
        return file;
    }

    /** Any other unknown key only gets a warning, but this one would lift a restriction. */
    private static void requireSpelledRight(JsonFile file) throws ConfigException {
        for (Map.Entry<String, Json> section : file.content().fields().entrySet()) {
            List<String> keys = new ArrayList<>(List.of(section.getKey()));
            section.getValue().fields().keySet().forEach(list -> keys.add(section.getKey() + "." + list));
            for (String key : keys) {
                if (key.matches("(?i)(permiss?ions?\\.)?(deny|denied|denies|asks?)")
                        && !key.matches("permissions\\.(deny|ask)")) {
                    throw new ConfigException(phrase(
                            "{0} has rules under \"{1}\", where they would not apply. Write \"permissions\", and in it \"deny\" or \"ask\".",
                            file.path(), key));
                }
            }
        }
    }

    private static boolean mayRestrict(Path path) {
        try {
            return Pattern.compile("deny|\\bask\\b|hooks|disabled|\\\\u")
                    .matcher(textOf(path))
                    .find();
        } catch (IOException e) {
            return true;
        }
    }

    /** For a file that wick wrote, which may outgrow the limits on settings. */
    static JsonFile readOwn(Path path) throws ConfigException {
        if (!Files.exists(path) || Sandbox.isPlaceholder(path)) {
            return new JsonFile(path, "", Json.object());
        }
        try {
            String text = textOf(path);
            Json content = Json.parseRelaxed(text).or(Json.object());
            if (text.contains("\uFFFD") && content.toString().contains("\uFFFD")) { // a comment may be in any encoding
                throw new ConfigException(
                        phrase("{0} is not UTF-8, so wick cannot read all of its values. Save it as UTF-8.", path));
            }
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

    /** Bytes that are not UTF-8 become U+FFFD. */
    private static String textOf(Path path) throws IOException {
        return TextFile.read(path, new Encoding(Optional.of(UTF_8), true)).text();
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
