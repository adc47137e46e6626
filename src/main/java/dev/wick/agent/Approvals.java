package dev.wick.agent;

import dev.wick.base.Cancellation;
import dev.wick.policy.Policy;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Event;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Question;
import dev.wick.session.EventBus;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** The questions that wait for the user, and the changes of mode that answers and commands bring. */
final class Approvals {
    private record Open(Question question, CompletableFuture<Answer> reply, BooleanSupplier needsNoAnswer) {}

    private final EventBus bus;
    private final Permissions permissions;
    private final Map<String, Open> open = new LinkedHashMap<>();

    Approvals(EventBus bus, Permissions permissions) {
        this.bus = bus;
        this.permissions = permissions;
        setMode(permissions.policy().mode());
    }

    Policy policy() {
        return permissions.policy();
    }

    synchronized boolean isAsking() {
        return !open.isEmpty();
    }

    /** Also ends yes-to-all. */
    synchronized void setMode(Mode mode) {
        change(mode, false, permissions.policy().planning());
    }

    synchronized void setPlanning(boolean on) {
        change(policy().mode(), policy().yesToAll(), on);
    }

    /** Waits for the answer. Abort cancels the turn, and cancelling the turn counts as abort. */
    Answer ask(Question question, Cancellation cancellation) {
        return ask(question, cancellation, () -> false);
    }

    /** {@code needsNoAnswer} is consulted when yes-to-all is switched on while the question waits. */
    Answer ask(Question question, Cancellation cancellation, BooleanSupplier needsNoAnswer) {
        CompletableFuture<Answer> reply = new CompletableFuture<>();
        String id;
        synchronized (this) {
            id = "q" + bus.lastSeq();
            open.put(id, new Open(question, reply, needsNoAnswer));
            bus.publish(new Event.Asked(question.withId(id)));
        }
        Cancellation.Registration registration = cancellation.onCancel(
                () -> answer(id, Answer.of(Answer.Choice.ABORT).from(Answer.Source.WICK)));
        try (registration) {
            Answer answer = reply.join();
            if (answer.choice() == Answer.Choice.ABORT) {
                cancellation.cancel();
            }
            return answer;
        }
    }

    /** The first answer wins. */
    synchronized void answer(String id, Answer answer) {
        Open asked = open.remove(id);
        if (asked == null) {
            return;
        }
        bus.publish(new Event.Answered(id, answer));
        if (answer.choice() == Answer.Choice.ALL) {
            change(policy().mode(), true, policy().planning());
            new LinkedHashMap<>(open).forEach((other, waiting) -> {
                if (waiting.needsNoAnswer().getAsBoolean()) {
                    answer(other, Answer.of(Answer.Choice.YES).from(Answer.Source.YES_TO_ALL));
                }
            });
        } else if (answer.choice() == Answer.Choice.ALWAYS) {
            bus.publish(Event.info(permissions.remember(asked.question().offers())));
        }
        asked.reply().complete(answer);
    }

    private void change(Mode mode, boolean yesToAll, boolean planning) {
        permissions.change(mode, yesToAll, planning);
        bus.publish(new Event.ModeChanged(mode, yesToAll, planning));
    }
}
