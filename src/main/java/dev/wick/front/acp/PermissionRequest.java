package dev.wick.front.acp;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Question;
import dev.wick.text.Sanitizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One question as the client is asked it, and what each of its options answers. */
record PermissionRequest(Question question, List<Option> options) {
    /** {@code answer} is empty if the user will type it. */
    record Option(String name, String kind, Optional<Answer> answer) {
        Option(String name, String kind, Answer.Choice choice) {
            this(name, kind, Optional.of(Answer.of(choice)));
        }
    }

    static PermissionRequest of(Question question) {
        List<Option> options = new ArrayList<>();
        if (question.kind() == Question.Kind.OPEN) {
            question.offers()
                    .forEach(offer ->
                            options.add(new Option(offer, "allow_once", Optional.of(question.answerIn(offer)))));
            options.add(new Option(tr("Type another answer"), "allow_once", Optional.empty()));
            options.add(new Option(tr("No answer"), "reject_once", Answer.Choice.NO));
            return new PermissionRequest(question, options);
        }
        options.add(new Option(tr("Yes"), "allow_once", Answer.Choice.YES));
        if (question.kind() == Question.Kind.PROPOSAL) {
            // A client that approves everything may prefer "allow_always", and must not change the mode by that.
            options.add(new Option(tr("Yes, and allow edits"), "allow_once", Answer.Choice.WITH_EDITS));
        }
        if (question.kind() == Question.Kind.APPROVAL
                && !question.dangerous()
                && !question.offers().isEmpty()) {
            options.add(new Option(
                    tr("Always allow {0}", Phrase.list(question.offers())), "allow_always", Answer.Choice.ALWAYS));
        }
        options.add(new Option(tr("No"), "reject_once", Answer.Choice.NO));
        return new PermissionRequest(question, options);
    }

    Json params(String sessionId, Json call, Updates updates) {
        List<Json> content = new ArrayList<>(updates.content(question.preview()));
        if (!question.caution().isEmpty()) {
            content.add(0, Updates.words(Sanitizer.escaped(tr(question.caution()))));
        }
        List<Json> offered = new ArrayList<>();
        for (Option option : options) {
            offered.add(Json.object(
                    "optionId",
                    String.valueOf(offered.size()),
                    "name",
                    Sanitizer.escaped(option.name()),
                    "kind",
                    option.kind()));
        }
        return Json.object("sessionId", sessionId, "toolCall", call.with("content", content), "options", offered);
    }

    /** Anything but an option that was offered is a no. */
    Optional<Answer> answerIn(Json result) {
        String outcome = result.get("outcome").get("outcome").text();
        for (int i = 0; i < options.size(); i++) {
            if (outcome.equals("selected")
                    && result.get("outcome").get("optionId").text().equals(String.valueOf(i))) {
                return options.get(i).answer();
            }
        }
        return Optional.of(Answer.of(outcome.equals("cancelled") ? Answer.Choice.ABORT : Answer.Choice.NO));
    }
}
