package dev.wick.front.tui.setup;

import static dev.wick.base.Phrase.phrase;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.base.Catalogue;
import dev.wick.base.UserLanguage;
import dev.wick.front.tui.pane.Picker;
import dev.wick.front.tui.term.Frame;
import dev.wick.front.tui.term.Keys;
import dev.wick.front.tui.term.Terminal;
import dev.wick.text.Line;
import dev.wick.text.Role;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The first step of the set-up, when nothing says which language the user reads. Nobody needs English to get through it. */
public final class LanguageScreen {
    private final Terminal terminal;
    private final Picker picker;
    private @Nullable Catalogue chosen;
    private boolean cancelled;

    public LanguageScreen(Terminal terminal) {
        this.terminal = terminal;
        this.picker = picker(language -> chosen = language);
    }

    /** Each language has its own name and a digit, so the list needs no English. */
    public static Picker picker(Consumer<Catalogue> chosen) {
        Map<String, String> names = Catalogue.names();
        List<String> codes = List.copyOf(names.keySet());
        Picker picker = Picker.numbered(
                phrase("language"),
                Picker.items(
                        codes,
                        (code, width) -> Line.of(code + "  ", Role.MUTED).plus(names.getOrDefault(code, ""), Role.TEXT),
                        code -> chosen.accept(Catalogue.find(code).orElseThrow())));
        picker.move(codes.indexOf(UserLanguage.current().code()));
        return picker;
    }

    /** Empty if the user left. */
    public Optional<Catalogue> run() throws InterruptedException {
        while (chosen == null && !cancelled && !terminal.hasHungUp()) {
            terminal.draw(frame());
            terminal.await(Long.MAX_VALUE).forEach(this::handle);
        }
        return Optional.ofNullable(chosen);
    }

    public Frame frame() {
        return new SetupPage(terminal)
                .list("Language · 语言 · 言語", picker::lines, "↑↓ Enter · 1-" + picker.size() + " · Esc");
    }

    private void handle(KeyStroke key) {
        cancelled |= Keys.is(key, "esc", "ctrl+c", "ctrl+d");
        SetupPage.steer(picker, key);
    }
}
