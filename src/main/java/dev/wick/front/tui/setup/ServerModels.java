package dev.wick.front.tui.setup;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.config.ConfigException;
import dev.wick.front.tui.pane.KeyLabels;
import dev.wick.front.tui.pane.Picker;
import dev.wick.front.tui.term.Keys;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import dev.wick.text.Wrapper;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The step of the set-up that tries a key or an address, and lets the user pick a local server's model. A server's only model needs no picking. */
final class ServerModels {
    /** {@code problem} says why there are no ids. */
    private record Listing(List<String> ids, Phrase problem) {}

    private final Cancellation cancellation = new Cancellation();
    private final CompletableFuture<Listing> listing = new CompletableFuture<>();
    private final Consumer<String> chosen;
    private final boolean isLocal;
    private @Nullable Picker picker;
    private Phrase problem = Phrase.NONE;

    /** {@code chosen} gets "" to leave the choice to the server. {@code wake} runs when the server has answered. */
    ServerModels(SetupScreen.Lister lister, SetupScreen.Choice entered, Runnable wake, Consumer<String> chosen) {
        this.isLocal = entered.backend().equals(SetupScreen.LOCAL);
        this.chosen = chosen;
        Threads.start("list models", () -> {
            try {
                listing.complete(new Listing(
                        lister.modelsAt(entered, cancellation),
                        isLocal
                                ? phrase("{0} lists no models. Load one in the server.", entered.value())
                                : Phrase.NONE));
            } catch (ConfigException e) {
                listing.complete(new Listing(List.of(), e.explanation()));
            }
            wake.run();
        });
    }

    /** Takes the server's answer, if it has come. */
    void catchUp() {
        if (!listing.isDone() || picker != null) {
            return;
        }
        List<String> ids = listing.join().ids();
        if (ids.isEmpty()) {
            problem = listing.join().problem();
        } else if (ids.size() == 1) {
            chosen.accept(""); // unnamed, so that wick follows when the server is started with another
        } else {
            picker = Picker.numbered(
                    Phrase.NONE, Picker.items(ids, (id, width) -> Line.of(Sanitizer.clean(id), Role.TEXT), chosen));
        }
    }

    void handle(KeyStroke key) {
        if (picker == null) {
            if (Keys.is(key, "enter") && (!problem.isEmpty() || !isLocal)) {
                chosen.accept("");
            }
        } else {
            SetupPage.steer(picker, key);
        }
    }

    void cancel() {
        cancellation.cancel();
    }

    String question() {
        if (!isLocal) {
            return problem.isEmpty() ? tr("wick is trying the key.") : tr("The key was refused.");
        }
        return problem.isEmpty() ? tr("Which model?") : tr("No model was found.");
    }

    List<Line> lines(int width, int height) {
        if (picker != null) {
            return picker.lines(width, height);
        }
        if (problem.isEmpty()) {
            return List.of(Line.of(tr("Asking the server…"), Role.MUTED));
        }
        return Wrapper.paragraphs(tr(problem), Role.ERROR.style(), width).stream()
                .limit(height)
                .toList();
    }

    String hint() {
        if (picker != null) {
            return KeyLabels.hints(phrase("↑↓ and Enter, or a digit"), phrase("Esc back"));
        }
        return KeyLabels.hints(
                problem.isEmpty() && isLocal ? Phrase.NONE : phrase("Enter saves it anyway"), phrase("Esc goes back"));
    }
}
