package dev.wick.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.call.RoleLimits;
import dev.wick.agent.call.Toolbox;
import dev.wick.agent.model.Models;
import dev.wick.base.Resources;
import dev.wick.config.ConfigException;
import dev.wick.knowledge.AgentRole;
import dev.wick.knowledge.Library;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Event;
import dev.wick.protocol.Message;
import dev.wick.session.Conversation;
import dev.wick.session.Session;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import dev.wick.tool.agent.SpawnSubAgent;
import dev.wick.tool.file.ApplyPatch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Runs sub-agents: the same loop as the main agent's, each with a conversation of its own in the one log. */
public final class SubAgents {
    private static final int MAX_DEPTH = 2;
    private static final int MAX_PER_MESSAGE = 32;

    private final Session root;
    private final Workspace workspace;
    private final Library library;
    private final Toolbox toolbox;
    private final Models mainModels;
    private final Loop.Factory loops;
    private final AtomicInteger startedForMessage = new AtomicInteger();
    private final AtomicInteger started;

    public SubAgents(
            Session root,
            Workspace workspace,
            Library library,
            Toolbox toolbox,
            Models mainModels,
            Loop.Factory loops) {
        this.root = root;
        this.workspace = workspace;
        this.library = library;
        this.toolbox = toolbox;
        this.mainModels = mainModels;
        this.loops = loops;
        this.started = new AtomicInteger(root.conversation().subAgentsStarted());
    }

    public void beginMessage() {
        startedForMessage.set(0);
    }

    /** Everything that {@code agent} could use, if its role allows. The main agent is at depth 0. */
    public List<Tool> toolsFor(String agent, int depth) {
        return toolsFor(agent, depth, mainModels, RoleLimits.NONE);
    }

    private List<Tool> toolsFor(String agent, int depth, Models models, RoleLimits limits) {
        List<Tool> tools = new ArrayList<>(toolbox.tools());
        if (tools.stream()
                .noneMatch(tool -> tool.spec().name().equals(ApplyPatch.NAME))) { // a script may have the name
            tools.add(new ApplyPatch(workspace, models.selected().model()));
        }
        if (depth < MAX_DEPTH) {
            tools.add(new SpawnSubAgent(
                    library, (role, task, context) -> run(agent, depth + 1, role, limits.and(role), task, context)));
        }
        tools.addAll(toolbox.servers().tools());
        return tools;
    }

    private Output run(
            String parent, int depth, AgentRole role, RoleLimits limits, String task, Prepared.Context context)
            throws ToolException {
        if (startedForMessage.incrementAndGet() > MAX_PER_MESSAGE) {
            throw new ToolException(
                    "One message may start at most " + MAX_PER_MESSAGE + " sub-agents. Do the rest yourself.");
        }
        Models models;
        try {
            models = mainModels.forRole(role);
        } catch (ConfigException e) {
            throw new ToolException("The role " + role.name() + " has no usable model. " + e.getMessage());
        }
        String id = role.name() + "-" + started.incrementAndGet();
        Session session = root.branch(id);
        session.channel().publish(new Event.AgentStarted(parent, context.callId()));
        session.channel().publish(models.selected());
        Supplier<List<Tool>> tools = () -> toolsFor(id, depth, models, limits).stream()
                .filter(tool -> role.mayUse(tool.spec().name())
                        && !limits.forbids(tool.spec().name())
                        && !(role.readOnly() && tool instanceof SpawnSubAgent))
                .toList();
        Loop loop = loops.create(
                session, models, tools, () -> "\n\n" + Resources.text("prompts/sub-agent.md") + role.brief(), limits);
        AtomicBoolean told = new AtomicBoolean();
        Supervisor asker = cancellation -> {
            if (!told.getAndSet(true)) {
                session.channel().publish(new Event.UserSaid(task, List.of()));
            }
            return true;
        };
        Event.TurnEnded ending = loop.run(asker, context.cancellation());
        session.channel().clearLive();
        return report(ending, session.conversation());
    }

    private static Output report(Event.TurnEnded ending, Conversation conversation) {
        String said = conversation.items().stream()
                .map(item -> item.message() instanceof Message.Assistant reply ? reply.text() : "")
                .filter(text -> !text.isBlank())
                .reduce("", (earlier, later) -> later);
        String partial = " Whatever it had changed stays changed." + (said.isEmpty() ? "" : "\nIt last said: " + said);
        return switch (ending.outcome()) {
            case DONE ->
                Output.done(said.isEmpty() ? "The sub-agent ended without a report." : said, phrase("reported"));
            case INTERRUPTED ->
                new Output(
                        Event.ToolFinished.Status.INTERRUPTED,
                        "The user interrupted the sub-agent." + partial,
                        List.of(),
                        phrase("interrupted"));
            case FAILED, LIMIT ->
                new Output(
                        Event.ToolFinished.Status.FAILED,
                        "Error: the sub-agent did not finish. "
                                + ending.message().english() + partial,
                        List.of(),
                        phrase("failed"));
        };
    }
}
