package dev.wick.provider;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.ExplainedException;
import dev.wick.base.Phrase;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A request that gave no reply. The message names the cause and, if the failure will last, the remedy. */
public final class ProviderException extends ExplainedException {
    private static final long serialVersionUID = 1L;

    /** What would help. */
    public enum Kind {
        /** Sending it again. */
        TRANSIENT,
        /** Waiting for a limit on requests or tokens to be lifted. */
        RATE_LIMITED,
        /** Much more time, or another model: the retries are used up. */
        UNAVAILABLE,
        /** Money, or another model. */
        NO_CREDIT,
        /** Another address or model: the server has never answered. */
        UNREACHABLE,
        /** Another key. */
        KEY_REFUSED,
        /** Waiting for the network to come back. */
        OFFLINE,
        /** A shorter history. */
        OVERFLOW,
        /** Leaving out earlier reasoning. */
        STALE_REASONING,
        /** Leaving out images. */
        IMAGES_REFUSED,
        /** Scaling an image down. */
        IMAGE_TOO_LARGE,
        /** Leaving out one image. */
        IMAGE_DAMAGED,
        /** Leaving out the older images. */
        TOO_MANY_IMAGES,
        /** A plainer description of a tool, or leaving it out. */
        SCHEMA_REFUSED,
        /** A lower output limit. */
        OUTPUT_REFUSED,
        /** Nobody knows: the server refused the request in unknown words. */
        UNEXPLAINED,
        /** Only the user can. */
        LASTING,
        /** A higher limit on the command line. */
        LIMIT,
        CANCELLED
    }

    private final Kind kind;
    private final Duration retryAfter;

    private transient @Nullable ApiError error;
    private transient RefusedParts culprits = RefusedParts.UNKNOWN;

    public ProviderException(Kind kind, Phrase message, ApiError error) {
        this(kind, message);
        this.error = error;
    }

    public ProviderException(Kind kind, Phrase message) {
        this(kind, message, Duration.ZERO);
    }

    public ProviderException(Kind kind, Phrase message, Duration retryAfter) {
        super(message);
        this.kind = kind;
        this.retryAfter = retryAfter;
    }

    public static ProviderException cancelled() {
        return new ProviderException(Kind.CANCELLED, phrase("Interrupted."));
    }

    /** Whether the user or a limit has ended the work, so that no other request may take this one's place. */
    public boolean endsTurn() {
        return kind == Kind.CANCELLED || kind == Kind.LIMIT;
    }

    /** Whether the model cannot answer any request at present. */
    public boolean isOutage() {
        return kind == Kind.UNAVAILABLE || kind == Kind.NO_CREDIT || kind == Kind.UNREACHABLE;
    }

    public Kind kind() {
        return kind;
    }

    /** The parts of the request that the server's message points to. */
    public RefusedParts culprits() {
        return culprits;
    }

    public ProviderException blaming(RefusedParts named) {
        culprits = named;
        return this;
    }

    /** The server's own report, if it refused the request. */
    public Optional<ApiError> error() {
        return Optional.ofNullable(error);
    }

    /** How long the server asked to be left alone; zero if it did not say. */
    public Duration retryAfter() {
        return retryAfter;
    }
}
