package dev.wick.protocol;

/** Text that is not JSON. */
public final class JsonException extends Exception {
    private static final long serialVersionUID = 1L;

    private final int line;

    JsonException(String problem, int line) {
        super(problem);
        this.line = line;
    }

    /** Counted from 1. */
    public int line() {
        return line;
    }
}
