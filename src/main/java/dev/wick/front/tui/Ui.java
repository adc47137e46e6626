package dev.wick.front.tui;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.front.tui.edit.FileIndex;
import dev.wick.front.tui.edit.InputHistory;
import dev.wick.front.tui.pane.Blocks;
import dev.wick.front.tui.pane.Loading;
import dev.wick.front.tui.pane.Overlay;
import dev.wick.front.tui.pane.Pager;
import dev.wick.front.tui.pane.Review;
import dev.wick.front.tui.pane.Scroller;
import dev.wick.front.tui.term.Terminal;
import dev.wick.os.device.Multiplexer;
import dev.wick.os.device.Receipts;
import dev.wick.os.file.FileTree;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Everything that the screen shows, and the operations that keys and slash commands share. */
final class Ui {
    static final long TICK_MILLIS = 500;

    private static final long HINT_MILLIS = 2000;

    private final Terminal terminal;
    private final FileIndex files;
    private final Editor editor;
    private final Deque<Overlay> overlays = new ArrayDeque<>();
    private Surroundings surroundings;
    private volatile SessionView session;
    private volatile Set<String> waitingSessions = Set.of();
    private @Nullable ApprovalBox dialog;
    private Phrase hint = Phrase.NONE;
    private long hintUntil;
    private boolean warmedUp;
    private boolean quit;
    private boolean detached;
    private boolean arrived;
    private boolean mirrors;

    /** Behind tmux or mosh nothing tells whether the user has seen that, so the next dialog needs Tab. */
    private boolean lastWasAnsweredElsewhere;

    private long lastAnsweredAt = Long.MIN_VALUE / 2;

    /** What was piped to wick. It is not the user's own words, even when it has come into the draft. */
    private String piped = "";

    private String sharedDraft = "";

    Ui(Terminal terminal, Surroundings surroundings, Port port) {
        this.terminal = terminal;
        this.surroundings = surroundings;
        this.files = new FileIndex(surroundings.workspace(), new FileTree(surroundings.environment()), terminal::wake);
        this.editor = new Editor(
                new InputHistory(
                        surroundings.environment().stateFolder().resolve("history.jsonl"), surroundings.secrets()),
                files,
                () -> SlashCommands.options(session()),
                this::warn);
        this.session = viewOf(port, surroundings);
    }

    Terminal terminal() {
        return terminal;
    }

    Surroundings surroundings() {
        return surroundings;
    }

    Editor editor() {
        return editor;
    }

    SessionView session() {
        return session;
    }

    Optional<ApprovalBox> dialog() {
        return Optional.ofNullable(dialog);
    }

    Optional<Overlay> overlay() {
        return Optional.ofNullable(overlays.peek());
    }

