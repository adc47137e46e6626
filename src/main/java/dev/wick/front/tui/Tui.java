package dev.wick.front.tui;

import static dev.wick.base.Phrase.phrase;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.base.Phrase;
import dev.wick.base.Scope;
import dev.wick.base.Threads;
import dev.wick.front.common.SlashCommands;
import dev.wick.front.tui.command.Input;
import dev.wick.front.tui.command.KeyMap;
import dev.wick.front.tui.command.ScreenControls;
import dev.wick.front.tui.command.SessionCommands;
import dev.wick.front.tui.term.Terminal;
import dev.wick.front.tui.window.SessionView;
import dev.wick.front.tui.window.Surroundings;
import dev.wick.front.tui.window.Ui;
import dev.wick.protocol.Command;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The full screen's loop: read events, draw, wait, take keys. It draws only when something has happened. */
public final class Tui {
    /** Streamed text is drawn at most this often; keys are drawn at once. */
    private static final long FRAME_MILLIS = 150;

    private static final long SLOWEST_FRAME_MILLIS = 500;

    /** How the screen ended: with which session, and whether the user only went away or lost the terminal. */
    public record Exit(Port port, boolean leavesItRunning, boolean hadDraft) {}

    private final Terminal terminal;
    private final Ui ui;
    private final Input input;

    public Tui(Terminal terminal, Surroundings surroundings, KeyMap keys, Port port) {
        this.terminal = terminal;
        this.ui = new Ui(terminal, surroundings, keys.label("zoom", "Ctrl+O"), port);
        this.input = new Input(ui, keys);
    }

    /** Sends a message as if the user had typed it. */
    public void send(Command.Say task) {
        Optional<SlashCommands.Typed> typed = ScreenControls.read(task.text());
        if (Ui.startsWithOwnCommand(task.ownWords()) && typed.isPresent()) {
            propose(task);
            input.commands().runDraft(task.text(), typed.get());
        } else {
            notePiped(task);
            ui.say(task.text());
        }
    }

    /** Puts a message in the prompt, unsent. */
    public void propose(Command.Say task) {
        notePiped(task);
        ui.editor().restore(List.of(task.text()));
    }

    private void notePiped(Command.Say task) {
        ui.notePiped(task.text().substring(task.ownWords().length()));
    }

    public void warn(Phrase text) {
        ui.catchUp(Terminal.now());
        ui.warn(text);
    }

    /** Draws one frame of a session that is still being read. Keys wait for the screen that follows. */
    public void drawWhileReading() {
        ui.catchUp(Terminal.now());
        ui.flash(phrase("Reading the rest of the session…"));
        ui.draw(Terminal.now());
    }

    public void offerToPickUp(Sessions.Summary session) {
        SessionCommands.offerToPickUp(ui, session);
    }

    /** Opens the list of sessions, with {@code draft} waiting in the prompt. */
    public void pickSession(Command.Say draft) {
        propose(draft);
        SessionCommands.pickToResume(ui, /* overrides= */ true);
    }

    public Exit run() throws InterruptedException {
        try (Scope scope = new Scope()) {
            ui.surroundings().sessions().watchWaiting(scope, ui::noteWaitingSessions);
            while (isOpen()) {
                show(ui.session());
            }
        }
        ui.shareDraft();
        boolean hadDraft = !ui.editor().take().isBlank(); // an unsent draft goes into the history too
        return new Exit(ui.session().port(), ui.hasDetached() || !ui.hasQuit(), hadDraft);
    }

    private void show(SessionView session) throws InterruptedException {
        long nextFrame = 0;
        try (FeedWatcher watcher = new FeedWatcher(session.feed(), terminal::wake)) {
            while (isOpen() && ui.session().equals(session)) {
                if (watcher.hasNews() && Terminal.now() >= nextFrame) {
                    watcher.caughtUp(ui.catchUp(Terminal.now()));
                    long start = Terminal.now();
                    draw();
                    // A write blocks when the link is full. Leaving it idle as long again drops frames, not input.
                    nextFrame = Terminal.now()
                            + Math.min(SLOWEST_FRAME_MILLIS, Math.max(FRAME_MILLIS, Terminal.now() - start));
                }
                List<KeyStroke> keys = terminal.await(
                        Math.min(ui.deadline(Terminal.now()), watcher.hasNews() ? nextFrame : Long.MAX_VALUE));
                keys.forEach(input::handle);
                if (!terminal.hasPendingInput()) {
                    ui.tick(Terminal.now());
                }
                if (ui.session().equals(session) && (!keys.isEmpty() || !watcher.hasNews())) {
                    draw();
                }
            }
        }
    }

    private boolean isOpen() {
        return !ui.hasQuit() && !terminal.hasHungUp() && !ui.session().port().hasEnded();
    }

    private void draw() {
        ui.shareDraft(); // first, since drawing blocks on a dead link
        ui.draw(Terminal.now());
        ui.drawn(Terminal.now());
    }

    /** Waits for news on one feed, on a thread of its own, so that the screen's loop can wait for keys and events at once. */
    private static final class FeedWatcher implements AutoCloseable {
        private final BlockingQueue<Long> revisions = new LinkedBlockingQueue<>();
        private final Thread thread;
        private volatile boolean hasNews = true;

        FeedWatcher(Feed feed, Runnable onNews) {
            thread = Threads.start("feed watcher", () -> run(feed, onNews));
        }

        boolean hasNews() {
            return hasNews;
        }

        /** The news has been read, up to {@code revision}. */
        void caughtUp(long revision) {
            hasNews = false;
            revisions.add(revision);
        }

        @Override
        public void close() {
            thread.interrupt();
        }

        private void run(Feed feed, Runnable onNews) {
            try {
                while (true) {
                    feed.await(revisions.take());
                    hasNews = true;
                    onNews.run();
                }
            } catch (InterruptedException closed) {
                // The screen has moved to another session, or ended.
            }
        }
    }
}
