package dev.wick.base;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable JSON value. Navigation never fails: a missing field, a JSON null and a value of the wrong type all
 * read as absent, which suits the loosely kept formats of model servers.
 */
public final class Json {
    public static final Json ABSENT = new Json(null);

    /** A String, Long, BigDecimal, Boolean, List of Json, Map of String to Json, or null. */
    private final @Nullable Object value;

    private final byte @Nullable [] utf8;

    Json(@Nullable Object value) {
        this(value, null);
    }

    private Json(@Nullable Object value, byte @Nullable [] utf8) {
        this.value = value;
        this.utf8 = utf8;
    }

    public static Json parse(String text) throws JsonException {
        return JsonText.read(text, JsonText.STRICT, JsonText.MAX_TOKENS);
    }

    /**
     * For what a model writes. It also takes raw line ends in strings, single quotes, bare keys, trailing commas, and an
     * object that was put in a string.
     */
    public static Json parseLoose(String text) throws JsonException {
        Json value = JsonText.read(text, JsonText.BY_MODELS, JsonText.MAX_TOKENS);
        return value.text().stripLeading().startsWith("{") ? parseLoose(value.text()) : value;
    }

    public static Json parseLooseOrAbsent(String text) {
        try {
            return parseLoose(text);
        } catch (JsonException malformed) {
            return ABSENT;
        }
    }

    /** Also takes comments and trailing commas, for files that people write. */
    public static Json parseRelaxed(String text) throws JsonException {
        return JsonText.read(text, JsonText.BY_PEOPLE, JsonText.MAX_TOKENS);
    }

    /** The first key of which {@link #parseRelaxed} keeps only the last value. */
    public static Set<String> repeatedKeys(String text) {
        return JsonText.repeatedKeys(text);
    }

    public static Json parseOrAbsent(String text) {
        try {
            return parse(text);
        } catch (JsonException malformed) {
            return ABSENT;
        }
    }

    /** Like {@link #parseOrAbsent} with any number of values, for wick's own events, which may list a whole workspace. */
    public static Json parseOwn(String text) {
        try {
            return JsonText.read(text, JsonText.STRICT, Long.MAX_VALUE);
        } catch (JsonException malformed) {
            return ABSENT;
        }
    }

    /** An object from alternating names and values, in order. A field whose value is null or absent is left out. */
    public static Json object(@Nullable Object... namesAndValues) {
        return new Json(Map.of()).with(namesAndValues);
    }

    public static <T> Json array(Collection<T> items, Function<T, Json> toJson) {
        return new Json(items.stream().map(toJson).toList());
    }

    /** Unlike {@link #object}, it keeps an absent value, which is written as null. */
    public static Json ofFields(Map<String, Json> fields) {
        return new Json(Collections.unmodifiableMap(new LinkedHashMap<>(fields)));
    }

    /** Converts a string, number, boolean, collection, phrase (to its English) or enum (to its lower-case name). */
    public static Json of(@Nullable Object value) {
        if (value instanceof Json json) {
            return json;
        }
        if (value instanceof Collection<?> items) {
            return array(items, Json::of);
        }
        if (value instanceof Phrase phrase) {
            return new Json(phrase.english());
        }
        if (value instanceof Enum<?> constant) {
            return new Json(constant.name().toLowerCase(Locale.ROOT));
        }
        if (value instanceof Double number) {
            return new Json(BigDecimal.valueOf(number));
        }
        if (value instanceof Integer number) {
            return new Json(number.longValue());
        }
        if (value == null || value instanceof String || value instanceof Long || value instanceof Boolean) {
            return new Json(value);
        }
        throw new IllegalArgumentException("No JSON form for " + value.getClass());
    }

    /** This object with fields added or replaced; a null or absent value removes its field. */
    public Json with(@Nullable Object... namesAndValues) {
        Map<String, Json> fields = new LinkedHashMap<>(fields());
        for (int i = 0; i < namesAndValues.length; i += 2) {
            String name = (String) requireNonNull(namesAndValues[i]);
            Json field = of(namesAndValues[i + 1]);
            if (field.isPresent()) {
                fields.put(name, field);
            } else {
                fields.remove(name);
            }
        }
        return new Json(Collections.unmodifiableMap(fields));
    }

