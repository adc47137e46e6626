package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.app.LiveSessions;
import dev.wick.app.Wiring;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import dev.wick.config.ProjectRecord;
import dev.wick.config.Settings;
import dev.wick.front.tui.Tui;
import dev.wick.front.tui.command.KeyMap;
import dev.wick.front.tui.setup.SetupScreen;
import dev.wick.front.tui.setup.TrustScreen;
import dev.wick.front.tui.term.ColorDepth;
import dev.wick.front.tui.term.Terminal;
import dev.wick.front.tui.term.Theme;
import dev.wick.front.tui.term.Themes;
import dev.wick.front.tui.window.Surroundings;
import dev.wick.live.Sockets;
import dev.wick.os.Environment;
import dev.wick.os.device.Termux;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import dev.wick.session.LogEnd;
import dev.wick.text.Cells;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

/** Runs the full screen from start to end: finds or opens a session, shows it, and leaves it running if it must go on. */
record FullScreen(Host host, Options options) {
    /** Flags that a user may count on for safety, and that a session which is already running does not take. */
    private static final List<String> FIXED_AT_START = List.of(
            "--approve",
            "--approve-bash",
            "--accept-edits",
            "--allow",
            "--add-dir",
            "--yolo",
            "--plan",
            "--sandbox",
            "--sandbox-network",
            "--no-sandbox",
            "--fallback",
            "--max-turns",
            "--budget",
            "--max-cost");

    @CommandLine.Command(description = "show a session that is still running")
    static final class Attach implements Subcommand {
        @Parameters(paramLabel = "ID", arity = "0..1")
        String id = "";

        @Override
        public boolean opensScreen() {
            return true;
        }

