package dev.wick.tool;

import dev.wick.base.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The part of a JSON schema that describes one value, with its references and choices followed. */
final class Shape {
    /** A server's schema may refer to itself without end. */
    private static final int MAX_BRANCHES = 64;

    private final Json root;
    private final List<Json> branches = new ArrayList<>();

    Shape(Json root, Json schema) {
        this.root = root;
        add(schema);
    }

    /** Whether a value has one of the types, or no type is named. */
    boolean fits(Json value) {
        List<String> types = types();
        return types.isEmpty() || types.contains(typeOf(value)) || (value.isNumber() && types.contains("integer"));
    }

    boolean allows(String type) {
        return types().contains(type);
    }

    Shape items() {
        List<Json> kinds = all("items");
        return new Shape(root, kinds.size() == 1 && all("prefixItems").isEmpty() ? kinds.get(0) : Json.ABSENT);
    }

    /** Empty if there is a choice between several kinds of object. */
    Map<String, Json> properties() {
        List<Json> kinds = all("properties");
        return kinds.size() == 1 ? kinds.get(0).fields() : Map.of();
    }

    Shape property(String name) {
        return new Shape(root, properties().getOrDefault(name, Json.ABSENT));
    }

    /** Whether an object is meant to have other names than those listed. */
    boolean isOpen() {
        return all("properties").size() != 1
                || !all("patternProperties").isEmpty()
                || all("additionalProperties").stream().anyMatch(others -> others.asBoolean(true));
    }

    /** The texts that the value must be one of; none if it is free. */
    List<String> choices() {
        return all("enum").stream()
                .flatMap(list -> list.items().stream())
                .filter(Json::isText)
                .map(Json::text)
                .toList();
    }

    private List<String> types() {
        List<String> types = new ArrayList<>();
        for (Json branch : branches) {
            Json type = branch.get("type");
            if (type.isPresent()) {
                types.addAll(type.isArray() ? type.items(Json::text) : List.of(type.text()));
            } else if (Stream.of("$ref", "anyOf", "oneOf", "allOf").noneMatch(branch.fields()::containsKey)) {
                return List.of();
            }
        }
        return types;
    }

    private List<Json> all(String keyword) {
        return branches.stream()
                .map(branch -> branch.get(keyword))
                .filter(Json::isPresent)
                .toList();
    }

    private void add(Json schema) {
        if (branches.size() == MAX_BRANCHES) {
            return;
        }
        branches.add(schema);
        String reference = schema.get("$ref").text();
        if (reference.startsWith("#/")) {
            Json target = root;
            for (String name : reference.substring(2).split("/", -1)) {
                target = target.get(name);
            }
            add(target);
        }
        for (String choice : List.of("anyOf", "oneOf", "allOf")) {
            schema.get(choice).items().forEach(this::add);
        }
    }

    private static String typeOf(Json value) {
        if (value.isText()) {
            return "string";
        }
        if (value.isNumber()) {
            return "number";
        }
        if (value.isBoolean()) {
            return "boolean";
        }
        if (value.isArray()) {
            return "array";
        }
        return value.isObject() ? "object" : "null";
    }
}
