package dev.wick.agent.model;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.config.Backend;
import dev.wick.config.Backends;
import dev.wick.config.ConfigException;
import dev.wick.config.Effort;
import dev.wick.config.ModelInfo;
import dev.wick.config.ModelTable;
import dev.wick.config.Settings;
import dev.wick.config.Thinking;
import dev.wick.knowledge.AgentRole;
import dev.wick.protocol.ClaudeCode;
import dev.wick.protocol.Event;
import dev.wick.protocol.Report;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import dev.wick.provider.http.Providers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/** The models that the flags and settings name. */
public final class ConfiguredModels implements Models {
    /** {@code model} is "" if the server must be asked. */
    private record Choice(Backend backend, String model, Optional<Thinking> thinking, boolean thinksHard) {}

    private final Settings settings;
    private final Backends backends;
    private final ModelTable table;
    private final Providers providers;
    /** By backend. Each keeps its address in this session when the user switches away and back. */
    private final Map<String, String> addresses;

    private final Map<Choice, Provider> opened = new ConcurrentHashMap<>();
    /** Backends that were found at their other address. */
    private final Map<Backend, Backend> moved = new ConcurrentHashMap<>();

    private volatile Choice current;

    public ConfiguredModels(
            Backend backend,
            String model,
            Map<String, String> earlierAddresses,
            Settings settings,
            Backends backends,
            ModelTable table,
            Providers providers) {
        this.settings = settings;
        this.backends = backends;
        this.table = table;
        this.providers = providers;
        this.addresses = new ConcurrentHashMap<>(earlierAddresses);
        this.addresses.put(backend.name(), backend.apiBase());
        this.current =
                new Choice(backend, model.isEmpty() ? backend.defaultModel() : model, providers.thinking(), false);
    }

    @Override
    public Event.ModelSelected selected() {
        return describe(current);
    }

    private Event.ModelSelected describe(Choice choice) {
        ModelInfo model = infoOf(choice);
        return new Event.ModelSelected(
                choice.backend().name(),
                located(choice).apiBase(),
                model.id(),
                model.contextWindow(),
                choice.thinking().map(thinking -> thinking.effort().word()).orElse(""),
                choice.thinking().map(Thinking::ownBudget).orElse(0L));
    }

    private ModelInfo infoOf(Choice choice) {
        Provider provider = opened.get(choice);
        return provider == null ? table.find(choice.backend(), choice.model()) : provider.model();
    }

    private Backend located(Choice choice) {
        return moved.getOrDefault(choice.backend(), choice.backend());
    }

    @Override
    public Provider main(Cancellation cancellation) throws ProviderException {
        return open(current, cancellation);
    }

    @Override
    public Provider summarizer(Cancellation cancellation) throws ProviderException {
        try {
            return open(
                    settings.role("summarizer").isEmpty() ? current : parse(settings.role("summarizer")), cancellation);
        } catch (ConfigException e) {
            throw new ProviderException(ProviderException.Kind.LASTING, e.explanation());
        }
    }

    /** From the settings, else from the role's file, else the backend's default for the role, else the main model. */
    @Override
    public Models forRole(AgentRole role) throws ConfigException {
        Choice chosen;
        Json roleOfSize = ClaudeCode.table("models").get(sizeIn(role.model()));
        if (!settings.role(role.name()).isEmpty() || role.model().isEmpty()) {
            chosen = configured(role.name());
        } else if (roleOfSize.isPresent()) {
            chosen = configured(roleOfSize.text());
        } else {
            chosen = parse(role.model());
        }
        return new OfRole(this, new Choice(chosen.backend(), chosen.model(), chosen.thinking(), role.thinksHard()));
    }

    @Override
    public List<Models> fallbacks(Consumer<Phrase> problems) {
        List<Models> usable = new ArrayList<>();
        for (String name : settings.fallback()) {
            try {
                usable.add(new Fallback(this, parse(name)));
            } catch (ConfigException e) {
                problems.accept(phrase("{0} cannot take over. {1}", name, e.explanation()));
            }
        }
        return usable;
    }

    /** Role files written for Claude name a size of model. At another vendor, a whole id of Claude's means its size too. */
    private String sizeIn(String model) {
        String name = model.toLowerCase(Locale.ROOT).replaceFirst("\\[1m]$", "");
        String vendorsOwn = backends.modelForRole(current.backend(), "planner");
        boolean isOtherVendor = !vendorsOwn.isEmpty() && !(vendorsOwn + current.model()).contains("claude");
        return isOtherVendor ? name.replaceFirst("^claude-[\\d.-]*([a-z]+).*", "$1") : name;
    }

    private Choice configured(String role) throws ConfigException {
        String name =
                settings.role(role).isEmpty() ? backends.modelForRole(current.backend(), role) : settings.role(role);
        return name.isEmpty() ? current : parse(name);
    }

