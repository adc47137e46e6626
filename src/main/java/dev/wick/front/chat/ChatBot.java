package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.base.Scope;
import dev.wick.base.Threads;
import dev.wick.config.ConfigException;
import dev.wick.front.common.SlashCommands;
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
import java.util.function.Predicate;

/** One bot on one {@link ChatTransport}. It either opens sessions or mirrors a screen's, and either kind can follow other sessions too. */
public final class ChatBot implements AutoCloseable {
    /**
     * What a bot works with.
     *
     * @param workspace a real path
     * @param report reaches the person at the terminal
     */
    public record Setup(
            ChatTransport transport,
            ChatSettings settings,
            Environment environment,
            Path workspace,
            Time time,
            Consumer<Phrase> report) {}

    private final Setup setup;
    private final ChatThread thread;
    private final Outbox outbox;
    private final Admission admission;
    private final Relays relays;
    private final SessionSwitcher switcher;
    private final Reception reception;
    private final Cancellation stopped = new Cancellation();
    private final Scope scope = new Scope();

    /** {@code sessions} is empty in a mirror, whose session is the screen's. With them, the bot refuses what nobody answers. */
    public ChatBot(Setup setup, Optional<Sessions> sessions) throws ConfigException, IOException {
        this.setup = setup;
        thread = new ChatThread(setup.time());
        BotRecord saved = BotRecord.open(setup.environment(), setup.transport());
        try {
            outbox = new Outbox(setup, new ChatLanguages(setup.settings(), saved), thread);
        } catch (ConfigException | IOException e) {
            saved.close();
            throw e;
        }
        admission = new Admission(setup, saved, outbox);
        Buttons buttons = new Buttons();
        Questions questions = new Questions(setup, outbox, buttons, saved);
        relays = new Relays(setup, outbox, admission, questions, stopped::cancel);
        switcher = new SessionSwitcher(
                setup, sessions, relays, new Watcher(setup, relays, admission, thread), saved, buttons);
        reception = new Reception(admission, outbox, questions, switcher, stopped);
        if (sessions.isEmpty()) {
            scope.onClose(() -> setup.report().accept(phrase("The mirror is off.")));
        }
        scope.add(saved);
        scope.onClose(setup.transport()::disconnect);
        scope.add(outbox);
        scope.onClose(() -> thread.close(this::takeLeave));
        outbox.turnTo(admission.hasUsers() ? admission.firstChat() : 0);
        outbox.start();
    }

    /** Starts to mirror {@code port} in the background. {@code onStop} runs once it has stopped, whatever the cause. */
    public static ChatBot mirroring(Setup setup, Port port, Runnable onStop) throws ConfigException, IOException {
        ChatBot bot = new ChatBot(setup, Optional.empty());
        Threads.start("chat receive", () -> {
            try (bot) {
                bot.run(port, setup.workspace());
            } catch (ConfigException e) {
                notify(port, setup.transport().name(), Event.Noticed.Level.ERROR, e.explanation());
            } finally {
                onStop.run();
            }
        });
        return bot;
    }

    /** Asks a running bot of {@code app} to mirror {@code port}. Returns the way to end that, or empty if there is no such bot. */
    public static Optional<Runnable> borrow(Environment environment, String app, Predicate<String> isAccount, Port port)
            throws IOException {
        Optional<String> mark = BotRecord.running(environment, app).stream()
                .filter(isAccount)
                .findFirst()
                .map(Watcher::mirrorMark);
        if (mark.isEmpty()) {
            return Optional.empty();
        }
        Marks marks = new Marks(environment);
        marks.set(port.sessionId(), mark.get(), true);
        return Optional.of(() -> {
            marks.set(port.sessionId(), mark.get(), false);
            notify(port, app, Event.Noticed.Level.INFO, phrase("The mirror is off."));
        });
    }

    /** Tells the screens of a session, and no chat. */
    public static void notify(Port port, String app, Event.Noticed.Level level, Phrase text) {
        port.send(new Command.Notify(new Event.Noticed(level, phrase("{0}: {1}", app, text), true)));
    }

    /** The id of the session that this bot drove last, or "". Ask before {@link #run}. */
    public String lastSession() {
        return switcher.saved().session();
    }

    /** Returns when the bot is closed or its sessions have ended, and throws if it cannot go on. */
    public void run(Port first, Path folder) throws ConfigException {
        ChatTransport transport = setup.transport();
        thread.attempt(() -> begin(first, folder));
        String name = transport.connect(stopped);
        if (!stopped.isCancelled()) {
            transport.offer(SlashCommands.in(SlashCommands.Place.CHAT), outbox.languages()::forCode, stopped);
            thread.await(() -> setup.report().accept(admission.invitation(name)));
        }
        thread.attempt(() -> reception.receive(switcher.saved().pending()));
        while (!stopped.isCancelled()) {
            List<Incoming> batch = transport.receive(stopped);
            thread.attempt(() -> reception.receive(batch));
        }
    }

    /** Waits up to two seconds for the last messages to get out. A mirror leaves its session as it is. */
    @Override
    public void close() {
        stopped.cancel();
        scope.close();
    }

    private void begin(Port first, Path folder) throws ConfigException {
        if (switcher.sessions().isPresent()) {
            relays.reportInterrupted(first.sessionId());
            switcher.adopt(first, folder);
        } else {
            relays.turnTo(relays.follow(first, folder, Relay.Role.MIRRORED, Duration.ZERO));
        }
        switcher.watcher().start(scope);
    }

    private void takeLeave() {
        relays.close();
        if (switcher.sessions().isEmpty() && admission.hasUsers()) {
            outbox.say(phrase("This chat no longer mirrors the session."));
        }
    }
}
