package dev.wick.provider.http;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.ApiKey;
import dev.wick.config.Backend;
import dev.wick.config.ModelTable;
import dev.wick.config.Settings;
import dev.wick.os.Environment;
import dev.wick.protocol.Message;
import dev.wick.provider.Prompt;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import dev.wick.provider.Reply;
import dev.wick.provider.StreamListener;
import dev.wick.testing.ModelServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A provider for one loopback server, with retries that hardly wait. */
final class Endpoint implements StreamListener, AutoCloseable {
    static final String KEY = "sk-secret-0123456789";
    static final Prompt PROMPT = new Prompt("system", List.of(), List.of(Message.User.of("go")));

    final ModelServer server = new ModelServer();
    final List<String> retries = new ArrayList<>();
    final Cancellation cancellation = new Cancellation();
    Duration stallTime = Duration.ofSeconds(30);
    Json models = Json.ABSENT;
    Runnable onText = () -> {};

    Backend backend(Backend.Protocol protocol) {
        return new Backend(
                "box",
                protocol,
                Backend.Dialect.STANDARD,
                server.url() + "/v1",
                "",
                Map.of(),
                Optional.of(new ApiKey(KEY, "BOX_KEY", false)),
                "BOX_KEY",
                "",
                "",
                false);
    }

    Provider provider(Backend.Protocol protocol, String model) throws ProviderException {
        Backend backend = backend(protocol);
        return new HttpProvider(
                backend,
                new ModelTable(new Settings(Json.object("models", models), List.of())).find(backend, model),
                Optional.empty(),
                new Connection(backend, new Environment(Map.of()), stallTime),
                new Backoff(Duration.ofMillis(1)));
    }

    Reply ask(Backend.Protocol protocol) throws ProviderException {
        return provider(protocol, "m").complete(PROMPT, this, cancellation);
    }

    ProviderException failure(Backend.Protocol protocol) {
        return catchThrowableOfType(ProviderException.class, () -> ask(protocol));
    }

    @Override
    public void text(String delta) {
        onText.run();
    }

    @Override
    public void retrying(Phrase notice) {
        retries.add(notice.english());
    }

    @Override
    public void close() {
        server.close();
    }
}
