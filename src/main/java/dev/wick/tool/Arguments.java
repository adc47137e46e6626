package dev.wick.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.JsonException;
import dev.wick.os.file.Diff;
import dev.wick.protocol.ToolSpec;
import java.util.List;
import java.util.Optional;

/** A call's arguments, with their slips corrected, and who sent them. */
public final class Arguments {
    private static final int MAX_NAMED_BYTES = 400;

    private final ToolSpec tool;
    private final Json values;
    private final List<String> unknown;
    private final CallingAgent caller;

    private Arguments(ToolSpec tool, Json values, List<String> unknown, CallingAgent caller) {
        this.tool = tool;
        this.values = values;
        this.unknown = unknown;
        this.caller = caller;
    }

    public static Arguments parse(ToolSpec tool, String text) throws ToolException {
        ArgumentRepair repair = new ArgumentRepair(tool);
        try {
            Json given = repair.read(text);
            if (!given.isObject()) {
                throw new ToolException("The arguments must be one JSON object. " + usage(tool));
            }
            Json values = repair.repair(given);
            return new Arguments(tool, values, repair.unknown(), CallingAgent.STRANGER);
        } catch (JsonException e) {
            throw new ToolException(
                    "The arguments are not valid JSON (" + e.getMessage() + "), so nothing was run. " + usage(tool));
        }
    }

    public Arguments from(CallingAgent sender) {
        return new Arguments(tool, values, unknown, sender);
    }

    /** One object of a list among the arguments, to be read as they are. */
    public Arguments item(Json object) {
        return new Arguments(tool, object, List.of(), caller);
    }

    /** Tells the model of the arguments that the tool does not have; empty if there are none. */
    public Optional<String> noteOnUnknown() {
        if (unknown.isEmpty()) {
            return Optional.empty();
        }
        String names = HeadAndTail.cut(
                unknown.stream().map(name -> Json.of(name).toString()).collect(joining(", ")), MAX_NAMED_BYTES);
        return Optional.of(tool.name() + " has no argument " + names + ", so expect no effect from it. " + usage(tool));
    }

    public boolean has(String name) {
        return values.get(name).isPresent();
    }

    public CallingAgent caller() {
        return caller;
    }

    /** Those that the tool does not know are among them. */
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
        Json value = values.get(name);
        if (value.isPresent() && value.asDouble(-1) < 0) {
            throw wrong(name, "a whole number, 0 or more");
        }
        return (long) Math.ceil(value.asDouble((double) fallback));
    }

    public boolean flag(String name) throws ToolException {
        Json value = values.get(name);
        if (value.isPresent() && !value.isBoolean()) {
            throw wrong(name, "true or false");
        }
        return value.asBoolean(false);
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
