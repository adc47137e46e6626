package dev.wick.provider;

import dev.wick.protocol.Part;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Usage;
import java.util.List;

/** A finished reply. {@code detail} is the vendor's explanation of a refusal, or "". */
public record Reply(List<Part> parts, Stop stop, String detail, Usage usage, Flaw flaw) {
    public static final int MAX_CALLS = 1000;

    /** What shows that a reply without calls is not the model's answer. */
    public enum Flaw {
        NONE,
        /** The server said that the model had called a tool. */
        CALL_MISSING,
        /** It holds the markup of a call that cannot be run. */
        CALL_UNREADABLE,
        /** It said one thing over and over. The repetition has been cut off. */
        REPEATS
    }

    public Reply(List<Part> parts, Stop stop, String detail, Usage usage) {
        this(parts, stop, detail, usage, Flaw.NONE);
    }

    public Reply with(List<Part> otherParts, Flaw otherFlaw) {
        return new Reply(otherParts, stop, detail, usage, otherFlaw);
    }

    public Reply using(Usage otherUsage) {
        return new Reply(parts, stop, detail, otherUsage, flaw);
    }
}
