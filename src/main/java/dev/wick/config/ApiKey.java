package dev.wick.config;

/**
 * A secret, and where the user put it.
 *
 * @param isToken whether it goes in a bearer header even on an API that takes keys in a header of its own
 */
public record ApiKey(String value, String source, boolean isToken) {
    /** Shorter values are the placeholders that local servers take, such as "none"; masking those would garble text. */
    private static final int SHORTEST_SECRET = 8;

    /** Whether {@code value} can be sent in an HTTP header. */
    public static boolean isWellFormed(String value) {
        return !value.isEmpty() && value.chars().allMatch(c -> c > ' ' && c < 0x7F);
    }

    public String maskIn(String text) {
        return value.length() < SHORTEST_SECRET ? text : text.replace(value, "[key]");
    }

    @Override
    public String toString() {
        return "the key from " + source;
    }
}
