package dev.wick.protocol;

/** What to show the user of a call before it runs. A {@code DIFF} holds the hunks of a unified diff. */
public record Preview(Kind kind, String text) {
    public enum Kind {
        TEXT,
        COMMAND,
        DIFF
    }

    public static Preview text(String text) {
        return new Preview(Kind.TEXT, text);
    }
}
