package dev.wick.testing;

import dev.wick.base.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;

/** A model server on loopback. It answers in order, and refuses any history that the real APIs would. */
public final class ModelServer implements AutoCloseable {
    private final MockWebServer server = new MockWebServer();
    private final Queue<Function<String, MockResponse>> answers = new ConcurrentLinkedQueue<>();
    private final List<RecordedRequest> requests = new CopyOnWriteArrayList<>();
    private final Map<String, Queue<Function<String, MockResponse>>> answersByTask = new ConcurrentHashMap<>();
    private final Map<String, Supplier<Json>> pages = new ConcurrentHashMap<>();
    /** If it is set, the list of models is given only for this key. */
    public volatile String keyForModels = "";

    private int chunkSize = 4096;

    public ModelServer() {
        this(null);
    }

    /** Speaks HTTPS if {@code tls} is not null. */
    public ModelServer(SSLSocketFactory tls) {
        server.setDispatcher(new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
                String path = request.getUrl().encodedPath();
                Supplier<Json> page = pages.get(path);
                if (page != null) {
                    return new MockResponse.Builder()
                            .body(page.get().toString())
                            .build();
                }
                if (path.endsWith("/models")
                        && !String.valueOf(request.getHeaders().get("Authorization"))
                                .endsWith(keyForModels)) {
                    return error(401, "wrong key").build();
                }
                if (path.endsWith("/models")) {
                    return new MockResponse.Builder()
                            .body("{\"data\":[{\"id\":\"first\"},{\"id\":\"second\"}]}")
                            .build();
                }
                if (request.getBody() == null || request.getMethod().equals("GET")) {
                    return error(404, "no such page").build();
                }
                Json body = Json.parseOrAbsent(request.getBody().utf8());
                if (body.get("messages").equals(Json.of(List.of()))) {
                    return error(400, "messages must not be empty").build();
                }
                requests.add(request);
                String fault = path.endsWith("/search") ? "" : Legality.faultIn(body);
                Function<String, MockResponse> answer =
                        answersByTask.getOrDefault(taskOf(body), answers).poll();
                return !fault.isEmpty() || answer == null
                        ? error(400, "the test server refuses: " + (answer == null ? "one request too many" : fault))
                                .build()
                        : answer.apply(path);
            }
        });
        try {
            if (tls != null) {
                server.useHttps(tls);
            }
            server.start(InetAddress.getByAddress("127.0.0.1", new byte[] {127, 0, 0, 1}), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static MockResponse.Builder error(int status, String message) {
        return new MockResponse.Builder()
                .code(status)
                .body(Json.object("error", Json.object("message", message)).toString());
    }

    public String url() {
        return server.url("/").scheme() + "://127.0.0.1:" + server.getPort();
    }

    /** Sends each byte of a stream as an HTTP chunk of its own, so that each read returns one. */
    public ModelServer splittingEveryByte() {
        chunkSize = 1;
        return this;
    }

    public ModelServer then(Script... scripts) {
        Stream.of(scripts)
                .forEach(script ->
                        answers.add(path -> streaming(script.stream(path)).build()));
        return this;
    }

    public ModelServer then(MockResponse.Builder response) {
        answers.add(path -> response.build());
        return this;
    }

    /** Answers for the Chat Completions conversation that starts with {@code task}, each once {@code gate} has returned. */
    public ModelServer forTask(String task, Runnable gate, Script... scripts) {
        Queue<Function<String, MockResponse>> queue =
                answersByTask.computeIfAbsent(task, key -> new ConcurrentLinkedQueue<>());
        Stream.of(scripts)
                .forEach(script -> queue.add(path -> {
                    gate.run();
                    return streaming(script.stream(path)).build();
                }));
        return this;
    }

    public ModelServer forTask(String task, Script... scripts) {
        return forTask(task, () -> {}, scripts);
    }

    public List<Json> requestsOf(String task) {
        return IntStream.range(0, count())
                .mapToObj(this::request)
                .filter(body -> taskOf(body).equals(task))
                .toList();
    }

    public static List<String> toolsIn(Json request) {
        return request.get("tools")
                .items(tool -> tool.get("function").get("name").text());
    }

    private static String taskOf(Json request) {
        return request.get("messages").items().stream()
                .filter(message -> message.get("role").text().equals("user"))
                .map(message -> message.get("content").text())
                .findFirst()
                .orElse("");
    }

    /** Answers every request for {@code path}, which is not counted as one to the model. */
    public ModelServer serving(String path, Supplier<Json> page) {
        pages.put(path, page);
        return this;
    }

    public ModelServer thenRaw(String stream) {
        return then(streaming(stream));
    }

    public MockResponse.Builder streaming(String stream) {
        return new MockResponse.Builder()
                .setHeader("Content-Type", "text/event-stream")
                .chunkedBody(stream, chunkSize);
    }

    public int count() {
        return requests.size();
    }

    public RecordedRequest recorded(int index) {
        return requests.get(index);
    }

    public Json request(int index) {
        return Json.parseOrAbsent(requests.get(index).getBody().utf8());
    }

    public Json last() {
        return request(count() - 1);
    }

    /** The user's first message in the last request, which must be a Chat Completions one. */
    public String task() {
        return last().get("messages").items().get(1).get("content").text();
    }

    /** The tool results in the last request, which must be a Chat Completions one. */
    public List<String> results() {
        return last().get("messages").items().stream()
                .filter(message -> message.get("role").text().equals("tool"))
                .map(message -> message.get("content").text())
                .toList();
    }

    @Override
    public void close() {
        server.close();
    }
}
