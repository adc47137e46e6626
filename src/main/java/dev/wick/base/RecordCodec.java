package dev.wick.base;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into {@link Json} and back. A field has its component's name in snake case, and a value of a sealed
 * interface has its record's name under "type". A field that is missing, or of the wrong type, reads as its default. Jackson's
 * own data binding would add a quarter to the time that wick takes to start.
 *
 * <p>{@code exceptions} has an object for each type that differs from these rules, under a name such as "Event.Replied":
 *
 * <ul>
 *   <li>"names" maps a component to another field name, and "defaults" to the value that it has when it is missing
 *   <li>"optional" lists components that are left out when they have their default
 *   <li>"inline" lists components whose own fields stand among those of their owner
 *   <li>"derived" lists methods whose results are written too, and never read
 *   <li>for a sealed interface, "tag" replaces "type", and "fallback" is what an unknown tag is read as
 * </ul>
 *
 * <p>A {@link Phrase} is written as its English text. If it can be translated, a second field, whose name ends in "_phrase", says how.
 */
public final class RecordCodec {
    private record Field(String name, Method getter, Type type, Json fallback, boolean optional, boolean inline) {}

    private record Form(List<Field> stored, List<Field> derived, Constructor<?> constructor) {}

    private static final String PHRASE_SUFFIX = "_phrase";

    private final Json exceptions;
    private final Map<Class<?>, Form> forms = new ConcurrentHashMap<>();
    private final Map<Class<?>, Map<String, Class<?>>> recordsByTag = new ConcurrentHashMap<>();

    public RecordCodec(Json exceptions) {
        this.exceptions = exceptions;
    }

    public <T> Json write(T value, Class<T> type) {
        return toJson(value, type, true);
    }

    /** Leaves out the second field of each phrase. */
    public <T> Json writeInEnglish(T value, Class<T> type) {
        return toJson(value, type, false);
    }

    /** Empty if {@code json} is, or needs, a kind of value that is not known. A list only leaves such an item out. */
    public <T> Optional<T> read(Json json, Class<T> type) {
        return Optional.ofNullable(type.cast(fromJson(json, type, Json.ABSENT)));
    }

    private Json toJson(@Nullable Object value, Type type, boolean withPhrases) {
        if (value instanceof List<?> items) {
            return Json.array(items, item -> toJson(item, itemType(type), withPhrases));
        }
        if (value instanceof Phrase || !(value instanceof Record)) {
            return Json.of(value);
        }
        Map<String, Json> fields = new LinkedHashMap<>();
        if (type instanceof Class<?> declared && declared.isInterface()) {
            fields.put(exceptionsOf(declared).get("tag").text("type"), Json.of(tagOf(value.getClass())));
        }
        Form form = formOf(value.getClass());
        form.derived().forEach(field -> writeField(value, field, fields, withPhrases));
        form.stored().forEach(field -> writeField(value, field, fields, withPhrases));
        return new Json(Collections.unmodifiableMap(fields));
    }

