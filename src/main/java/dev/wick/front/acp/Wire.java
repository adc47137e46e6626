package dev.wick.front.acp;

import dev.wick.base.Json;
import java.io.PrintStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** JSON-RPC messages to the client, one to a line. Any thread may send. */
final class Wire {
    static final int PARSE_ERROR = -32700;
    static final int INVALID_REQUEST = -32600;
    static final int NO_SUCH_METHOD = -32601;
    static final int INVALID_PARAMS = -32602;
    static final int FAILED = -32603;
    static final int NEEDS_KEY = -32000;
    static final int NOT_FOUND = -32002;

    /** Becomes the error reply to a request. */
    static final class Refusal extends Exception {
        private static final long serialVersionUID = 1L;

        final int code;

        Refusal(int code, String message) {
            super(message);
            this.code = code;
        }
    }

    private final PrintStream out;
    private final AtomicLong ids = new AtomicLong();
    private final Map<Json, Consumer<Json>> awaited = new ConcurrentHashMap<>();

    Wire(PrintStream out) {
        this.out = out;
    }

    void reply(Json id, Json result) {
        send(Json.object("id", id, "result", result));
    }

    void fail(Json id, int code, String message) {
        send(Json.object("error", Json.object("code", code, "message", message)).withNullable("id", id));
    }

    void update(String sessionId, Json update) {
        send(Json.object("method", "session/update", "params", Json.object("sessionId", sessionId, "update", update)));
    }

    /** Returns the request's id. {@code onResult} gets an absent value if the client replies with an error. */
    Json request(String method, Json params, Consumer<Json> onResult) {
        Json id = Json.of(ids.incrementAndGet());
        awaited.put(id, onResult);
        send(Json.object("id", id, "method", method, "params", params));
        return id;
    }

    /** Tells the client that a request needs no reply now, unless it has replied. */
    void withdraw(Json id) {
        if (awaited.remove(id) != null) {
            send(Json.object("method", "$/cancel_request", "params", Json.object("requestId", id)));
        }
    }

    void replied(Json message) {
        Consumer<Json> waiting = awaited.remove(message.get("id"));
        if (waiting != null) {
            waiting.accept(message.get("result"));
        }
    }

    private void send(Json message) {
        out.println(message.with("jsonrpc", "2.0"));
    }
}
