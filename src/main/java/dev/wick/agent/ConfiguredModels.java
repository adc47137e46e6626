package dev.wick.agent;

import dev.wick.config.Backend;
import dev.wick.config.Backends;
import dev.wick.config.ConfigException;
import dev.wick.config.ModelInfo;
import dev.wick.config.ModelTable;
import dev.wick.config.Settings;
import dev.wick.protocol.Cancellation;
import dev.wick.protocol.Event;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import dev.wick.provider.Providers;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The models that the flags and settings name. */
public final class ConfiguredModels implements Models {
    /** {@code model} is "" if the server must be asked. */
    private record Choice(Backend backend, String model) {}

    private final Settings settings;
    private final Backends backends;
    private final ModelTable table;
    private final Providers providers;
    /** Keeps the address that --api-base gave it when the user switches away and back. */
    private final Backend initial;

    private final Map<Choice, Provider> opened = new ConcurrentHashMap<>();
    private volatile Choice current;

    public ConfiguredModels(
            Backend backend,
            String model,
            Settings settings,
            Backends backends,
            ModelTable table,
            Providers providers) {
        this.settings = settings;
        this.backends = backends;
        this.table = table;
        this.providers = providers;
        this.initial = backend;
        this.current = choice(backend, model);
    }

    @Override
    public Event.ModelSelected selected() {
        Choice choice = current;
        Provider provider = opened.get(choice);
        ModelInfo model = provider == null ? table.find(choice.model()) : provider.model();
        return new Event.ModelSelected(choice.backend().name(), model.id(), model.contextWindow());
    }

    @Override
    public Provider main(Cancellation cancellation) throws ProviderException {
        return open(current, cancellation);
    }

    @Override
    public Provider forRole(String role, Cancellation cancellation) throws ProviderException {
        try {
            return open(settings.role(role).isEmpty() ? current : parse(settings.role(role)), cancellation);
        } catch (ConfigException e) {
            throw new ProviderException(ProviderException.Kind.LASTING, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void select(String name) throws ConfigException {
        current = parse(name);
    }

    /** The listed models of each backend that has a key, and the backends that need none. */
    @Override
    public List<String> suggestions() {
        Set<String> names = new LinkedHashSet<>(
                List.of(current.backend().name() + ":" + selected().model()));
        for (String name : backends.names()) {
            try {
                String model = backend(name).defaultModel();
                names.add(name + ":" + model);
                if (model.contains("-")) {
                    table.idsStartingWith(model.substring(0, model.indexOf('-') + 1))
                            .forEach(id -> names.add(name + ":" + id));
                }
            } catch (ConfigException noKey) {
                // Not worth suggesting.
            }
        }
        return List.copyOf(names);
    }

    /** Model ids may hold colons too, as in "qwen3:8b", so only a backend's name counts as a prefix. */
    private Choice parse(String name) throws ConfigException {
        String[] parts = name.split(":", 2);
        return backends.names().contains(parts[0])
                ? choice(backend(parts[0]), parts.length > 1 ? parts[1] : "")
                : choice(current.backend(), name);
    }

    private Backend backend(String name) throws ConfigException {
        return name.equals(initial.name()) ? initial : backends.resolve(name, "");
    }

    private static Choice choice(Backend backend, String model) {
        return new Choice(backend, model.isEmpty() ? backend.defaultModel() : model);
    }

    private Provider open(Choice choice, Cancellation cancellation) throws ProviderException {
        Provider known = opened.get(choice);
        if (known != null) {
            return known;
        }
        Provider provider = providers.open(choice.backend(), choice.model(), cancellation);
        return Objects.requireNonNullElse(opened.putIfAbsent(choice, provider), provider);
    }
}
