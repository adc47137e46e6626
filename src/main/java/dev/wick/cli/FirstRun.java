package dev.wick.cli;

import dev.wick.base.Json;
import dev.wick.config.Backends;
import dev.wick.config.ConfigException;
import dev.wick.config.SavedFile;
import dev.wick.config.Settings;
import dev.wick.front.tui.SetupScreen;
import dev.wick.front.tui.term.Terminal;
import dev.wick.os.Environment;
import java.util.Optional;

/** Shows the set-up screen when no backend is known, and stores what the user chooses. */
final class FirstRun {
    private FirstRun() {}

    static boolean isNeeded(Options options, Settings settings, Environment environment) throws ConfigException {
        return options.has(Flag.SETUP)
                || (!options.has(Flag.BACKEND)
                        && new Backends(settings, environment)
                                .defaultName(options.text(Flag.API_BASE, ""))
                                .isEmpty());
    }

    /** Empty if the user left. */
    static Optional<SetupScreen.Choice> ask(Terminal terminal, Environment environment)
            throws ConfigException, InterruptedException {
        SavedFile credentials = SavedFile.credentials(environment);
        Optional<SetupScreen.Choice> choice =
                new SetupScreen(terminal, environment.abbreviate(credentials.path())).run();
        if (choice.isEmpty() || choice.get().backend().equals(SetupScreen.DEMO)) {
            return choice;
        }
        String backend = choice.get().backend();
        Json chosen = Json.object("backend", backend);
        if (backend.equals(SetupScreen.LOCAL)) {
            chosen = chosen.with(
                    "backends",
                    Json.object(backend, Json.object("apiBase", choice.get().value())));
        } else {
            credentials.update(
                    Json.object("keys", Json.object(backend, choice.get().value())));
        }
        SavedFile.choices(environment).update(chosen);
        return choice;
    }
}
