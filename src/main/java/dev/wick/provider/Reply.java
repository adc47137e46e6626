package dev.wick.provider;

import dev.wick.protocol.Part;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Usage;
import java.util.List;

/** A finished reply. {@code detail} is the vendor's explanation of a refusal, or "". */
public record Reply(List<Part> parts, Stop stop, String detail, Usage usage) {
    static final int MAX_CALLS = 1000;
}
