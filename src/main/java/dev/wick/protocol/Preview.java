package dev.wick.protocol;

/** What to show the user of a call before it runs. A {@code DIFF} holds the hunks of a unified diff, "#" headings and "!" warnings. */
public record Preview(Kind kind, String text) {
    public enum Kind {
        TEXT,
        COMMAND,
        DIFF,
        /** A line for each item, starting "[ ] ", "[>] " or "[x] ". */
        CHECKLIST
    }

    public static Preview text(String text) {
        return new Preview(Kind.TEXT, text);
    }
}
