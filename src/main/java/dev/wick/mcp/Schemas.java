package dev.wick.mcp;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Changes the JSON schemas of servers' tools so that model services take them. The server still checks each call. */
public final class Schemas {
    private static final Json RULES = Resources.json("schemas.json");
    private static final List<String> CHOICES = List.of("allOf", "anyOf", "oneOf");

    /** References may form a circle, or multiply, so {@link #plain} writes out only so much. */
    private static final int MAX_DEPTH = 8;

    private static final int MAX_NODES = 2000;

    private final Json root;
    private int nodes;

    private Schemas(Json root) {
        this.root = root;
    }

    /** An object with properties, and no choice of schemas at the top, as every model API wants. */
    static Json asObject(Json listed) {
        Json schema = listed;
        Json properties = Json.object();
        for (String choice : CHOICES) {
            for (Json branch : schema.get(choice).items()) {
                properties = properties.overlaidBy(branch.get("properties"));
            }
            schema = schema.with(choice, null);
        }
        Json own = schema.get("properties").isObject() ? schema.get("properties") : Json.object();
        return schema.with(
                "$schema",
                null,
                "type",
                "object",
                "properties",
                properties.fields().isEmpty() ? own : properties.overlaidBy(own));
    }

    /** Fixes the mistakes that services refuse. A schema without any comes back equal. */
    static Json repaired(Json schema) {
        return new Schemas(schema).repair(schema, true);
    }

    /** Only the keywords that every service knows. Choices become their first branch, and references are written out. */
    public static Json plain(Json schema) {
        return new Schemas(schema).simplify(schema, 0);
    }

    /** @param standsAlone false for a branch of a choice, which may require what its parent defines */
    private Json repair(Json node, boolean standsAlone) {
        if (!node.isObject()) {
            return node;
        }
        Json schema = node.with("type", repairedType(node.get("type")));
        for (String holder : List.of("properties", "$defs", "definitions")) {
            if (node.get(holder).isObject()) {
                schema = schema.with(holder, mapFields(node.get(holder), field -> repair(asSchema(field), true)));
            }
        }
        for (String choice : CHOICES) {
            if (node.get(choice).isArray()) {
                schema = schema.with(choice, node.get(choice).items(branch -> repair(branch, false)));
            }
        }
        Json items = node.get("items");
        if (items.isArray()) { // a tuple, as drafts before 2020 wrote it
            items = items.items().isEmpty() ? Json.ABSENT : Json.object("anyOf", items);
        }
        if (!items.isPresent() && typesOf(schema).contains("array")) {
            items = Json.object();
        }
        schema = schema.with(
                "items", repair(items, true), "additionalProperties", repair(node.get("additionalProperties"), true));
        for (String flag : List.of("exclusiveMinimum", "exclusiveMaximum")) {
            if (node.get(flag).isBoolean()) {
                schema = schema.with(flag, null);
            }
        }
        if (node.get("$ref").isPresent() && !target(node).isObject()) {
            schema = schema.with("$ref", null);
        }
        boolean definesAll = standsAlone
                && node.get("properties").isObject()
                && CHOICES.stream().noneMatch(choice -> node.get(choice).isPresent());
        if (!node.get("required").isArray()) {
            return schema.with("required", null);
        }
        return definesAll ? schema.with("required", requiredIn(schema)) : schema;
    }

    /** Some servers write only a type's name for a property. */
    private static Json asSchema(Json property) {
        if (property.isObject() || property.isBoolean()) {
            return property;
        }
        return Json.object("type", property.isText() ? property : null);
    }

    private static Json repairedType(Json type) {
        if (type.isArray()) {
            List<Json> known = type.items().stream()
                    .map(Schemas::repairedType)
                    .filter(Json::isPresent)
                    .distinct()
                    .toList();
            return known.isEmpty() ? Json.ABSENT : Json.of(known);
        }
        return RULES.get("types").get(type.text().toLowerCase(Locale.ROOT));
    }

    private Json simplify(Json node, int depth) {
        Json schema = node;
        for (int step = 0; step < MAX_DEPTH; step++) {
            schema = unfolded(schema);
        }
        String type = plainType(schema);
        Json plain = Json.object(
                "type", type, "description", schema.get("description").isText() ? schema.get("description") : null);
        boolean goesDeeper = depth == 0 || (++nodes < MAX_NODES && depth < MAX_DEPTH);
        if (type.equals("object")) {
            plain = plain.with(
                    "properties",
                    goesDeeper
                            ? mapFields(schema.get("properties"), field -> simplify(field, depth + 1))
                            : Json.object());
            return schema.get("required").isArray()
                    ? plain.with("required", requiredIn(plain.with("required", schema.get("required"))))
                    : plain;
        }
        if (type.equals("array")) {
            return plain.with("items", simplify(goesDeeper ? schema.get("items") : Json.ABSENT, depth + 1));
        }
        List<Json> values = schema.get("const").isText()
                ? List.of(schema.get("const"))
                : schema.get("enum").items();
        boolean listsWords = type.equals("string")
                && !values.isEmpty()
                && values.stream().allMatch(value -> !value.text().isEmpty());
        return listsWords ? plain.with("enum", values) : plain;
    }

    /** With one reference or choice taken into the schema itself. */
    private Json unfolded(Json schema) {
        if (schema.get("$ref").isPresent()) {
            return target(schema).overlaidBy(schema.with("$ref", null));
        }
        for (String choice : CHOICES) {
            if (schema.get(choice).isPresent()) {
                Json merged = Json.object();
                for (Json branch : schema.get(choice).items()) {
                    if (branch.isObject()
                            && !typesOf(branch).equals(List.of("null"))
                            && (choice.equals("allOf") || merged.fields().isEmpty())) {
                        merged = merged.overlaidBy(branch);
                    }
                }
                return merged.overlaidBy(schema.with(choice, null));
            }
        }
        return schema;
    }

    private static String plainType(Json schema) {
        for (String type : typesOf(schema)) {
            if (!type.equals("null")) {
                return type;
            }
        }
        if (schema.get("properties").isObject()) {
            return "object";
        }
        if (schema.get("items").isPresent()) {
            return "array";
        }
        return schema.get("enum").first().or(schema.get("const")).isNumber() ? "number" : "string";
    }

    private Json target(Json schema) {
        String[] path = schema.get("$ref").text().split("/", -1);
        Json found = path[0].equals("#") ? root : Json.ABSENT;
        for (int i = 1; i < path.length; i++) {
            String step = path[i].replace("~1", "/").replace("~0", "~");
            boolean isIndex = step.matches("\\d{1,9}")
                    && Integer.parseInt(step) < found.items().size();
            found = isIndex ? found.items().get(Integer.parseInt(step)) : found.get(step);
        }
        return found;
    }

    private static List<Json> requiredIn(Json schema) {
        return schema.get("required").items().stream()
                .filter(name -> schema.get("properties").get(name.text()).isPresent())
                .distinct()
                .toList();
    }

    private static List<String> typesOf(Json schema) {
        Json type = schema.get("type");
        return type.isText() ? List.of(type.text()) : type.items(Json::text);
    }

    private static Json mapFields(Json object, UnaryOperator<Json> change) {
        List<Object> namesAndValues = new ArrayList<>();
        object.fields().forEach((name, value) -> namesAndValues.addAll(List.of(name, change.apply(value))));
        return Json.object(namesAndValues.toArray());
    }
}
