package dev.wick.config;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.Environment;
import java.util.List;
import java.util.Optional;

/** Finds the language that the user wants. */
public final class Languages {
    public static final String SETTING = "language";

    private Languages() {}

    /** The language that {@code --lang} or a settings file names. */
    public static Optional<Catalogue> chosen(Settings settings) {
        return Catalogue.find(settings.text(SETTING));
    }

    /** The chosen language, else that of the locale. The locale need not be installed. */
    public static Catalogue of(Settings settings, Environment environment) {
        return chosen(settings)
                .or(() -> Catalogue.find(environment.messageLocale()))
                .orElse(Catalogue.ENGLISH);
    }

    /** Whether nothing says which language the user reads, as with the locale "C" that many servers have. */
    public static boolean isUnknown(Settings settings, Environment environment) {
        return chosen(settings).isEmpty() && environment.messageLocale().matches("|C|POSIX|C\\..*");
    }

    /**
     * Only the language of the user's own settings, for what is said before the settings are loaded. A broken file counts as
     * empty here, because loading reports it.
     */
    public static Settings personal(Environment environment) {
        try {
            Json own = JsonFile.read(environment.configFolder().resolve("config.json"))
                    .content()
                    .get(SETTING);
            return new Settings(
                    Json.object(
                            SETTING,
                            own.or(SavedFile.choices(environment).read().get(SETTING))),
                    List.of());
        } catch (ConfigException reportedLater) {
            return new Settings(Json.ABSENT, List.of());
        }
    }

    /** The values that {@code --lang} and the setting take. */
    public static Phrase choices() {
        return phrase("one of {0}", Phrase.list(Catalogue.names().keySet()));
    }
}
