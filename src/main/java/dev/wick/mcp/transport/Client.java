package dev.wick.mcp.transport;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Threads;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** One connection to a server, in whichever era it speaks: opened by a handshake, or stateless as of 2026-07-28. */
public final class Client implements AutoCloseable {
    static final String MODERN = "2026-07-28";

    private static final List<String> HANDSHAKE_REVISIONS =
            List.of("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05");
    private static final Json CAPABILITIES = Json.object("elicitation", Json.object("form", Json.object()));
    private static final Json IDENTITY = Json.object(
            "name",
            "wick",
            "version",
            Objects.requireNonNullElse(Client.class.getPackage().getImplementationVersion(), "0"));
    private static final String META = "io.modelcontextprotocol/";
    private static final int UNSUPPORTED_REVISION = -32022;
    private static final int MAX_PAGES = 1000;
    private static final int MAX_EMPTY_PAGES = 10;
    private static final int MAX_LIST_BYTES = 2 << 20;
    private static final int MAX_INPUT_ROUNDS = 10;
    private static final Duration SUBSCRIPTION_TIME = Duration.ofDays(1);
    private static final Duration RESUBSCRIBE_PAUSE = Duration.ofSeconds(5);

    private final Transport transport;
    private final Rpc rpc;
    private final Cancellation closed = new Cancellation();
    private volatile String revision = "";
    private volatile Json greeting = Json.ABSENT;

    public Client(Transport transport, Rpc.Watcher watcher) {
        this.transport = transport;
        this.rpc = new Rpc(transport, watcher);
    }

    /** On a pipe the handshake comes first: some older servers meet any other opening with silence. */
    public void connect() throws McpException {
        transport.open(rpc);
        if (!isHttp() || !discover()) {
            try {
                shakeHands();
            } catch (McpException e) {
                if (isHttp() || !e.isRefusal() || !discover()) {
                    throw e;
                }
            }
        }
        if (revision.equals(MODERN)) {
            subscribe();
        }
    }

    public String revision() {
        return revision;
    }

    public String log() {
        return transport.log();
    }

    public String instructions() {
        return greeting.get("instructions").text();
    }

    /** Takes "tools", "prompts" or "resources". */
    public boolean offers(String capability) {
        return greeting.get("capabilities").get(capability).isPresent();
    }

    /** Those that can be called. */
    public List<Json> tools() throws McpException {
        return list("tools/list", "tools", closed).stream()
                .filter(tool -> !tool.get("name").text().isEmpty())
                .filter(tool -> !tool.get("execution").get("taskSupport").text().equals("required"))
                .filter(tool -> !usesHeaders() || RequestHeaders.marksAreValid(tool.get("inputSchema")))
                .toList();
    }

    /** Some servers name a next page for ever, or one that they then refuse. The list ends where nothing new comes. */
    public List<Json> list(String method, String field, Cancellation cancellation) throws McpException {
        Set<Json> items = new LinkedHashSet<>();
        Set<Json> cursors = new HashSet<>();
        Json cursor = Json.ABSENT;
        long bytes = 0;
        for (int page = 0; page < MAX_PAGES && bytes <= MAX_LIST_BYTES; page++) {
            Json result;
            try {
                result = request(method, Json.object("cursor", cursor), Map.of(), Caller.quiet(cancellation));
            } catch (McpException e) {
                if (items.isEmpty() || !e.isRefusal()) {
                    throw e;
                }
                return List.copyOf(items);
            }
            List<Json> given = result.get(field).items();
            // A filter can leave a page empty, so a few of those are no end.
            boolean goesOn = items.addAll(given) || (given.isEmpty() && page < items.size() + MAX_EMPTY_PAGES);
            bytes += result.toString().length();
            cursor = result.get("nextCursor");
            if (!(goesOn && cursor.isPresent() && cursors.add(cursor)) && bytes <= MAX_LIST_BYTES) {
                return List.copyOf(items);
            }
        }
        throw new McpException(
                phrase("Its answer to {0} is over {1} pages or {2} MB long.", method, MAX_PAGES, MAX_LIST_BYTES >> 20));
    }

    /** {@code tool} is an item of {@link #tools}. */
    public Json call(Json tool, Json arguments, Caller caller) throws McpException {
        return request(
                "tools/call",
                Json.object("name", tool.get("name"), "arguments", arguments),
                usesHeaders() ? RequestHeaders.marked(tool.get("inputSchema"), arguments) : Map.of(),
                caller);
    }

