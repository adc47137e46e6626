package dev.wick.text;

/** A role, and attributes on top of what the theme gives it. */
public record Style(Role role, int attributes) {
    public static final int BOLD = 1;
    public static final int DIM = 2;
    public static final int ITALIC = 4;
    public static final int UNDERLINE = 8;
    public static final int REVERSE = 16;
    public static final int STRIKE = 32;

    public Style with(int more) {
        return new Style(role, attributes | more);
    }

    public Style as(Role other) {
        return new Style(other, attributes);
    }
}