    @Override
    public void select(String name) throws ConfigException {
        current = parse(name);
    }

    @Override
    public Phrase think(Optional<Thinking> thinking) {
        ModelInfo model = infoOf(current);
        current = new Choice(located(current), model.id(), thinking, false);
        if (thinking.isEmpty()) {
            return phrase("The effort is left to the model.");
        }
        Effort effort = thinking.get().effort();
        Effort nearest = effort.nearestOf(model.efforts());
        Phrase notice = phrase("Effort: {0}.", effort.word());
        if (model.thinking() == ModelInfo.Control.NONE) {
            return Phrase.sentences(notice, phrase("It has no effect on {0}, which does not think.", model.id()));
        }
        if (nearest == effort || (effort == Effort.OFF && model.canStopThinking())) {
            return notice;
        }
        return Phrase.sentences(notice, phrase("The nearest that {0} takes is {1}.", model.id(), nearest.word()));
    }

    @Override
    public Phrase save(Path workspace) throws ConfigException {
        return backends.saveAsDefault(located(current), selected().model(), workspace);
    }

    /**
     * The models that the present server lists, then the other backends that can be used: the usual model of each that has a
     * key, and the models of each server of the user's that needs none and answers. No other vendor is contacted.
     */
    @Override
    public Report.Models available(Cancellation cancellation) {
        Backend present = located(current);
        Set<String> names =
                new LinkedHashSet<>(List.of(present.name() + ":" + selected().model()));
        Map<String, List<String>> others = new ConcurrentSkipListMap<>();
        List<Phrase> failures = new ArrayList<>();
        List<Runnable> lookUps = new ArrayList<>();
        lookUps.add(() -> {
            try {
                providers.list(present, cancellation).forEach(id -> names.add(present.name() + ":" + id));
            } catch (ProviderException e) {
                failures.add(e.explanation());
            }
        });
        for (String name : backends.names()) {
            if (!name.equals(present.name())) {
                lookUps.add(() -> others.put(name, usableModels(name, cancellation)));
            }
        }
        Threads.runAll("list models", lookUps);
        others.forEach((name, ids) -> ids.forEach(id -> names.add(name + ":" + id)));
        return new Report.Models(List.copyOf(names), Phrase.join("\n", failures));
    }

    private List<String> usableModels(String name, Cancellation cancellation) {
        try {
            Backend backend = backend(name);
            if (backend.key().isPresent()) {
                return List.of(backend.defaultModel());
            }
            boolean isTheUsers = addresses.containsKey(name) || settings.hasBackend(name);
            return isTheUsers ? providers.listIfUp(backend, cancellation) : List.of();
        } catch (ConfigException | ProviderException unusable) {
            return List.of();
        }
    }

    /** Model ids may hold colons too, as in "qwen3:8b", so only a backend's name counts as a prefix. */
    private Choice parse(String name) throws ConfigException {
        String[] parts = name.split(":", 2);
        if (!backends.names().contains(parts[0])) {
            return choice(current.backend(), name);
        }
        return choice(backend(parts[0]), parts.length > 1 ? parts[1] : "");
    }

    private Backend backend(String name) throws ConfigException {
        return backends.resolve(name, addresses.getOrDefault(name, ""));
    }

    private Choice choice(Backend backend, String model) {
        return new Choice(backend, model.isEmpty() ? backend.defaultModel() : model, current.thinking(), false);
    }

    private Provider open(Choice choice, Cancellation cancellation) throws ProviderException {
        Provider known = opened.get(choice);
        if (known != null) {
            return known;
        }
        Backend backend = providers.locate(choice.backend(), cancellation);
        if (!backend.equals(choice.backend())) {
            moved.put(choice.backend(), backend);
            addresses.put(backend.name(), backend.apiBase());
        }
        Provider provider =
                providers.thinking(choice.thinking()).open(backend, choice.model(), choice.thinksHard(), cancellation);
        return Objects.requireNonNullElse(opened.putIfAbsent(choice, provider), provider);
    }

    /** It writes its own summaries, since the usual model for those may be the one that is down. */
    private record Fallback(ConfiguredModels all, Choice choice) implements Models {
        @Override
        public Event.ModelSelected selected() {
            return all.describe(choice);
        }

        @Override
        public Provider main(Cancellation cancellation) throws ProviderException {
            return all.open(choice, cancellation);
        }
    }

    private record OfRole(ConfiguredModels all, Choice choice) implements Models {
        @Override
        public Event.ModelSelected selected() {
            return all.describe(choice);
        }

        @Override
        public Provider main(Cancellation cancellation) throws ProviderException {
            return all.open(choice, cancellation);
        }

        @Override
        public Provider summarizer(Cancellation cancellation) throws ProviderException {
            return all.summarizer(cancellation);
        }
    }
}
