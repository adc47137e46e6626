package dev.wick.agent.call;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.policy.Policy;
import dev.wick.policy.Verdict;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Question;
import dev.wick.session.EventBus;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** The questions that wait for the user, and the changes of mode that answers and commands bring. */
public final class Approvals {
    private record Open(CompletableFuture<Answer> reply, BooleanSupplier needsNoAnswer) {}

    private final EventBus bus;
    private final Permissions permissions;
    private final Map<String, Open> open = new ConcurrentHashMap<>();
    /** The open questions that are in the log already, so that an answer by yes-to-all cannot come before its question. */
    private final Set<String> logged = ConcurrentHashMap.newKeySet();

    private final AtomicLong lastNumber = new AtomicLong();

    public Approvals(EventBus bus, Permissions permissions) {
        this.bus = bus;
        this.permissions = permissions;
        setMode(permissions.policy().mode());
    }

    public Policy policy() {
        return permissions.policy();
    }

    public Verdict judgeCommand(String line) {
        return permissions.judge("bash", List.of(new Effect(Effect.Kind.RUN, line)));
    }

    public boolean isAsking() {
        return !open.isEmpty();
    }

    /** Also ends yes-to-all. */
    public void setMode(Mode mode) {
        change(old -> old.with(mode, false, old.planning()));
    }

    public void setPlanning(boolean on) {
        change(old -> old.with(old.mode(), old.yesToAll(), on));
    }

    /** Leaves plan mode. A mode in which edits ask gives way to accept-edits. */
    public void endPlanningAndAllowEdits() {
        change(old -> old.with(
                old.mode() == Mode.ASK || old.mode() == Mode.ASK_ALL ? Mode.ACCEPT_EDITS : old.mode(),
                old.yesToAll(),
                false));
    }

    void remember(List<String> rules) {
        tell(permissions.remember(rules));
    }

    void tell(Phrase notice) {
        bus.publish(Event.info(notice));
    }

    /** Waits for the answer. Abort cancels the turn, and cancelling the turn counts as abort. */
    public Answer ask(Question question, Cancellation cancellation) {
        return ask(question, cancellation, () -> false);
    }

    /** {@code needsNoAnswer} is consulted when yes-to-all is switched on while the question waits. */
    Answer ask(Question question, Cancellation cancellation, BooleanSupplier needsNoAnswer) {
        CompletableFuture<Answer> reply = new CompletableFuture<>();
        String id = "q" + lastNumber.accumulateAndGet(bus.lastSeq(), (last, seq) -> Math.max(last + 1, seq));
        open.put(id, new Open(reply, needsNoAnswer));
        bus.publish(new Event.Asked(question.withId(id)));
        logged.add(id);
        answerIfCovered(id);
        Cancellation.Registration registration = cancellation.onCancel(
                () -> answer(id, Answer.of(Answer.Choice.ABORT).from(Answer.Source.WICK)));
        try (registration) {
            Answer answer = reply.join();
            logged.remove(id);
            if (answer.choice() == Answer.Choice.ABORT) {
                cancellation.cancel();
            }
            return answer;
        }
    }

    /** The first answer wins. */
    public void answer(String id, Answer answer) {
        Open asked = open.remove(id);
        if (asked == null) {
            return;
        }
        bus.publish(new Event.Answered(id, answer));
        if (answer.choice() == Answer.Choice.ALL) {
            change(old -> old.with(old.mode(), true, old.planning()));
            logged.forEach(this::answerIfCovered);
        }
        asked.reply().complete(answer);
    }

    private void answerIfCovered(String id) {
        Open asked = open.get(id);
        if (asked != null && policy().yesToAll() && asked.needsNoAnswer().getAsBoolean()) {
            answer(id, Answer.of(Answer.Choice.YES).from(Answer.Source.YES_TO_ALL));
        }
    }

    /** Changes are made in the order in which the log has them. */
    private void change(UnaryOperator<Policy> how) {
        bus.publish(Entry.MAIN_AGENT, () -> {
            Policy now = permissions.change(how);
            return new Event.ModeChanged(now.mode(), now.yesToAll(), now.planning());
        });
    }
}
