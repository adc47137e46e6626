package dev.wick.front.tui.pane;

import dev.wick.text.GrowingText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The finished items of a pane and, at their end, the one that is still streaming. */
final class Streams {
    private final List<Block> blocks = new ArrayList<>();
    private final IntFunction<GrowingText> layouts;
    private @Nullable StreamBlock live;

    Streams(IntFunction<GrowingText> layouts) {
        this.layouts = layouts;
    }

    List<Block> blocks() {
        return blocks;
    }

    int finishedCount() {
        return blocks.size() - (live == null ? 0 : 1);
    }

    /** Whether {@code block} is the last finished item. */
    boolean endsWith(Block block) {
        return finishedCount() > 0 && blocks.get(finishedCount() - 1).equals(block);
    }

    /** Adds an item ahead of the streaming one. */
    void add(Block block) {
        blocks.add(finishedCount(), block);
    }

    /** Keeps the first {@code count} finished items. */
    void truncate(int count) {
        blocks.subList(Math.min(count, finishedCount()), finishedCount()).clear();
    }

    /** Blank text means that nothing is streaming, as after a failed attempt. */
    void stream(String text) {
        if (text.isBlank()) {
            if (live != null) {
                blocks.remove(blocks.size() - 1);
            }
            live = null;
            return;
        }
        if (live == null) {
            live = new StreamBlock(layouts);
            blocks.add(live);
        }
        live.grow(text);
    }

    void finish(String text, Supplier<String> source) {
        stream(text);
        if (live != null) {
            live.finish(text, source);
        }
        live = null;
    }
}
