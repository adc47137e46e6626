package dev.wick.provider.format;

import dev.wick.protocol.Part;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Usage;
import dev.wick.provider.ApiError;
import dev.wick.provider.Reply;
import dev.wick.provider.Wordings;
import java.util.List;
import java.util.Locale;

/** What a server's reason for the end of a reply means. */
enum Ending {
    FAILED("failed", Stop.COMPLETE),
    WINDOW_FULL("windowFull", Stop.LENGTH),
    LENGTH("length", Stop.LENGTH),
    REFUSED("refused", Stop.REFUSAL),
    CALLS("calls", Stop.COMPLETE),
    COMPLETE("", Stop.COMPLETE);

    private final String key;
    private final Stop stop;

    Ending(String key, Stop stop) {
        this.key = key;
        this.stop = stop;
    }

    /** Throws if the server gave up. */
    static Ending of(String reason) throws ApiError {
        if (reason.isEmpty() || reason.equals("stop") || reason.equals("end_turn")) {
            return COMPLETE;
        }
        for (Ending ending : values()) {
            if (Wordings.isIn(Wordings.ALL.get("endings").get(ending.key), reason.toLowerCase(Locale.ROOT))) {
                if (ending == FAILED) {
                    throw new ApiError(503, "", "the reply ended with " + reason);
                }
                return ending;
            }
        }
        return COMPLETE;
    }

    /** {@code refusal} is the vendor's explanation, or "". */
    Reply reply(List<Part> parts, String refusal, Usage usage) {
        boolean lacksCall = this == CALLS && parts.stream().noneMatch(Part.Call.class::isInstance);
        return new Reply(parts, stop, refusal, usage, lacksCall ? Reply.Flaw.CALL_MISSING : Reply.Flaw.NONE);
    }
}
