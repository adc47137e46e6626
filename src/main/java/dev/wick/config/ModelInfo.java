package dev.wick.config;

import dev.wick.base.Json;
import dev.wick.protocol.Usage;
import java.util.List;

/**
 * What is known of one model.
 *
 * @param maxOutput 0 if unknown
 * @param thinkingOff the Anthropic thinking type that switches thinking off, or "" if none does
 * @param startsThinking whether replies begin inside a {@code <think>} tag that the server's template opened
 */
public record ModelInfo(
        String id,
        long contextWindow,
        long maxOutput,
        Control thinking,
        String thinkingOff,
        List<Effort> efforts,
        boolean seesImages,
        boolean startsThinking,
        Json price) {
    /** How a model's thinking is set. */
    public enum Control {
        UNKNOWN,
        ADAPTIVE,
        ADAPTIVE_ON_REQUEST,
        BUDGET,
        EFFORT,
        NONE
    }

    private static final long AMPLE_OUTPUT = 64_000;

    /** The output limit to ask for. Servers count it against the window, so it is rarely the model's maximum. */
    public long outputLimit(long ifUnknown) {
        return Math.min(Math.min(maxOutput > 0 ? maxOutput : ifUnknown, AMPLE_OUTPUT), contextWindow / 2);
    }

    public boolean hasPrice() {
        return price.get("input").isNumber() && price.get("output").isNumber();
    }

    /** Adds the cost, unless the server reported one or the price is unknown. */
    public Usage priced(Usage usage) {
        if (usage.dollars() != null || !hasPrice()) {
            return usage;
        }
        double inputRate = price.get("input").asDouble(0);
        double prompt = (usage.input() - usage.cacheRead() - usage.cacheWrite()) * inputRate
                + usage.cacheRead() * price.get("cacheRead").asDouble(inputRate)
                + usage.cacheWrite() * price.get("cacheWrite").asDouble(inputRate);
        double reply = usage.output() * price.get("output").asDouble(0);
        Json surcharge = usage.input() > price.get("longPrompt").get("above").asLong(Long.MAX_VALUE)
                ? price.get("longPrompt")
                : Json.ABSENT;
        return usage.costing((prompt * surcharge.get("inputFactor").asDouble(1)
                        + reply * surcharge.get("outputFactor").asDouble(1))
                / 1e6);
    }
}
