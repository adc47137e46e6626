package dev.wick.app;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.model.ConfiguredModels;
import dev.wick.agent.model.Models;
import dev.wick.base.Phrase;
import dev.wick.config.Backend;
import dev.wick.config.Backends;
import dev.wick.config.ConfigException;
import dev.wick.config.ModelTable;
import dev.wick.config.Settings;
import dev.wick.config.Thinking;
import dev.wick.os.Environment;
import dev.wick.protocol.Event;
import dev.wick.provider.http.Providers;
import dev.wick.session.Conversation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Picks a session's backend and model. A stored conversation moves to another server only when the user asks. */
public record ModelChoice(
        SessionSpec.Model wanted, Settings settings, Backends backends, ModelTable table, Providers providers) {
    public static ModelChoice of(SessionSpec.Model wanted, Settings settings, Environment environment)
            throws ConfigException {
        ModelTable table = new ModelTable(settings);
        return new ModelChoice(
                wanted,
                settings,
                new Backends(settings, environment),
                table,
                new Providers(table, wanted.thinking(), settings.forNetwork(environment), settings.stallTime()));
    }

    public Backend backend() throws ConfigException {
        String apiBase = wanted.apiBase().orElse("");
        Optional<String> named = wanted.backend().isPresent() ? wanted.backend() : backends.defaultName(apiBase);
        String name = named.orElseThrow(
                () -> new ConfigException.NoKey(
                        phrase(
                                "No model is set up. Set ANTHROPIC_API_KEY, DEEPSEEK_API_KEY or OPENAI_API_KEY,\ngive a local server with --api-base, or run wick --setup.")));
        return backends.resolve(name, apiBase);
    }

    /** The configured model belongs to the configured backend, so it does not follow --backend to another. */
    public String model(Backend backend) {
        String configured = settings.backend();
        boolean fits = configured.isEmpty()
                || List.of(configured, backends.standInFor(configured)).contains(backend.name());
        return wanted.id().orElse(fits ? settings.model() : "");
    }

    /**
     * For a conversation that may be empty or stored.
     *
     * @param overrides whether the user's choice was about this session, rather than another that was open first
     * @param notices is told where the conversation goes on, if that may be a surprise
     */
    Models forStored(Conversation stored, boolean overrides, Consumer<Phrase> notices) throws ConfigException {
        if (stored.model().isEmpty()) {
            Backend backend = backend();
            return models(backend, model(backend), wanted.thinking(), Map.of());
        }
        Event.ModelSelected last = stored.model().get();
        Optional<Thinking> thinking = overrides
                ? wanted.thinking().or(() -> Thinking.of(last))
                : Thinking.of(last).or(wanted::thinking);
        boolean obeys = overrides || last.apiBase().isEmpty();
        if (obeys && wantsAnotherServer(last)) {
            Backend backend = backend();
            return models(backend, model(backend), thinking, stored.addresses());
        }
        Backend backend = serverOf(last, notices);
        return models(backend, obeys ? wanted.id().orElse(last.model()) : last.model(), thinking, stored.addresses());
    }

    /** For a new conversation that goes on with the model of another. */
    Models like(Event.ModelSelected last) throws ConfigException {
        return models(backends.resolve(last.backend(), last.apiBase()), last.model(), Thinking.of(last), Map.of());
    }

    private boolean wantsAnotherServer(Event.ModelSelected last) throws ConfigException {
        if (wanted.backend().isPresent() && !backend().name().equals(last.backend())) {
            return true;
        }
        if (last.apiBase().isEmpty()) {
            return wanted.backend().isPresent() || wanted.apiBase().isPresent();
        }
        return wanted.apiBase().isPresent()
                && !(backends.names().contains(last.backend())
                        && backends.resolve(last.backend(), wanted.apiBase().get())
                                .apiBase()
                                .equals(last.apiBase()));
    }

    private Backend serverOf(Event.ModelSelected last, Consumer<Phrase> notices) throws ConfigException {
        Backend backend;
        try {
            backend = backends.resolve(last.backend(), last.apiBase());
        } catch (ConfigException e) {
            throw new ConfigException(phrase(
                    "This session uses the backend {0}. {1}\nTo move the conversation to another server, resume it with --backend or --api-base.",
                    last.backend(), e.explanation()));
        }
        if (!last.apiBase().isEmpty()) {
            if (wanted.apiBase().isEmpty() && !backend.apiBase().equals(backends.usualAddress(backend))) {
                notices.accept(
                        phrase("This session stays with its server, {0}. --api-base moves it.", backend.apiBase()));
            }
        } else if (backends.isDefaultVendor(backend) && !table.isListed(last.model())) {
            throw new ConfigException(phrase(
                    "This session was saved without its server's address, and its model {0} may not be from {1}.\nResume it with --api-base and the address that it had, or with --backend {2} to send it there.",
                    last.model(), backend.apiBase(), backend.name()));
        } else {
            notices.accept(phrase(
                    "This session was saved without its server's address. It goes on at {0}.", backend.apiBase()));
        }
        return backend;
    }

    private Models models(Backend backend, String model, Optional<Thinking> thinking, Map<String, String> addresses) {
        Settings chosen = wanted.fallback().isEmpty() ? settings : settings.with("fallback", wanted.fallback());
        return new ConfiguredModels(backend, model, addresses, chosen, backends, table, providers.thinking(thinking));
    }
}
