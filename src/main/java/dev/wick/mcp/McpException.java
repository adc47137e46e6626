package dev.wick.mcp;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;

/** A server could not be used. The message names the cause and, where there is one, the remedy. */
public final class McpException extends Exception {
    private static final long serialVersionUID = 1L;

    enum Kind {
        /** The server answered with a JSON-RPC error. */
        ERROR_REPLY,
        /** It answered with an HTTP error, or with something that is not MCP. */
        REJECTED,
        /** The server has forgotten the session, and so did not act on the message. */
        SESSION_EXPIRED,
        /** It wants a sign-in, and did not act on the message. */
        UNAUTHORIZED,
        CANCELLED,
        OTHER
    }

    private final Kind kind;
    private final transient Json error;

    McpException(String message) {
        this(Kind.OTHER, message, Json.ABSENT);
    }

    McpException(Kind kind, String message, Json error) {
        super(message);
        this.kind = kind;
        this.error = error;
    }

    static McpException from(Json error) {
        return new McpException(
                Kind.ERROR_REPLY,
                "it answered with error " + error.get("code") + ": "
                        + HeadAndTail.cut(error.get("message").text(), 4000),
                error);
    }

    Kind kind() {
        return kind;
    }

    /** The JSON-RPC error object, or absent. */
    Json error() {
        return error;
    }

    /** Whether a server of the other protocol era might have answered so. */
    boolean isRefusal() {
        return kind == Kind.ERROR_REPLY || kind == Kind.REJECTED;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
