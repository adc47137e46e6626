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
import dev.wick.tool.shell.Processes;
import java.time.Duration;
import java.util.List;

/** The user's part in one turn: their messages, their hooks, their goal, and their word on a plan or on a model that is stuck. */
public final class UserTurn implements Supervisor {
    private static final int MAX_OBJECTIONS = 5;
    private static final Duration WAIT_FOR_COMMANDS = Duration.ofMinutes(10);
    private static final Duration WAIT_FOR_COMMANDS_OF_GOAL = Duration.ofHours(1);

    private final EventBus bus;
    private final UserMessages userMessages;
    private final Approvals approvals;
    private final Jobs.Inbox inbox;
    private final Processes processes;
    private final GoalRounds goal;
    private int objections;

    public UserTurn(
            EventBus bus,
            UserMessages userMessages,
            Approvals approvals,
            Jobs.Inbox inbox,
            Processes processes,
            GoalRounds goal) {
        this.processes = processes;
        this.goal = goal;
        this.bus = bus;
        this.userMessages = userMessages;
        this.approvals = approvals;
        this.inbox = inbox;
    }

    @Override
    public boolean speak(Cancellation cancellation) {
        boolean spoke = userMessages.admit(inbox.take(), cancellation);
        tellEndings();
        goal.remind();
        return spoke;
    }

    private boolean tellEndings() {
        List<Processes.Ending> endings = processes.takeEndings();
        endings.forEach(ending ->
                bus.publish(new Event.ContextAdded(Event.ContextAdded.Source.PROCESS, ending.label(), ending.text())));
        return !endings.isEmpty();
    }

    /** The work is not over while a command of the model's still runs. Returns whether there is now something new for the model. */
    private boolean awaitsCommands(Cancellation cancellation) {
        boolean hasGoal = goal.isActive();
        List<String> names = processes.underWay(hasGoal);
        if (names.isEmpty()) {
            return false;
        }
        bus.publish(Event.info(phrase(
                "Waiting for {0} to end. To end the wait, send a message or stop the turn.", Phrase.list(names))));
        processes.awaitOne(
                hasGoal, hasGoal ? WAIT_FOR_COMMANDS_OF_GOAL : WAIT_FOR_COMMANDS, inbox::hasMessages, cancellation);
        return tellEndings() || inbox.hasMessages() || cancellation.isCancelled();
    }

    @Override
    public boolean wantsMore(Event.Replied reply, Cancellation cancellation) throws ProviderException {
        if (goesOnWithPlan(reply, cancellation) || awaitsCommands(cancellation)) {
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
        // What the user has typed meanwhile comes before the check.
        return objects
                || (goal.isActive()
                        && (inbox.hasMessages()
                                || goal.wantsMore(reply.message().text(), cancellation)));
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
                        Preview.text(Phrase.join(
                                "\n\n",
                                List.of(
                                        Question.PLAN_HINT,
                                        reply.message().text().strip())))),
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