        @Override
        public int run(Host host, Options options)
                throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
            if (new SessionFlags(host, options).isHeadless()) {
                throw new ConfigException(phrase("wick attach needs a terminal. Over SSH, give ssh the option -t."));
            }
            if (!options.session.task().isEmpty()) {
                throw new ConfigException(
                        phrase("{0} and {1} contradict each other. Give only one.", "attach", "--worktree"));
            }
            options.session.latest = id.isEmpty();
            options.session.resume = id.isEmpty() ? null : id;
            return open(host, options, new SessionCommand(host).toAttach(id));
        }
    }

    /** Returns the exit status. */
    static int run(Host host, Options options)
            throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        if (options.session.isPicked() && options.goal().isPresent()) {
            throw new ConfigException(
                    phrase(
                            "--until needs to know its session. Give --resume an id, or pick the session and then use /until."));
        }
        return open(
                host,
                options,
                options.session.isEarlier() ? new SessionCommand(host).toJoin(options.session) : Optional.empty());
    }

    private static int open(Host host, Options options, Optional<Sockets.Found> running)
            throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        Optional<Sockets.Found> live = running.flatMap(found -> new Sockets(host.environment()).awake(found));
        Host there = live.flatMap(Sockets.Found::workspace).map(host::in).orElse(host);
        FullScreen screen = new FullScreen(there, options);
        Settings settings = screen.flags().loadSettings();
        Command.Say task =
                Command.Say.with(options.task(), PipedInput.read(host, settings.encoding(), host.err()::println));
        Terminal terminal = screen.openTerminal(settings);
        return live.isPresent()
                ? screen.join(terminal, settings, live.get().id(), task)
                : screen.start(terminal, settings, task);
    }

    /** The status says whether a model was set up. */
    int setUpOnly() throws ConfigException, IOException, InterruptedException {
        Settings settings = flags().loadSettings();
        Optional<SetupScreen.Choice> choice =
                FirstRun.ask(openTerminal(settings), options, settings, host.environment());
        return choice.isEmpty() || choice.get().backend().equals(SetupScreen.DEMO)
                ? ExitStatus.FAILED
                : ExitStatus.DONE;
    }

    private Terminal openTerminal(Settings settings) throws ConfigException, IOException {
        Cells.setAmbiguousWide(settings.ambiguousIsWide());
        String chosenTheme = Objects.requireNonNullElse(options.other.theme, settings.theme());
        Theme theme = themes().load(chosenTheme.isEmpty() ? Themes.likely(host.environment()) : chosenTheme);
        Terminal terminal = host.scope().add(new Terminal(host.device(), theme));
        terminal.fitTo(host.environment());
        if (chosenTheme.isEmpty()) {
            terminal.followBackground(themes(), host.environment());
        }
        return terminal;
    }

    private int join(Terminal terminal, Settings settings, String id, Command.Say task)
            throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        Wiring wiring = flags().wiring(settings);
        LiveSessions sessions = flags().liveSessions(wiring);
        Port port = sessions.resume(id, /* overrides= */ true); // it may have ended since it was found
        host.application().failures().listen(host.scope(), text -> {
            if (!sessions.isHosting()) {
                port.send(new Command.Notify(new Event.Noticed(Event.Noticed.Level.ERROR, text)));
            }
        });
        options.goal().ifPresent(port::send);
        Tui tui = new Tui(terminal, surroundings(wiring, sessions), KeyMap.of(settings), port);
        List<String> ignored =
                FIXED_AT_START.stream().filter(options.given::contains).toList();
        if (!ignored.isEmpty() && !sessions.isHosting()) {
            tui.warn(phrase(
                    "This session was already running, so {0} did not apply. To change the session, use /mode, /plan or /add-dir.",
                    Phrase.list(ignored)));
            tui.propose(task);
        } else if (!task.text().isBlank()) {
            tui.send(task);
        }
        return show(tui, terminal, sessions, wiring);
    }

    private int start(Terminal terminal, Settings loaded, Command.Say task)
            throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        Environment environment = host.environment();
        Settings settings = loaded;
        // The language comes first, because the user must be able to read the question about trust.
        if (!options.other.demo && FirstRun.isNeeded(options, settings, environment)) {
            if (!FirstRun.settleLanguage(terminal, settings, environment)) {
                return ExitStatus.DONE;
            }
            settings = flags().loadSettings();
        }
        if (loaded.untrusted().isPresent()) {
            Answer.Choice choice = new TrustScreen(terminal, loaded.untrusted().get()).run();
            if (choice == Answer.Choice.ABORT) {
                return ExitStatus.INTERRUPTED;
            }
            if (choice == Answer.Choice.YES) {
                new ProjectRecord(environment, host.folder())
                        .trust(loaded.untrusted().get());
                settings = flags().loadSettings();
            }
        }

        if (!options.other.demo && FirstRun.isNeeded(options, settings, environment)) {
            Optional<SetupScreen.Choice> choice = FirstRun.ask(terminal, options, settings, environment);
            if (choice.isEmpty()) {
                return ExitStatus.DONE;
            }
            options.other.demo = choice.get().backend().equals(SetupScreen.DEMO);
            settings = flags().loadSettings();
        }
        Wiring wiring = flags().wiring(settings);
        LiveSessions sessions = flags().liveSessions(wiring);
        List<String> waiting = options.session.isEarlier() ? List.of() : sessions.waitingHere();
        Optional<Sessions.Summary> cutShort = Termux.isHost(environment) ? sessions.cutShort() : Optional.empty();
        String id = flags().sessionId(wiring.store());
        Optional<Port> end =
                id.isEmpty() ? Optional.empty() : LogEnd.of(wiring.store().find(id));
        if (end.isPresent()) {
            new Tui(terminal, surroundings(wiring, sessions), KeyMap.of(settings), end.get()).drawWhileReading();
        }
        Port port = sessions.openFirst(id);
        options.goal().ifPresent(port::send);
        Tui tui = new Tui(terminal, surroundings(wiring, sessions), KeyMap.of(settings), port);
        Command.Say first = wiring.demoTask().map(Command.Say::new).orElse(task);
        if (options.session.isPicked()) {

            tui.pickSession(first);
        } else if (!first.text().isBlank()) {
            tui.send(first);
        } else if (options.session.resume == null) {
            cutShort.ifPresent(tui::offerToPickUp);
        }
        if (!waiting.isEmpty()) {
            tui.warn(phrase(
                    "Another session in this folder waits for your answer. To open it, use /sessions or wick attach {0}.",
                    waiting.get(0)));
        }
        return show(tui, terminal, sessions, wiring);
    }

    private int show(Tui tui, Terminal terminal, LiveSessions sessions, Wiring wiring) throws InterruptedException {
        Tui.Exit exit = tui.run();
        terminal.close();
        if (exit.port().hasEnded()) {
            host.err()
                    .println(tr(Phrase.sentences(
                            phrase("The session has ended."),
                            exit.hadDraft() ? phrase("In wick, Up recalls your unsent draft.") : Phrase.NONE)));
        }
        if (exit.leavesItRunning()) {
            exit.port().detach();
        } else {
            exit.port().close();
        }
        if (wiring.demoTask().isPresent() && exit.port().hasEnded()) {
            host.err().println(tr("The demo's files are in {0}", wiring.store().workspace()));
        } else {
            sessions.farewell(exit.port()).ifPresent(farewell -> host.err().println(tr(farewell)));
        }
        if (sessions.isHosting()) {
            if (!host.device().abandon()) {
                host.err().println(tr("The prompt comes back when it ends. You can close this terminal."));
            }
            sessions.awaitEnd();
        }
        return ExitStatus.DONE;
    }

    private SessionFlags flags() {
        return new SessionFlags(host, options);
    }

    private Themes themes() {
        return new Themes(host.environment().configFolder().resolve("themes"), ColorDepth.of(host.environment()));
    }

    private Surroundings surroundings(Wiring wiring, Sessions sessions) {
        return new Surroundings(
                wiring.store().workspace(),
                host.environment(),
                wiring.spec().settings(),
                themes(),
                sessions,
                wiring.secrets());
    }
}
