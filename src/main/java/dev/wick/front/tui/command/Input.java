package dev.wick.front.tui.command;

import static dev.wick.base.Phrase.phrase;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.base.Phrase;
import dev.wick.front.common.InputMethod;
import dev.wick.front.common.SlashCommands;
import dev.wick.front.tui.dialog.Approval;
import dev.wick.front.tui.dialog.ApprovalPane;
import dev.wick.front.tui.edit.Draft;
import dev.wick.front.tui.edit.Editor;
import dev.wick.front.tui.pane.Overlay;
import dev.wick.front.tui.pane.Pager;
import dev.wick.front.tui.pane.Scroller;
import dev.wick.front.tui.term.Keys;
import dev.wick.front.tui.window.Ui;
import dev.wick.front.tui.window.Window;
import dev.wick.os.device.Termux;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Mode;
import java.io.IOException;
import java.util.Optional;

/** Decides who gets a key: the dialog, a history search, the draft or a binding. It also holds the actions of keys. */
public final class Input {
    private static final long QUIT_WITHIN_MILLIS = 2000;

    private final Ui ui;
    private final Editor editor;
    private final KeyMap keys;
    private final ScreenControls commands;
    private long time;
    /** When Ctrl+C was pressed, if it was the last key. */
    private long cancelledAt = Long.MIN_VALUE / 2;

    /** Whether the last key was a wide question mark that opened the help. */
    private boolean helpMayBeText;

    public Input(Ui ui, KeyMap keys) {
        this.keys = keys;
        this.commands = new ScreenControls(ui, keys);
        this.ui = ui;
        this.editor = ui.editor();
    }

    public ScreenControls commands() {
        return commands;
    }

    Ui ui() {
        return ui;
    }

    public void handle(KeyStroke key) {
        time = key.getEventTime();
        cancelledAt = isFor("cancel", key) ? cancelledAt : Long.MIN_VALUE / 2;
        ui.warmUp();
        boolean followsWideMark = helpMayBeText;
        helpMayBeText = false;
        if (ui.dialog().filter(box -> box.approval().handle(key)).isPresent()) {
            return;
        }
        Optional<Overlay> keyed = ui.overlays().front().filter(Overlay::takesLetters);
        if (keyed.isPresent() && editor.isIdle() && Keys.isTyped(key)) {
            keyed.get().letter(Approval.letterOf(key));
            return;
        }
        String before = editor.draft().text();
        if (editor.recall().handle(key)) {
            editor.touched(time);
        } else if (Keys.isTyped(key)
                && InputMethod.withAsciiMark(Keys.text(key)).equals("?")
                && editor.isIdle()
                && ui.overlays().front().isEmpty()) {
            Help.show(ui, keys);
            helpMayBeText = !Keys.text(key).equals("?");
        } else if (Keys.isText(key)) {
            if (followsWideMark && !InputMethod.withAsciiMark(Keys.text(key)).matches("(?s)[/!@].*")) {
                ui.closeOverlays(); // it was the start of a message after all
                editor.type("？", time);
            }
            editor.type(Keys.text(key), time);
        } else {
            keys.find(key).ifPresent(action -> action.accept(this));
        }
        if (!isFor("send", key) && !before.equals(editor.draft().text())) {
            editor.touched(time);
        }
    }

    void enter() {
        Draft draft = editor.draft();
        Optional<Overlay> asking =
                ui.overlays().front().filter(overlay -> overlay.prompt().isPresent());
        if (asking.isPresent()) {
            asking.get().answer(editor.take());
        } else if (draft.text().isBlank()) {
            draft.set("");
            if (!ui.reading().query().isEmpty()) {
                ViewCommands.findNext(ui);
            } else {
                ui.overlays().front().ifPresent(Overlay::choose);
            }
        } else if (draft.caret() > 0
                && draft.text().charAt(draft.caret() - 1) == '\\'
                && draft.caret() == draft.lineEnd()) {
            draft.replace(draft.caret() - 1, draft.caret(), "\n");
        } else if (completing() && !editor.completion().isSpelledOut()) {
            boolean runs = editor.completion().namesOneCommand();
            editor.completion().accept();
            if (runs) {
                submit();
            }
        } else {
            submit();
        }
    }

    void complete() {
        if (completing()) {
            editor.completion().accept();
        }
    }

    void escape() {
        if (completing()) {
            editor.completion().dismiss();
        } else if (ui.overlays().front().flatMap(Overlay::prompt).isPresent()) {
            editor.draft().killAll();
            ui.overlays().front().get().answer("");
        } else if (!ui.reading().query().isEmpty()) {
            ui.reading().search("");
        } else if (ui.overlays().front().isPresent()) {
            if (ui.overlays().front().get() instanceof Pager pager) {
                pager.scroller().follow();
            }
            ui.overlays().closeFront();
        } else if (ui.dialog().filter(box -> box.approval().canStepBack()).isPresent()) {
            ui.dialog().orElseThrow().approval().stepBack();
        } else if (ui.session().state().inTurn()) {
            ui.send(new Command.Interrupt());
        } else {
            ui.showLatest();
            ui.send(new Command.Interrupt()); // a turn may have started since the last frame
        }
    }

