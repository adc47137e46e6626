package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.app.ChatApp;
import dev.wick.app.LiveSessions;
import dev.wick.app.Wiring;
import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.front.chat.ChatBot;
import dev.wick.front.chat.ChatSettings;
import dev.wick.front.chat.ChatTransport;
import dev.wick.front.chat.Time;
import dev.wick.front.wechat.WeChat;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** {@code wick --telegram} and {@code wick --wechat}. */
final class Bot {
    private Bot() {}

    /** Runs until it is stopped, and returns the exit status. */
    static int serve(Host host, Options options, ChatApp app)
            throws ConfigException, Sessions.Unavailable, IOException {
        SessionFlags flags = new SessionFlags(host, options);
        Settings settings = flags.loadSettings();
        String option = "--" + app.key();
        if (!options.words.isEmpty()) { // not quoted, since it may be the token
            throw new ConfigException(Phrase.sentences(
                    phrase("{0} takes no task. Send the task in the chat.", option),
                    app == ChatApp.TELEGRAM ? phrase("To give a token, put it after --bot-token.") : Phrase.NONE));
        }
        for (String other :
                List.of("--print", "--interactive", "--output-format", "--setup", "--demo", "--until", "--worktree")) {
            options.requireAtMostOne(option, other);
        }
        if (options.session.isPicked()) {
            throw new ConfigException(
                    phrase("The list of sessions needs the full screen. Give --resume an id from wick sessions."));
        }
        if (app == ChatApp.WECHAT) {

            Cancellation stopped = new Cancellation();
            host.scope().onClose(stopped::cancel);
            WeChat.signIn(
                    settings,
                    host.environment(),
                    new WeChat.Terminal(host.in(), host.out(), host.outIsTerminal()),
                    stopped);
        }
        Consumer<Phrase> report = text -> host.report(tr(text));
        ChatTransport transport = app.open(settings, host.environment(), report);
        ChatSettings botSettings = ChatSettings.of(transport, settings, host.environment());
        Wiring wiring = flags.wiring(settings);
        settings.warnings().forEach(report);
        LiveSessions sessions = flags.liveSessions(wiring);
        Path home = wiring.store().workspace();
        ChatBot.Setup setup = new ChatBot.Setup(
                transport, botSettings, settings.forNetwork(host.environment()), home, Time.REAL, report);
        try (ChatBot bot = new ChatBot(setup, Optional.of(sessions))) {
            String id = flags.sessionId(wiring.store());

            Path folder = id.isEmpty() && !bot.lastSession().isEmpty()
                    ? sessions.folderOf(bot.lastSession())
                            .filter(last -> botSettings.opens(last) && Files.isDirectory(last))
                            .orElse(home)
                    : home;
            Port first = id.isEmpty()
                    ? resumeOrCreate(sessions.in(folder), bot.lastSession(), host::report)
                    : sessions.openFirst(id);
            host.scope().onClose(host.application().stayAwake());
            host.scope().add(bot).run(first, folder);
        }
        return ExitStatus.DONE;
    }

    /** A chat outlasts a restart, so its conversation does too. */
    private static Port resumeOrCreate(Sessions sessions, String id, Consumer<String> report)
            throws Sessions.Unavailable {
        if (sessions.list().stream().anyMatch(session -> session.id().equals(id))) {
            try {
                return sessions.resume(id, /* overrides= */ true);
            } catch (Sessions.Unavailable e) {
                report.accept(tr("The last session cannot be resumed, so wick starts a new one. {0}", e.explanation()));
            }
        }
        return sessions.create();
    }
}
