package dev.wick.agent;

import dev.wick.base.Cancellation;
import dev.wick.protocol.Event;
import dev.wick.provider.ProviderException;

/** Whom a {@link Loop} works for: the user, or the agent that started it. */
interface Supervisor {
    /** Puts whatever it has to say before the next request into the log. Returns whether there was anything. */
    boolean speak(Cancellation cancellation);

    /** The model has ended its turn with {@code reply}. Returns whether it has now been given a reason to go on. */
    default boolean wantsMore(Event.Replied reply, Cancellation cancellation) throws ProviderException {
        return false;
    }

    /** Whether a model that keeps making the same calls may go on. */
    default boolean toleratesRepeats(Repeats repeats, Cancellation cancellation) {
        return false;
    }
}