    /** Repeats the request for as long as the server wants more input. */
    public Json request(String method, Json params, Map<String, String> headers, Caller caller) throws McpException {
        Json next = params;
        for (int round = 0; round < MAX_INPUT_ROUNDS; round++) {
            Json result = inLiveSession(method, next, headers, caller);
            if (!result.get("resultType").text().equals("input_required")) {
                return result;
            }
            next = params.with(
                    "inputResponses",
                    answers(result.get("inputRequests"), caller),
                    "requestState",
                    result.get("requestState"));
        }
        throw new McpException(phrase("It asked for more input {0} times.", MAX_INPUT_ROUNDS));
    }

    @Override
    public void close() {
        rpc.close();
        closed.cancel();
    }

    private static Json answers(Json requests, Caller caller) throws McpException {
        Json answers = Json.ABSENT;
        for (Map.Entry<String, Json> request : requests.fields().entrySet()) {
            String method = request.getValue().get("method").text();
            if (!method.equals("elicitation/create")) {
                throw new McpException(phrase("It needs {0}, which wick does not offer.", method));
            }
            answers = answers.with(
                    request.getKey(),
                    caller.elicit()
                            .map(ask -> ask.apply(request.getValue().get("params")))
                            .orElse(Rpc.NO_ANSWER));
        }
        return answers;
    }

    private Json inLiveSession(String method, Json params, Map<String, String> headers, Caller caller)
            throws McpException {
        try {
            return rpc.request(method, stamped(params), headers, caller);
        } catch (McpException e) {
            if (e.kind() != McpException.Kind.SESSION_EXPIRED) {
                throw e;
            }
            shakeHands();
            return rpc.request(method, params, headers, caller);
        }
    }

    private synchronized void shakeHands() throws McpException {
        speak("");
        Json result = rpc.request(
                "initialize",
                Json.object(
                        "protocolVersion",
                        HANDSHAKE_REVISIONS.get(0),
                        "capabilities",
                        CAPABILITIES,
                        "clientInfo",
                        IDENTITY),
                Map.of(),
                Caller.quiet(closed));
        if (!HANDSHAKE_REVISIONS.contains(result.get("protocolVersion").text())) {
            throw new McpException(phrase(
                    "It speaks revision {0} of MCP, which wick does not know. Upgrade wick or the server.",
                    result.get("protocolVersion")));
        }
        greeting = result;
        speak(result.get("protocolVersion").text());
        rpc.announce("notifications/initialized");
        transport.listen();
    }

    /** Returns whether the server is a modern one. Some older ones answer any method with an empty result. */
    private boolean discover() throws McpException {
        speak(MODERN);
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                greeting = rpc.request("server/discover", stamped(Json.object()), Map.of(), Caller.quiet(closed));
                return holdsModern(greeting.get("supportedVersions"));
            } catch (McpException e) {
                if (!e.isRefusal()) {
                    throw e;
                }
                if (e.error().get("code").asLong(0) != UNSUPPORTED_REVISION
                        || !holdsModern(e.error().get("data").get("supported"))) {
                    return false;
                }
            }
        }
        return false;
    }

    private void subscribe() {
        Json wanted = Json.object();
        for (String list : List.of("tools", "prompts")) {
            wanted = wanted.with(
                    list + "ListChanged",
                    greeting.get("capabilities").get(list).get("listChanged").asBoolean(false) ? true : null);
        }
        Json params = stamped(Json.object("notifications", wanted));
        if (!wanted.fields().isEmpty()) {
            Threads.start("mcp subscription", () -> keepSubscribed(params));
        }
    }

    private void keepSubscribed(Json params) {
        do {
            try {
                rpc.request("subscriptions/listen", params, Map.of(), Caller.quiet(closed, SUBSCRIPTION_TIME));
            } catch (McpException e) {
                if (e.isRefusal()) {
                    return;
                }
            }
        } while (closed.sleep(RESUBSCRIBE_PAUSE));
    }

    private Json stamped(Json params) {
        return !revision.equals(MODERN)
                ? params
                : params.with(
                        "_meta",
                        Json.object(
                                META + "protocolVersion",
                                MODERN,
                                META + "clientCapabilities",
                                CAPABILITIES,
                                META + "clientInfo",
                                IDENTITY));
    }

    private void speak(String chosen) {
        revision = chosen;
        transport.speak(chosen);
    }

    private boolean isHttp() {
        return transport instanceof StreamableHttp;
    }

    private boolean usesHeaders() {
        return isHttp() && revision.equals(MODERN);
    }

    private static boolean holdsModern(Json revisions) {
        return revisions.items(Json::text).contains(MODERN);
    }
}
