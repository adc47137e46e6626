package dev.wick.tool;

import dev.wick.protocol.Effect;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.undo.Checkpoints;
import dev.wick.undo.Reversal;
import java.util.List;

/** Lets the model try something and take it back. */
public final class UndoTools {
    private UndoTools() {}

    public record Checkpoint(Checkpoints checkpoints) implements Tool {
        @Override
        public ToolSpec spec() {
            return new Schema()
                    .optional("label", "string", "")
                    .describing(
                            "checkpoint",
                            "Mark the present files as the point that undo returns to. The start of each turn is one already.");
        }

        @Override
        public Prepared prepare(Arguments arguments) throws ToolException {
            String label = arguments.text("label", "checkpoint");
            return new Prepared(label, List.of(), Preview.text(label), context -> {
                checkpoints.mark(label);
                return Output.done("Checkpoint set.", "set");
            });
        }
    }

    public record Undo(Checkpoints checkpoints) implements Tool {
        @Override
        public ToolSpec spec() {
            return new Schema()
                    .describing(
                            "undo",
                            "Take back your changes to files since the latest checkpoint, commands' included. The user's own edits stay.");
        }

        @Override
        public Prepared prepare(Arguments arguments) throws ToolException {
            Reversal reversal = checkpoints
                    .undo(true)
                    .orElseThrow(() -> new ToolException("You have changed no file since the latest checkpoint."));
            List<Effect> effects = reversal.changes().stream()
                    .map(change -> new Effect(Effect.Kind.WRITE, "./" + change.path()))
                    .toList();
            return new Prepared(
                    Output.count(effects.size(), "file"),
                    effects,
                    reversal.preview(),
                    context -> Output.done(checkpoints.apply(reversal), "undone"));
        }
    }
}
