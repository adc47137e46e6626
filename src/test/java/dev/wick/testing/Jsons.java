package dev.wick.testing;

import dev.wick.base.Json;
import dev.wick.base.JsonException;

/** JSON literals for tests. */
public final class Jsons {
    private Jsons() {}

    /** Single quotes stand for double ones. */
    public static Json json(String text) {
        try {
            return Json.parse(text.replace('\'', '"'));
        } catch (JsonException e) {
            throw new AssertionError(text, e);
        }
    }
}
