package dev.wick.config;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.os.file.Encoding;
import dev.wick.policy.rule.Rule;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Checks a settings file against {@code settings-shape.json}: a wrong value is an error, an unknown key a warning. */
final class ShapeCheck {
    private static final int MAX_UNKNOWN_NAMED = 20;

    private final JsonFile file;
    private final Consumer<Phrase> warnings;
    private int unknownKeys;

    private ShapeCheck(JsonFile file, Consumer<Phrase> warnings) {
        this.file = file;
        this.warnings = warnings;
    }

    static void run(JsonFile file, Consumer<Phrase> warnings) throws ConfigException {
        if (!file.content().fields().isEmpty()) {
            new ShapeCheck(file, warnings).check(file.content(), Resources.json("settings-shape.json"), List.of());
        }
    }

    private void check(Json value, Json shape, List<String> keys) throws ConfigException {
        if (!value.isPresent()) {
            return;
        }
        if (shape.isObject()) {
            require(value.isObject(), keys, phrase("an object in {0}", "{ }"));
            for (Map.Entry<String, Json> field : value.fields().entrySet()) {
                List<String> path =
                        Stream.concat(keys.stream(), Stream.of(field.getKey())).toList();
                Json fieldShape = shape.get(field.getKey()).or(shape.get("*"));
                if (fieldShape.isPresent()) {
                    check(field.getValue(), fieldShape, path);
                } else if (++unknownKeys == MAX_UNKNOWN_NAMED + 1) {
                    warnings.accept(phrase("{0} has more unknown settings, and wick ignores those too.", file.path()));
                } else if (unknownKeys <= MAX_UNKNOWN_NAMED) {
                    warnings.accept(Phrase.sentences(
                            phrase(
                                    "{0}: wick ignores the unknown setting \"{1}\".",
                                    file.locate(path), String.join(".", path)),
                            Spelling.suggestIfNear(
                                    field.getKey(), shape.fields().keySet())));
                }
            }
        } else if (shape.isArray()) {
            require(value.isArray(), keys, phrase("a list in [ ]"));
            for (Json item : value.items()) {
                check(item, shape.first(), keys);
            }
        } else {
            checkPlain(value, shape.text(), keys);
        }
    }

    private void checkPlain(Json value, String kind, List<String> keys) throws ConfigException {
        switch (kind) {
            case "anything" -> {}
            case "text" -> require(value.isText(), keys, phrase("text in double quotes"));
            case "rule" ->
                require(
                        keys.contains("allow") ? Rule.parse(value.text()).isPresent() : Rule.canMatch(value.text()),
                        keys,
                        phrase("a list of rules such as \"Bash(git diff *)\"; {0} is not one", value));
            case "matcher" ->
                require(
                        value.isText() && isMatcher(value.text()),
                        keys,
                        phrase("a regular expression such as \"Edit|Write\""));
            case "language" -> require(Catalogue.find(value.text()).isPresent(), keys, Languages.choices());
            case "encoding" ->
                require(
                        Encoding.called(value.text(), false)
                                .filter(named -> !named.isWide())
                                .isPresent(),
                        keys,
                        phrase("the name of an encoding, such as GBK, Big5, Shift_JIS or windows-1252"));
            case "flag" -> require(value.isBoolean(), keys, phrase("true or false, without quotes"));
            case "count" ->
                require(
                        value.asLong(0) > 0 && value.asDouble(0) % 1 == 0,
                        keys,
                        phrase("a whole number above 0, without quotes"));
            case "whole" ->
                require(
                        value.asDouble(-1) >= 0 && value.asDouble(0) % 1 == 0,
                        keys,
                        phrase("a whole number, 0 or more, without quotes"));
            case "amount" -> require(value.asDouble(-1) >= 0, keys, phrase("a number, 0 or more, without quotes"));
            default ->
                require(
                        List.of(kind.split("\\|", -1)).contains(value.text()),
                        keys,
                        phrase("one of {0}", Phrase.list(List.of(kind.split("\\|", -1)))));
        }
    }

    private static boolean isMatcher(String text) {
        try {
            Pattern.compile(text);
            return true;
        } catch (PatternSyntaxException e) {
            return text.equals("*");
        }
    }

    private void require(boolean holds, List<String> keys, Phrase wanted) throws ConfigException {
        if (!holds) {
            throw new ConfigException(phrase(
                    "{0}: \"{1}\" has a wrong value. Make it {2}.", file.locate(keys), String.join(".", keys), wanted));
        }
    }
}
