package dev.wick.base;

/** Text that is not JSON. */
public final class JsonException extends ExplainedException {
    private static final long serialVersionUID = 1L;

    private final int line;
    private final boolean overLimit;

    JsonException(Phrase problem, int line, boolean overLimit) {
        super(problem);
        this.line = line;
        this.overLimit = overLimit;
    }

    /** Counted from 1. */
    public int line() {
        return line;
    }

    /** Whether the text may be sound, but is too deep or holds too long a value. */
    public boolean isOverLimit() {
        return overLimit;
    }
}
