package dev.wick.front.acp;

import static dev.wick.base.UserLanguage.tr;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.UserLanguage;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.text.Sanitizer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One question as the client is asked it. Some clients know an option by its id and others by its kind, so the two are the
 * same, and no kind stands twice.
 */
record PermissionRequest(Question question) {
    private record Option(String kind, String name, Answer.Choice choice) {}

    /** Clients show only the title, only rawInput or only the first diff, so each of them holds all of the question. */
    Json params(String sessionId, Json call, Updates updates) {
        String danger = question.caution().isEmpty() ? "" : "⚠ " + Sanitizer.escaped(tr(question.caution()));
        String text = Sanitizer.escaped(question.preview().text(UserLanguage.current()))
                .stripTrailing();
        String name = call.get("title").text();
        String title = Stream.of(danger, name, name.contains(Updates.oneLine(text)) ? "" : text)
                .filter(part -> !part.isEmpty())
                .collect(joining(": "));
        List<Json> content = updates.content(question.preview(), danger);
        Json input = Json.object("description", danger.isEmpty() ? null : danger);
        if (question.preview() instanceof Preview.Command) {
            input = input.with("command", text);
        } else {
            input = input.with("call", name, "details", text); // with a "path", cc-connect would show nothing else
        }
        return Json.object(
                "sessionId",
                sessionId,
                "toolCall",
                call.with("title", Updates.oneLine(title), "rawInput", input, "content", content),
                "options",
                Json.array(
                        options(),
                        option -> Json.object(
                                "optionId",
                                option.kind(),
                                "name",
                                Sanitizer.escaped(option.name()),
                                "kind",
                                option.kind())));
    }

    /** Anything but an option that was offered is a no. */
    Answer answerIn(Json result) {
        String outcome = result.get("outcome").get("outcome").text();
        for (Option option : options()) {
            if (outcome.equals("selected")
                    && result.get("outcome").get("optionId").text().equals(option.kind())) {
                return Answer.of(option.choice());
            }
        }
        return Answer.of(outcome.equals("cancelled") ? Answer.Choice.ABORT : Answer.Choice.NO);
    }

    private List<Option> options() {
        List<Option> options = new ArrayList<>(List.of(new Option("allow_once", tr("Yes"), Answer.Choice.YES)));
        if (question.choices().contains(Answer.Choice.ALWAYS) && !question.dangerous()) {
            options.add(new Option(
                    "allow_always", tr("Always allow {0}", Phrase.list(question.offers())), Answer.Choice.ALWAYS));
        }
        options.add(new Option("reject_once", tr("No"), Answer.Choice.NO));
        return options;
    }
}
