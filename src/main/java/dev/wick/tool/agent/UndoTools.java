package dev.wick.tool.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.protocol.Effect;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import dev.wick.undo.Checkpoints;
import dev.wick.undo.Reversals;
import dev.wick.undo.revert.Reversal;
import java.io.IOException;
import java.util.ArrayList;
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
                checkpoints.mark(arguments.caller().agent(), label);
                return Output.done("Checkpoint set.", phrase("done"));
            });
        }
    }

    public record Undo(Reversals reversals) implements Tool {
        @Override
        public ToolSpec spec() {
            return new Schema()
                    .describing(
                            "undo",
                            "Take back your changes to files since the latest checkpoint of this turn, commands' included. The user's own edits stay.");
        }

        @Override
        public Prepared prepare(Arguments arguments) throws ToolException, IOException {
            String agent = arguments.caller().agent();
            Reversal reversal = reversals
                    .undoOwn(agent, arguments.caller().cancellation())
                    .orElseThrow(
                            () -> new ToolException(
                                    "You have changed no file since the latest checkpoint of this turn. Only the user can undo an earlier turn."));
            List<Effect> effects = new ArrayList<>();
            reversal.paths().forEach(path -> effects.add(new Effect(Effect.Kind.WRITE, "./" + path)));
            if (!reversal.touchesOnlyWritesOf(agent)) {
                effects.add(
                        new Effect(
                                Effect.Kind.REVERT,
                                phrase(
                                        "it takes back more than the model's own edits, and what you saved during a command would go too")));
            }
            return new Prepared(Output.count(reversal.paths().size(), "file"), effects, reversal.preview(), context -> {
                        Reversal.Outcome outcome = reversals.apply(reversal, agent, context.cancellation());
                        if (!outcome.whole()) {
                            throw new ToolException(outcome.summary().english());
                        }
                        return Output.done(outcome.summary().english(), phrase("undone"));
                    })
                    .recordedAs(Prepared.Recording.NOTHING);
        }
    }
}
