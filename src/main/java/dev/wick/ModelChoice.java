package dev.wick;

import dev.wick.agent.ConfiguredModels;
import dev.wick.agent.Models;
import dev.wick.config.Backend;
import dev.wick.config.Backends;
import dev.wick.config.ConfigException;
import dev.wick.config.ModelTable;
import dev.wick.config.Settings;
import dev.wick.os.Environment;
import dev.wick.protocol.Event;
import dev.wick.provider.Providers;
import java.util.Optional;

/** Picks a session's backend and model: from the flags, else as the session left them, else from settings and keys. */
record ModelChoice(Options options, Settings settings, Backends backends, ModelTable table, Providers providers) {
    static ModelChoice of(Options options, Settings settings, Environment environment) throws ConfigException {
        ModelTable table = new ModelTable(settings);
        return new ModelChoice(
                options,
                settings,
                new Backends(settings, environment),
                table,
                new Providers(table, options.thinking(), environment, settings.stallTime()));
    }

    Backend backend() throws ConfigException {
        String apiBase = options.text(Flag.API_BASE, "");
        String name = options.has(Flag.BACKEND)
                ? options.text(Flag.BACKEND, "")
                : backends.defaultName(apiBase)
                        .orElseThrow(
                                () -> new ConfigException(
                                        "No model is set up. Set ANTHROPIC_API_KEY, DEEPSEEK_API_KEY or OPENAI_API_KEY,\ngive a local server with --api-base, or run wick --setup."));
        return backends.resolve(name, apiBase);
    }

    /** The configured model belongs to the configured backend, so it does not follow --backend to another. */
    String model(Backend backend) {
        boolean fits =
                settings.text("backend").isEmpty() || settings.text("backend").equals(backend.name());
        return options.text(Flag.MODEL, fits ? settings.text("model") : "");
    }

    Models models(Optional<Event.ModelSelected> inSession) throws ConfigException {
        if (inSession.isPresent() && !options.namesModel()) {
            try {
                return models(
                        backends.resolve(inSession.get().backend(), ""),
                        inSession.get().model());
            } catch (ConfigException unavailable) {
                // Its key or its entry in the settings has gone. The status line shows what is used instead.
            }
        }
        Backend backend = backend();
        return models(backend, model(backend));
    }

    private Models models(Backend backend, String model) {
        return new ConfiguredModels(backend, model, settings, backends, table, providers);
    }
}
