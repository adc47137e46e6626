package dev.wick.front.tui;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.front.tui.edit.Draft;
import dev.wick.front.tui.term.Keys;
import dev.wick.protocol.Command;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The keys. This table is also the help's. */
final class Bindings {
    /** {@code keys} are {@link Keys#name} names; the first is the one that the help shows. A binding with no meaning is obvious. */
    record Binding(List<String> keys, String meaning, Consumer<Input> action) {}

    static final List<Binding> ALL = List.of(
            bind("enter", "send, or steer a running turn", Input::enter),
            edit(
                    "ctrl+j alt+enter shift+enter ctrl+enter",
                    "new line; also Alt+Enter, or \\ then Enter",
                    draft -> draft.insert("\n")),
            bind("esc", "go back, or stop the turn", Input::escape),
            bind("ctrl+c", "stop the turn or clear the draft; twice quits", Input::cancel),
            bind("ctrl+d", "delete; quits on an empty draft", Input::deleteOrQuit),
            bind("tab", "complete; at a dialog, move the focus", Input::complete),
            bind("shift+tab", "ask, accept-edits or plan mode; ends yes-to-all", Input::cycleMode),
            bind("ctrl+o", "zoom: tools, thinking, conversation", input -> ViewCommands.cycleZoom(input.ui())),
            bind("ctrl+x", "other sessions", input -> SessionList.open(input.ui())),
            bind("pgup", "scroll up", input -> input.scroll(-1, true)),
            bind("pgdn", "scroll down", input -> input.scroll(1, true)),
            bind("wheel-up", "", input -> input.scroll(-1, false)),
            bind("wheel-down", "", input -> input.scroll(1, false)),
            bind("up", "earlier message; on a phone, scroll", input -> input.arrow(-1)),
            bind("down", "", input -> input.arrow(1)),
            bind("alt+up", "take queued messages back", input -> input.ui().send(new Command.TakeBack())),
            bind("ctrl+p", "earlier message", input -> input.ui().editor().step(1)),
            bind("ctrl+n", "later message", input -> input.ui().editor().step(-1)),
            bind(
                    "ctrl+r",
                    "search earlier messages",
                    input -> input.ui().editor().recall().search()),
            bind("ctrl+s", "search the conversation", Input::startFind),
            bind("ctrl+g", "write the draft in $EDITOR", input -> Handover.editDraft(input.ui())),
            bind("ctrl+l", "redraw", input -> input.ui().terminal().redraw()),
            bind("ctrl+z", "suspend", input -> Handover.suspend(input.ui())),
            bind("left ctrl+b", "", input -> input.sideways(-1)),
            bind("right ctrl+f", "", input -> input.sideways(1)),
            bind("home", "start of the line, then of the last reply", input -> input.edge(-1)),
            bind("end", "end of the line, then of the conversation", input -> input.edge(1)),
            edit("backspace shift+backspace", "", draft -> draft.deleteTo(draft.before(draft.caret()))),
            edit("delete", "", draft -> draft.deleteTo(draft.after(draft.caret()))),
            edit("ctrl+a", "start of the line", draft -> draft.moveTo(draft.lineStart())),
            edit("ctrl+e", "end of the line", draft -> draft.moveTo(draft.lineEnd())),
            edit("alt+b alt+left ctrl+left", "back a word", draft -> draft.moveTo(draft.wordStart())),
            edit("alt+f alt+right ctrl+right", "forward a word", draft -> draft.moveTo(draft.wordEnd())),
            edit("ctrl+w", "cut back to a space", draft -> draft.killTo(draft.tokenStart())),
            edit("alt+backspace", "", draft -> draft.killTo(draft.wordStart())),
            edit("alt+d", "cut the next word", draft -> draft.killTo(draft.wordEnd())),
            edit(
                    "ctrl+u",
                    "cut to the start of the line",
                    draft -> draft.killTo(Math.min(draft.lineStart(), draft.before(draft.caret())))),
            edit(
                    "ctrl+k",
                    "cut to the end of the line",
                    draft -> draft.killTo(Math.max(draft.lineEnd(), draft.after(draft.caret())))),
            edit("ctrl+y", "put back what was cut or cleared", Draft::yank),
            edit("ctrl+t", "swap two characters", Draft::transpose));

    private Bindings() {}

    static Optional<Consumer<Input>> find(KeyStroke key) {
        return ALL.stream()
                .filter(binding -> binding.keys().contains(Keys.name(key)))
                .findFirst()
                .map(Binding::action);
    }

    private static Binding bind(String keys, String meaning, Consumer<Input> action) {
        return new Binding(List.of(keys.split(" ", -1)), meaning, action);
    }

    private static Binding edit(String keys, String meaning, Consumer<Draft> action) {
        return bind(keys, meaning, input -> action.accept(input.ui().editor().draft()));
    }
}
