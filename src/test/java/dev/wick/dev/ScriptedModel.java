package dev.wick.dev;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.wick.base.Threads;
import dev.wick.testing.Await;
import dev.wick.testing.Script;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A model server for benchmarks. It keeps no request, so it can take thousands of large ones. */
final class ScriptedModel implements AutoCloseable {
    private final HttpServer server;

    /** When each request had arrived whole, and when its reply had been sent, in nanoseconds. */
    final List<Long> arrivals = Collections.synchronizedList(new ArrayList<>());

    final List<Long> replies = Collections.synchronizedList(new ArrayList<>());

    /** The pause after each 2 KB of a reply's stream. */
    volatile long pauseMillis;

    ScriptedModel(Function<byte[], Script> script) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(work -> Threads.start("scripted model", work));
        server.createContext("/", exchange -> {
            try (exchange) {
                byte[] request = exchange.getRequestBody().readAllBytes();
                if (!exchange.getRequestMethod().equals("POST")) {
                    exchange.sendResponseHeaders(404, -1);
                    return;
                }
                arrivals.add(System.nanoTime());
                byte[] stream = script.apply(request).stream(
                                exchange.getRequestURI().getPath())
                        .replaceAll("\"(prompt|input)_tokens\":100", "\"$1_tokens\":" + request.length / 4)
                        .getBytes(UTF_8);
                exchange.getResponseHeaders().add("Content-Type", "text/event-stream");
                exchange.sendResponseHeaders(200, 0);
                for (int at = 0; at < stream.length; at += 2048) {
                    exchange.getResponseBody().write(stream, at, Math.min(2048, stream.length - at));
                    exchange.getResponseBody().flush();
                    Await.pause(pauseMillis);
                }
                replies.add(System.nanoTime());
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
    }

    /** The median time from a reply to the next request, over the last steps. */
    double stepMillis(int last) {
        int end = arrivals.size();
        return IntStream.range(end - last, end)
                .mapToDouble(step -> (arrivals.get(step) - replies.get(step - 1)) / 1e6)
                .sorted()
                .toArray()[last / 2];
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
