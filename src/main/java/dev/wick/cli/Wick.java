package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.app.Wiring;
import dev.wick.base.IoErrors;
import dev.wick.base.Scope;
import dev.wick.base.UserLanguage;
import dev.wick.config.ConfigException;
import dev.wick.config.Languages;
import dev.wick.config.Settings;
import dev.wick.front.headless.Headless;
import dev.wick.front.headless.LineAsker;
import dev.wick.front.headless.Progress;
import dev.wick.front.telegram.Telegram;
import dev.wick.protocol.Command;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Reads the command line, and runs the subcommand or the front end that it asks for. */
public final class Wick {
    private final Host host;
    private final Options options;

    private final Optional<Subcommand> command;
    private final SessionFlags flags;

    private Wick(Host host, Grammar.Parsed parsed) {
        this.host = host;
        this.options = parsed.options();
        this.command = parsed.command();
        this.flags = new SessionFlags(host, options);
    }

    /** Returns the exit status. */
    public static int run(Host host, List<String> arguments) {
        try (Scope scope = host.scope()) {
            scope.onClose(host.device()::release);
            Grammar.Parsed parsed = parse(host, arguments);
            String token = parsed.options().chat.token;
            // In the environment, a key is masked in all output and kept from commands.
            Host withToken = token == null ? host : host.withVariable(Telegram.TOKEN_VARIABLE, token);
            new SessionCommand(host).continueTask(parsed.options().session);
            String id = parsed.options().session.id();
            Host there = id.isEmpty()
                    ? withToken
                    : new SessionCommand(host)
                            .otherFolder(id)
                            .map(withToken::in)
                            .orElse(withToken);
            return new Wick(there, parsed).dispatch();
        } catch (ConfigException | Sessions.Unavailable e) {
            return host.fail(ExitStatus.WRONG_USAGE, tr(e.explanation()));
        } catch (IOException e) {
            return host.fail(ExitStatus.FAILED, tr(IoErrors.describe(e)));
        } catch (InterruptedException e) {
            return ExitStatus.INTERRUPTED;
        }
    }

    private static Grammar.Parsed parse(Host host, List<String> arguments) throws ConfigException {
        Settings personal = Languages.personal(host.environment());
        try {
            Grammar.Parsed parsed = Grammar.parse(arguments);
            new SessionFlags(host, parsed.options()).useLanguage(personal);
            return parsed;
        } catch (ConfigException e) {
            new SessionFlags(host, Grammar.whatCanBeRead(arguments)).useLanguage(personal);
            throw e;
        }
    }

    private int dispatch() throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        if (!opensScreen()) {
            host.device().release(); // the launcher may have prepared the terminal for the full screen
        }
        if (options.other.help) {
            host.out().println(HelpText.usage(Grammar.whole().getCommandSpec(), UserLanguage.current()));
            return ExitStatus.DONE;
        }
        if (options.other.version) {
            host.out().println("wick " + HelpText.version());
            return ExitStatus.DONE;
        }
        if (command.isPresent()) {
            return command.get().run(host, options);
        }
        if (options.chatApp().isPresent()) {
            return Bot.serve(host, options, options.chatApp().get());
        }
        return opensScreen() ? FullScreen.run(host, options) : runHeadless();
    }

    private boolean opensScreen() {
        boolean hasSession =
                command.isEmpty() ? options.chatApp().isEmpty() : command.get().opensScreen();
        return hasSession && !flags.isHeadless() && !options.other.help && !options.other.version;
    }

    private int runHeadless() throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        WarmUp.forRequest();
        Settings settings = flags.loadSettings();
        if (options.session.isPicked() || options.other.setup) {
            throw new ConfigException(
                    phrase(
                            "--setup and the list of sessions need the full screen. Leave out -p, or give --resume an id from wick sessions."));
        }
        Wiring wiring = flags.wiring(settings);
        Progress progress = new Progress(host.err(), options.headless.quiet);
        Command.Say task = options.other.demo
                ? new Command.Say(wiring.demoTask().orElseThrow())
                : Command.Say.with(options.task(), PipedInput.read(host, settings.encoding(), progress::note));
        if (task.text().isBlank()) {
            throw new ConfigException(phrase("There is no task. Give one, as in: wick -p \"explain this project\""));
        }
        Optional<Headless.Asker> asker = host.inIsTerminal()
                ? Optional.of(host.scope().add(new LineAsker(host.in(), host.err(), host.environment())))
                : Optional.empty();
        Headless.Format format = Objects.requireNonNullElse(options.headless.format, Headless.Format.TEXT);
        Port session = wiring.openFirst(flags.sessionId(wiring.store()));
        options.goal().ifPresent(session::send);
        return switch (new Headless(session, format, host.out(), progress, asker).run(task)) {
            case DONE -> ExitStatus.DONE;
            case FAILED -> ExitStatus.FAILED;
            case LIMIT -> ExitStatus.LIMIT_REACHED;
            case INTERRUPTED -> ExitStatus.INTERRUPTED;
        };
    }
}
