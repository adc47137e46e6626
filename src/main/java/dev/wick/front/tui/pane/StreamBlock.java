package dev.wick.front.tui.pane;

import static dev.wick.base.UserLanguage.tr;
import static java.util.Objects.requireNonNull;

import dev.wick.text.GrowingText;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Wrapper;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A reply or a thought: it grows while it streams, and is read back from the log once it is finished. */
final class StreamBlock implements Block {
    /** A layout can take a hundred times the memory of its text, so a longer text shows only its end. */
    private static final int MAX_CHARS = 500_000;

    private static final int END_CHARS = 20_000;

    private final IntFunction<GrowingText> layouts;
    private @Nullable GrowingText layout;
    private @Nullable Block end;
    private @Nullable Supplier<String> stored;
    /** Null only when {@code stored} can bring it back. */
    private @Nullable String text = "";

    StreamBlock(IntFunction<GrowingText> layouts) {
        this.layouts = layouts;
    }

    void grow(String longer) {
        if (text == null || !longer.startsWith(text)) {
            layout = null;
        }
        if (!longer.equals(text)) {
            end = null;
        }
        text = longer;
    }

    void finish(String whole, Supplier<String> source) {
        grow(whole);
        stored = source;
        if (layout == null) {
            release();
        }
    }

    @Override
    public List<Line> lines(int width) {
        if (text == null) {
            text = requireNonNull(stored).get();
        }
        if (text.length() > MAX_CHARS) {
            layout = null;
            if (end == null) {
                end = endOf(text);
            }
            return end.lines(width);
        }
        if (layout == null || layout.width() != width) {
            layout = layouts.apply(width);
        }
        return layout.lines(text);
    }

    @Override
    public void release() {
        if (stored != null) {
            layout = null;
            end = null;
            text = null;
        }
    }

    private static Block endOf(String text) {
        int start = text.offsetByCodePoints(text.length(), -END_CHARS);
        String end = text.substring(start);
        return Block.of(width -> Wrapper.paragraphs(
                tr("[This text is too long for the screen, so only its end is shown.]") + "\n…" + end,
                Role.TEXT.style(),
                width));
    }
}
