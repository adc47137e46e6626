package dev.wick.cli;

/** What the process returns to its shell. */
final class ExitStatus {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int WRONG_USAGE = 2;
    static final int LIMIT_REACHED = 3;
    static final int INTERRUPTED = 130;

    private ExitStatus() {}
}
