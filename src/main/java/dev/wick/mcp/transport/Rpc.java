package dev.wick.mcp.transport;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** JSON-RPC over a transport: pairs replies with requests, answers the server's own requests, and cuts off a flood. */
public final class Rpc implements Transport.Listener, AutoCloseable {
    /** What belongs to no request. Called on the transport's threads, which must not be kept waiting. */
    public interface Watcher {
        void notified(String method);

        void ended(Phrase why);
    }

    static final Json NO_ANSWER = Json.object("action", "cancel");

    private static final int MAX_PATIENCES_IN_A_ROW = 12;
    private static final int FLOOD_LINES = 200_000;
    private static final int BYTES_COUNTED_AS_A_LINE = 1024;
    private static final Duration FLOOD_WINDOW = Duration.ofSeconds(10);
    private static final int MAX_UNREAD = 100;
    private static final int METHOD_NOT_FOUND = -32601;

    /** The inbox takes messages and failures, for the thread that made the request. */
    private record Pending(Caller caller, BlockingQueue<Object> inbox) {}

    private final Transport transport;
    private final Watcher watcher;
    private final AtomicLong ids = new AtomicLong();
    private final Map<String, Pending> pending = new ConcurrentHashMap<>();
    /** Why nothing more will come, or none. */
    private volatile Phrase ending = Phrase.NONE;

    private long windowStart;
    private long strayLines;

    Rpc(Transport transport, Watcher watcher) {
        this.transport = transport;
        this.watcher = watcher;
    }

    /** Returns the result. */
    Json request(String method, Json params, Map<String, String> headers, Caller caller) throws McpException {
        Json id = Json.of(ids.incrementAndGet());
        Pending request = new Pending(caller, new LinkedBlockingQueue<>());
        Cancellation exchange = new Cancellation();
        pending.put(key(id), request);
        Cancellation.Registration registration = caller.cancellation()
                .onCancel(() -> request.inbox()
                        .add(new McpException(
                                McpException.Kind.CANCELLED, phrase("It was interrupted."), Json.ABSENT)));
        try (registration) {
            if (!ending.isEmpty()) {
                throw new McpException(ending);
            }
            Json tracked = method.equals("tools/call")
                    ? params.with("_meta", Json.object("progressToken", id).overlaidBy(params.get("_meta")))
                    : params;
            transport.send(
                    Json.object("jsonrpc", "2.0", "id", id, "method", method, "params", tracked), headers, exchange);
            return await(request);
        } catch (McpException e) {
            boolean mayBeRunning = !e.isRefusal() && e.kind() != McpException.Kind.UNAUTHORIZED;
            if (mayBeRunning && !method.equals("initialize") && ending.isEmpty()) {
                Json notice = notification("notifications/cancelled", Json.object("requestId", id));
                Threads.start("mcp cancel", () -> tell(notice));
            }
            throw e;
        } finally {
            pending.remove(key(id));
            exchange.cancel();
        }
    }

    void announce(String method) throws McpException {
        transport.send(notification(method, Json.ABSENT), Map.of(), new Cancellation());
    }

    @Override
    public void received(String text) {
        String start = text.stripLeading();
        Json message = ending.isEmpty() && (start.startsWith("{") || start.startsWith("[{"))
                ? Json.parseOrAbsent(text)
                : Json.ABSENT;
        boolean answered = false;
        for (Json each : message.isArray() ? message.items() : List.of(message)) {
            answered |= route(each);
        }
        if (!answered && isFlood(text)) {
            ended(phrase("It flooded wick with over {0} lines in {1} s.", FLOOD_LINES, FLOOD_WINDOW.toSeconds()));
        }
    }

    @Override
    public void failed(Json id, McpException cause) {
        Optional.ofNullable(pending.get(key(id)))
                .ifPresent(request -> request.inbox().add(cause));
    }

    @Override
    public void ended(Phrase why) {
        if (end(why)) {
            Threads.start("mcp close", transport::close);
            watcher.ended(why);
        }
    }

    @Override
    public void close() {
        end(phrase("It was stopped."));
        transport.close();
    }

