package dev.wick.protocol;

/** Something that a prepared tool call would do; policy judges these, never the tool itself. */
public record Effect(Kind kind, String target) {
    public enum Kind {
        READ,
        READ_OUTSIDE,
        WRITE,
        WRITE_OUTSIDE,
        RUN
    }
}