    void cancel() {
        if (time - cancelledAt < QUIT_WITHIN_MILLIS) {
            ui.quit();
        }
        cancelledAt = time;
        if (!ui.session().state().inTurn()) {
            editor.draft().killAll();
        }
        ui.send(new Command.Interrupt());
        ui.flash(phrase("{0} again quits", keys.label("cancel", "Ctrl+C")));
    }

    void deleteOrQuit() {
        if (editor.draft().isEmpty()) {
            ui.quit();
        } else {
            editor.draft().deleteTo(editor.draft().after(editor.draft().caret()));
        }
    }

    /** {@code direction} is -1 for up. On a phone a swipe arrives as these keys, so there they scroll. */
    void arrow(int direction) {
        boolean phone = ui.terminal().getTerminalSize().getColumns() < Window.PHONE_BELOW_COLUMNS
                || Termux.isHost(ui.surroundings().environment());
        boolean reading = ui.overlays().front().isPresent()
                || ui.dialog().isPresent()
                || !ui.session().transcript().chat().isFollowing();
        if (completing()) {
            editor.completion().move(direction);
        } else if (editor.moveRows(direction)) {
            editor.touched(time);
        } else if (reading || (phone && !ui.terminal().capturesMouse())) {
            scroll(direction, false);
        } else if (direction < 0
                && editor.isIdle()
                && !ui.session().state().queued().isEmpty()) {
            ui.send(new Command.TakeBack());
        } else {
            editor.step(-direction);
        }
    }

    void scroll(int direction, boolean byPage) {
        Overlay target = scrollable();
        target.move(direction * (byPage ? target.pageSize() : 1));
        boolean isSmall = ui.terminal().getTerminalSize().getRows() < Window.RULE_FROM_ROWS;
        if (byPage && direction > 0 && isSmall && ui.overlays().front().isEmpty()) {
            ui.dialog()
                    .filter(box -> box.scrollableBody().isPresent())
                    .ifPresent(box -> box.approval().useWholeScreen());
        }
    }

    /** Home with -1, and End with 1. They move the caret if they can, and else the view. */
    void edge(int direction) {
        Draft draft = editor.draft();
        int target = direction < 0 ? draft.lineStart() : draft.lineEnd();
        boolean showsChat = ui.overlays().front().isEmpty()
                && ui.dialog().flatMap(ApprovalPane::scrollableBody).isEmpty();
        if (draft.caret() != target) {
            draft.moveTo(target);
        } else if (showsChat && direction < 0) {
            ui.session().transcript().showLastReply();
        } else {
            scrollable().moveToEdge(direction);
        }
    }

    /** Left with -1, and Right with 1. With no draft, they go from hunk to hunk. */
    void sideways(int direction) {
        Draft draft = editor.draft();
        if (draft.isEmpty() && ui.overlays().front().flatMap(Overlay::prompt).isEmpty()) {
            scrollable().jump(direction);
        } else {
            draft.moveTo(direction < 0 ? draft.before(draft.caret()) : draft.after(draft.caret()));
        }
    }

    /** The overlay, else a dialog that does not fit, else the conversation. */
    private Overlay scrollable() {
        Scroller below = ui.dialog()
                .flatMap(ApprovalPane::scrollableBody)
                .orElse(ui.session().transcript().chat());
        return ui.overlays().front().orElse(new Pager(Phrase.NONE, below));
    }

    /** From ask to accept-edits to plan mode, and from there or any other mode to ask. Yes-to-all ends first. */
    void cycleMode() {
        Event.ModeChanged now = ui.session().state().mode();
        if (now.yesToAll()) {
            ui.send(new Command.SetMode(now.mode()));
        } else if (now.planning()) {
            ui.send(new Command.SetMode(Mode.ASK));
            ui.send(new Command.SetPlanning(false));
        } else if (now.mode() == Mode.ACCEPT_EDITS) {
            ui.send(new Command.SetPlanning(true));
            ui.send(new Command.SetMode(Mode.ASK));
        } else {
            ui.send(new Command.SetMode(now.mode() == Mode.ASK ? Mode.ACCEPT_EDITS : Mode.ASK));
        }
    }

    void startFind() {
        if (editor.isIdle()) {
            editor.draft().set("/find ");
        } else {
            ui.flash(phrase("Send or clear the draft first"));
        }
    }

    private boolean isFor(String action, KeyStroke key) {
        return keys.keysOf(action).contains(Keys.name(key));
    }

    private boolean completing() {
        return ui.dialog().isEmpty() && editor.completion().isOpen();
    }

    private void submit() {
        String line = InputMethod.withSlash(editor.draft().text().stripTrailing(), commands::exists);
        Optional<SlashCommands.Typed> typed = ScreenControls.read(line);
        if (typed.isPresent()) {
            commands.runDraft(line, typed.get());
            return;
        }
        ui.showLatest();
        String text = editor.take();
        String command = InputMethod.withShellMark(line, ui.surroundings().environment());
        if (!text.contains("\n") && command.length() > 1 && command.startsWith("!")) {
            ui.send(new Command.RunShell(command.substring(1).strip()));
        } else if (ui.dialog().isEmpty() || !ui.dialog().get().approval().answerInWords(text, time)) {
            ui.say(withMention(text));
        }
    }

    private String withMention(String text) {
        try {
            return InputMethod.withMention(
                    text,
                    new Workspace(ui.folder(), ui.surroundings().environment().home()));
        } catch (IOException folderIsGone) {
            return text;
        }
    }
}