    private void writeField(Object owner, Field field, Map<String, Json> fields, boolean withPhrases) {
        Object value;
        try {
            value = field.getter().invoke(owner);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        if (field.inline()) {
            fields.putAll(toJson(value, field.type(), withPhrases).fields());
        } else if (!field.optional() || !Objects.equals(value, readField(Json.ABSENT, field))) {
            fields.compute(field.name(), (name, none) -> presentOrNull(toJson(value, field.type(), withPhrases)));
            if (withPhrases) {
                fields.compute(field.name() + PHRASE_SUFFIX, (name, none) -> phrasesIn(value));
            }
        }
    }

    /** Null unless the value is a phrase, or a list of them, with something to translate. */
    private static @Nullable Json phrasesIn(@Nullable Object value) {
        if (value instanceof List<?> items && items.stream().anyMatch(item -> phrasesIn(item) != null)) {
            return Json.array(items, item -> ((Phrase) item).toJson());
        }
        return value instanceof Phrase phrase && phrase.hasWords() ? phrase.toJson() : null;
    }

    private @Nullable Object readField(Json owner, Field field) {
        Json json = field.inline() ? owner : owner.get(field.name());
        if (field.type() == Phrase.class) {
            return Phrase.fromJson(owner.get(field.name() + PHRASE_SUFFIX), json.text());
        }
        if (field.type() instanceof ParameterizedType list && itemType(list) == Phrase.class) {
            Iterator<Json> stored =
                    owner.get(field.name() + PHRASE_SUFFIX).items().iterator();
            return json.items(item -> Phrase.fromJson(stored.hasNext() ? stored.next() : Json.ABSENT, item.text()));
        }
        return fromJson(json, field.type(), field.fallback());
    }

    private static @Nullable Json presentOrNull(Json json) {
        return json.isPresent() ? json : null;
    }

    private @Nullable Object fromJson(Json json, Type type, Json fallback) {
        if (!(type instanceof Class<?> kind)) {
            return json.items().stream()
                    .map(item -> fromJson(item, itemType(type), Json.ABSENT))
                    .filter(Objects::nonNull)
                    .toList();
        }
        if (kind.isEnum()) {
            Enum<?>[] constants = (Enum<?>[]) kind.getEnumConstants();
            return json.among(constants).or(() -> fallback.among(constants)).orElse(constants[0]);
        }
        return switch (kind.getName()) {
            case "java.lang.String" -> json.text(fallback.text());
            case "boolean" -> json.asBoolean(fallback.asBoolean(false));
            case "long", "java.lang.Long" -> json.asLong(fallback.asLong(0));
            case "int" -> (int) json.asLong(fallback.asLong(0));
            case "double" -> json.asDouble(0);
            case "java.lang.Double" -> json.isNumber() ? json.asDouble(0) : null;
            default -> kind == Json.class ? json : readObject(json, kind);
        };
    }

    private @Nullable Object readObject(Json json, Class<?> type) {
        Class<?> record = type;
        if (type.isInterface()) {
            Json own = exceptionsOf(type);
            record = withTag(type, json.get(own.get("tag").text("type")))
                    .or(() -> withTag(type, own.get("fallback")))
                    .orElse(null);
        }
        if (record == null) {
            return null;
        }
        Form form = formOf(record);
        List<@Nullable Object> values = new ArrayList<>();
        for (Field field : form.stored()) {
            Object value = readField(json, field);
            if (value == null && field.type() != Double.class) {
                return null;
            }
            values.add(value);
        }
        try {
            return form.constructor().newInstance(values.toArray());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private Optional<Class<?>> withTag(Class<?> sealed, Json tag) {
        return Optional.ofNullable(
                recordsByTag.computeIfAbsent(sealed, RecordCodec::recordsOf).get(tag.text()));
    }

    private static Map<String, Class<?>> recordsOf(Class<?> sealed) {
        Map<String, Class<?>> records = new LinkedHashMap<>();
        for (Class<?> record : sealed.getPermittedSubclasses()) {
            records.put(tagOf(record), record);
        }
        return records;
    }

    private Form formOf(Class<?> record) {
        return forms.computeIfAbsent(record, unknown -> {
            Json own = exceptionsOf(record);
            List<Field> stored = new ArrayList<>();
            List<Class<?>> types = new ArrayList<>();
            for (RecordComponent component : record.getRecordComponents()) {
                stored.add(field(component.getAccessor(), own));
                types.add(component.getType());
            }
            try {
                List<Field> derived = new ArrayList<>();
                for (Json method : own.get("derived").items()) {
                    derived.add(field(record.getMethod(method.text()), own));
                }
                return new Form(stored, derived, record.getConstructor(types.toArray(new Class<?>[0])));
            } catch (NoSuchMethodException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    private static Field field(Method getter, Json own) {
        String name = getter.getName();
        return new Field(
                own.get("names").get(name).text(snakeCase(name)),
                getter,
                getter.getGenericReturnType(),
                own.get("defaults").get(name),
                own.get("optional").items().contains(Json.of(name)),
                own.get("inline").items().contains(Json.of(name)));
    }

    private Json exceptionsOf(Class<?> type) {
        return exceptions.get(
                type.getName().substring(type.getName().lastIndexOf('.') + 1).replace('$', '.'));
    }

    private static Type itemType(Type list) {
        return ((ParameterizedType) list).getActualTypeArguments()[0];
    }

    private static String tagOf(Class<?> record) {
        return snakeCase(record.getName().substring(record.getName().lastIndexOf('$') + 1));
    }

    private static String snakeCase(String name) {
        StringBuilder snake = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            snake.append(i > 0 && Character.isUpperCase(name.charAt(i)) ? "_" : "")
                    .append(Character.toLowerCase(name.charAt(i)));
        }
        return snake.toString();
    }
}
