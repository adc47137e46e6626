package dev.wick.provider;

import java.time.Duration;

/** A request that gave no reply. The message names the cause and, if the failure will last, the remedy. */
public final class ProviderException extends Exception {
    private static final long serialVersionUID = 1L;

    /** What would help. */
    public enum Kind {
        /** Sending it again. */
        TRANSIENT,
        /** Waiting for the network to come back. */
        OFFLINE,
        /** A shorter history. */
        OVERFLOW,
        /** Leaving out earlier reasoning. */
        STALE_REASONING,
        /** Leaving out images. */
        IMAGES_REFUSED,
        /** Only the user can. */
        LASTING,
        CANCELLED
    }

    private final Kind kind;
    private final Duration retryAfter;

    public ProviderException(Kind kind, String message) {
        this(kind, message, Duration.ZERO);
    }

    ProviderException(Kind kind, String message, Duration retryAfter) {
        super(message);
        this.kind = kind;
        this.retryAfter = retryAfter;
    }

    public static ProviderException cancelled() {
        return new ProviderException(Kind.CANCELLED, "Interrupted.");
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    /** How long the server asked to be left alone; zero if it did not say. */
    Duration retryAfter() {
        return retryAfter;
    }
}