    /** Like {@link #with}, but an absent value is written as null. */
    public Json withNullable(String name, Json field) {
        Map<String, Json> fields = new LinkedHashMap<>(fields());
        fields.put(name, field);
        return new Json(Collections.unmodifiableMap(fields));
    }

    /** This value with {@code later} laid over it: objects merge field by field, anything else is replaced. */
    public Json overlaidBy(Json later) {
        if (!isObject() || !later.isObject()) {
            return later.or(this);
        }
        Json merged = this;
        for (Map.Entry<String, Json> field : later.fields().entrySet()) {
            merged = merged.with(field.getKey(), get(field.getKey()).overlaidBy(field.getValue()));
        }
        return merged;
    }

    public Json get(String name) {
        return fields().getOrDefault(name, ABSENT);
    }

    public Json first() {
        return items().isEmpty() ? ABSENT : items().get(0);
    }

    public Json or(Json fallback) {
        return isPresent() ? this : fallback;
    }

    public boolean isPresent() {
        return value != null;
    }

    public boolean isText() {
        return value instanceof String;
    }

    public boolean isNumber() {
        return value instanceof Number;
    }

    public boolean isBoolean() {
        return value instanceof Boolean;
    }

    public boolean isObject() {
        return value instanceof Map;
    }

    public boolean isArray() {
        return value instanceof List;
    }

    /** The string, or "" for any other value. */
    public String text() {
        return text("");
    }

    public String text(String fallback) {
        return value instanceof String text ? text : fallback;
    }

    public long asLong(long fallback) {
        return value instanceof Number number ? number.longValue() : fallback;
    }

    /** Held to a float's range, so that sums and products stay finite: infinity has no JSON form. */
    public double asDouble(double fallback) {
        return value instanceof Number number
                ? Math.max(-Float.MAX_VALUE, Math.min(Float.MAX_VALUE, number.doubleValue()))
                : fallback;
    }

    public boolean asBoolean(boolean fallback) {
        return value instanceof Boolean flag ? flag : fallback;
    }

    /** The constant that this string names, in any case and with hyphens for underscores. */
    public <E extends Enum<E>> E asEnum(E fallback) {
        return among(fallback.getDeclaringClass().getEnumConstants()).orElse(fallback);
    }

    <E extends Enum<?>> Optional<E> among(E[] constants) {
        String name = text().replace('-', '_');
        return Stream.of(constants)
                .filter(constant -> constant.name().equalsIgnoreCase(name))
                .findFirst();
    }

    @SuppressWarnings("unchecked") // see the invariant on value
    public List<Json> items() {
        return value instanceof List<?> items ? (List<Json>) items : List.of();
    }

    public <T> List<T> items(Function<Json, T> fromJson) {
        return items().stream().map(fromJson).toList();
    }

    @SuppressWarnings("unchecked") // see the invariant on value
    public Map<String, Json> fields() {
        return value instanceof Map<?, ?> fields ? (Map<String, Json>) fields : Map.of();
    }

    @Nullable
    Object value() {
        return value;
    }

    /** An equal value that also keeps its text, for one that {@link #writeTo} will write many times. */
    public Json prewritten() {
        return new Json(value, toString().getBytes(UTF_8));
    }

    byte @Nullable [] utf8() {
        return utf8;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Json json && Objects.equals(value, json.value);
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(value);
    }

    public String pretty() {
        return JsonText.write(this, true);
    }

    /** Writes {@link #toString()} in UTF-8 without holding it whole, and closes {@code out}. */
    public void writeTo(OutputStream out) {
        JsonText.write(this, out);
    }

    /** Compact JSON text on one line. */
    @Override
    public String toString() {
        return JsonText.write(this, false);
    }
}
