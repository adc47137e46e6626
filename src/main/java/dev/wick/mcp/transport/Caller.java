package dev.wick.mcp.transport;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * On whose behalf a request is made.
 *
 * @param patience how long the server may go without a reply or a word of progress
 * @param elicit takes the server's question to the user, and returns the result for the server
 */
public record Caller(
        Cancellation cancellation, Duration patience, Consumer<String> progress, Optional<UnaryOperator<Json>> elicit) {
    private static final Duration USUAL_PATIENCE = Duration.ofSeconds(60);

    /** For a request that the user is not watching. */
    public static Caller quiet(Cancellation cancellation) {
        return quiet(cancellation, USUAL_PATIENCE);
    }

    static Caller quiet(Cancellation cancellation, Duration patience) {
        return new Caller(cancellation, patience, text -> {}, Optional.empty());
    }
}
