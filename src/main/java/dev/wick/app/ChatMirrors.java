package dev.wick.app;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.front.chat.ChatBot;
import dev.wick.front.chat.ChatSettings;
import dev.wick.front.chat.ChatTransport;
import dev.wick.front.chat.Time;
import dev.wick.live.LiveSession;
import dev.wick.os.Environment;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Mirrors sessions to a chat app. */
record ChatMirrors(Application application, Settings settings, Path workspace) implements LiveSession.Mirrors {
    /** Stopping the mirror leaves the session as it is, and waits up to two seconds for the last messages. */
    @Override
    public Runnable start(String name, Port port, Runnable onStop) throws ConfigException {
        Environment environment = application.environment();
        ChatApp app = Stream.of(ChatApp.values())
                .filter(known -> known.label.equals(name))
                .findFirst()
                .orElseThrow(() -> new ConfigException(phrase("There is no command /{0}. /help lists them.", name)));
        try {
            Optional<Runnable> borrowed = ChatBot.borrow(environment, name, id -> app.mayUse(id, environment), port);
            if (borrowed.isPresent()) {
                return borrowed.get();
            }
        } catch (IOException e) {
            throw new ConfigException(phrase("Cannot look for a running bot: {0}", IoErrors.describe(e)));
        }
        Consumer<Phrase> report = text -> ChatBot.notify(port, name, Event.Noticed.Level.INFO, text);
        Runnable letSleep = application.stayAwake();
        try {
            ChatTransport transport = app.open(settings, environment, report);
            ChatBot.Setup setup = new ChatBot.Setup(
                    transport,
                    ChatSettings.of(transport, settings, environment),
                    environment,
                    workspace,
                    Time.REAL,
                    report);
            return ChatBot.mirroring(setup, port, () -> {
                letSleep.run();
                onStop.run();
            })::close;
        } catch (ConfigException e) {
            letSleep.run();
            throw e;
        } catch (IOException e) {
            letSleep.run();
            throw new ConfigException(phrase("Cannot start the mirror: {0}", IoErrors.describe(e)));
        }
    }
}
