package dev.wick.provider.http;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.config.Backend;
import dev.wick.config.ModelInfo;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks a server for the context window that it really gives a model, in the ways that {@code servers.json} lists. */
final class WindowProbe {
    static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final String OTHER = "other";

    private final Json servers = Resources.json("servers.json");
    private final Backend backend;
    private final String model;
    private final Connection connection;
    /** A key of the servers; null until the list of models has shown which. */
    private volatile @Nullable String kind;

    WindowProbe(Backend backend, ModelInfo model, Connection connection) {
        this.backend = backend;
        this.model = model.id();
        this.connection = connection;
        boolean isGeneral = backend.protocol() == Backend.Protocol.OPENAI
                && Set.of(Backend.Dialect.STANDARD, Backend.Dialect.TEMPLATE, Backend.Dialect.OPENROUTER)
                        .contains(backend.dialect());
        boolean mayDiffer = model.windowSource() == ModelInfo.Source.GUESS
                || backend.apiBase().startsWith("http:");
        if (servers.get(backend.name()).isPresent() && !backend.name().equals(OTHER)) {
            kind = backend.name();
        } else if (!isGeneral || !mayDiffer) {
            kind = OTHER;
        }
    }

    /**
     * The window in tokens, or 0 if the server does not tell it now. A known kind of server is asked each time, since
     * it may have loaded the model since, or been restarted with a larger window. Any other is asked once.
     */
    long ask(Cancellation cancellation) {
        long listed = 0;
        if (kind == null) {
            Json entry = entryIn(get(servers.get(OTHER), cancellation), servers.get(OTHER));
            listed = windowIn(entry, servers.get(OTHER));
            if (cancellation.isCancelled()) {
                return 0;
            }
            kind = servers.fields().keySet().stream()
                    .filter(name -> entry.get("owned_by").isText()
                            && entry.get("owned_by").equals(servers.get(name).get("owner")))
                    .findFirst()
                    .orElse(OTHER);
        }
        if (OTHER.equals(kind)) {
            return listed;
        }
        Json server = server();
        Json answer = get(server, cancellation);
        if (answer.isPresent()
                && server.get("load").isText()
                && !entryIn(answer, server).isPresent()) {
            connection.lookUp(
                    root() + server.get("load").text(),
                    Json.object("model", model),
                    connection.stallTime(),
                    cancellation);
            answer = get(server, cancellation);
        }
        long window = windowIn(entryIn(answer, server), server);
        if (window == 0
                && listed == 0
                && !answer.isPresent()
                && server.get("path").isText()) { // a proxy may pass on only /v1
            return windowIn(entryIn(get(servers.get(OTHER), cancellation), servers.get(OTHER)), servers.get(OTHER));
        }
        return window > 0 ? window : listed;
    }

    /** Whether the server drops the start of a prompt that is too long, and says nothing. */
    boolean trimsSilently() {
        return server().get("trims").asBoolean(false);
    }

    /** How to make the window larger. */
    Phrase advice() {
        return Phrase.fromData(server().get("advice"));
    }

    private Json server() {
        return servers.get(Objects.requireNonNullElse(kind, OTHER));
    }

    private String root() {
        return backend.apiBase().replaceFirst("/v1$", "");
    }

    private Json get(Json server, Cancellation cancellation) {
        String path = server.get("path").text().replace("{model}", URLEncoder.encode(model, StandardCharsets.UTF_8));
        return connection.lookUp(
                path.isEmpty() ? backend.apiBase() + "/models" : root() + path, Json.ABSENT, PATIENCE, cancellation);
    }

    private Json entryIn(Json answer, Json server) {
        if (!server.get("list").isText()) {
            return answer;
        }
        List<Json> entries = answer.get(server.get("list").text()).items();
        for (Json entry : entries) {
            for (Json field : server.get("ids").items()) {
                String id = at(entry, field.text()).text();
                if (id.equalsIgnoreCase(model) || id.equalsIgnoreCase(model + ":latest")) {
                    return entry;
                }
            }
        }
        // llama.cpp answers to any name with its one model.
        return entries.size() == 1 && entries.get(0).get("meta").isPresent() ? entries.get(0) : Json.ABSENT;
    }

    private static long windowIn(Json entry, Json server) {
        return server.get("window").items().stream()
                .mapToLong(path -> at(entry, path.text()).asLong(0))
                .filter(tokens -> tokens > 0 && tokens <= Integer.MAX_VALUE)
                .findFirst()
                .orElse(0);
    }

    /** Follows a path of field names, through the first item of any list. */
    private static Json at(Json value, String path) {
        Json found = value;
        for (String name : path.split("\\.", -1)) {
            found = (found.isArray() ? found.first() : found).get(name);
        }
        return found;
    }
}
