package dev.wick.policy;

/** Whether a call may run unasked. */
public sealed interface Verdict {
    record Allow() implements Verdict {}

    /** The fields are those of a {@code Question}. */
    record Ask(String caution, String allowedBy) implements Verdict {}
}
