package dev.wick.agent;

import dev.wick.protocol.Cancellation;
import dev.wick.protocol.Event;
import dev.wick.session.EventBus;
import java.util.List;
import java.util.Optional;

/** Puts the user's messages into the log, with their attachments and with what hooks have to say of them. */
final class Intake {
    private final EventBus bus;
    private final Mentions mentions;
    private final Hooks hooks;
    private boolean sessionHasStarted;

    Intake(EventBus bus, Mentions mentions, Hooks hooks) {
        this.bus = bus;
        this.mentions = mentions;
        this.hooks = hooks;
    }

    /** Returns whether any message got through. One that a hook blocks goes back to the user. */
    boolean admit(List<String> messages, Cancellation cancellation) {
        if (!sessionHasStarted) {
            sessionHasStarted = true;
            addContext(hooks.onSessionStart(cancellation));
        }
        boolean admitted = false;
        for (String text : messages) {
            Hooks.Outcome outcome = hooks.onPrompt(text, cancellation);
            if (outcome.objection().isPresent()) {
                bus.publish(Event.warning(
                        "A UserPromptSubmit hook says: " + outcome.objection().get()));
                bus.publish(new Event.QueueChanged(List.of(), List.of(text)));
            } else {
                bus.publish(new Event.UserSaid(text, mentions.attachments(text)));
                addContext(outcome);
                admitted = true;
            }
        }
        return admitted;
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
