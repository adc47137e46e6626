package dev.wick.front.tui.pane;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.text.Line;
import dev.wick.text.Role;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Stands in for a pane whose content another thread is fetching. Closing it stops that work. */
public record Loading(Phrase title, CompletableFuture<Overlay> result, Cancellation cancellation) implements Overlay {
    @Override
    public String hint() {
        return tr("Esc stops");
    }

    @Override
    public List<Line> lines(int width, int height) {
        return List.of(Line.of(tr("Loading…"), Role.MUTED));
    }

    @Override
    public void move(int distance) {}

    @Override
    public int pageSize() {
        return 1;
    }

    @Override
    public void closed() {
        cancellation.cancel();
    }
}
