package dev.wick.tool.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.knowledge.Memory;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.util.List;

/** Keeps a note for later conversations. */
public record SaveMemory(Memory memory) implements Tool {
    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("key", "string", "")
                .required("value", "string", "Empty removes the note")
                .describing(
                        "save_memory",
                        "Keep a short note for all later conversations, in any workspace: a lasting preference or fact that the user gave you. Never a secret.");
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException {
        String key = arguments.text("key").strip();
        String value = arguments.text("value").strip();
        if (key.isEmpty()) {
            throw new ToolException("The key is empty. Give the note a short name.");
        }
        List<Effect> effects = List.of(new Effect(Effect.Kind.ALTER, "memory")); // a note reaches every later prompt
        return new Prepared(
                key,
                effects,
                Preview.text(value.isEmpty() ? phrase("Forget {0}", key) : Phrase.plain(key + ": " + value)),
                context -> {
                    memory.save(key, value);
                    return value.isEmpty()
                            ? Output.done("Removed.", phrase("removed"))
                            : Output.done("Saved.", phrase("saved"));
                });
    }
}
