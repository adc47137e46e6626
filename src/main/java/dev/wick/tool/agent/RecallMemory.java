package dev.wick.tool.agent;

import dev.wick.knowledge.Memory;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.util.List;

/** Searches the saved notes, which may be newer than the conversation's prompt. */
public record RecallMemory(Memory memory) implements Tool {
    @Override
    public ToolSpec spec() {
        return new Schema()
                .optional("query", "string", "")
                .describing("recall_memory", "List your saved notes, or those that contain query.");
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException {
        String query = arguments.text("query", "");
        return new Prepared(query, List.of(), Preview.text(query), context -> {
            String notes = memory.recall(query);
            return Output.done(
                    notes.isEmpty() ? "No note matches." : notes,
                    Output.lines(notes.lines().count()));
        });
    }
}
