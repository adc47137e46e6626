package dev.wick.cli;

import dev.wick.base.IoErrors;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.front.headless.Headless;
import dev.wick.front.headless.LineAsker;
import dev.wick.front.headless.Progress;
import dev.wick.protocol.Sessions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Reads the flags, chooses a front end and a model, and runs. */
public final class Wick {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int WRONG_USAGE = 2;
    static final int LIMIT_REACHED = 3;
    static final int INTERRUPTED = 130;

    private final Host host;
    private final Options options;

    private Wick(Host host, Options options) {
        this.host = host;
        this.options = options;
    }

    /** Returns the exit status. */
    public static int run(Host host, List<String> arguments) {
        try (Cleanup cleanup = host.cleanup()) {
            cleanup.<AutoCloseable>add(host.device()::release);
            int mcp = McpCommand.indexIn(arguments);
            Options options = Flags.parse(mcp < 0 ? arguments : arguments.subList(0, mcp));
            return mcp < 0
                    ? new Wick(options.has(Flag.BOT_TOKEN) ? Bot.withToken(host, options) : host, options).dispatch()
                    : new McpCommand(host, options.has(Flag.TRUST)).run(arguments.subList(mcp + 1, arguments.size()));
        } catch (ConfigException | Sessions.Unavailable e) {
            return host.fail(WRONG_USAGE, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            return host.fail(FAILED, IoErrors.describe(e));
        } catch (InterruptedException e) {
            return INTERRUPTED;
        }
    }

    private int dispatch() throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        if (options.has(Flag.HELP) || options.has(Flag.VERSION)) {
            host.out().println(options.has(Flag.HELP) ? HelpText.usage() : "wick " + Flags.version());
            return DONE;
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
            if (options.isHeadless(host)) {
                throw new ConfigException("wick attach needs a terminal. Over SSH, give ssh the option -t.");
            }
            return FullScreen.run(host, options.resuming(options.sessionId()), true);
        }
        if (!options.isHeadless(host) && !options.has(Flag.TELEGRAM)) {
            return FullScreen.run(host, options, false);
        }
        Settings settings = Settings.load(host.environment(), host.folder(), options.has(Flag.TRUST));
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
        Wiring wiring = Wiring.of(host, options, settings, options.has(Flag.DEMO));
        Progress progress = new Progress(host.err(), options.has(Flag.QUIET));
        String task = options.has(Flag.DEMO)
                ? wiring.demoTask().orElseThrow()
                : PipedInput.joinedTo(options.task(), host, progress::note);
        if (task.isBlank()) {
            throw new ConfigException("There is no task. Give one, as in: wick -p \"explain this project\"");
        }
        Optional<Headless.Asker> asker = host.inIsTerminal()
                ? Optional.of(host.cleanup().add(new LineAsker(host.in(), host.err())))
                : Optional.empty();
        return switch (new Headless(wiring.openFirst(), options.format(), host.out(), progress, asker).run(task)) {
            case DONE -> DONE;
            case FAILED -> FAILED;
            case LIMIT -> LIMIT_REACHED;
            case INTERRUPTED -> INTERRUPTED;
        };
    }
}
