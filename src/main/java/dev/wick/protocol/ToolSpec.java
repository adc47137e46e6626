package dev.wick.protocol;

import dev.wick.base.Json;

/** A tool as the model sees it; {@code parameters} is a JSON Schema. */
public record ToolSpec(String name, String description, Json parameters) {}
