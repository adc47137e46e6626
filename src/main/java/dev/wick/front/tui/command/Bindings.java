package dev.wick.front.tui.command;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.front.tui.edit.Draft;
import dev.wick.front.tui.term.Keys;
import dev.wick.protocol.Command;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The actions of keys, and the keys that they have unless the settings say otherwise. This table is also the help's. */
public final class Bindings {
    /** {@code keys} are {@link Keys#name} names; the first is the one that the help shows. A binding with no meaning is obvious. */
    public record Binding(String name, List<String> keys, Phrase meaning, Consumer<Input> action) {}

    public static final List<Binding> ALL = List.of(
            bind("send", "enter", phrase("send, or steer a running turn"), Input::enter),
            edit(
                    "new-line",
                    "ctrl+j,alt+enter,shift+enter,ctrl+enter",
                    phrase("new line; also \\ then Enter"),
                    draft -> draft.insert("\n")),
            bind("back", "esc", phrase("go back, or stop the turn"), Input::escape),
            bind("cancel", "ctrl+c", phrase("stop the turn or clear the draft; twice quits"), Input::cancel),
            bind("delete-or-quit", "ctrl+d", phrase("delete; quits on an empty draft"), Input::deleteOrQuit),
            bind("complete", "tab", phrase("complete; at a dialog, move the focus"), Input::complete),
            bind(
                    "next-mode",
                    "shift+tab",
                    phrase("ask, accept-edits or plan mode; ends yes-to-all. Without Shift, use /mode or /plan"),
                    Input::cycleMode),
            bind(
                    "zoom",
                    "ctrl+o",
                    phrase("zoom: tools, thinking, conversation"),
                    input -> ViewCommands.cycleZoom(input.ui())),
            bind("sessions", "ctrl+x", phrase("other sessions"), input -> SessionCommands.listAll(input.ui())),
            bind("page-up", "pgup", phrase("scroll up"), input -> input.scroll(-1, true)),
            bind("page-down", "pgdn", phrase("scroll down"), input -> input.scroll(1, true)),
            bind("scroll-up", "wheel-up", Phrase.NONE, input -> input.scroll(-1, false)),
            bind("scroll-down", "wheel-down", Phrase.NONE, input -> input.scroll(1, false)),
            bind("up", "up", phrase("earlier message; on a phone, scroll"), input -> input.arrow(-1)),
            bind("down", "down", Phrase.NONE, input -> input.arrow(1)),
            bind(
                    "unqueue",
                    "alt+up",
                    phrase("take queued messages back"),
                    input -> input.ui().send(new Command.TakeBack())),
            bind(
                    "earlier",
                    "ctrl+p",
                    phrase("earlier message"),
                    input -> input.ui().editor().step(1)),
            bind(
                    "later",
                    "ctrl+n",
                    phrase("later message"),
                    input -> input.ui().editor().step(-1)),
            bind(
                    "history",
                    "ctrl+r",
                    phrase("search earlier messages"),
                    input -> input.ui().editor().recall().search()),
            bind("find", "ctrl+s", phrase("search the conversation"), Input::startFind),
            bind("editor", "ctrl+g", phrase("write the draft in $EDITOR"), input -> Handover.editDraft(input.ui())),
            bind(
                    "redraw",
                    "ctrl+l",
                    phrase("redraw"),
                    input -> input.ui().terminal().redraw()),
            bind("suspend", "ctrl+z", phrase("suspend"), input -> Handover.suspend(input.ui())),
            bind("left", "left,ctrl+b", Phrase.NONE, input -> input.sideways(-1)),
            bind("right", "right,ctrl+f", Phrase.NONE, input -> input.sideways(1)),
            bind("home", "home", phrase("start of the line, then of the last reply"), input -> input.edge(-1)),
            bind("end", "end", phrase("end of the line, then of the conversation"), input -> input.edge(1)),
            edit(
                    "backspace",
                    "backspace,shift+backspace",
                    Phrase.NONE,
                    draft -> draft.deleteTo(draft.before(draft.caret()))),
            edit("delete", "delete", Phrase.NONE, draft -> draft.deleteTo(draft.after(draft.caret()))),
            edit("line-start", "ctrl+a", phrase("start of the line"), draft -> draft.moveTo(draft.lineStart())),
            edit("line-end", "ctrl+e", phrase("end of the line"), draft -> draft.moveTo(draft.lineEnd())),
            edit(
                    "word-back",
                    "alt+b,alt+left,ctrl+left",
                    phrase("back a word"),
                    draft -> draft.moveTo(draft.wordStart())),
            edit(
                    "word-forward",
                    "alt+f,alt+right,ctrl+right",
                    phrase("forward a word"),
                    draft -> draft.moveTo(draft.wordEnd())),
            edit("cut-to-space", "ctrl+w", phrase("cut back to a space"), draft -> draft.killTo(draft.tokenStart())),
            edit("cut-word-back", "alt+backspace", Phrase.NONE, draft -> draft.killTo(draft.wordStart())),
            edit("cut-word", "alt+d", phrase("cut the next word"), draft -> draft.killTo(draft.wordEnd())),
            edit(
                    "cut-to-start",
                    "ctrl+u",
                    phrase("cut to the start of the line"),
                    draft -> draft.killTo(Math.min(draft.lineStart(), draft.before(draft.caret())))),
            edit(
                    "cut-to-end",
                    "ctrl+k",
                    phrase("cut to the end of the line"),
                    draft -> draft.killTo(Math.max(draft.lineEnd(), draft.after(draft.caret())))),
            edit("put-back", "ctrl+y", phrase("put back what was cut or cleared"), Draft::yank),
            edit("swap", "ctrl+t", phrase("swap two characters"), Draft::transpose));

    private Bindings() {}

    static Optional<Binding> named(String name) {
        return ALL.stream().filter(binding -> binding.name().equals(name)).findFirst();
    }

    private static Binding bind(String name, String keys, Phrase meaning, Consumer<Input> action) {
        return new Binding(name, List.of(keys.split(",", -1)), meaning, action);
    }

    private static Binding edit(String name, String keys, Phrase meaning, Consumer<Draft> action) {
        return bind(
                name, keys, meaning, input -> action.accept(input.ui().editor().draft()));
    }
}
