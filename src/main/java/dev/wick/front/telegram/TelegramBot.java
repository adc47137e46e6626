package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Scope;
import dev.wick.base.Threads;
import dev.wick.config.ConfigException;
import dev.wick.live.Marks;
import dev.wick.os.Environment;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One bot, which either drives sessions of its own or mirrors a screen's. Either kind can follow other sessions too. */
public final class TelegramBot implements AutoCloseable {
    /** What a bot works with. {@code workspace} is a real path. */
    public record Setup(BotSettings settings, Environment environment, Path workspace) {}

    private final BotApi polling;
    private final Outbox outbox;
    private final Gate gate;
    private final Relays relays;
    private final Switchboard switchboard;
    private final ChatCommands commands;
    private final Reception reception;
    private final Consumer<Phrase> report;
    private final Scope scope = new Scope();

    /** {@code sessions} is empty in a mirror, whose session is the screen's. */
    private TelegramBot(Setup setup, Time time, Optional<Sessions> sessions, Consumer<Phrase> report)
            throws ConfigException, IOException {
        this.report = report;
        polling = BotApi.open(setup.settings(), setup.environment(), time);
        Ledger ledger = Ledger.open(setup.environment(), setup.settings().botId());
        outbox = new Outbox(polling.sibling(), new ChatLanguages(setup.settings(), ledger), report);
        gate = new Gate(setup.settings().users(), ledger, outbox, report);
        Buttons buttons = new Buttons();
        Questions questions = new Questions(outbox, buttons, ledger, time);
        relays = new Relays(setup, outbox, gate, questions, polling.cancellation()::cancel);
        switchboard = new Switchboard(setup, sessions, relays, new Watcher(setup, relays, gate, time), ledger, buttons);
        commands = new ChatCommands(switchboard);
        reception = new Reception(polling, gate, outbox, questions, switchboard, commands);
        if (sessions.isEmpty()) {
            scope.onClose(() -> report.accept(phrase("The mirror is off.")));
        }
        scope.add(ledger);
        scope.add(outbox);
        scope.onClose(() -> {
            relays.close();
            if (sessions.isEmpty() && gate.hasUsers()) {
                outbox.say(phrase("This chat no longer mirrors the session."));
            }
        });
        outbox.turnTo(gate.hasUsers() ? gate.firstChat() : 0);
        outbox.start();
    }

    /** A bot that closes the sessions it drives, and refuses what nobody answers. {@code report} reaches the terminal. */
    public static TelegramBot serving(Setup setup, Sessions sessions, Consumer<Phrase> report)
            throws ConfigException, IOException {
        return serving(setup, Time.REAL, sessions, report);
    }

    static TelegramBot serving(Setup setup, Time time, Sessions sessions, Consumer<Phrase> report)
            throws ConfigException, IOException {
        return new TelegramBot(setup, time, Optional.of(sessions), report);
    }

    /** Starts to mirror {@code port} in the background. {@code onStop} runs once it has stopped, whatever the cause. */
    public static TelegramBot mirroring(Setup setup, Port port, Runnable onStop) throws ConfigException, IOException {
        return mirroring(setup, Time.REAL, port, onStop);
    }

    static TelegramBot mirroring(Setup setup, Time time, Port port, Runnable onStop)
            throws ConfigException, IOException {
        TelegramBot bot =
                new TelegramBot(setup, time, Optional.empty(), text -> notify(port, Event.Noticed.Level.INFO, text));
        Threads.start("telegram", () -> {
            try (bot) {
                bot.run(port, setup.workspace());
            } catch (ConfigException e) {
                notify(port, Event.Noticed.Level.ERROR, e.explanation());
            } finally {
                onStop.run();
            }
        });
        return bot;
    }

    /**
     * Asks a bot that is running already to mirror {@code port}: the one whose token is set, or with no token any. Returns the
     * way to end that, or empty if there is no such bot.
     */
    public static Optional<Runnable> borrow(Environment environment, Port port) throws IOException {
        String token = environment.get(BotSettings.TOKEN_VARIABLE).orElse("");
        Optional<String> mark = Ledger.running(environment).stream()
                .filter(id -> token.isEmpty() || token.startsWith(id + ":"))
                .findFirst()
                .map(Watcher::mirrorMark);
        if (mark.isEmpty()) {
            return Optional.empty();
        }
        Marks marks = new Marks(environment);
        marks.set(port.sessionId(), mark.get(), true);
        return Optional.of(() -> {
            marks.set(port.sessionId(), mark.get(), false);
            notify(port, Event.Noticed.Level.INFO, phrase("The mirror is off."));
        });
    }

    /** The id of the session that this bot drove last, or "". */
    public String lastSession() {
        return switchboard.ledger().session();
    }

    /** Returns when the bot is closed or its sessions have ended, and throws if it cannot go on. */
    public void run(Port first, Path folder) throws ConfigException {
        whileOpen(() -> {
            if (switchboard.sessions().isPresent()) {
                relays.reportInterrupted(first.sessionId());
                switchboard.adopt(first, folder);
            } else {
                relays.turnTo(relays.follow(first, folder, Relay.Role.MIRROR, Duration.ZERO));
            }
            switchboard.watcher().start(scope);
        });
        Poller poller = new Poller(polling, report);
        String name = poller.connect();
        if (!polling.isCancelled()) {
            registerMenus();
            report.accept(gate.invitation(name));
        }
        whileOpen(() -> reception.receive(switchboard.ledger().pending()));
        while (!polling.isCancelled()) {
            List<Incoming> batch = poller.next();
            whileOpen(() -> reception.receive(batch));
        }
    }

    /** Waits up to two seconds for the last messages to get out. A mirror leaves its session as it is. */
    @Override
    public void close() {
        polling.cancellation().cancel();
        scope.close();
    }

    static void notify(Port port, Event.Noticed.Level level, Phrase text) {
        port.send(new Command.Notify(new Event.Noticed(level, phrase("Telegram: {0}", text), true)));
    }

    /** Telegram keeps a menu for each language, so even with one language set, each is written again. */
    private void registerMenus() {
        for (String code : Catalogue.names().keySet()) {
            Json menu = commands.menu(outbox.languages().forCode(code));
            // The menu with no code is for all languages that have none of their own.
            polling.tryCall(
                    "setMyCommands", code.equals(Catalogue.ENGLISH.code()) ? menu : menu.with("language_code", code));
        }
    }

    private interface Step {
        void run() throws ConfigException;
    }

    /** Under the lock, or closing could fall between recording a message and passing it on. */
    private void whileOpen(Step step) throws ConfigException {
        relays.busy.lock();
        try {
            if (!polling.isCancelled()) {
                step.run();
            }
        } finally {
            relays.busy.unlock();
        }
    }
}
