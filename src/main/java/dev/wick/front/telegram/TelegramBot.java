package dev.wick.front.telegram;

import static java.util.Objects.requireNonNull;

import dev.wick.base.Threads;
import dev.wick.config.ConfigException;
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
import org.jspecify.annotations.Nullable;

/** One bot, which either drives sessions of its own, one at a time, or mirrors a screen's. */
public final class TelegramBot implements AutoCloseable {

    /** What a bot works with. {@code workspace} is a real path. */
    public record Setup(BotSettings settings, Environment environment, Path workspace) {}

    private final BotApi polling;
    private final BotApi sending;
    private final Ledger ledger;
    private final Outbox outbox;
    private final Gate gate;
    private final ChatCommands commands;
    private final Reception reception;
    private final Consumer<String> report;

    /** Empty in a mirror, whose session is the screen's. */
    private final Optional<Sessions> sessions;

    private volatile @Nullable Relay relay;
    private boolean closed;

    private TelegramBot(Setup setup, Time time, Optional<Sessions> sessions, Consumer<String> report)
            throws ConfigException, IOException {
        this.sessions = sessions;
        this.report = report;
        polling = BotApi.open(setup.settings(), setup.environment(), time);
        sending = polling.sibling();
        ledger = Ledger.open(setup.environment(), setup.settings().botId());
        outbox = new Outbox(sending, report);
        gate = new Gate(setup.settings().users(), ledger, outbox, report);
        commands = new ChatCommands(outbox, setup.environment().abbreviate(setup.workspace()), this::startAfresh);
        reception = new Reception(
                polling,
                gate,
                ledger,
                new Inbox(setup.workspace(), polling),
                outbox,
                commands,
                () -> requireNonNull(relay));
    }

    /** A bot that closes the sessions it drives, and refuses what nobody answers. {@code report} reaches the terminal. */
    public static TelegramBot serving(Setup setup, Sessions sessions, Consumer<String> report)
            throws ConfigException, IOException {
        return serving(setup, Time.REAL, sessions, report);
    }

    static TelegramBot serving(Setup setup, Time time, Sessions sessions, Consumer<String> report)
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
                bot.run(port);
            } catch (ConfigException e) {
                notify(port, Event.Noticed.Level.ERROR, String.valueOf(e.getMessage()));
            } finally {
                onStop.run();
            }
        });
        return bot;
    }

    /** The id of the session that this bot drove last, or "". */
    public String lastSession() {
        return ledger.session();
    }

    /** Returns when the bot is closed or its session ends, and throws if it cannot go on. */
    public void run(Port first) throws ConfigException {
        synchronized (this) {
            if (closed) {
                return;
            }
            outbox.start();
            follow(first);
        }
        Poller poller = new Poller(polling, report);
        String name = poller.connect();
        if (!polling.isCancelled()) {
            polling.tryCall("setMyCommands", commands.menu());
            report.accept(gate.invitation(name));
        }
        while (!polling.isCancelled()) {
            List<Incoming> batch = poller.next();
            synchronized (this) { // or closing could fall between recording a message and passing it on
                reception.receive(batch);
            }
        }
    }

    /** Waits up to two seconds for the last messages to get out. A mirror leaves its session as it is. */
    @Override
    public void close() {
        polling.cancellation().cancel();
        shutDown();
    }

    private synchronized void shutDown() {
        if (closed) {
            return;
        }
        closed = true;
        Relay last = relay;
        if (last != null) {
            leave(last);
        }
        if (last != null && sessions.isEmpty() && gate.hasUsers()) {
            outbox.say("This chat no longer mirrors the session.");
        }
        outbox.close();
        ledger.close();
        if (sessions.isEmpty()) {
            report.accept("The mirror is off.");
        }
    }

    private void follow(Port port) throws ConfigException {
        boolean drives = sessions.isPresent();
        Optional<Duration> patience =
                Optional.of(polling.settings().approvalTime()).filter(time -> drives);
        Relay next = new Relay(
                port, new Narrator(outbox, drives), new Questions(port, outbox, sending, patience), polling.time());
        relay = next;
        if (gate.hasUsers()) {
            outbox.turnTo(gate.firstChat());
            if (drives) {
                next.showSinceOpening();
            } else {
                next.showFromNow();
            }
        }
        next.start(() -> endWith(next));
        if (drives) {
            ledger.keepSession(port.sessionId());
        }
    }

    /** A session that /new has replaced ends too, and the bot goes on. */
    private synchronized void endWith(Relay ended) {
        if (ended.equals(relay)) {
            polling.cancellation().cancel();
        }
    }

    private void leave(Relay old) {
        if (sessions.isPresent()) {
            old.port.close();
        }
        old.stop();
    }

    private void startAfresh() {
        if (sessions.isEmpty()) {
            outbox.say("This chat mirrors a screen's session. Start a new one there.");
        } else {
            try {
                Port fresh = sessions.get().create();
                leave(requireNonNull(relay));
                outbox.say("New session.");
                follow(fresh);
            } catch (Sessions.Unavailable | ConfigException e) {
                outbox.say("⚠ " + e.getMessage());
            }
        }
    }

    private static void notify(Port port, Event.Noticed.Level level, String text) {
        port.send(new Command.Notify(new Event.Noticed(level, "Telegram: " + text, true)));
    }
}
