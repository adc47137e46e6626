package dev.wick.provider.repair;

import dev.wick.base.Json;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One family's way to write a tool call as text, as {@code call-markup.json} describes it. */
record CallMarkup(Pattern open, Pattern close, Pattern argument, Pattern argumentEnd, Json options) {
    /** A call as it was written, up to the position {@code end}. */
    record Written(String id, String name, Json arguments, int end) {}

    private static final String NEVER = "(?!)";
    private static final int MAX_ARGUMENTS = 200;

    static CallMarkup of(Json family, Function<String, Pattern> compile) {
        return new CallMarkup(
                compile.apply(family.get("open").text()),
                compile.apply(family.get("close").text()),
                compile.apply(family.get("argument").text(NEVER)),
                compile.apply(family.get("end").text(NEVER)),
                family);
    }

    /** The tool that {@code opening}, a match of {@link #open}, names; "" if only the body will tell. */
    String nameIn(Matcher opening) {
        return group(opening, "name");
    }

    /** Reads the call that {@code opening} starts. Empty if it is not complete, or could be read in two ways. */
    Optional<Written> read(String text, Matcher opening, Map<String, Json> schemas) {
        String name = nameIn(opening);
        String id = group(opening, "id");
        int at = skipSpace(text, opening.end());
        Json arguments = Json.object();
        if (text.startsWith("{", at)) {
            int end = JsonNesting.endOfObject(text, at);
            if (end < 0) {
                return Optional.empty();
            }
            arguments = parse(text.substring(at, end));
            at = skipSpace(text, end);
            if (name.isEmpty()) {
                name = arguments.get("name").text();
                arguments = argumentsIn(arguments);
            }
        } else if (!options.get("argument").isText()) {
            return Optional.empty();
        } else {
            Json properties = schemas.getOrDefault(name, Json.ABSENT).get("properties");
            for (Matcher start = from(argument, text, at); start.lookingAt(); start = from(argument, text, at)) {
                Matcher end = endOfValue(text, start.end());
                String key = group(start, "key").strip();
                if (end == null
                        || arguments.fields().containsKey(key)
                        || arguments.fields().size() == MAX_ARGUMENTS) {
                    return Optional.empty();
                }
                arguments = arguments.withNullable(
                        key, value(text.substring(start.end(), end.start()), start, properties.get(key)));
                at = skipSpace(text, end.end());
            }
        }
        Matcher closing = from(close, text, at);
        if (!arguments.isObject() || !closing.lookingAt()) {
            return Optional.empty();
        }
        return Optional.of(new Written(id, name, arguments, closing.end()));
    }

    private static Json argumentsIn(Json envelope) {
        Json given = envelope.get("arguments").or(envelope.get("parameters")).or(envelope.with("name", null));
        return given.isText() ? parse(given.text()) : given;
    }

    /** A value may hold its own end mark, so the real one is that which another argument or the call's end follows. */
    private @Nullable Matcher endOfValue(String text, int start) {
        Matcher end = from(argumentEnd, text, start);
        while (end.find()) {
            int next = skipSpace(text, end.end());
            if (from(argument, text, next).lookingAt()
                    || from(close, text, next).lookingAt()) {
                // With the start of another argument inside it, an end mark has probably been lost.
                return argument.matcher(text).region(start, end.start()).find() ? null : end;
            }
        }
        return null;
    }

    private Json value(String written, Matcher start, Json schema) {
        String text = written;
        if (options.get("padded").asBoolean(false)) {
            text = text.replaceFirst("\\A\\r?\\n", "").replaceFirst("\\r?\\n\\z", "");
        }
        boolean isJson = !group(start, "json").isEmpty() || (group(start, "raw").isEmpty() && wantsNoText(schema));
        if (!isJson) {
            return Json.of(text);
        }
        String word = text.strip();
        if (word.equals("null")) {
            return Json.ABSENT;
        }
        return parse(word.matches("True|False") ? word.toLowerCase(Locale.ROOT) : word)
                .or(Json.of(text));
    }

    private static boolean wantsNoText(Json schema) {
        List<String> types = Stream.of(
                        List.of(schema),
                        schema.get("anyOf").items(),
                        schema.get("oneOf").items())
                .flatMap(List::stream)
                .map(choice -> choice.get("type"))
                .flatMap(type -> type.isText() ? Stream.of(type) : type.items().stream())
                .map(Json::text)
                .toList();
        return !types.isEmpty() && !types.contains("string");
    }

    /** Also takes line breaks and tabs inside strings, which models leave unescaped. */
    private static Json parse(String text) {
        StringBuilder escaped = new StringBuilder();
        JsonNesting nesting = new JsonNesting();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' && nesting.isInString()) {
                escaped.append("\\u00").append(HexFormat.of().toHexDigits((byte) c));
            } else {
                escaped.append(c);
            }
            nesting.accept(c);
        }
        return Json.parseOrAbsent(escaped.toString());
    }

    private String group(Matcher match, String name) {
        String text = match.pattern().pattern().contains("(?<" + name + ">")
                ? Objects.requireNonNullElse(match.group(name), "")
                : "";
        for (Map.Entry<String, Json> escape : options.get("escapes").fields().entrySet()) {
            text = text.replace(escape.getKey(), escape.getValue().text());
        }
        return text;
    }

    private static Matcher from(Pattern pattern, String text, int at) {
        return pattern.matcher(text).region(at, text.length());
    }

    private static int skipSpace(String text, int from) {
        int at = from;
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return at;
    }
}
