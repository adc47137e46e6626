package dev.wick.mcp.transport;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.ExplainedException;
import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.Phrase;

/** A server could not be used. The message names the cause and, where there is one, the remedy. */
public final class McpException extends ExplainedException {
    private static final long serialVersionUID = 1L;

    public enum Kind {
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

    public McpException(Phrase message) {
        this(Kind.OTHER, message, Json.ABSENT);
    }

    McpException(Kind kind, Phrase message, Json error) {
        super(message);
        this.kind = kind;
        this.error = error;
    }

    static McpException from(Json error) {
        return new McpException(
                Kind.ERROR_REPLY,
                phrase(
                        "It answered with error {0}: {1}",
                        error.get("code"), HeadAndTail.cut(error.get("message").text(), 4000)),
                error);
    }

    public Kind kind() {
        return kind;
    }

    /** The JSON-RPC error object, or absent. */
    public Json error() {
        return error;
    }

    /** Whether a server of the other protocol era might have answered so. */
    public boolean isRefusal() {
        return kind == Kind.ERROR_REPLY || kind == Kind.REJECTED;
    }

    /** For a place that does not show the server's name already. */
    public static Phrase ofServer(String name, Phrase why) {
        return phrase("The MCP server {0} failed: {1}", name, why);
    }
}
