package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.app.Wiring;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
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
import java.util.Optional;

/** Reads the command line, and runs the subcommand or the front end that it asks for. */
public final class Wick {
    private final Host host;
    private final Options options;

    private final SessionFlags flags;

    private Wick(Host host, Options options) {
        this.flags = new SessionFlags(host, options);
        this.host = host;
        this.options = options;
    }

    /** Returns the exit status. */
    public static int run(Host host, List<String> arguments) {
        try (Scope scope = host.scope()) {
            scope.onClose(host.device()::release);
            Options options = parse(host, arguments);
            // In the environment, a key is masked in all output and kept from commands.
            Host withToken = options.value(Flag.BOT_TOKEN)
                    .map(token -> host.withVariable(Telegram.TOKEN_VARIABLE, token))
                    .orElse(host);
            Host there = options.has(Flag.RESUME)
                    ? new SessionCommand(host)
                            .otherFolder(options)
                            .map(withToken::in)
                            .orElse(withToken)
                    : withToken;
            return new Wick(there, options).dispatch();
        } catch (ConfigException | Sessions.Unavailable e) {
            return host.fail(ExitStatus.WRONG_USAGE, tr(e.explanation()));
        } catch (IOException e) {
            return host.fail(ExitStatus.FAILED, tr(IoErrors.describe(e)));
        } catch (InterruptedException e) {
            return ExitStatus.INTERRUPTED;
        }
    }

    private static Options parse(Host host, List<String> arguments) throws ConfigException {
        Settings personal = Languages.personal(host.environment());
        try {
            Options options = Grammar.parse(arguments);
            new SessionFlags(host, options).useLanguage(personal);
            return options;
        } catch (ConfigException e) {
            new SessionFlags(host, Grammar.whatCanBeRead(arguments)).useLanguage(personal);
            throw e;
        }
    }

    private int dispatch() throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        if (!opensScreen()) {
            host.device().release(); // the launcher may have prepared the terminal for the full screen
        }
        if (options.has(Flag.HELP)) {
            host.out().println(HelpText.usage(UserLanguage.current()));
            return ExitStatus.DONE;
        }
        if (options.has(Flag.VERSION)) {
            host.out().println("wick " + HelpText.version());
            return ExitStatus.DONE;
        }
        if (options.command().isPresent()) {
            return run(options.command().get());
        }
        if (opensScreen()) {
            return FullScreen.run(host, options);
        }
        return options.has(Flag.TELEGRAM) ? Bot.serve(host, options, Telegram::open) : runHeadless();
    }

    private boolean opensScreen() {
        boolean hasSession = options.command().isEmpty()
                ? !options.has(Flag.TELEGRAM)
                : options.command().get() == Subcommand.ATTACH;
        return hasSession && !flags.isHeadless() && !options.has(Flag.HELP) && !options.has(Flag.VERSION);
    }

    private int run(Subcommand command)
            throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        return switch (command) {
            case SESSIONS ->
                options.has(Flag.ALL) ? new SessionCommand(host).listAll() : new SessionCommand(host).list();
            case ATTACH -> attach();
            case STOP -> new SessionCommand(host).stop(options.task());
            case ANSWER -> new SessionCommand(host).answer(options.words());
            case MCP, MCP_LIST -> new McpCommand(host, options).list();
            case MCP_ADD -> new McpCommand(host, options).add();
            case MCP_REMOVE -> new McpCommand(host, options).remove();
            case MCP_LOGIN -> new McpCommand(host, options).login();
            case MCP_LOGOUT -> new McpCommand(host, options).logout();
            case ACP -> new AcpCommand(host, options).serve();
            case DOCTOR -> new Doctor(host, options).run();
        };
    }

    private int attach() throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        if (flags.isHeadless()) {
            throw new ConfigException(phrase("wick attach needs a terminal. Over SSH, give ssh the option -t."));
        }
        return FullScreen.run(host, options.resuming(options.task()));
    }

    private int runHeadless() throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        WarmUp.forRequest();
        Settings settings = flags.loadSettings();
        if (options.picksSession() || options.has(Flag.SETUP)) {
            throw new ConfigException(
                    phrase(
                            "--setup and the list of sessions need the full screen. Leave out -p, or give --resume an id from wick sessions."));
        }
        Wiring wiring = flags.wiring(settings);
        Progress progress = new Progress(host.err(), options.has(Flag.QUIET));
        Command.Say task = options.has(Flag.DEMO)
                ? new Command.Say(wiring.demoTask().orElseThrow())
                : Command.Say.with(options.task(), PipedInput.read(host, settings.encoding(), progress::note));
        if (task.text().isBlank()) {
            throw new ConfigException(phrase("There is no task. Give one, as in: wick -p \"explain this project\""));
        }
        Optional<Headless.Asker> asker = host.inIsTerminal()
                ? Optional.of(host.scope().add(new LineAsker(host.in(), host.err(), host.environment())))
                : Optional.empty();
        Headless.Format format = Json.of(options.text(Flag.OUTPUT_FORMAT, "")).asEnum(Headless.Format.TEXT);
        Port session = wiring.openFirst(flags.sessionId(wiring.store()));
        return switch (new Headless(session, format, host.out(), progress, asker).run(task)) {
            case DONE -> ExitStatus.DONE;
            case FAILED -> ExitStatus.FAILED;
            case LIMIT -> ExitStatus.LIMIT_REACHED;
            case INTERRUPTED -> ExitStatus.INTERRUPTED;
        };
    }
}
