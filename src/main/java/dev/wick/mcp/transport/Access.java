package dev.wick.mcp.transport;

import dev.wick.base.Phrase;

/** How the requests to one server are authorized. By default they carry no token. */
public interface Access {
    /** The token for the next request, or "". */
    default String token() {
        return "";
    }

    /** The same, at once and even if it is old. */
    default String lastToken() {
        return "";
    }

    /** Returns a token other than {@code refused}, or "" if there is none. */
    default String renew(String refused) throws McpException {
        return "";
    }

    /** The server has answered 401 or 403 for good. Returns what to tell the user. */
    Phrase refused(int status, Challenge challenge) throws McpException;
}
