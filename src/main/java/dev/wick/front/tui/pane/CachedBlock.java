package dev.wick.front.tui.pane;

import dev.wick.text.LaidOut;
import dev.wick.text.Line;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A block that keeps its layout for one width. */
final class CachedBlock implements Block {
    private final IntFunction<LaidOut> layOut;
    private final boolean tight;
    private @Nullable LaidOut layout;
    private int laidOutFor;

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
        if (layout == null || width != laidOutFor) {
            layout = layOut.apply(width);
            laidOutFor = width;
        }
        return layout;
    }
}
