package dev.wick.policy;

import dev.wick.base.Phrase;
import java.util.List;

/** Whether a call may run. */
public sealed interface Verdict {
    /** Whether the call would run and change nothing. */
    default boolean readOnly() {
        return false;
    }

    /** {@code by} names what allowed it, for the audit. */
    record Allow(Phrase by, boolean readOnly) implements Verdict {}

    /** The first three fields are those of a {@code Question}. A {@code dangerous} call asks in every mode. */
    record Ask(Phrase caution, Phrase allowedBy, List<String> rules, boolean readOnly, boolean dangerous)
            implements Verdict {}

    /** {@code reason} is for the model. */
    record Deny(String reason) implements Verdict {}
}
