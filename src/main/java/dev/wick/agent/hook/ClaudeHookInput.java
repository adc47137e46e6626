package dev.wick.agent.hook;

import dev.wick.base.Json;
import dev.wick.policy.rule.Places;
import dev.wick.protocol.ClaudeCode;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Event;
import dev.wick.protocol.Part;
import dev.wick.protocol.ToolNames;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.PreparedCall;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Shows a call to a hook that was written for Claude Code, with that program's names and with absolute paths. */
final class ClaudeHookInput {
    private final PreparedCall call;
    private final Prepared.PlainCall plain;
    private final Json table;
    private final Places places;

    /** {@code plain} is the call itself, or one of those that it stands for. */
    ClaudeHookInput(PreparedCall call, Prepared.PlainCall plain, Places places) {
        this.call = call;
        this.plain = plain;
        this.table = ClaudeCode.table("tools").get(plain.tool());
        this.places = places;
    }

    /** The tool's first name that {@code matcher} takes; empty if the hook is for other tools. */
    Optional<String> nameFor(String matcher) {
        List<String> names = ToolNames.aliasesOf(plain.tool());
        return (names.isEmpty() ? List.of(plain.tool()) : names)
                .stream().filter(name -> ClaudeCode.matches(matcher, name)).findFirst();
    }

    Json input() {
        Json arguments = plain.arguments();
        if (!table.isPresent()) {
            return arguments;
        }
        if (runsCommand()) { // the line has the folder and the words of git in it
            arguments = Json.object(
                    "command", String.join("\n", call.targetsOf(Effect.Kind.RUN)), "timeout", arguments.get("timeout"));
        } else if (!call.targetsOf(Effect.Kind.READ, Effect.Kind.WRITE).isEmpty()) {
            String path = call.prepared().plainCalls().isEmpty()
                    ? call.targetsOf(Effect.Kind.READ, Effect.Kind.WRITE).get(0)
                    : arguments.get("path").text();
            // After a link, ".." leads elsewhere than it looks.
            arguments = arguments.with(
                    "path", path.contains("..") ? places.find(path).real() : places.spelled(path));
        }
        Json input = arguments;
        for (Map.Entry<String, Json> field : table.get("fields").fields().entrySet()) {
            input = input.with(field.getKey(), null, field.getValue().text(), arguments.get(field.getKey()));
        }
        for (Map.Entry<String, Json> factor : table.get("times").fields().entrySet()) {
            if (input.get(factor.getKey()).isNumber()) {
                input = input.with(
                        factor.getKey(),
                        input.get(factor.getKey()).asLong(0) * factor.getValue().asLong(1));
            }
        }
        return input.overlaidBy(table.get("adds"));
    }

    /** The fields that follow a call's input after it has run. */
    Json result(Output output) {
        if (output.status() != Event.ToolFinished.Status.DONE) {
            return Json.object(
                    "error", output.text(), "is_interrupt", output.status() == Event.ToolFinished.Status.INTERRUPTED);
        }
        if (runsCommand()) {
            return Json.object(
                    "tool_response", Json.object("stdout", output.text(), "stderr", "", "interrupted", false));
        }
        return Json.object(
                "tool_response",
                Json.object("filePath", input().get("file_path"), "success", true, "content", output.text()));
    }

    /** The call with the changes of a hook's {@code updatedInput}; empty if that changes nothing. */
    Optional<Part.Call> updated(Json updatedInput) {
        Json shown = input();
        Json arguments = plain.arguments();
        String tool = plain.tool();
        boolean changed = false;
        for (Map.Entry<String, Json> field : updatedInput.fields().entrySet()) {
            if (field.getValue().equals(shown.get(field.getKey()))) {
                continue;
            }
            changed = true;
            String name = ownName(field.getKey());
            Json factor = table.get("times").get(name);
            arguments = arguments.with(
                    name,
                    factor.isPresent()
                            ? Json.of((long) Math.ceil(field.getValue().asDouble(0) / factor.asLong(1)))
                            : field.getValue());
            if (runsCommand() && name.equals("command")) {
                tool = table.get("rewrittenAs").text(tool);
                arguments = arguments.with("workdir", null, "subcommand", null, "args", null);
            }
        }
        return changed
                ? Optional.of(new Part.Call(call.id(), tool, arguments.toString(), Json.ABSENT))
                : Optional.empty();
    }

    private boolean runsCommand() {
        return table.isPresent() && call.has(Effect.Kind.RUN);
    }

    private String ownName(String theirs) {
        for (Map.Entry<String, Json> field : table.get("fields").fields().entrySet()) {
            if (field.getValue().text().equals(theirs)) {
                return field.getKey();
            }
        }
        return theirs;
    }
}
