package dev.wick.agent;

import dev.wick.policy.Policy;
import dev.wick.policy.Verdict;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Cancellation;
import dev.wick.protocol.Event;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.session.EventBus;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The policy in force, and the questions that wait for the user. */
final class Approvals {
    private final EventBus bus;
    private final Map<String, CompletableFuture<Answer>> open = new HashMap<>();
    private Policy policy;

    Approvals(EventBus bus, Mode mode) {
        this.bus = bus;
        this.policy = new Policy(mode, false);
        bus.publish(new Event.ModeChanged(mode, false));
    }

    synchronized Policy policy() {
        return policy;
    }

    synchronized void set(Policy changed) {
        policy = changed;
        bus.publish(new Event.ModeChanged(changed.mode(), changed.yesToAll()));
    }

    /** Waits for the answer. Abort cancels the turn, and cancelling the turn counts as abort. */
    Answer ask(String title, Verdict.Ask verdict, Preview preview, Cancellation cancellation) {
        CompletableFuture<Answer> reply = new CompletableFuture<>();
        String id;
        synchronized (this) {
            id = "q" + bus.lastSeq();
            open.put(id, reply);
            bus.publish(new Event.Asked(new Question(id, title, verdict.caution(), verdict.allowedBy(), preview)));
        }
        Cancellation.Registration registration =
                cancellation.onCancel(() -> answer(id, Answer.of(Answer.Choice.ABORT)));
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
        CompletableFuture<Answer> reply = open.remove(id);
        if (reply != null) {
            bus.publish(new Event.Answered(id, answer));
            if (answer.choice() == Answer.Choice.ALL) {
                set(new Policy(policy.mode(), true));
            }
            reply.complete(answer);
        }
    }
}
