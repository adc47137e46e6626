package dev.wick.tool;

import dev.wick.base.Json;
import dev.wick.protocol.ToolSpec;
import java.util.ArrayList;
import java.util.List;

/** Builds a tool's description for the model, one parameter at a time. */
public final class Schema {
    private final List<String> required = new ArrayList<>();
    private Json properties = Json.object();

    public Schema required(String name, String type, String description) {
        required.add(name);
        return optional(name, type, description);
    }

    public Schema optional(String name, String type, String description) {
        properties = properties.with(
                name, Json.object("type", type, "description", description.isEmpty() ? null : description));
        return this;
    }

    /** For a parameter whose schema is more than a type. */
    public Schema with(String name, Json schema, boolean isRequired) {
        if (isRequired) {
            required.add(name);
        }
        properties = properties.with(name, schema);
        return this;
    }

    public ToolSpec describing(String name, String description) {
        return new ToolSpec(
                name,
                description,
                Json.object(
                        "type", "object", "properties", properties, "required", required.isEmpty() ? null : required));
    }
}
