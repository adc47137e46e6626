package dev.wick.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.call.AgentProfile;
import dev.wick.agent.call.Approvals;
import dev.wick.agent.call.LocalInstructions;
import dev.wick.agent.call.Permissions;
import dev.wick.agent.call.RoleLimits;
import dev.wick.agent.call.ToolFinder;
import dev.wick.agent.call.ToolRunner;
import dev.wick.agent.call.Toolbox;
import dev.wick.agent.model.Limits;
import dev.wick.agent.model.Models;
import dev.wick.agent.model.Outages;
import dev.wick.agent.model.Requester;
import dev.wick.agent.model.Unfinished;
import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.knowledge.Overview;
import dev.wick.knowledge.SystemPrompt;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.TurnEnded.Outcome;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Stop;
import dev.wick.provider.ProviderException;
import dev.wick.session.EventBus;
import dev.wick.session.Session;
import dev.wick.tool.Tool;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The agent loop: request, stream, run the tools, send their results, until the model ends its turn. */
public record Loop(
        EventBus bus, Requester requester, ToolRunner tools, LocalInstructions instructions, Approvals approvals) {

    /** Makes the loops of a session's agents. */
    public record Factory(
            Toolbox toolbox,
            Permissions permissions,
            Approvals approvals,
            SystemPrompt systemPrompt,
            Limits limits,
            Outages outages) {
        /** For the agent whose conversation {@code session} holds. {@code brief} is added to its system prompt. */
        public Loop create(
                Session session, Models models, Supplier<List<Tool>> tools, Supplier<String> brief, RoleLimits role) {
            Overview overview = new Overview(systemPrompt.workspace(), toolbox.shell(), permissions::hides);
            AgentProfile profile = new AgentProfile(
                    () -> ToolFinder.over(
                            tools.get(),
                            session.conversation()
                                    .prefix()
                                    .map(Event.PrefixSet::tools)
                                    .orElse(List.of())),
                    () -> brief.get() + overview.text(),
                    role,
                    toolbox.shell().isSandboxed());
            LocalInstructions instructions = new LocalInstructions(systemPrompt.library(), session);
            Requester requester =
                    new Requester(session, models, systemPrompt, profile, limits, outages, toolbox.keptOutput());
            ToolRunner runner = new ToolRunner(toolbox, profile, approvals, permissions, instructions, session);
            return new Loop(session.bus(), requester, runner, instructions, approvals);
        }
    }

    public Event.TurnEnded run(Supervisor supervisor, Cancellation cancellation) {
        try {
            return steps(supervisor, cancellation);
        } catch (ProviderException e) {
            return ending(e);
        } catch (IOException e) {
            return new Event.TurnEnded(
                    Outcome.FAILED,
                    phrase(
                            "Cannot write the session log: {0}\nFree some disk space or fix the folder's permissions, then send a message to go on.",
                            IoErrors.describe(e)));
        }
    }

    public static Event.TurnEnded ending(ProviderException failure) {
        Outcome outcome = switch (failure.kind()) {
            case CANCELLED -> Outcome.INTERRUPTED;
            case LIMIT -> Outcome.LIMIT;
            default -> Outcome.FAILED;
        };
        return new Event.TurnEnded(outcome, failure.explanation());
    }

    private Event.TurnEnded steps(Supervisor supervisor, Cancellation cancellation)
            throws ProviderException, IOException {
        requester.briefing().updateInstructions();
        requester.restoreOldResults();
        Repeats repeats = new Repeats();
        int retries = 0;
        for (boolean first = true; ; first = false) {
            if (!supervisor.speak(cancellation) && first) {
                return new Event.TurnEnded(Outcome.FAILED, phrase("The message was not sent."));
            }
            instructions.tell(requester.roomForResults());
            requester.briefing().announcePlanning(approvals.policy().planning());

            bus.save();

            Requester.Answer answer = requester.next(cancellation);
            Optional<Unfinished> unfinished =
                    Unfinished.of(answer, approvals.policy().planning());
            if (unfinished.isPresent()) {
                if (retries >= unfinished.get().retries()) {
                    return unfinished.get().ending(requester.adviceOnCut(answer.replied()));
                }
                requester.correct(unfinished.get(), retries++ == 0);
                continue;
            }
            retries = 0;
            Event.Replied reply = answer.replied();
            List<Part.Call> calls = reply.message().calls();
            if (calls.isEmpty() && !supervisor.wantsMore(reply, cancellation)) {
                return endingAfter(reply);
            }
            List<Message.ToolResult> results =
                    tools.run(calls, reply.stop() == Stop.LENGTH, requester.roomForResults(), cancellation);
            // Also if the turn ends here, since a later one may be in another process.
            instructions.tell(requester.roomForResults());
            for (int i = 0; i < calls.size(); i++) {
                repeats.record(calls.get(i), results.get(i));
            }
            if (repeats.isStuck() && !cancellation.isCancelled()) {
                if (!supervisor.toleratesRepeats(repeats, cancellation)) {
                    return new Event.TurnEnded(
                            Outcome.LIMIT, phrase("Stopped: {0}.\nTell it what to do differently.", repeats.summary()));
                }
                repeats.reset();
            }
            if (cancellation.isCancelled()) {
                throw ProviderException.cancelled();
            }
        }
    }

    private Event.TurnEnded endingAfter(Event.Replied reply) {
        if (reply.stop() == Stop.LENGTH) {
            return new Event.TurnEnded(
                    Outcome.LIMIT,
                    phrase("The reply was cut off at the model's output limit.\n{0}", requester.adviceOnCut(reply)));
        }
        return new Event.TurnEnded(Outcome.DONE, Phrase.NONE);
    }
}
