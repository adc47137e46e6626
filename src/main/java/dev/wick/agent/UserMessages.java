package dev.wick.agent;

import dev.wick.base.Cancellation;
import dev.wick.mcp.McpException;
import dev.wick.mcp.McpServers;
import dev.wick.protocol.Event;
import dev.wick.session.EventBus;
import java.util.List;
import java.util.Optional;

/** Puts the user's messages into the log, with their attachments and with what hooks have to say of them. */
final class UserMessages {
    private final EventBus bus;
    private final Mentions mentions;
    private final Hooks hooks;
    private final McpServers servers;
    private boolean sessionHasStarted;

    UserMessages(EventBus bus, Mentions mentions, Toolbox toolbox) {
        this.bus = bus;
        this.mentions = mentions;
        this.hooks = toolbox.hooks();
        this.servers = toolbox.servers();
    }

    /** Returns whether any message got through. One that a hook blocks, or a server cannot fill in, goes back to the user. */
    boolean admit(List<String> messages, Cancellation cancellation) {
        if (!sessionHasStarted) {
            sessionHasStarted = true;
            addContext(hooks.onSessionStart(cancellation));
        }
        boolean admitted = false;
        for (String text : messages) {
            admitted |= admit(text, cancellation);
        }
        List<String> late = servers.awaitOffers(cancellation);
        if (!late.isEmpty() && !cancellation.isCancelled()) {
            bus.publish(Event.info(
                    "Going on without MCP servers that are still starting: " + String.join(", ", late) + "."));
        }
        return admitted;
    }

    private boolean admit(String text, Cancellation cancellation) {
        Hooks.Outcome outcome = hooks.onPrompt(text, cancellation);
        if (outcome.objection().isPresent()) {
            return handBack(
                    text, "A UserPromptSubmit hook says: " + outcome.objection().get());
        }
        try {
            bus.publish(servers.expand(text, cancellation)
                    .orElseGet(() -> new Event.UserSaid(text, mentions.attachments(text))));
        } catch (McpException e) {
            return handBack(text, e.getMessage());
        }
        addContext(outcome);
        return true;
    }

    private boolean handBack(String text, String why) {
        bus.publish(Event.warning(why));
        bus.publish(new Event.QueueChanged(List.of(), List.of(text)));
        return false;
    }

    /** Returns whether a Stop hook has given the model a reason to go on. */
    boolean objectsToStopping(boolean hasObjectedBefore, Cancellation cancellation) {
        Optional<String> objection =
                hooks.onStop(hasObjectedBefore, cancellation).objection();
        objection.ifPresent(this::tell);
        return objection.isPresent();
    }

    private void addContext(Hooks.Outcome outcome) {
        if (!outcome.output().isEmpty()) {
            tell(outcome.output());
        }
    }

    private void tell(String text) {
        bus.publish(new Event.ContextAdded(
                Event.ContextAdded.Source.HOOK, "A hook told the model: " + text, "The user's hook says: " + text));
    }
}
