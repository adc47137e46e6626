package dev.wick.cli;

import dev.wick.config.Backends;
import dev.wick.config.ConfigException;
import dev.wick.config.ProjectRecord;
import dev.wick.config.Settings;
import dev.wick.front.tui.SetupScreen;
import dev.wick.front.tui.Surroundings;
import dev.wick.front.tui.TrustScreen;
import dev.wick.front.tui.Tui;
import dev.wick.front.tui.term.ColorDepth;
import dev.wick.front.tui.term.Terminal;
import dev.wick.front.tui.term.Theme;
import dev.wick.front.tui.term.Themes;
import dev.wick.live.Sockets;
import dev.wick.os.Environment;
import dev.wick.os.device.Termux;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Port;
import dev.wick.protocol.Secrets;
import dev.wick.protocol.Sessions;
import dev.wick.text.Cells;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Runs the full screen from start to end: finds or opens a session, shows it, and leaves it running if it must go on. */
record FullScreen(Host host, Options options) {
    /** Flags that a user may count on for safety, and that a session which is already running does not take. */
    private static final List<Flag> FIXED_AT_START = List.of(
            Flag.APPROVE,
            Flag.APPROVE_BASH,
            Flag.YOLO,
            Flag.PLAN,
            Flag.SANDBOX,
            Flag.NO_SANDBOX,
            Flag.MAX_TURNS,
            Flag.BUDGET,
            Flag.MAX_COST);

    /** Returns the exit status. With {@code attach}, any live session comes before this folder's latest. */
    static int run(Host host, Options options, boolean attach)
            throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        Optional<Sockets.Found> live = options.has(Flag.CONTINUE) || options.has(Flag.RESUME)
                ? new SessionCommand(host).toJoin(options, attach).flatMap(new Sockets(host.environment())::awake)
                : Optional.empty();
        Host there = live.flatMap(Sockets.Found::workspace).map(host::in).orElse(host);
        FullScreen screen = new FullScreen(there, options);
        Settings settings = screen.loadSettings();
        Cells.setAmbiguousWide(settings.ambiguousIsWide());
        Theme theme = screen.themes()
                .load(options.text(
                        Flag.THEME, settings.text("theme").isEmpty() ? Themes.DEFAULT : settings.text("theme")));
        String task = PipedInput.joinedTo(options.task(), host, host.err()::println);
        Terminal terminal = host.cleanup().add(new Terminal(host.device(), theme));
        return live.isPresent()
                ? screen.join(terminal, settings, live.get().id(), task)
                : screen.start(terminal, settings, task);
    }

    private int join(Terminal terminal, Settings settings, String id, String task)
            throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        Path workspace = host.folder().toRealPath();
        LiveSessions sessions = new LiveSessions(host, workspace, () -> Wiring.of(host, options, settings, false));
        Port port = sessions.resume(id);
        Tui tui = new Tui(
                terminal,
                surroundings(workspace, settings, sessions, new Backends(settings, host.environment()).secrets()),
                port);
        List<String> ignored =
                FIXED_AT_START.stream().filter(options::has).map(Flag::longName).toList();
        if (!ignored.isEmpty() && !sessions.isHosting()) {
            tui.warn("This session was already running, so " + String.join(" and ", ignored)
                    + " did not apply. /mode and /plan change it.");
            tui.propose(task);
        } else if (!task.isBlank()) {
            tui.send(task);
        }
        return show(tui, terminal, sessions, Optional.empty());
    }

    private int start(Terminal terminal, Settings loaded, String task)
            throws ConfigException, Sessions.Unavailable, IOException, InterruptedException {
        Environment environment = host.environment();
        Settings settings = loaded;
        if (loaded.untrusted().isPresent()) {
            Answer.Choice choice = new TrustScreen(terminal, loaded.untrusted().get()).run();
            if (choice == Answer.Choice.ABORT) {
                return Wick.INTERRUPTED;
            }
            if (choice == Answer.Choice.YES) {
                new ProjectRecord(environment, host.folder())
                        .trust(loaded.untrusted().get());
                settings = loadSettings();
            }
        }
        boolean demo = options.has(Flag.DEMO);
        if (!demo && FirstRun.isNeeded(options, settings, environment)) {
            Optional<SetupScreen.Choice> choice = FirstRun.ask(terminal, environment);
            if (choice.isEmpty()) {
                return Wick.DONE;
            }
            demo = choice.get().backend().equals(SetupScreen.DEMO);
            settings = loadSettings();
        }
        Wiring wiring = Wiring.of(host, options, settings, demo);
        LiveSessions sessions = new LiveSessions(host, wiring.workspace(), () -> wiring);
        Optional<Sessions.Summary> cutShort = Termux.isHost(environment) ? sessions.cutShort() : Optional.empty();
        Tui tui = new Tui(
                terminal, surroundings(wiring.workspace(), settings, sessions, wiring.secrets()), sessions.openFirst());
        String first = wiring.demoTask().orElse(task);
        if (options.picksSession()) {
            tui.pickSession(first);
        } else if (!first.isBlank()) {
            tui.send(first);
        } else if (!options.has(Flag.RESUME)) {
            cutShort.ifPresent(tui::offerToPickUp);
        }
        return show(
                tui,
                terminal,
                sessions,
                Optional.of(wiring.workspace())
                        .filter(folder -> wiring.demoTask().isPresent()));
    }

    private int show(Tui tui, Terminal terminal, LiveSessions sessions, Optional<Path> demoFolder)
            throws InterruptedException {
        Tui.Exit exit = tui.run();
        terminal.close();
        if (exit.port().hasEnded()) {
            host.err()
                    .println("The session has ended."
                            + (exit.hadDraft() ? " In wick, Up recalls your unsent draft." : ""));
        }
        if (exit.leavesItRunning()) {
            exit.port().detach();
        } else {
            exit.port().close();
        }
        demoFolder
                .filter(folder -> exit.port().hasEnded())
                .map(folder -> "The demo's files are in " + folder)
                .or(() -> sessions.farewell(exit.port()))
                .ifPresent(host.err()::println);
        if (sessions.isHosting()) {
            if (!host.device().abandon()) {
                host.err().println("The prompt comes back when it ends. You can close this terminal.");
            }
            sessions.awaitEnd();
        }
        return Wick.DONE;
    }

    private Settings loadSettings() throws ConfigException {
        return Settings.load(host.environment(), host.folder(), options.has(Flag.TRUST));
    }

    private Themes themes() {
        return new Themes(host.environment().configFolder().resolve("themes"), ColorDepth.of(host.environment()));
    }

    private Surroundings surroundings(Path workspace, Settings settings, Sessions sessions, Secrets secrets) {
        return new Surroundings(workspace, host.environment(), settings, themes(), sessions, secrets);
    }
}