    private synchronized boolean end(Phrase why) {
        boolean first = ending.isEmpty();
        ending = first ? why : ending;
        pending.values().forEach(request -> request.inbox().add(new McpException(ending)));
        return first;
    }

    private Json await(Pending request) throws McpException {
        Duration patience = request.caller().patience();
        Duration left = patience.multipliedBy(MAX_PATIENCES_IN_A_ROW);
        while (true) {
            long start = System.nanoTime();
            Object next = poll(request.inbox(), patience);
            left = left.minusNanos(System.nanoTime() - start);
            if (next instanceof McpException failure) {
                throw failure;
            }
            if (!(next instanceof Json message) || left.isNegative()) {
                throw new McpException(phrase(
                        "It gave no reply in {0} s.",
                        patience.toSeconds() * (next == null ? 1 : MAX_PATIENCES_IN_A_ROW)));
            }
            if (message.get("error").isPresent()) {
                throw McpException.from(message.get("error"));
            } else if (!message.get("method").isPresent()) {
                return message.get("result");
            } else if (message.get("id").isPresent()) {
                reply(message, "result", request.caller().elicit().orElseThrow().apply(message.get("params")));
            } else {
                request.caller().progress().accept(describeProgress(message.get("params")));
            }
        }
    }

    private static @Nullable Object poll(BlockingQueue<Object> inbox, Duration time) {
        try {
            return inbox.poll(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return null;
        }
    }

    /** Returns whether it was the reply to a request. */
    private boolean route(Json message) {
        String method = message.get("method").text();
        if (method.isEmpty()) {
            Pending request = pending.get(key(message.get("id")));
            boolean isReply = message.fields().containsKey("result")
                    || message.get("error").isPresent();
            return request != null && isReply && request.inbox().add(message);
        }
        if (message.get("id").isPresent()) {
            serve(method, message);
        } else if (method.equals("notifications/progress")) {
            Optional.ofNullable(pending.get(key(message.get("params").get("progressToken"))))
                    .filter(request -> request.inbox().size() < MAX_UNREAD)
                    .ifPresent(request -> request.inbox().add(message));
        } else {
            watcher.notified(method);
        }
        return false;
    }

    private void serve(String method, Json request) {
        switch (method) {
            case "ping" -> reply(request, "result", Json.object());
            // It does not say which call it belongs to, and any of them reaches the same user.
            case "elicitation/create" ->
                pending.values().stream()
                        .filter(call -> call.caller().elicit().isPresent()
                                && call.inbox().size() < MAX_UNREAD)
                        .findFirst()
                        .ifPresentOrElse(call -> call.inbox().add(request), () -> reply(request, "result", NO_ANSWER));
            default -> reply(request, "error", Json.object("code", METHOD_NOT_FOUND, "message", "Method not found"));
        }
    }

    private void reply(Json request, String field, Json value) {
        tell(Json.object("jsonrpc", "2.0", "id", request.get("id"), field, value));
    }

    private void tell(Json message) {
        try {
            transport.send(message, Map.of(), new Cancellation());
        } catch (McpException e) {
            // Nobody waits on it here, and the next request will find whatever is wrong.
        }
    }

    private synchronized boolean isFlood(String stray) {
        if (strayLines == 0 || System.nanoTime() - windowStart > FLOOD_WINDOW.toNanos()) {
            windowStart = System.nanoTime();
            strayLines = 0;
        }
        strayLines += 1 + stray.length() / BYTES_COUNTED_AS_A_LINE;
        return strayLines > FLOOD_LINES;
    }

    private static Json notification(String method, Json params) {
        return Json.object("jsonrpc", "2.0", "method", method, "params", params);
    }

    /** Some servers send a number back as a string. */
    private static String key(Json id) {
        return id.text(id.toString());
    }

    private static String describeProgress(Json params) {
        return params.get("progress") + (params.get("total").isNumber() ? "/" + params.get("total") : "") + " "
                + HeadAndTail.cut(params.get("message").text(), 500);
    }
}
