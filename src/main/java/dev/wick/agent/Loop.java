package dev.wick.agent;

import dev.wick.os.IoErrors;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Cancellation;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.TurnEnded.Outcome;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.protocol.Stop;
import dev.wick.provider.ProviderException;
import dev.wick.session.EventBus;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The agent loop: request, stream, run the tools, send their results, until the model ends its turn. */
record Loop(EventBus bus, Requester requester, ToolRunner tools, Approvals approvals, Intake intake, Limits limits) {
    private static final int MAX_REPEATS = 5;
    private static final int MAX_OBJECTIONS = 5;

    /** {@code inbox} gives the user's messages that have not been passed on yet. */
    Event.TurnEnded run(Supplier<List<String>> inbox, Cancellation cancellation) {
        try {
            return steps(inbox, cancellation);
        } catch (ProviderException e) {
            return ending(e);
        } catch (IOException e) {
            return new Event.TurnEnded(
                    Outcome.FAILED,
                    "Cannot write the session log: " + IoErrors.describe(e)
                            + "\nFree some disk space or mend the folder's permissions, then send a message to go on.");
        }
    }

    static Event.TurnEnded ending(ProviderException failure) {
        return new Event.TurnEnded(
                failure.kind() == ProviderException.Kind.CANCELLED ? Outcome.INTERRUPTED : Outcome.FAILED,
                failure.getMessage());
    }

    private Event.TurnEnded steps(Supplier<List<String>> inbox, Cancellation cancellation)
            throws ProviderException, IOException {
        requester.updateInstructions();
        Repeats repeats = new Repeats();
        int objections = 0;
        for (long requests = 0; ; requests++) {
            if (!intake.admit(inbox.get(), cancellation) && requests == 0) {
                return new Event.TurnEnded(Outcome.FAILED, "A hook blocked the message, so it was not sent.");
            }
            requester.announcePlanning(approvals.policy().planning());
            Optional<String> limit = limits.reached(requests);
            if (limit.isPresent()) {
                return new Event.TurnEnded(Outcome.LIMIT, limit.get());
            }
            bus.save();

            Event.Replied reply = requester.next(cancellation);
            List<Part.Call> calls = reply.message().calls();
            if (calls.isEmpty() && !goesOnWithPlan(reply, cancellation)) {
                if (objections == MAX_OBJECTIONS || !intake.objectsToStopping(objections > 0, cancellation)) {
                    return endingAfter(reply);
                }
                objections++;
            }
            List<Message.ToolResult> results =
                    tools.run(calls, reply.stop() == Stop.LENGTH, requester.roomForResults(), cancellation);
            for (int i = 0; i < calls.size(); i++) {
                repeats.record(calls.get(i), results.get(i));
            }
            if (cancellation.isCancelled()) {
                throw ProviderException.cancelled();
            }
            if (repeats.count() >= MAX_REPEATS && !mayGoOn(repeats, cancellation)) {
                return new Event.TurnEnded(
                        Outcome.LIMIT,
                        "Stopped: the model made the same call " + MAX_REPEATS
                                + " times, with the same result.\nTell it what to do differently.");
            }
        }
    }

    private static Event.TurnEnded endingAfter(Event.Replied reply) {
        if (reply.stop() == Stop.LENGTH) {
            return new Event.TurnEnded(
                    Outcome.LIMIT,
                    "The reply was cut off at the model's output limit.\nSay \"continue\", or raise the model's maxOutput in config.json.");
        }
        return new Event.TurnEnded(
                Outcome.DONE, reply.message().text().isBlank() ? "The model ended its turn without a reply." : "");
    }

    /** In plan mode a reply is a proposal. The turn goes on if the user accepts it, or says what to change. */
    private boolean goesOnWithPlan(Event.Replied reply, Cancellation cancellation) {
        if (!approvals.policy().planning()
                || reply.stop() != Stop.COMPLETE
                || reply.message().text().isBlank()) {
            return false;
        }
        Answer answer = approvals.ask(
                Question.of(
                        Question.Kind.PROPOSAL,
                        "Accept the plan?",
                        "",
                        Preview.text("Yes leaves plan mode and carries it out. Or type what to change.")),
                cancellation);
        boolean accepted = answer.choice() == Answer.Choice.YES;
        if (accepted) {
            approvals.setPlanning(false);
        }
        if (accepted || !answer.reason().isBlank()) {
            bus.publish(new Event.UserSaid(accepted ? "Carry out the plan." : answer.reason(), List.of()));
        }
        return accepted || !answer.reason().isBlank();
    }

    private boolean mayGoOn(Repeats repeats, Cancellation cancellation) throws ProviderException {
        Preview preview = Preview.text("The model has made this call " + repeats.count()
                + " times in a row, with the same result:\n" + repeats.call());
        Answer answer = approvals.ask(
                Question.of(Question.Kind.CONFIRMATION, "Let it go on?", "the model seems stuck", preview),
                cancellation);
        repeats.reset();
        if (cancellation.isCancelled()) {
            throw ProviderException.cancelled();
        }
        if (!answer.reason().isBlank()) { // the user has said what to do instead
            bus.publish(new Event.UserSaid(answer.reason(), List.of()));
            return true;
        }
        return answer.choice() != Answer.Choice.NO;
    }
}
