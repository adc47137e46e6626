package dev.wick.tool.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.util.List;

/** Puts a question to the user and waits. */
public record AskUser() implements Tool {
    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("question", "string", "")
                .with("options", Json.object("type", "array", "items", Json.object("type", "string")), false)
                .describing(
                        "ask_user",
                        "Ask the user something that only they can decide. They pick an option or type an answer.");
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException {
        arguments.requireShortEnoughToShow();
        String question = arguments.text("question");
        List<String> options = arguments
                .all()
                .get("options")
                .items(option -> option.text(option.get("label").text(option.toString())));
        return new Prepared(question, List.of(), Preview.text(question), context -> {
            String answer = context.person()
                    .choose(Phrase.plain(question), options)
                    .orElseThrow(() -> new ToolException(
                            "Nobody answered. Choose what is most sensible, and say what you assumed."));
            return Output.done("The user answered: " + answer, phrase("answered"));
        });
    }
}
