package dev.wick.cli;

import dev.wick.app.Wiring;
import dev.wick.base.IoErrors;
import dev.wick.base.Scope;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.front.headless.Headless;
import dev.wick.front.headless.LineAsker;
import dev.wick.front.headless.Progress;
import dev.wick.front.telegram.BotSettings;
import dev.wick.protocol.Sessions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Reads the flags, chooses a front end and a model, and runs. */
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
            int mcp = McpCommand.indexIn(arguments);
            Options options = Flags.parse(mcp < 0 ? arguments : arguments.subList(0, mcp));
            return mcp < 0
                    ? new Wick(
                                    options.has(Flag.BOT_TOKEN)
                                            ? host.withVariable(
                                                    BotSettings.TOKEN_VARIABLE, options.text(Flag.BOT_TOKEN, ""))
                                            : host,
                                    options)
                            .dispatch()
                    : new McpCommand(host, options.has(Flag.TRUST)).run(arguments.subList(mcp + 1, arguments.size()));
        } catch (ConfigException | Sessions.Unavailable e) {
            return host.fail(ExitStatus.WRONG_USAGE, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            return host.fail(ExitStatus.FAILED, IoErrors.describe(e));
        } catch (InterruptedException e) {
            return ExitStatus.INTERRUPTED;
        }
    }

    private int dispatch() throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        if (options.has(Flag.HELP) || options.has(Flag.VERSION)) {
            host.out().println(options.has(Flag.HELP) ? HelpText.usage() : "wick " + Flags.version());
            return ExitStatus.DONE;
        }
        if (options.isSubcommand("doctor")) {
            return new Doctor(host, options).run();
        }
        if (options.isSubcommand("sessions")) {
            return new SessionCommand(host).list();
        }
        if (options.isSubcommandWithId("stop")) {
            return new SessionCommand(host).stop(options.sessionId());
        }
        if (options.isAnswer()) {
            return new SessionCommand(host)
                    .answer(options.words().subList(1, options.words().size()));
        }
        if (options.isSubcommandWithId("attach")) {
            if (flags.isHeadless()) {
                throw new ConfigException("wick attach needs a terminal. Over SSH, give ssh the option -t.");
            }
            return FullScreen.run(host, options.resuming(options.sessionId()), true);
        }
        if (!flags.isHeadless() && !options.has(Flag.TELEGRAM)) {
            return FullScreen.run(host, options, false);
        }
        Settings settings = flags.loadSettings();
        if (options.has(Flag.TELEGRAM)) {
            return Bot.serve(host, options, settings);
        }
        return runHeadless(settings);
    }

    private int runHeadless(Settings settings)
            throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        host.device().release();
        if (options.picksSession() || options.has(Flag.SETUP)) {
            throw new ConfigException(
                    "--setup and the list of sessions need the full screen. Leave out -p, or give --resume an id from wick sessions.");
        }
        Wiring wiring = flags.wiring(settings);
        Progress progress = new Progress(host.err(), options.has(Flag.QUIET));
        String task = options.has(Flag.DEMO)
                ? wiring.demoTask().orElseThrow()
                : PipedInput.joinedTo(options.task(), host, progress::note);
        if (task.isBlank()) {
            throw new ConfigException("There is no task. Give one, as in: wick -p \"explain this project\"");
        }
        Optional<Headless.Asker> asker = host.inIsTerminal()
                ? Optional.of(host.scope().add(new LineAsker(host.in(), host.err())))
                : Optional.empty();
        return switch (new Headless(
                        wiring.openFirst(flags.sessionId(wiring.store())),
                        options.format(),
                        host.out(),
                        progress,
                        asker)
                .run(task)) {
            case DONE -> ExitStatus.DONE;
            case FAILED -> ExitStatus.FAILED;
            case LIMIT -> ExitStatus.LIMIT_REACHED;
            case INTERRUPTED -> ExitStatus.INTERRUPTED;
        };
    }
}
