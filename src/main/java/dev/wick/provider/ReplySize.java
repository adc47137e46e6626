package dev.wick.provider;

import dev.wick.base.Json;

/** Counts what a decoder keeps of a reply, in characters, so that an endless one ends before memory does. */
public final class ReplySize {
    /** Several times the longest reply that a model can write. */
    public static final int MAX_CHARS = 4_000_000;

    /** A JSON value takes memory even if it is empty. */
    private static final int CHARS_PER_VALUE = 30;

    private long chars;

    /** Returns {@code text}. */
    public String count(String text) {
        chars += text.length();
        return text;
    }

    /** Returns {@code json}. */
    public Json count(Json json) {
        chars += CHARS_PER_VALUE + json.text().length();
        json.items().forEach(this::count);
        json.fields().forEach((name, value) -> {
            count(name);
            count(value);
        });
        return json;
    }

    public long chars() {
        return chars;
    }
}
