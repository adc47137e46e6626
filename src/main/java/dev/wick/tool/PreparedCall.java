package dev.wick.tool;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import dev.wick.protocol.Effect;
import dev.wick.protocol.ToolSpec;
import java.util.List;
import java.util.stream.Stream;

/**
 * A call of the model's as it was meant, and what its tool would do. Rules, hooks and the user see only this.
 *
 * @param notes what the result should tell the model of its slips
 */
public record PreparedCall(String id, ToolSpec tool, Json arguments, Prepared prepared, List<String> notes) {
    public static String inBrackets(List<String> notes) {
        return notes.stream().map(note -> "\n[" + note + "]").collect(joining());
    }

    public PreparedCall noting(String note) {
        return new PreparedCall(
                id,
                tool,
                arguments,
                prepared,
                Stream.concat(notes.stream(), Stream.of(note)).toList());
    }

    public String name() {
        return tool.name();
    }

    public List<String> targetsOf(Effect.Kind... kinds) {
        return prepared.effects().stream()
                .filter(effect -> List.of(kinds).contains(effect.kind()))
                .map(Effect::target)
                .toList();
    }

    public boolean has(Effect.Kind kind) {
        return !targetsOf(kind).isEmpty();
    }
}
