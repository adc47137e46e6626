package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;

import dev.wick.app.ModelChoice;
import dev.wick.app.SessionSpec;
import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.Backend;
import dev.wick.config.Backends;
import dev.wick.config.ConfigException;
import dev.wick.config.Languages;
import dev.wick.config.SavedFile;
import dev.wick.config.Settings;
import dev.wick.front.tui.setup.LanguageScreen;
import dev.wick.front.tui.setup.SetupScreen;
import dev.wick.front.tui.term.Terminal;
import dev.wick.os.Environment;
import dev.wick.provider.ProviderException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Shows the set-up screen when no backend is known, and stores what the user chooses. */
final class FirstRun {
    private FirstRun() {}

    static boolean isNeeded(Options options, Settings settings, Environment environment) throws ConfigException {
        return options.other.setup
                || (options.model.backend == null
                        && new Backends(settings, environment)
                                .defaultName(Objects.requireNonNullElse(options.model.apiBase, ""))
                                .isEmpty());
    }

    /** Asks for the language and saves it, unless the settings or the locale name one. Returns false if the user left. */
    static boolean settleLanguage(Terminal terminal, Settings settings, Environment environment)
            throws ConfigException, InterruptedException {
        if (!Languages.isUnknown(settings, environment)) {
            return true;
        }
        Optional<Catalogue> language = new LanguageScreen(terminal).run();
        if (language.isPresent()) {
            SavedFile.choices(environment)
                    .update(Json.object(Languages.SETTING, language.get().code()));
        }
        return language.isPresent();
    }

    /** Empty if the user left. */
    static Optional<SetupScreen.Choice> ask(
            Terminal terminal, Options options, Settings settings, Environment environment)
            throws ConfigException, InterruptedException {
        SavedFile credentials = SavedFile.credentials(environment);
        Optional<SetupScreen.Choice> choice = new SetupScreen(
                        terminal,
                        environment.abbreviate(credentials.path()),
                        (entered, cancellation) -> entered.backend().equals(SetupScreen.LOCAL)
                                ? modelsAt(entered.value(), settings, environment, cancellation)
                                : tryKey(entered, options, settings, environment, cancellation))
                .run();
        if (choice.isEmpty() || choice.get().backend().equals(SetupScreen.DEMO)) {
            return choice;
        }
        String backend = choice.get().backend();
        Json chosen = Json.object("backend", backend);
        if (backend.equals(SetupScreen.LOCAL)) {
            chosen = chosen.with(
                    "backends",
                    Json.object(
                            backend,
                            Json.object(
                                    "apiBase",
                                    choice.get().value(),
                                    "model",
                                    choice.get().model())));
        } else {
            credentials.update(
                    Json.object("keys", Json.object(backend, choice.get().value())));
        }
        Json changes = chosen;
        // An address or a model that /model saved for this backend is not what the user sets up now.
        SavedFile.choices(environment).change(old -> {
            Json others = old.get("backends").isPresent()
                    ? old.with("backends", old.get("backends").with(backend, null))
                    : old;
            return others.overlaidBy(changes);
        });
        return choice;
    }

    private static List<String> modelsAt(
            String address, Settings settings, Environment environment, Cancellation cancellation)
            throws ConfigException {
        ModelChoice choice = ModelChoice.of(
                SessionSpec.Model.DEFAULT, settings.withBackend(SetupScreen.LOCAL, address), environment);
        try {
            return choice.providers().list(choice.backends().resolve(SetupScreen.LOCAL, address), cancellation);
        } catch (ProviderException e) {
            throw new ConfigException(e.explanation());
        }
    }

    /** Only a refusal counts against a key. A service that is out of reach says nothing about it. */
    private static List<String> tryKey(
            SetupScreen.Choice entered,
            Options options,
            Settings settings,
            Environment environment,
            Cancellation cancellation)
            throws ConfigException {
        ModelChoice choice = ModelChoice.of(SessionSpec.Model.DEFAULT, settings, environment);
        String address = entered.backend().equals(options.model.backend)
                ? Objects.requireNonNullElse(options.model.apiBase, "")
                : "";
        Backend backend = choice.backends()
                .withOnlyKey(entered.backend(), entered.value())
                .resolve(entered.backend(), address);
        Optional<Phrase> refusal =
                backend.key().flatMap(key -> choice.providers().refusalOfKey(backend, cancellation));
        if (refusal.isPresent()) {
            throw new ConfigException(
                    Phrase.sentences(refusal.get().firstLine(), phrase("Check the key, and enter it again.")));
        }
        return List.of("");
    }
}
