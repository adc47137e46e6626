package dev.wick.agent;

import dev.wick.protocol.Effect;
import dev.wick.protocol.Part;
import dev.wick.tool.Prepared;
import dev.wick.tool.Tool;
import java.util.List;

/** A call of the model's, with the tool that it names and what that tool would do. */
record PreparedCall(Part.Call call, Tool tool, Prepared prepared) {
    String id() {
        return call.id();
    }

    String name() {
        return call.name();
    }

    List<String> targetsOf(Effect.Kind... kinds) {
        return prepared.effects().stream()
                .filter(effect -> List.of(kinds).contains(effect.kind()))
                .map(Effect::target)
                .toList();
    }

    boolean has(Effect.Kind kind) {
        return !targetsOf(kind).isEmpty();
    }
}
