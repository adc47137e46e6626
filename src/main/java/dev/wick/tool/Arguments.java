package dev.wick.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import dev.wick.base.JsonException;
import dev.wick.os.file.Diff;
import dev.wick.protocol.ToolSpec;
import java.util.List;
import java.util.Locale;

/** A call's arguments, and who sent them. Numbers and flags may come as strings, as small models often send them. */
public final class Arguments {
    private final ToolSpec tool;
    private final Json values;
    private final CallingAgent caller;

    private Arguments(ToolSpec tool, Json values, CallingAgent caller) {
        this.tool = tool;
        this.values = values;
        this.caller = caller;
    }

    public static Arguments parse(ToolSpec tool, String text) throws ToolException {
        try {
            Json values = Json.parse(text).or(Json.object());
            if (!values.isObject()) {
                throw new ToolException("The arguments must be one JSON object. " + usage(tool));
            }
            return new Arguments(tool, values, CallingAgent.STRANGER);
        } catch (JsonException e) {
            throw new ToolException(
                    "The arguments are not valid JSON (" + e.getMessage() + "), so nothing was run. " + usage(tool));
        }
    }

    public Arguments from(CallingAgent sender) {
        return new Arguments(tool, values, sender);
    }

    public CallingAgent caller() {
        return caller;
    }

    /** As the model sent them. */
    public Json all() {
        return values;
    }

    public String text(String name) throws ToolException {
        if (!values.get(name).isPresent()) {
            throw new ToolException("The argument \"" + name + "\" is missing. " + usage(tool));
        }
        return text(name, "");
    }

    public String text(String name, String fallback) throws ToolException {
        Json value = values.get(name);
        if (value.isPresent() && !value.isText()) {
            throw wrong(name, "a string");
        }
        return value.text(fallback);
    }

    /** A whole number that is not negative. */
    public long count(String name, long fallback) throws ToolException {
        Json value = unquoted(name);
        if (value.isPresent() && value.asDouble(-1) < 0) {
            throw wrong(name, "a whole number, 0 or more");
        }
        return (long) Math.ceil(value.asDouble((double) fallback));
    }

    public boolean flag(String name) throws ToolException {
        Json value = unquoted(name);
        if (value.isPresent() && !value.isBoolean()) {
            throw wrong(name, "true or false");
        }
        return value.asBoolean(false);
    }

    /** A string as it is, or any other value as JSON; "" if there is none. */
    public String textOrJson(String name) {
        return values.get(name).isPresent()
                ? values.get(name).text(values.get(name).toString())
                : "";
    }

    /** A list or object, also if it came as JSON in a string. */
    public Json structure(String name) {
        Json parsed = Json.parseOrAbsent(values.get(name).text());
        return parsed.isArray() || parsed.isObject() ? parsed : values.get(name);
    }

    private Json unquoted(String name) {
        Json value = values.get(name);
        return value.isText()
                ? Json.parseOrAbsent(value.text().toLowerCase(Locale.ROOT)).or(value)
                : value;
    }

    /** For arguments that are there only to be read by the user, so that cutting them would defeat the call. */
    public void requireShortEnoughToShow() throws ToolException {
        if (values.toString().getBytes(UTF_8).length > Diff.PREVIEW_BYTES) {
            throw new ToolException("The arguments are over " + (Diff.PREVIEW_BYTES >> 10)
                    + " KB, which is too long to show to the user. Send something shorter.");
        }
    }

    public ToolException wrong(String name, String wanted) {
        return new ToolException("The argument \"" + name + "\" must be " + wanted + ". " + usage(tool));
    }

    private static String usage(ToolSpec tool) {
        List<String> required = tool.parameters().get("required").items(Json::text);
        return tool.parameters().get("properties").fields().keySet().stream()
                .map(name -> required.contains(name) ? name : name + "?")
                .collect(joining(", ", "Call it as " + tool.name() + "(", ")."));
    }
}
