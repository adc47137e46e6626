package dev.wick.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.call.Approvals;
import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.protocol.Stop;
import dev.wick.provider.ProviderException;
import dev.wick.session.EventBus;
import java.util.List;
import java.util.function.Supplier;

/** The user's part in one turn: their messages, their hooks, and their word on a plan or on a model that is stuck. */
public final class UserTurn implements Supervisor {
    private static final int MAX_OBJECTIONS = 5;

    private final EventBus bus;
    private final UserMessages userMessages;
    private final Approvals approvals;
    private final Supplier<List<Command.Say>> inbox;
    private int objections;

    /** {@code inbox} gives the messages that have not been passed on yet. */
    public UserTurn(EventBus bus, UserMessages userMessages, Approvals approvals, Supplier<List<Command.Say>> inbox) {
        this.bus = bus;
        this.userMessages = userMessages;
        this.approvals = approvals;
        this.inbox = inbox;
    }

    @Override
    public boolean speak(Cancellation cancellation) {
        return userMessages.admit(inbox.get(), cancellation);
    }

    @Override
    public boolean wantsMore(Event.Replied reply, Cancellation cancellation) throws ProviderException {
        if (goesOnWithPlan(reply, cancellation)) {
            return true;
        }
        boolean objects = userMessages.objectsToStopping(reply.message().text(), objections > 0, cancellation);
        if (objects && ++objections > MAX_OBJECTIONS) {
            throw new ProviderException(
                    ProviderException.Kind.LIMIT,
                    phrase(
                            "A Stop hook still objects after {0} more tries, so the task is not finished.\nSend a message to go on.",
                            MAX_OBJECTIONS));
        }
        return objects;
    }

    @Override
    public boolean toleratesRepeats(Repeats repeats, Cancellation cancellation) {
        Preview preview = Preview.text(phrase("So far, {0}:\n{1}", repeats.summary(), repeats.calls()));
        Answer answer = approvals.ask(
                Question.of(
                        Question.Kind.CONFIRMATION, phrase("Let it go on?"), phrase("the model seems stuck"), preview),
                cancellation);
        if (!answer.reason().isBlank()) { // the user has said what to do instead
            return userMessages.admit(List.of(new Command.Say(answer.reason())), cancellation);
        }
        return answer.choice() != Answer.Choice.NO;
    }

    /** In plan mode a plan is a proposal. The turn goes on if the user accepts it, or says what to change. */
    private boolean goesOnWithPlan(Event.Replied reply, Cancellation cancellation) {
        if (!approvals.policy().planning()
                || reply.stop() != Stop.COMPLETE
                || !Plans.isOne(reply.message().text())) {
            return false;
        }
        Answer answer = approvals.ask(
                Question.of(
                        Question.Kind.PROPOSAL,
                        phrase("Accept the plan?"),
                        Phrase.NONE,
                        Preview.text(
                                phrase("Yes leaves plan mode and carries it out. You can also type what to change."))),
                cancellation);
        if (answer.choice() == Answer.Choice.WITH_EDITS) {
            approvals.endPlanningAndAllowEdits();
        } else if (answer.choice() == Answer.Choice.YES) {
            approvals.setPlanning(false);
        } else {
            return !answer.reason().isBlank()
                    && userMessages.admit(List.of(new Command.Say(answer.reason())), cancellation);
        }
        bus.publish(new Event.UserSaid("Carry out the plan.", List.of()));
        return true;
    }
}
