package dev.wick.front.tui.pane;

import dev.wick.base.Catalogue;
import dev.wick.base.UserLanguage;
import dev.wick.text.LaidOut;
import dev.wick.text.Line;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A block that keeps its layout for one width and language. */
final class CachedBlock implements Block {
    private final IntFunction<LaidOut> layOut;
    private final boolean tight;
    private @Nullable LaidOut layout;
    private int laidOutFor;
    private Catalogue laidOutIn = Catalogue.ENGLISH;

    CachedBlock(IntFunction<LaidOut> layOut, boolean tight) {
        this.layOut = layOut;
        this.tight = tight;
    }

    @Override
    public List<Line> lines(int width) {
        return layout(width).lines();
    }

    @Override
    public List<Integer> stops(int width) {
        return layout(width).stops();
    }

    @Override
    public boolean isTight() {
        return tight;
    }

    @Override
    public void release() {
        layout = null;
    }

    private LaidOut layout(int width) {
        if (layout == null || width != laidOutFor || !laidOutIn.equals(UserLanguage.current())) {
            laidOutIn = UserLanguage.current();
            layout = layOut.apply(width);
            laidOutFor = width;
        }
        return layout;
    }
}
