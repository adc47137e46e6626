package dev.wick.front.acp;

import dev.wick.base.Json;
import dev.wick.base.UserLanguage;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Puts one session's questions to the client. All but the client's replies come under the session's lock. */
final class AcpQuestions {
    /** {@code own} is the call that stands for a question that is about none, or absent. */
    private record Asked(Json requestId, Json own) {}

    private final Port port;
    private final Wire wire;
    private final Updates updates;
    private final AcpNarrator narrator;
    private final Consumer<Runnable> locked;
    private final Map<String, Asked> asked = new HashMap<>();

    /** The protocol has no way to ask for words, so the prompt ends at such a question, and the next one answers it. */
    private final Map<String, Question> wantingWords = new LinkedHashMap<>();

    /** {@code locked} runs an action under the session's lock, and then catches up with the log. */
    AcpQuestions(Port port, Wire wire, Updates updates, AcpNarrator narrator, Consumer<Runnable> locked) {
        this.port = port;
        this.wire = wire;
        this.updates = updates;
        this.narrator = narrator;
        this.locked = locked;
    }

    void ask(Question question) {
        if (question.kind() == Question.Kind.OPEN && question.offers().isEmpty()) {
            waitForWords(question);
            return;
        }
        Json own = Json.ABSENT;
        if (narrator.callOf(question).isEmpty()) {
            own = updates.standingFor(question);
            narrator.announce(own);
        }
        PermissionRequest request = PermissionRequest.of(question);
        Json id = wire.request(
                "session/request_permission",
                request.params(port.sessionId(), narrator.callOf(question).orElse(own), updates),
                result -> locked.accept(() -> take(question, request.answerIn(result))));
        asked.put(question.id(), new Asked(id, own));
    }

    /** Withdraws the request, unless the answer came from it. */
    void answered(Event.Answered answered) {
        wantingWords.remove(answered.questionId());
        Asked request = asked.remove(answered.questionId());
        if (request == null) {
            return;
        }
        wire.withdraw(request.requestId());
        if (request.own().isPresent()) {
            Answer.Choice choice = answered.answer().choice();
            narrator.progress(
                    request.own(),
                    choice == Answer.Choice.NO || choice == Answer.Choice.ABORT ? "failed" : "completed",
                    "");
        }
    }

    /** Whether the turn can go on only after a message from the user. */
    boolean wantWords() {
        return !wantingWords.isEmpty() && asked.isEmpty();
    }

    /** Answers the question that was shown first. */
    void answerWith(String words) {
        Question question = wantingWords.values().iterator().next();
        wantingWords.remove(question.id());
        port.send(new Command.Respond(question.id(), question.answerIn(words).from(Answer.Source.EDITOR)));
        wantingWords.values().stream()
                .findFirst()
                .ifPresent(next -> narrator.say(next.preview().text(UserLanguage.current())));
    }

    private void take(Question question, Optional<Answer> answer) {
        if (answer.isPresent()) {
            port.send(new Command.Respond(question.id(), answer.get().from(Answer.Source.EDITOR)));
        } else if (asked.remove(question.id()) != null) {
            waitForWords(question);
        }
    }

    private void waitForWords(Question question) {
        if (wantingWords.isEmpty()) {
            narrator.say(question.preview().text(UserLanguage.current()));
        }
        wantingWords.put(question.id(), question);
    }
}
