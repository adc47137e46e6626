package dev.wick.cli;

/** What the process returns to its shell. */
public final class ExitStatus {
    static final int DONE = 0;
    public static final int FAILED = 1;
    public static final int WRONG_USAGE = 2;
    public static final int LIMIT_REACHED = 3;
    static final int INTERRUPTED = 130;

    private ExitStatus() {}
}