    /** The pane that searching applies to. */
    Scroller reading() {
        return overlays.peek() instanceof Pager pager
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
    void setWaitingSessions(Set<String> ids) {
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

    boolean hasQuit() {
        return quit;
    }

    /** Reads the session's new events, and returns the feed's revision. */
    long catchUp(long now) {
        long revision = session.catchUp(now, this::react);
        if (!arrived) {
            arrive(session.port().arrival());
        }
        Optional<Question> question = session.state().questions().stream().findFirst();
        if (!question.equals(dialog().map(box -> box.approval().question()))) {
            replaceDialog(question, now);
        }
        dialog().ifPresent(box -> box.setQueued(session.state().questions().size() - 1));
        return revision;
    }

    void tick(long now) {
        Phrase themeProblem = terminal.takeThemeProblem();
        if (!themeProblem.isEmpty()) {
            warn(themeProblem);
        }
        if (overlays.peek() instanceof Loading loading && loading.result().isDone()) {
            overlays.pop();
            open(loading.result().join());
        }
        dialog().ifPresent(box -> box.approval().tick(now));
    }

    /** When the screen will next change by itself; {@link Long#MAX_VALUE} when it is idle. */
    long deadline(long now) {
        long next = Long.MAX_VALUE;
        if (dialog != null) {
            next = dialog.approval().deadline(now);
        } else if (session.state().inTurn() || session.port().isStalled()) {
            next = now + TICK_MILLIS - (now - session.runningSince()) % TICK_MILLIS;
        }
        return now < hintUntil ? Math.min(next, hintUntil) : next;
    }

    void draw(long now) {
        terminal.setTitle(
                "wick: " + stateInTitle() + " - " + surroundings.workspace().getFileName());
        terminal.draw(new Layout(this, terminal.getTerminalSize(), now).frame());
    }

    private String stateInTitle() {
        if (dialog != null) {
            return tr("waiting for you");
        }
        return session.state().inTurn() ? tr("working") : tr("ready");
    }

    void drawn(long now) {
        dialog().ifPresent(box -> box.approval().drawn(terminal.receipts(), now));
        if (session.state().model().model().isEmpty()) {
            warmUp();
        }
    }

    /** Loads the HTTP client while the user types, rather than before the first frame or after Enter. */
    void warmUp() {
        if (!warmedUp) {
            send(new Command.WarmUp());
        }
        warmedUp = true;
    }

    /** Gives the session the draft, for whichever screen comes next. */
    void shareDraft() {
        String draft = editor.draft().text();
        if (arrived && !draft.equals(sharedDraft)) {
            sharedDraft = draft;
            send(new Command.KeepDraft(draft));
        }
    }

    void send(Command command) {
        if (command instanceof Command.Interrupt && dialog != null) {
            dialog.approval().interrupt();
        }
        session.port().send(command);
    }

    void say(String text) {
        warmedUp = true;
        String ownWords = piped.isEmpty() ? text : text.replace(piped, "");
        // Several lines are a message even if they start with one of wick's commands, but never another's command of
        // that name.
        send(new Command.Say(text, SlashCommands.callsOwn(text) ? "\n" + ownWords : ownWords));
    }

    void notePiped(String text) {
        piped = text.strip();
    }

    void mirror(boolean on) {
        mirrors = on;
        send(new Command.Mirror(on));
    }

    /** Shows another session. The present one goes on if it is at work, and else ends. The draft comes along, and so does a mirror that this screen started. */
    void switchTo(Port port, Surroundings itsSurroundings) {
        Port old = session.port();
        old.send(new Command.KeepDraft(""));
        if (mirrors) {
            old.send(new Command.Mirror(false));
            port.send(new Command.Mirror(true));
        }
        boolean goesOn = old.state() != Port.State.IDLE;
        if (goesOn) {
            old.detach();
        } else {
            old.close();
        }
        surroundings = itsSurroundings;
        files.moveTo(surroundings.workspace());
        lastWasAnsweredElsewhere = false;
        closeOverlays();
        arrived = false;
        session = viewOf(port, surroundings);
        dialog = null;
        warmedUp = false;
        if (goesOn || !old.hasEnded()) {
            catchUp(Terminal.now());
            inform(phrase("Session {0} goes on. To return to it, use /sessions.", old.sessionId()));
        }
    }

    void open(Overlay overlay) {
        overlays.push(overlay);
    }

    /** Opens the pane that {@code fetch} makes on another thread, so that keys work meanwhile. */
    void openWhenReady(Phrase title, Function<Cancellation, Overlay> fetch) {
        Cancellation cancellation = new Cancellation();
        CompletableFuture<Overlay> result = new CompletableFuture<>();
        open(new Loading(title, result, cancellation));
        Threads.start(title.english(), () -> {
            result.complete(fetch.apply(cancellation));
            terminal.wake();
        });
    }

    void closeOverlay() {
        overlays.pop().closed();
    }

    /** Also ends a search, and goes back to the end of the conversation. */
    void showLatest() {
        closeOverlays();
        session.transcript().chat().search("");
        session.transcript().chat().follow();
    }

    void closeOverlays() {
        while (!overlays.isEmpty()) {
            closeOverlay();
        }
        session.transcript().thinking().search("");
        session.transcript().thinking().follow();
    }

    void flash(Phrase text) {
        hint = text;
        hintUntil = Terminal.now() + HINT_MILLIS;
    }

    void inform(Phrase text) {
        notice(Event.Noticed.Level.INFO, text);
    }

    void warn(Phrase text) {
        notice(Event.Noticed.Level.WARNING, text);
    }

    void quit() {
        quit = true;
    }

    void detach() {
        detached = true;
        quit();
    }

    boolean hasDetached() {
        return detached;
    }

    private void replaceDialog(Optional<Question> question, long now) {
        if (dialog != null) {
            lastAnsweredAt = now;
            lastWasAnsweredElsewhere = !dialog.approval().close();
            dialog = null;
        }
        if (question.isPresent()) {
            String id = question.get().id();
            Approval approval = new Approval(question.get(), editor, answer -> send(new Command.Respond(id, answer)));
            long needsTabUntil = Multiplexer.needsTabUntil(
                    surroundings.environment(), question.get().dangerous(), lastAnsweredAt);
            if (lastWasAnsweredElsewhere) {
                approval.withholdFocus(phrase("The last question was answered elsewhere."), Receipts.NEVER);
            } else if (overlays.stream().anyMatch(Review.class::isInstance)) {
                approval.withholdFocus(phrase("Until then, keys go to the review."), Receipts.NEVER);
            } else if (now < needsTabUntil) {
                approval.withholdFocus(Multiplexer.whyTabIsNeeded(), needsTabUntil);
            }
            dialog = new ApprovalBox(approval);
        }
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
        Alerts.on(event, terminal, surroundings);
    }

    private static SessionView viewOf(Port port, Surroundings surroundings) {
        SessionView view = new SessionView(port);
        view.transcript().add(Blocks.welcome(surroundings.environment().abbreviate(surroundings.workspace())));
        return view;
    }
}
