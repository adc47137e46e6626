package dev.wick.front.tui.window;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.front.common.SlashCommands;
import dev.wick.front.tui.dialog.ApprovalPane;
import dev.wick.front.tui.dialog.Dialogs;
import dev.wick.front.tui.edit.Editor;
import dev.wick.front.tui.edit.FileIndex;
import dev.wick.front.tui.edit.InputHistory;
import dev.wick.front.tui.pane.Blocks;
import dev.wick.front.tui.pane.Pager;
import dev.wick.front.tui.pane.Scroller;
import dev.wick.front.tui.term.Terminal;
import dev.wick.front.tui.term.View;
import dev.wick.os.file.FileTree;
import dev.wick.protocol.CheckResult;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the panes of the {@link Window} show, and the operations on it that keys and slash commands share. */
public final class Ui {
    static final long TICK_MILLIS = 500;

    private static final long HINT_MILLIS = 2000;

    private final Terminal terminal;
    private final FileIndex files;
    private final Editor editor;
    private final Overlays overlays;
    private final Dialogs dialogs;
    private final String zoomKey;
    private Surroundings surroundings;
    private volatile SessionView session;
    private volatile Set<String> waitingSessions = Set.of();
    private Phrase hint = Phrase.NONE;
    private long hintUntil;
    private boolean warmedUp;
    private boolean quit;
    private boolean detached;
    private boolean arrived;
    /** The chat apps that this screen has asked to mirror its session. */
    private final Set<String> mirrors = new LinkedHashSet<>();

    /** What was piped to wick. It is not the user's own words, even when it has come into the draft. */
    private String piped = "";

    private String sharedDraft = "";

    /** {@code zoomKey} is the key that the status line names, or "". */
    public Ui(Terminal terminal, Surroundings surroundings, String zoomKey, Port port) {
        this.zoomKey = zoomKey;
        this.overlays = new Overlays(terminal::wake);
        this.terminal = terminal;
        this.surroundings = surroundings;
        this.files = new FileIndex(surroundings.workspace(), new FileTree(surroundings.environment()), terminal::wake);
        this.editor = new Editor(
                new InputHistory(
                        surroundings.environment().stateFolder().resolve("history.jsonl"), surroundings.secrets()),
                files,
                () -> session().completions(),
                this::warn);
        this.dialogs = new Dialogs(surroundings.environment(), editor, this::send);
        this.session = viewOf(port, surroundings);
    }

    public Terminal terminal() {
        return terminal;
    }

    public Surroundings surroundings() {
        return surroundings;
    }

    /** Where the session's files are: in its project, or in its task's tree. */
    public Path folder() {
        return session.state().task().map(task -> Path.of(task.folder())).orElse(surroundings.workspace());
    }

    /** The project's name, and the task's. */
    String placeName() {
        return surroundings.workspace().getFileName()
                + session.state().task().map(task -> "/" + task.name()).orElse("");
    }

    public Editor editor() {
        return editor;
    }

    public SessionView session() {
        return session;
    }

    public Optional<ApprovalPane> dialog() {
        return dialogs.open();
    }

    public Overlays overlays() {
        return overlays;
    }

    String zoomKey() {
        return zoomKey;
    }

    /** The pane that searching applies to. */
    public Scroller reading() {
        return overlays.front().orElse(null) instanceof Pager pager
                ? pager.scroller()
                : session.transcript().chat();
    }

    /** A passing message for the status line, or "". */
    String hint(long now) {
        if (now >= hintUntil && session.port().isStalled()) {
            return tr("The session does not answer. wick keeps waiting.");
        }
        return now < hintUntil ? tr(hint) : "";
    }

    /** Any thread may call this. */
    public void noteWaitingSessions(Set<String> ids) {
        long before = othersWaiting();
        waitingSessions = ids;
        if (othersWaiting() != before) {
            terminal.wake();
        }
    }

    long othersWaiting() {
        return waitingSessions.stream()
                .filter(id -> !id.equals(session.port().sessionId()))
                .count();
    }

    public boolean hasQuit() {
        return quit;
    }

    /** Reads the session's new events, and returns the feed's revision. */
    public long catchUp(long now) {
        long revision = session.catchUp(now, this::react);
        files.moveTo(folder());
        if (!arrived) {
            arrive(session.port().arrival());
        }
        dialogs.follow(session.state().questions(), overlays.hasReview(), now);
        return revision;
    }

    public void tick(long now) {
        Phrase themeProblem = terminal.takeThemeProblem();
        if (!themeProblem.isEmpty()) {
            warn(themeProblem);
        }
        overlays.showWhatIsReady();
        dialog().ifPresent(box -> box.approval().tick(now));
    }

    /** When the screen will next change by itself; {@link Long#MAX_VALUE} when it is idle. */
    public long deadline(long now) {
        long next = Long.MAX_VALUE;
        if (dialog().isPresent()) {
            next = dialog().get().approval().deadline(now);
        } else if ((session.state().inTurn() && session.state().outage().waitsUntil() == 0)
                || session.port().isStalled()) {
            next = now + TICK_MILLIS - (now - session.runningSince()) % TICK_MILLIS;
        }
        return now < hintUntil ? Math.min(next, hintUntil) : next;
    }

    public void draw(long now) {
        terminal.setTitle("wick: " + stateInTitle() + " - " + placeName());
        terminal.draw(view(now));
    }

    public View view(long now) {
        return (screen, theme) -> new Window(this, screen, theme, now).draw();
    }

    private String stateInTitle() {
        if (dialog().isPresent()) {
            return tr("waiting for you");
        }
        return session.state().inTurn() ? tr("working") : tr("ready");
    }

