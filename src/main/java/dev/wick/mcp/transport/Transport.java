package dev.wick.mcp.transport;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.net.SseReader;
import java.util.Map;

/** Carries JSON-RPC messages to one server and back. */
public interface Transport extends AutoCloseable {
    int MAX_MESSAGE_BYTES = SseReader.MAX_EVENT_BYTES;
    Phrase TOO_LARGE = phrase("It sent a message of over {0} MB.", MAX_MESSAGE_BYTES >> 20);

    /** Called on the transport's threads. */
    interface Listener {
        /** {@code text} need not be JSON. */
        void received(String text);

        /** The request {@code id} will get no reply. */
        void failed(Json id, McpException cause);

        /** Nothing more will come. */
        void ended(Phrase why);
    }

    void open(Listener listener) throws McpException;

    /**
     * Returns before a request is answered; any other message is delivered ahead of later ones.
     *
     * @param headers for HTTP only
     * @param exchange cancelled once nobody waits for the reply
     */
    void send(Json message, Map<String, String> headers, Cancellation exchange) throws McpException;

    /** Sets the revision that later messages are in. */
    default void speak(String revision) {}

    /** Opens the way for messages that belong to no request, if there is none yet. */
    default void listen() {}

    /** The end of what the server has logged. */
    default String log() {
        return "";
    }

    @Override
    void close();
}
