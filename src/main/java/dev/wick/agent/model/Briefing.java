package dev.wick.agent.model;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.call.AgentProfile;
import dev.wick.base.Resources;
import dev.wick.knowledge.SystemPrompt;
import dev.wick.mcp.McpServers;
import dev.wick.protocol.Event;
import dev.wick.protocol.ToolSpec;
import dev.wick.session.Channel;
import dev.wick.session.Conversation;
import dev.wick.session.Session;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps what the model is told besides the conversation up to date: the prefix, changed instructions and plan mode. */
public final class Briefing {
    private final Channel channel;
    private final Conversation conversation;
    private final SystemPrompt systemPrompt;
    private final AgentProfile profile;
    private List<ToolSpec> lastOffered = List.of();

    Briefing(Session session, SystemPrompt systemPrompt, AgentProfile profile) {
        this.channel = session.channel();
        this.conversation = session.conversation();
        this.systemPrompt = systemPrompt;
        this.profile = profile;
    }

    /** Tells a conversation of changed instructions in a message, since its prefix must stay. */
    public void updateInstructions() {
        if (conversation.prefix().isEmpty()) {
            return;
        }
        String instructions = systemPrompt.instructions();
        if (!conversation.follows(instructions)) {
            channel.publish(new Event.ContextAdded(
                    Event.ContextAdded.Source.INSTRUCTIONS, phrase("instructions"), instructions));
        }
    }

    public void announcePlanning(boolean on) {
        if (on != conversation.knowsOfPlanning()
                && !profile.limits().readOnly()) { // a read-only role has a task of its own
            channel.publish(new Event.ContextAdded(
                    Event.ContextAdded.Source.PLANNING,
                    on ? Event.ContextAdded.PLANNING_ON : Event.ContextAdded.PLANNING_OFF,
                    on ? Resources.text("prompts/plan.md").strip() : "Plan mode is off. You may change files again."));
        }
    }

    public Event.PrefixSet freshPrefix() {
        return new Event.PrefixSet(
                systemPrompt.text() + profile.brief().get(), profile.specs(), workspace(), profile.isSandboxed());
    }

    private String workspace() {
        return systemPrompt.workspace().root().toString();
    }

    void renewPrefix() {
        channel.publish(freshPrefix());
    }

    boolean offersMcpTools() {
        return lastOffered.stream().anyMatch(tool -> tool.name().startsWith(McpServers.TOOL_PREFIX));
    }

    /**
     * Starts the conversation's prefix. It changes, at the cost of the cache, only for a new tool, a change among a
     * server's tools, a sandbox that has come or gone, or a folder that has moved.
     */
    void offerTools() {
        List<ToolSpec> offered = profile.specs();
        Optional<Event.PrefixSet> known = conversation.prefix();
        if (known.isEmpty()
                || hasOtherTerms(known.get())
                || (!offered.equals(lastOffered)
                        && !coveredBy(identities(known.get().tools()), identities(offered)))) {
            renewPrefix();
        }
        lastOffered = offered;
    }

    private boolean hasOtherTerms(Event.PrefixSet known) {
        return known.sandboxed() != profile.isSandboxed()
                || !(known.workspace().isEmpty() || known.workspace().equals(workspace()));
    }

    private static boolean coveredBy(Set<Object> known, Set<Object> offered) {
        return known.containsAll(offered)
                && known.stream().allMatch(tool -> tool instanceof String || offered.contains(tool));
    }

    /** A built-in tool is known by its name, so that rewording it in a new release leaves old conversations as they are. */
    private static Set<Object> identities(List<ToolSpec> tools) {
        return tools.stream()
                .<Object>map(tool -> tool.name().startsWith(McpServers.TOOL_PREFIX) ? tool : tool.name())
                .collect(Collectors.toSet());
    }
}
