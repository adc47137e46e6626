package dev.wick.app;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoErrors;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.front.telegram.BotSettings;
import dev.wick.front.telegram.TelegramBot;
import dev.wick.live.LiveSession;
import dev.wick.os.Environment;
import dev.wick.protocol.Port;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Mirrors sessions to Telegram. No class of that front end loads until a mirror starts. */
record TelegramMirror(Application application, Settings settings, Path workspace) implements LiveSession.Mirrors {
    /** Stopping the mirror leaves the session as it is, and waits up to two seconds for the last messages. */
    @Override
    public Runnable start(Port port, Runnable onStop) throws ConfigException {
        Environment environment = settings.forNetwork(application.environment());
        try {
            Optional<Runnable> borrowed = TelegramBot.borrow(environment, port);
            if (borrowed.isPresent()) {
                return borrowed.get();
            }
        } catch (IOException e) {
            throw new ConfigException(phrase("Cannot look for a running bot: {0}", IoErrors.describe(e)));
        }
        TelegramBot.Setup setup = new TelegramBot.Setup(BotSettings.of(settings, environment), environment, workspace);
        Runnable letSleep = application.stayAwake();
        try {
            return TelegramBot.mirroring(setup, port, () -> {
                letSleep.run();
                onStop.run();
            })::close;
        } catch (ConfigException e) {
            letSleep.run();
            throw e;
        } catch (IOException e) {
            letSleep.run();
            throw new ConfigException(phrase("Cannot start the Telegram mirror: {0}", IoErrors.describe(e)));
        }
    }
}
