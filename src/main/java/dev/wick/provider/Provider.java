package dev.wick.provider;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.config.ModelInfo;

/** One model, ready to be asked. */
public interface Provider {
    ModelInfo model();

    /** Brings {@link #model()} up to date with what the server says of its context window, if it says anything. */
    default void measure(Cancellation cancellation) {}

    /** How the user can make the context window larger. */
    default Phrase windowAdvice() {
        return phrase("Choose a model with a larger context window.");
    }

    /** Whether the server itself says what each reply has cost. */
    default boolean reportsCost() {
        return false;
    }

    /** The value that this provider's replies carry as their {@code origin}. */
    String origin();

    /** Whether the API refuses reasoning that was made under another system prompt, tool list or history. */
    default boolean bindsReasoning() {
        return false;
    }

    /** Streams one reply. When cancelled, it throws at once, with the kind {@code CANCELLED}. */
    Reply complete(Prompt prompt, StreamListener listener, Cancellation cancellation) throws ProviderException;

    /** The last request and its raw reply, with keys masked; "" before the first. */
    default String lastExchange() {
        return "";
    }
}
