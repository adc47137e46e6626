package dev.wick.front.acp;

import static dev.wick.base.UserLanguage.tr;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import dev.wick.base.Threads;
import dev.wick.base.UserLanguage;
import dev.wick.front.common.Export;
import dev.wick.front.common.YesOrNo;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import dev.wick.text.Sanitizer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Puts one session's questions to the client. All but the client's replies come under the session's lock. */
final class AcpQuestions {
    /** No person reads a question and answers it sooner. */
    private static final long READING_NANOS = TimeUnit.SECONDS.toNanos(1);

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

    /** {@code call} describes the one that the question is about. */
    void ask(Question question, Optional<Json> call) {
        if (question.kind() == Question.Kind.OPEN) { // clients hide the names of options, or pick one themselves
            waitForWords(question);
            return;
        }
        Json own = Json.ABSENT;
        if (call.isEmpty()) {
            own = updates.standingFor(question);
            narrator.announce(own);
        }
        PermissionRequest request = new PermissionRequest(question);
        Json params = request.params(port.sessionId(), call.orElse(own), updates);
        long sent = System.nanoTime();
        Json id = wire.request("session/request_permission", params, result -> {
            boolean wasRead = System.nanoTime() - sent >= READING_NANOS;
            Threads.start("acp answer", () -> locked.accept(() -> take(question, request.answerIn(result), wasRead)));
        });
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
        boolean approves = question.kind() != Question.Kind.OPEN && YesOrNo.isYes(words.strip());
        respond(question, approves ? Answer.of(Answer.Choice.YES) : question.answerIn(words));
        wantingWords.values().stream().findFirst().ifPresent(this::show);
    }

    /** Some clients say yes to everything, so a quick yes to a dangerous call is asked again in the conversation. */
    private void take(Question question, Answer answer, boolean wasRead) {
        if (wasRead || !question.dangerous() || answer.choice() != Answer.Choice.YES) {
            respond(question, answer);
        } else if (asked.remove(question.id()) != null) {
            waitForWords(question);
        }
    }

    private void respond(Question question, Answer answer) {
        port.send(new Command.Respond(question.id(), answer.from(Answer.Source.EDITOR)));
    }

    private void waitForWords(Question question) {
        if (wantingWords.isEmpty()) {
            show(question);
        }
        wantingWords.put(question.id(), question);
    }

    private void show(Question question) {
        String text = Sanitizer.escaped(question.preview().text(UserLanguage.current()));
        if (question.kind() == Question.Kind.OPEN) {
            narrator.say(text
                    + IntStream.range(0, question.offers().size())
                            .mapToObj(i -> (i == 0 ? "\n\n" : "\n") + (i + 1) + ". "
                                    + question.offers().get(i))
                            .collect(joining()));
        } else {
            narrator.say(
                    Export.fenced(
                                    "",
                                    "⚠ " + Sanitizer.escaped(tr(question.caution()) + "\n" + tr(question.title()))
                                            + "\n" + text)
                            + "\n"
                            + tr(
                                    "The yes came too quickly to be a person's, so this has not run. Send \"yes\" to run it. Any other message refuses it."));
        }
    }
}
