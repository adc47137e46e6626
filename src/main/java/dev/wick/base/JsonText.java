package dev.wick.base;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and writes {@link Json} with Jackson's streaming layer, which starts much faster than databind. */
final class JsonText {
    private static final int MAX_DEPTH = 200;

    /** Parsed, an empty object takes thirty times the memory of its text, so a limit in bytes is not enough. */
    static final int MAX_TOKENS = 1_000_000;
    /** Callers bound the size of the text. A limit on strings would keep a long reply from being read back from the log. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxTokenCount(Long.MAX_VALUE) // Jackson counts tokens only if they have a limit.
                    .build())
            .build();

    static final List<JsonReadFeature> STRICT = List.of();
    static final List<JsonReadFeature> BY_PEOPLE = List.of(
            JsonReadFeature.ALLOW_JAVA_COMMENTS,
            JsonReadFeature.ALLOW_YAML_COMMENTS,
            JsonReadFeature.ALLOW_TRAILING_COMMA);
    static final List<JsonReadFeature> BY_MODELS = List.of(
            JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
            JsonReadFeature.ALLOW_SINGLE_QUOTES,
            JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
            JsonReadFeature.ALLOW_TRAILING_COMMA);

    private JsonText() {}

    static Json read(String text, List<JsonReadFeature> allowed, long maxTokens) throws JsonException {
        try (JsonParser parser = FACTORY.createParser(text)) {
            for (JsonReadFeature feature : allowed) {
                parser.enable(feature.mappedFeature());
            }
            if (parser.nextToken() == null) {
                return Json.ABSENT;
            }
            Json value = readValue(parser, maxTokens);
            if (parser.nextToken() != null) {
                throw new JsonException(
                        phrase("Unexpected text after the end"),
                        parser.currentLocation().getLineNr(),
                        false);
            }
            return value;
        } catch (JsonProcessingException e) {
            throw new JsonException(
                    describe(e),
                    e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNr()),
                    e instanceof StreamConstraintsException);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Jackson's words without its API advice, and without quoting a token, which may be an unquoted key. */
    @Untranslated // it looks for Jackson's own words
    private static Phrase describe(JsonProcessingException e) {
        String message =
                String.valueOf(e.getOriginalMessage()).lines().findFirst().orElse("");
        if (message.startsWith("Unrecognized token")) {
            return phrase("Text that is not in double quotes");
        }
        return Phrase.plain(message.replaceAll(" \\((code|start marker|for \\w+ starting)[^)]*\\)|, from `[^`]*`", ""));
    }

    @Untranslated // like Jackson's own messages
    private static Json readValue(JsonParser parser, long maxTokens) throws IOException {
        if (parser.currentTokenCount() > maxTokens) {
            throw new StreamConstraintsException("More than " + maxTokens + " keys, values and brackets");
        }
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                Map<String, Json> fields = new LinkedHashMap<>();
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    parser.nextToken();
                    fields.put(name, readValue(parser, maxTokens));
                }
                yield new Json(Collections.unmodifiableMap(fields));
            }
            case START_ARRAY -> {
                List<Json> items = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(readValue(parser, maxTokens));
                }
                yield new Json(Collections.unmodifiableList(items));
            }
            case VALUE_STRING -> new Json(parser.getText());
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? new Json(parser.getDecimalValue())
                        : new Json(parser.getLongValue());
            case VALUE_NUMBER_FLOAT -> new Json(parser.getDecimalValue());
            case VALUE_TRUE, VALUE_FALSE -> new Json(parser.getBooleanValue());
            default -> Json.ABSENT;
        };
    }

    static String write(Json json, boolean pretty) {
        StringWriter text = new StringWriter();
        write(json, pretty, text, null);
        return text.toString();
    }

    /** Closes {@code out}. */
    static void write(Json json, OutputStream out) {
        write(json, false, new OutputStreamWriter(out, UTF_8), out);
    }

    /** {@code bytes} is the stream under {@code out}, if it has one. Prewritten values go straight to it. */
    private static void write(Json json, boolean pretty, Writer out, @Nullable OutputStream bytes) {
        try (JsonGenerator generator = FACTORY.createGenerator(out)) {
            writeValue(pretty ? generator.useDefaultPrettyPrinter() : generator, json, bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void writeValue(JsonGenerator generator, Json json, @Nullable OutputStream bytes)
            throws IOException {
        byte[] prewritten = json.utf8();
        if (bytes != null && prewritten != null) {
            generator.writeRawValue(""); // the comma before it
            generator.flush();
            bytes.write(prewritten);
        } else if (json.isObject()) {
            generator.writeStartObject();
            for (Map.Entry<String, Json> field : json.fields().entrySet()) {
                generator.writeFieldName(field.getKey());
                writeValue(generator, field.getValue(), bytes);
            }
            generator.writeEndObject();
        } else if (json.isArray()) {
            generator.writeStartArray();
            for (Json item : json.items()) {
                writeValue(generator, item, bytes);
            }
            generator.writeEndArray();
        } else {
            generator.writeObject(json.value());
        }
    }

    /** The first key that an object has twice. {@code text} must be one that {@link #read} takes from people. */
    static Set<String> repeatedKeys(String text) {
        try (JsonParser parser = FACTORY.createParser(text)) {
            BY_PEOPLE.forEach(feature -> parser.enable(feature.mappedFeature()));
            Set<String> places = new HashSet<>();
            Set<String> repeated = new LinkedHashSet<>();
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.FIELD_NAME
                        && !places.add(
                                parser.getParsingContext().pathAsPointer().toString())) {
                    repeated.add(parser.currentName());
                }
            }
            return repeated;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
