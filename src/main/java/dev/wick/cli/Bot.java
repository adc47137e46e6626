package dev.wick.cli;

import dev.wick.base.IoErrors;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.front.telegram.BotSettings;
import dev.wick.front.telegram.TelegramBot;
import dev.wick.os.Environment;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Connects Telegram to sessions. No class of that front end loads until one of these methods runs. */
final class Bot {

    private Bot() {}

    /** Moves the flag's token into the environment, where keys are masked in all output and kept from commands. */
    static Host withToken(Host host, Options options) {
        Map<String, String> variables = new HashMap<>(host.environment().variables());
        variables.put(BotSettings.TOKEN_VARIABLE, options.text(Flag.BOT_TOKEN, ""));
        return new Host(
                new Environment(variables),
                host.folder(),
                host.in(),
                host.out(),
                host.err(),
                host.inIsTerminal(),
                host.outIsTerminal(),
                host.device(),
                host.cleanup());
    }

    /** Runs {@code wick --telegram} until it is stopped, and returns the exit status. */
    static int serve(Host host, Options options, Settings settings)
            throws ConfigException, Sessions.Unavailable, IOException {
        host.device().release();
        if (!options.words().isEmpty()) { // not quoted, since it may be the token
            throw new ConfigException("--telegram takes no task: send it in the chat. A token goes after --bot-token.");
        }
        for (Flag flag : List.of(Flag.PRINT, Flag.INTERACTIVE, Flag.OUTPUT_FORMAT, Flag.SETUP, Flag.DEMO)) {
            if (options.has(flag)) {
                throw new ConfigException(
                        "--telegram and " + flag.longName() + " contradict each other. Give only one.");
            }
        }
        if (options.picksSession()) {
            throw new ConfigException(
                    "The list of sessions needs the full screen. Give --resume an id from wick sessions.");
        }
        BotSettings botSettings = BotSettings.of(settings, host.environment());
        Wiring wiring = Wiring.of(host, options, settings, false);
        Consumer<String> report = text -> host.err().println("wick: " + Sanitizer.clean(text));
        settings.warnings().forEach(report);
        LiveSessions sessions = new LiveSessions(host, wiring.workspace(), () -> wiring);
        try (TelegramBot bot = TelegramBot.serving(
                new TelegramBot.Setup(botSettings, host.environment(), wiring.workspace()), sessions, report)) {
            Port first = options.has(Flag.CONTINUE) || options.has(Flag.RESUME)
                    ? sessions.openFirst()
                    : resumeOrCreate(sessions, bot.lastSession(), report);
            wiring.stayAwake(); // until the process cleans up
            host.cleanup().add(bot).run(first);
        }
        return Wick.DONE;
    }

    /**
     * Starts to mirror a session in the background. From then on, news and failures reach the screen as notices.
     *
     * @param environment holds the token as TELEGRAM_BOT_TOKEN, also when a flag gave it
     * @param onStop runs once, on the mirror's thread, when it is closed, its session ends or it gives up
     * @return the way to stop it, which leaves the session as it is and waits up to two seconds for the last messages
     * @throws ConfigException if it cannot start, as when there is no token or another wick has the bot
     */
    static Runnable mirror(Port port, Settings settings, Environment environment, Path workspace, Runnable onStop)
            throws ConfigException {
        try {
            TelegramBot.Setup setup =
                    new TelegramBot.Setup(BotSettings.of(settings, environment), environment, workspace);
            return TelegramBot.mirroring(setup, port, onStop)::close;
        } catch (IOException e) {
            throw new ConfigException("Cannot start the Telegram mirror: " + IoErrors.describe(e));
        }
    }

    /** A chat outlasts a restart, so its conversation does too. */
    private static Port resumeOrCreate(Sessions sessions, String id, Consumer<String> report)
            throws Sessions.Unavailable {
        if (sessions.list().stream().anyMatch(session -> session.id().equals(id))) {
            try {
                return sessions.resume(id);
            } catch (Sessions.Unavailable e) {
                report.accept("Starting a new session, since the last one cannot be resumed. " + e.getMessage());
            }
        }
        return sessions.create();
    }
}
