package dev.wick.front.tui;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.base.Catalogue;
import dev.wick.front.tui.pane.Picker;
import dev.wick.front.tui.term.Frame;
import dev.wick.front.tui.term.Keys;
import dev.wick.front.tui.term.Terminal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The first step of the set-up, when nothing says which language the user reads. Nobody needs English to get through it. */
public final class LanguageScreen {
    private final Terminal terminal;
    private final Picker picker;
    private @Nullable Catalogue chosen;
    private boolean cancelled;

    public LanguageScreen(Terminal terminal) {
        this.terminal = terminal;
        this.picker = LanguageCommand.picker(language -> chosen = language);
    }

    /** Empty if the user left. */
    public Optional<Catalogue> run() throws InterruptedException {
        while (chosen == null && !cancelled && !terminal.hasHungUp()) {
            terminal.draw(frame());
            terminal.await(Long.MAX_VALUE).forEach(this::handle);
        }
        return Optional.ofNullable(chosen);
    }

    Frame frame() {
        return new SetupPage(terminal)
                .list("Language · 语言 · 言語", picker::lines, "↑↓ Enter · 1-" + picker.size() + " · Esc");
    }

    private void handle(KeyStroke key) {
        cancelled |= Keys.is(key, "esc", "ctrl+c", "ctrl+d");
        SetupPage.steer(picker, key);
    }
}
