package dev.wick.front.acp;

import dev.wick.base.Json;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Question;
import dev.wick.text.Sanitizer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One question as the client is asked it, and what each of its options answers. */
record PermissionRequest(Question question, List<Option> options) {
    record Option(String name, String kind, Answer answer) {}

    static PermissionRequest of(Question question) {
        List<Option> options = new ArrayList<>();
        if (question.kind() == Question.Kind.OPEN) {
            question.offers()
                    .forEach(offer ->
                            options.add(new Option(offer, "allow_once", new Answer(Answer.Choice.YES, offer))));
        } else {
            options.add(new Option("Yes", "allow_once", Answer.of(Answer.Choice.YES)));
        }
        if (question.kind() == Question.Kind.APPROVAL
                && !question.dangerous()
                && !question.offers().isEmpty()) {
            options.add(new Option(
                    "Always allow " + String.join(", ", question.offers()),
                    "allow_always",
                    Answer.of(Answer.Choice.ALWAYS)));
        }
        options.add(new Option(
                question.kind() == Question.Kind.OPEN ? "No answer" : "No",
                "reject_once",
                Answer.of(Answer.Choice.NO)));
        return new PermissionRequest(question, options);
    }

    Json params(String sessionId, Json call, Updates updates) {
        List<Json> content = new ArrayList<>(updates.content(question.preview()));
        if (!question.caution().isEmpty()) {
            content.add(0, Updates.words(Sanitizer.escaped(question.caution())));
        }
        List<Json> offered = IntStream.range(0, options.size())
                .mapToObj(i -> Json.object(
                        "optionId",
                        String.valueOf(i),
                        "name",
                        options.get(i).name(),
                        "kind",
                        options.get(i).kind()))
                .toList();
        return Json.object("sessionId", sessionId, "toolCall", call.with("content", content), "options", offered);
    }

    /** Anything but an option that was offered is a no. */
    Answer answerIn(Json result) {
        Json outcome = result.get("outcome");
        for (int i = 0; i < options.size(); i++) {
            if (outcome.get("outcome").text().equals("selected")
                    && outcome.get("optionId").text().equals(String.valueOf(i))) {
                return options.get(i).answer().from(Answer.Source.EDITOR);
            }
        }
        return Answer.of(outcome.get("outcome").text().equals("cancelled") ? Answer.Choice.ABORT : Answer.Choice.NO)
                .from(Answer.Source.EDITOR);
    }
}
