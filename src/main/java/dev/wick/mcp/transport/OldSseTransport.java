package dev.wick.mcp.transport;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.net.SseReader;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** The HTTP+SSE transport of 2024: one stream brings every reply, and its first event says where to post. */
public final class OldSseTransport implements Transport {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final HttpLink link;
    private final Cancellation settled = new Cancellation();
    private volatile @Nullable HttpUrl endpoint;
    private volatile Phrase ending = phrase("It named no address to post to.");

    public OldSseTransport(HttpLink link) {
        this.link = link;
    }

    @Override
    public void open(Listener listener) {
        Threads.start("mcp stream", () -> {
            try {
                link.exchange(
                        link.get().build(), new Cancellation(), response -> read(HttpLink.events(response), listener));
            } catch (McpException e) {
                ending = e.explanation();
            }
            listener.ended(ending);
            settled.cancel();
        });
    }

    @Override
    public void send(Json message, Map<String, String> headers, Cancellation exchange) throws McpException {
        settled.sleep(PATIENCE);
        HttpUrl target = endpoint;
        if (target == null) {
            throw new McpException(ending);
        }
        link.deliver(link.post(target, message).build(), PATIENCE);
    }

    @Override
    public void close() {
        link.closed().cancel();
    }

    private void read(SseReader events, Listener listener) throws IOException, McpException {
        for (String data = events.next(); data != null; data = events.next()) {
            if (endpoint == null) {
                endpoint = link.resolve(data.strip());
                ending = phrase("It closed its stream.");
                settled.cancel();
            } else {
                listener.received(data);
            }
        }
    }
}
