package dev.wick.front.tui.window;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.front.tui.pane.Overlay;
import dev.wick.front.tui.pane.Review;
import dev.wick.text.Line;
import dev.wick.text.Role;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The pages that cover the panes, such as the help or a report. The last one opened is in front. */
public final class Overlays {
    private final Deque<Overlay> stack = new ArrayDeque<>();
    private final Runnable wake;

    Overlays(Runnable wake) {
        this.wake = wake;
    }

    public Optional<Overlay> front() {
        return Optional.ofNullable(stack.peek());
    }

    boolean hasReview() {
        return stack.stream().anyMatch(Review.class::isInstance);
    }

    public void open(Overlay overlay) {
        stack.push(overlay);
    }

    /** Opens the page that {@code fetch} makes on another thread, so that keys work meanwhile. */
    public void openWhenReady(Phrase title, Function<Cancellation, Overlay> fetch) {
        Loading loading = new Loading(title, new CompletableFuture<>(), new Cancellation());
        open(loading);
        Threads.start(title.english(), () -> {
            loading.result().complete(fetch.apply(loading.cancellation()));
            wake.run();
        });
    }

    void showWhatIsReady() {
        if (stack.peek() instanceof Loading loading && loading.result().isDone()) {
            stack.pop();
            open(loading.result().join());
        }
    }

    public void closeFront() {
        stack.pop().closed();
    }

    /** Stands in for a page that is being fetched. Closing it stops that work. */
    public record Loading(Phrase title, CompletableFuture<Overlay> result, Cancellation cancellation)
            implements Overlay {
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
}
