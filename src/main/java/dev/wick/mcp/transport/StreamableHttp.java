package dev.wick.mcp.transport;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Threads;
import dev.wick.net.SseReader;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** The Streamable HTTP transport: a POST for each message, answered by one document or by a stream of events. */
public final class StreamableHttp implements Transport {
    static final String SESSION_HEADER = "Mcp-Session-Id";

    private static final Duration DELIVERY_TIME = Duration.ofSeconds(10);
    private static final Duration FAREWELL_TIME = Duration.ofSeconds(1);
    private static final Duration USUAL_RETRY = Duration.ofSeconds(1);
    private static final Duration TIME_TO_OPEN_STREAM = Duration.ofMillis(500);
    private static final int MAX_FAILED_RECONNECTS = 5;

    /** Where a stream has got to, for taking it up again. */
    private static final class Position {
        String eventId = "";
        Duration retry = USUAL_RETRY;
    }

    private final HttpLink link;
    private volatile @Nullable Listener listener;
    private volatile String revision = "";
    private volatile String session = "";
    private volatile Cancellation listening = new Cancellation();

    public StreamableHttp(HttpLink link) {
        this.link = link;
    }

    @Override
    public void open(Listener given) {
        listener = given;
    }

    @Override
    public void speak(String given) {
        revision = given;
    }

    @Override
    public void send(Json message, Map<String, String> headers, Cancellation exchange) throws McpException {
        String method = message.get("method").text();
        if (method.equals("initialize")) {
            session = "";
        }
        Request.Builder request = inSession(link.post(link.url(), message));
        if (isModern()) {
            RequestHeaders.standard(message).forEach(request::header);
            headers.forEach(request::header);
        }
        if (!method.isEmpty() && message.get("id").isPresent()) {
            Threads.start("mcp request", () -> listener().failed(message.get("id"), ask(request.build(), exchange)));
        } else if (!isModern()) { // there, closing a request's stream is what cancels it
            link.deliver(request.build(), DELIVERY_TIME);
        }
    }

    @Override
    public void listen() {
        listening.cancel();
        Cancellation stop = new Cancellation();
        Cancellation opened = new Cancellation();
        listening = stop;
        Threads.start("mcp stream", () -> {
            reconnect(new Position(), stop, opened::cancel);
            opened.cancel();
        });
        opened.sleep(TIME_TO_OPEN_STREAM); // some servers send no headers until they have an event
    }

    @Override
    public void close() {
        listening.cancel();
        try {
            if (!session.isEmpty()) {
                link.deliver(inSession(link.get()).delete().build(), FAREWELL_TIME);
            }
        } catch (McpException e) {
            // A server need not let its sessions be ended.
        }
        link.closed().cancel();
    }

    /** Returns what went wrong, which matters only if the reply has not come. */
    private McpException ask(Request request, Cancellation exchange) {
        Position position = new Position();
        McpException failure = new McpException(phrase("It closed the connection without a reply."));
        try {
            link.exchange(request, exchange, response -> read(response, position));
        } catch (McpException e) {
            failure = e;
        }
        boolean resumable = !isModern()
                && !position.eventId.isEmpty()
                && !failure.explanation().equals(TOO_LARGE);
        if (resumable && exchange.sleep(position.retry)) {
            reconnect(position, exchange, () -> {});
        }
        return failure;
    }

    /** Keeps a GET stream open until {@code stop}, or until the server turns it down. */
    private void reconnect(Position position, Cancellation stop, Runnable onOpen) {
        int failures = 0;
        do {
            Request.Builder request = inSession(link.get());
            if (RequestHeaders.isPlain(position.eventId)) {
                request.header("Last-Event-ID", position.eventId);
            }
            try {
                link.exchange(request.build(), stop, response -> {
                    onOpen.run();
                    if (!isEventStream(response)) {
                        throw new McpException(McpException.Kind.REJECTED, phrase("It offers no stream."), Json.ABSENT);
                    }
                    read(response, position);
                });
                failures = 0;
            } catch (McpException e) {
                failures = e.kind() == McpException.Kind.OTHER ? failures + 1 : MAX_FAILED_RECONNECTS;
            }
        } while (failures < MAX_FAILED_RECONNECTS
                && stop.sleep(position.retry.plus(USUAL_RETRY.multipliedBy(failures + 1L))));
    }

    private void read(Response response, Position position) throws IOException, McpException {
        String given = Objects.requireNonNullElse(response.header(SESSION_HEADER), "");
        if (session.isEmpty() && !isModern() && RequestHeaders.isPlain(given)) {
            session = given;
        }
        if (!isEventStream(response)) {
            byte[] body = response.body().byteStream().readNBytes(MAX_MESSAGE_BYTES + 1);
            if (body.length > MAX_MESSAGE_BYTES) {
                throw new McpException(TOO_LARGE);
            }
            listener().received(new String(body, UTF_8));
            throw new McpException(
                    McpException.Kind.REJECTED, phrase("Its answer is not MCP. Check its \"url\"."), Json.ABSENT);
        }
        SseReader events = HttpLink.events(response);
        try {
            for (String data = events.next(); data != null; data = events.next()) {
                listener().received(data);
            }
        } finally {
            position.eventId = events.lastId().isEmpty() ? position.eventId : events.lastId();
            position.retry = events.retry().orElse(position.retry);
        }
    }

    private static boolean isEventStream(Response response) {
        return String.valueOf(response.header("Content-Type"))
                .toLowerCase(Locale.ROOT)
                .startsWith(HttpLink.EVENT_STREAM);
    }

    private Request.Builder inSession(Request.Builder request) {
        if (!revision.isEmpty()) {
            request.header("MCP-Protocol-Version", revision);
        }
        return session.isEmpty() ? request : request.header(SESSION_HEADER, session);
    }

    private boolean isModern() {
        return revision.equals(Client.MODERN);
    }

    private Listener listener() {
        return Objects.requireNonNull(listener);
    }
}
