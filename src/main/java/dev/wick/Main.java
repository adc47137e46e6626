package dev.wick;

import dev.wick.config.ConfigException;
import dev.wick.config.ProjectRecord;
import dev.wick.config.Settings;
import dev.wick.front.headless.Headless;
import dev.wick.front.headless.LineAsker;
import dev.wick.front.headless.Progress;
import dev.wick.front.tui.SetupScreen;
import dev.wick.front.tui.Surroundings;
import dev.wick.front.tui.TrustScreen;
import dev.wick.front.tui.Tui;
import dev.wick.front.tui.term.ColorDepth;
import dev.wick.front.tui.term.Terminal;
import dev.wick.front.tui.term.Theme;
import dev.wick.front.tui.term.Themes;
import dev.wick.os.Environment;
import dev.wick.os.IoErrors;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import dev.wick.text.Cells;
import dev.wick.text.Figures;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Reads the flags, chooses a front end and a model, and runs. */
public final class Main {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int WRONG_USAGE = 2;
    static final int LIMIT_REACHED = 3;
    static final int INTERRUPTED = 130;

    private final Host host;
    private final Options options;

    private Main(Host host, Options options) {
        this.host = host;
        this.options = options;
    }

    public static void main(String[] arguments) {
        Host host = Host.ofThisProcess();
        host.cleanup().installFor(host);
        System.exit(run(host, List.of(arguments)));
    }

    /** Returns the exit status. */
    static int run(Host host, List<String> arguments) {
        try (Cleanup cleanup = host.cleanup()) {
            cleanup.<AutoCloseable>add(host.device()::release);
            int mcp = McpCommand.indexIn(arguments);
            Options options = Flags.parse(mcp < 0 ? arguments : arguments.subList(0, mcp));
            return mcp < 0
                    ? new Main(options.has(Flag.BOT_TOKEN) ? Bot.withToken(host, options) : host, options).dispatch()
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
            return listSessions();
        }
        Settings settings = Settings.load(host.environment(), host.folder(), options.has(Flag.TRUST));
        if (options.has(Flag.TELEGRAM)) {
            return Bot.serve(host, options, settings);
        }
        return options.isHeadless(host) ? runHeadless(settings) : runScreen(settings);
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

    private int runScreen(Settings loaded)
            throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        Environment environment = host.environment();
        Cells.setAmbiguousWide(loaded.ambiguousIsWide());
        Themes themes = new Themes(environment.configFolder().resolve("themes"), ColorDepth.of(environment));
        Theme theme = themes.load(
                options.text(Flag.THEME, loaded.text("theme").isEmpty() ? Themes.DEFAULT : loaded.text("theme")));
        String task = PipedInput.joinedTo(options.task(), host, host.err()::println);
        Terminal terminal = host.cleanup().add(new Terminal(host.device(), theme));

        Settings settings = loaded;
        if (loaded.untrusted().isPresent()) {
            Answer.Choice choice = new TrustScreen(terminal, loaded.untrusted().get()).run();
            if (choice == Answer.Choice.ABORT) {
                return INTERRUPTED;
            }
            if (choice == Answer.Choice.YES) {
                new ProjectRecord(environment, host.folder())
                        .trust(loaded.untrusted().get());
                settings = Settings.load(environment, host.folder(), false);
            }
        }
        boolean demo = options.has(Flag.DEMO);
        if (!demo && FirstRun.isNeeded(options, settings, environment)) {
            Optional<SetupScreen.Choice> choice = FirstRun.ask(terminal, environment);
            if (choice.isEmpty()) {
                return DONE;
            }
            demo = choice.get().backend().equals(SetupScreen.DEMO);
            settings = Settings.load(environment, host.folder(), options.has(Flag.TRUST));
        }

        Wiring wiring = Wiring.of(host, options, settings, demo);
        Tui tui = new Tui(
                terminal,
                new Surroundings(wiring.workspace(), environment, settings, themes, wiring, wiring.secrets()),
                wiring.openFirst());
        task = wiring.demoTask().orElse(task);
        if (options.picksSession()) {
            tui.pickSession(task);
        } else if (!task.isBlank()) {
            tui.send(task);
        }
        Port last = tui.run();
        terminal.close();
        wiring.farewell(last).ifPresent(host.err()::println);
        return DONE;
    }

    private int listSessions() throws IOException {
        List<Sessions.Summary> sessions =
                Wiring.store(host.environment(), host.folder().toRealPath()).list();
        for (Sessions.Summary session : sessions) {
            host.out()
                    .printf(
                            "%s  %-8s  %s%n",
                            session.id(),
                            Figures.age(System.currentTimeMillis() - session.modified()),
                            Sanitizer.clean(session.title()));
        }
        if (sessions.isEmpty()) {
            host.err().println("This folder has no sessions yet.");
        }
        return DONE;
    }
}
