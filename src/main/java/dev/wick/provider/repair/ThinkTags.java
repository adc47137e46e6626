package dev.wick.provider.repair;

import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Parts reasoning from text where a server leaves {@code <think>} tags at the start of the content. */
public final class ThinkTags {
    private static final String OPEN = "<think>";
    public static final String CLOSE = "</think>";

    /** After this much white space no tag is expected, and holding more would take quadratic time. */
    private static final int MAX_HELD_CHARS = 1000;

    /** A sentence that ends in one of these is not finished. Chinese and Japanese put no space before a word. */
    private static final Pattern GOES_ON =
            Pattern.compile("[ \"'\\p{Ps}\\p{Pi}\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}]");

    private enum State {
        START,
        THINKING,
        AFTER_THINKING,
        TEXT
    }

    private final boolean startsThinking;
    private final Consumer<String> reasoning;
    private final Consumer<String> text;
    private State state = State.START;
    /** Content that may be the first part of a tag. */
    private String held = "";

    public ThinkTags(boolean startsThinking, Consumer<String> reasoning, Consumer<String> text) {
        this.startsThinking = startsThinking;
        this.reasoning = reasoning;
        this.text = text;
    }

    public void accept(String delta) {
        if (state == State.START && delta.isBlank() && held.length() > MAX_HELD_CHARS) {
            state = startsThinking ? State.THINKING : State.TEXT;
        }
        held += delta;
        if (state == State.START) {
            String start = held.stripLeading();
            if (start.startsWith(OPEN)) {
                held = start.substring(OPEN.length());
                state = State.THINKING;
            } else if (!OPEN.startsWith(start)) {
                state = startsThinking ? State.THINKING : State.TEXT;
            }
        }
        if (state == State.THINKING) {
            readThinking();
        }
        if (state == State.AFTER_THINKING) {
            held = held.stripLeading();
            state = held.isEmpty() ? state : State.TEXT;
        }
        if (state == State.TEXT) {
            pass(text, held.length());
        }
    }

    /** Where thinking ends that the server's template has opened, or -1. A tag inside a sentence or in code is only quoted. */
    public static int loneCloseIn(String text) {
        int close = text.indexOf(CLOSE);
        if (close < 0) {
            return -1;
        }
        String before = text.substring(0, close);
        String after = text.substring(close + CLOSE.length());
        // Only a fence goes on past a line's end, so a stray backtick in the thinking does not count.
        String line = before.substring(before.lastIndexOf('\n') + 1);
        boolean isInCode = before.split("```", -1).length % 2 == 0
                || line.chars().filter(c -> c == '`').count() % 2 == 1;
        boolean isInSentence = !before.isBlank()
                && !after.startsWith("\n")
                && GOES_ON.matcher(text).region(close - 1, close).matches();
        return before.contains(OPEN) || isInCode || isInSentence ? -1 : close;
    }

    /** Passes on what was held back. */
    public void finish() {
        pass(state == State.THINKING ? reasoning : text, held.length());
    }

    private void readThinking() {
        int close = held.indexOf(CLOSE);
        if (close >= 0) {
            pass(reasoning, close);
            held = held.substring(CLOSE.length());
            state = State.AFTER_THINKING;
        } else {
            int tag = held.lastIndexOf('<');
            pass(reasoning, tag >= 0 && CLOSE.startsWith(held.substring(tag)) ? tag : held.length());
        }
    }

    private void pass(Consumer<String> to, int length) {
        if (length > 0) {
            to.accept(held.substring(0, length));
        }
        held = held.substring(length);
    }
}
