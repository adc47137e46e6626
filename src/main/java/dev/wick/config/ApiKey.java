package dev.wick.config;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.protocol.Secrets;

/**
 * A secret, and where the user put it.
 *
 * @param isToken whether it goes in a bearer header even on an API that takes keys in a header of its own
 */
public record ApiKey(String value, String source, boolean isToken) {

    /** Whether {@code value} can be sent in an HTTP header. */
    public static boolean isWellFormed(String value) {
        return !value.isEmpty() && value.chars().allMatch(c -> c > ' ' && c < 0x7F);
    }

    public String maskIn(String text) {
        return value.length() < Secrets.SHORTEST ? text : text.replace(value, "[key]");
    }

    /** Where it is from, and never its value. */
    public Phrase origin() {
        return phrase("the key from {0}", source);
    }

    @Override
    public String toString() {
        return origin().english();
    }
}