    public void drawn(long now) {
        dialog().ifPresent(box -> box.approval().drawn(terminal.receipts(), now));
        if (session.state().model().model().isEmpty()) {
            warmUp();
        }
    }

    /** Loads the HTTP client while the user types, rather than before the first frame or after Enter. */
    public void warmUp() {
        if (!warmedUp) {
            send(new Command.WarmUp());
        }
        warmedUp = true;
    }

    /** Gives the session the draft, for whichever screen comes next. */
    public void shareDraft() {
        String draft = editor.draft().text();
        if (arrived && !draft.equals(sharedDraft)) {
            sharedDraft = draft;
            send(new Command.KeepDraft(draft));
        }
    }

    public void send(Command command) {
        if (command instanceof Command.Interrupt) {
            dialog().ifPresent(pane -> pane.approval().interrupt());
        }
        session.port().send(command);
    }

    public void say(String text) {
        warmedUp = true;
        String ownWords = piped.isEmpty() ? text : text.replace(piped, "");
        // Several lines that start with one of wick's commands are a message. They must not call a prompt command of
        // that name.
        send(new Command.Say(text, startsWithOwnCommand(text) ? "\n" + ownWords : ownWords));
    }

    public static boolean startsWithOwnCommand(String text) {
        return SlashCommands.read(text)
                .flatMap(typed -> SlashCommands.named(SlashCommands.Place.SCREEN, typed.name()))
                .isPresent();
    }

    public void notePiped(String text) {
        piped = text.strip();
    }

    public void mirror(String app, boolean on) {
        if (on) {
            mirrors.add(app);
        } else {
            mirrors.remove(app);
        }
        send(new Command.Mirror(app, on));
    }

    /** Shows another session. The present one goes on if it is at work, and else ends. The draft comes along, and so does a mirror that this screen started. */
    public void switchTo(Port port, Surroundings itsSurroundings) {
        Port old = session.port();
        old.send(new Command.KeepDraft(""));
        for (String app : mirrors) {
            old.send(new Command.Mirror(app, false));
            port.send(new Command.Mirror(app, true));
        }
        boolean goesOn = old.state() != Port.State.IDLE;
        if (goesOn) {
            old.detach();
        } else {
            old.close();
        }
        surroundings = itsSurroundings;

        closeOverlays();
        arrived = false;
        session = viewOf(port, surroundings);
        dialogs.forget();
        warmedUp = false;
        if (goesOn || !old.hasEnded()) {
            catchUp(Terminal.now());
            inform(phrase("Session {0} goes on. To return to it, use /sessions.", old.sessionId()));
        }
    }

    /** Also ends a search, and goes back to the end of the conversation. */
    public void showLatest() {
        closeOverlays();
        session.transcript().chat().search("");
        session.transcript().chat().follow();
    }

    public void closeOverlays() {
        while (overlays.front().isPresent()) {
            overlays.closeFront();
        }
        session.transcript().thinking().search("");
        session.transcript().thinking().follow();
    }

    public void flash(Phrase text) {
        hint = text;
        hintUntil = Terminal.now() + HINT_MILLIS;
    }

    public void inform(Phrase text) {
        notice(Event.Noticed.Level.INFO, text);
    }

    public void warn(Phrase text) {
        notice(Event.Noticed.Level.WARNING, text);
    }

    public void quit() {
        quit = true;
    }

    public void detach() {
        detached = true;
        quit();
    }

    public boolean hasDetached() {
        return detached;
    }

    private void arrive(Port.Arrival arrival) {
        arrived = true;
        sharedDraft = arrival.draft();
        if (arrival.draft().contains(editor.draft().text())) { // as when both hold messages that the log handed back
            editor.draft().set(arrival.draft());
        } else {
            editor.restore(List.of(arrival.draft()));
        }
        if (!arrival.account().isEmpty()) {
            session.transcript().add(Blocks.notice(Event.Noticed.Level.INFO, arrival.account()));
        }
    }

    private void notice(Event.Noticed.Level level, Phrase text) {
        showLatest();
        session.transcript().add(Blocks.notice(level, text));
    }

    private void react(Event event) {
        if (event instanceof Event.QueueChanged queue && !queue.returned().isEmpty()) {
            editor.restore(queue.returned());
        }
        if (event instanceof Event.Relayed relayed) {
            if (relayed.action() == Event.Relayed.Action.COPY) {
                Clipboard.copy(this, relayed.text());
            } else if (relayed.action() == Event.Relayed.Action.NOTIFY) {
                terminal.notifyUser(relayed.text());
            }
        }
        boolean finished =
                event instanceof Event.TurnEnded ended && ended.outcome() != Event.TurnEnded.Outcome.INTERRUPTED;
        if ((finished || event instanceof Event.Asked)
                && surroundings.settings().bell()) {
            callUserBack(finished);
        }
    }

    /** Over SSH the window is often hidden, so the bell comes with a desktop notification. */
    private void callUserBack(boolean finished) {
        String folder = placeName();
        if (surroundings.environment().has("SSH_CONNECTION")
                || surroundings.environment().has("SSH_TTY")) {
            String verdict = session.state()
                    .check()
                    .map(CheckResult::inBrief)
                    .map(brief -> " · " + brief.mark() + tr(brief.text()))
                    .orElse("");
            terminal.notifyUser(
                    finished ? tr("{0} has finished", folder) + verdict : tr("{0} is waiting for you", folder));
        } else {
            terminal.ring();
        }
    }

    private static SessionView viewOf(Port port, Surroundings surroundings) {
        SessionView view = new SessionView(port);
        view.transcript().add(Blocks.welcome(surroundings.environment().abbreviate(surroundings.workspace())));
        return view;
    }
}
