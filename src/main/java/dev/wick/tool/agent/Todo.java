package dev.wick.tool.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The model's list of steps. The list lives in the log, where the screen and compaction find it. */
public record Todo() implements Tool {
    private static final Map<String, Preview.Status> STATUSES = Map.of(
            "pending", Preview.Status.PENDING,
            "in_progress", Preview.Status.IN_PROGRESS,
            "done", Preview.Status.DONE);

    @Override
    public ToolSpec spec() {
        Json item = Json.object(
                "type",
                "object",
                "properties",
                Json.object(
                        "text",
                        Json.object("type", "string"),
                        "status",
                        Json.object("type", "string", "enum", List.of("pending", "in_progress", "done"))),
                "required",
                List.of("text", "status"));
        return new Schema()
                .with("items", Json.object("type", "array", "items", item), true)
                .describing(
                        "todo", "Replace your todo list, which the user sees. Update it as each step starts and ends.");
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException {
        arguments.requireShortEnoughToShow();
        Json items = arguments.all().get("items");
        if (!items.isArray()
                || items.items().stream()
                        .anyMatch(item -> item.get("text").text().isBlank()
                                || !STATUSES.containsKey(item.get("status").text("pending")))) {
            throw arguments.wrong("items", "a list of {text, status}, with the status pending, in_progress or done");
        }
        Preview.Checklist list = new Preview.Checklist(items.items(item -> new Preview.Item(
                Objects.requireNonNull(STATUSES.get(item.get("status").text("pending"))),
                item.get("text").text().replaceAll("\\s+", " "))));
        String count = list.done() + "/" + list.items().size();
        return new Prepared(
                "",
                List.of(),
                list,
                context -> Output.done("The list is shown; " + count + " done.", phrase("{0} done", count)));
    }
}
