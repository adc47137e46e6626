package dev.wick.text;

/** What a piece of text is. A theme decides how each looks. */
public enum Role {
    TEXT,
    MUTED,
    BORDER,
    ACCENT,
    USER,
    THINKING,
    SELECTED,
    SUCCESS,
    WARNING,
    ERROR,
    HEADING,
    CODE,
    LINK,
    QUOTE,
    ADDED,
    REMOVED,
    KEYWORD,
    STRING,
    COMMENT,
    NUMBER;

    public Style style() {
        return new Style(this, 0);
    }

    public Style bold() {
        return new Style(this, Style.BOLD);
    }
}
