package dev.wick.provider.http;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.Backend;
import dev.wick.config.Effort;
import dev.wick.config.ModelInfo;
import dev.wick.config.ModelTable;
import dev.wick.config.Thinking;
import dev.wick.net.HttpClients;
import dev.wick.os.Environment;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes providers, which share one connection pool per backend. */
public final class Providers {
    static final int MAX_LIST_BYTES = 8 << 20;

    private final ModelTable models;
    private final Optional<Thinking> thinking;
    private final Environment environment;
    private final Duration stallTime;
    private final Map<Backend, Connection> connections;

    public Providers(ModelTable models, Optional<Thinking> thinking, Environment environment, Duration stallTime) {
        this(models, thinking, environment, stallTime, new HashMap<>());
    }

    private Providers(
            ModelTable models,
            Optional<Thinking> thinking,
            Environment environment,
            Duration stallTime,
            Map<Backend, Connection> connections) {
        this.connections = connections;
        this.models = models;
        this.thinking = thinking;
        this.environment = environment;
        this.stallTime = stallTime;
    }

    public Optional<Thinking> thinking() {
        return thinking;
    }

    /** Makes providers that think otherwise, on the same connections. */
    public Providers thinking(Optional<Thinking> other) {
        return new Providers(models, other, environment, stallTime, connections);
    }

    /** If {@code model} is "", asks the server and takes the first that it lists. */
    public Provider open(Backend backend, String model, boolean thinksHard, Cancellation cancellation)
            throws ProviderException {
        ModelInfo info = models.find(backend, model.isEmpty() ? firstListed(backend, cancellation) : model);
        // An unknown model on a plain compatible server may refuse the parameter.
        boolean mayAsk = info.thinking() != ModelInfo.Control.UNKNOWN || backend.dialect() != Backend.Dialect.STANDARD;
        Optional<Thinking> hard = thinking.filter(wanted -> wanted.effort().compareTo(Effort.HIGH) > 0)
                .or(() -> Optional.of(Thinking.of(Effort.HIGH)));
        return new HttpProvider(
                backend, info, thinksHard && mayAsk ? hard : thinking, connection(backend), Backoff.STANDARD);
    }

    /** Returns {@code backend}, moved to its other address if only that one lists models. */
    public Backend locate(Backend backend, Cancellation cancellation) throws ProviderException {
        if (backend.otherApiBase().isEmpty() || listsModels(backend, cancellation)) {
            return backend;
        }
        return listsModels(backend.atOtherAddress(), cancellation) ? backend.atOtherAddress() : backend;
    }

    private boolean listsModels(Backend backend, Cancellation cancellation) throws ProviderException {
        return connection(backend)
                .lookUp(backend.apiBase() + "/models", Json.ABSENT, WindowProbe.PATIENCE, cancellation)
                .get("data")
                .isArray();
    }

    /** The ids of the models that the server offers. */
    public List<String> list(Backend backend, Cancellation cancellation) throws ProviderException {
        Json listing = connection(backend)
                .send(
                        "/models",
                        null,
                        new Diagnosis(backend, phrase("(none given)")),
                        cancellation,
                        new HeadAndTail(1024),
                        body -> listingIn(body, backend));
        return idsIn(listing);
    }

    /**
     * Why the service refuses the backend's key, if it does. A list of models may be public or missing, so this also asks for a reply
     * to no messages. A service checks the key first, and then has nothing to answer.
     */
    public Optional<Phrase> refusalOfKey(Backend backend, Cancellation cancellation) {
        try {
            list(backend, cancellation);
        } catch (ProviderException e) {
            if (e.kind() == ProviderException.Kind.KEY_REFUSED) {
                return Optional.of(e.explanation());
            }
        }
        try {
            new HttpProvider(
                            backend,
                            models.find(backend, backend.defaultModel()),
                            Optional.empty(),
                            connection(backend),
                            Backoff.STANDARD)
                    .sendNothing(cancellation);
            return Optional.empty();
        } catch (ProviderException e) {
            return e.kind() == ProviderException.Kind.KEY_REFUSED ? Optional.of(e.explanation()) : Optional.empty();
        }
    }

    /** Like {@link #list}, but empty if the server does not answer within a few seconds. */
    public List<String> listIfUp(Backend backend, Cancellation cancellation) throws ProviderException {
        return idsIn(connection(backend)
                .lookUp(backend.apiBase() + "/models", Json.ABSENT, WindowProbe.PATIENCE, cancellation));
    }

    private static List<String> idsIn(Json listing) {
        return listing.get("data").or(listing).items().stream()
                .map(entry -> entry.get("id").text())
                .filter(id -> !id.isEmpty())
                .toList();
    }

    private static Json listingIn(InputStream body, Backend backend) throws IOException, ProviderException {
        byte[] bytes = body.readNBytes(MAX_LIST_BYTES + 1);
        if (bytes.length > MAX_LIST_BYTES) {
            throw new ProviderException(
                    ProviderException.Kind.LASTING,
                    phrase(
                            "{0} sent a list of models of over {1} MB.\nName a model with --model.",
                            backend.apiBase(), MAX_LIST_BYTES >> 20));
        }
        return Json.parseOrAbsent(new String(bytes, UTF_8));
    }

    private String firstListed(Backend backend, Cancellation cancellation) throws ProviderException {
        return list(backend, cancellation).stream()
                .findFirst()
                .orElseThrow(() -> new ProviderException(
                        ProviderException.Kind.LASTING,
                        phrase(
                                "{0} lists no models.\nLoad one in the server, or name one with --model.",
                                backend.apiBase())));
    }

    private Connection connection(Backend backend) throws ProviderException {
        synchronized (connections) {
            Connection connection = connections.get(backend);
            if (connection == null) {
                connection = new Connection(backend, environment, stallTime);
                connections.put(backend, connection);
            }
            return connection;
        }
    }

    /** Does the slow part of a first request that needs no server, so that it can be done early. */
    public static void loadClient() {
        HttpClients.load();
    }
}
