package dev.wick.config;

import dev.wick.base.Json;
import dev.wick.protocol.Usage;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one model.
 *
 * @param maxOutput 0 if unknown
 * @param thinkingOff the Anthropic thinking type that switches thinking off, or "" if none does
 * @param startsThinking whether replies begin inside a {@code <think>} tag that the server's template opened
 * @param givenCeiling the setting "contextCeiling", or 0
 */
public record ModelInfo(
        String id,
        long contextWindow,
        Source windowSource,
        long maxOutput,
        Source outputSource,
        Control thinking,
        String thinkingOff,
        List<Effort> efforts,
        boolean seesImages,
        boolean startsThinking,
        Json price,
        long givenCeiling) {
    /** How a model's thinking is set. */
    public enum Control {
        UNKNOWN,
        ADAPTIVE,
        ADAPTIVE_ON_REQUEST,
        BUDGET,
        EFFORT,
        NONE
    }

    /** Where a size comes from. */
    public enum Source {
        GUESS,
        TABLE,
        SETTINGS,
        SERVER
    }

    /** The most output that most servers are asked for, unless the settings say more. */
    public static final long AMPLE_OUTPUT = 64_000;

    private static final long USUAL_REPLY = 4096;
    private static final long MIN_CEILING = 70_000;
    private static final long MAX_CEILING = 200_000;
    private static final long UNPRICED_CEILING = 150_000;

    /**
     * The output limit to ask for. Servers count it against the window, so it shrinks as the prompt grows.
     *
     * @param ifUnknown the limit for a model without a {@code maxOutput}
     * @param ample the most to ask for, unless the settings say more
     */
    public long outputLimit(long ifUnknown, long ample, long promptTokens) {
        long wanted = maxOutput;
        if (outputSource != Source.SETTINGS) {
            wanted = Math.min(Math.min(maxOutput > 0 ? maxOutput : ifUnknown, ample), contextWindow / 2);
        }
        if (windowSource == Source.GUESS) {
            return wanted;
        }
        long left = contextWindow - promptTokens * 9 / 8; // the count is an estimate
        return Math.min(wanted, Math.max(left, replyReserve()));
    }

    /** The part of the window that a prompt must leave free. */
    public long replyReserve() {
        return Math.min(Math.min(maxOutput > 0 ? maxOutput : USUAL_REPLY, AMPLE_OUTPUT), contextWindow / 4);
    }

    /** Whether thinking can be switched off. */
    public boolean canStopThinking() {
        return efforts.isEmpty() || efforts.contains(Effort.OFF) || !thinkingOff.isEmpty();
    }

    /** With the window that a server has shown. A smaller one from the settings stays. */
    public ModelInfo withWindow(long tokens) {
        if (windowSource == Source.SETTINGS && contextWindow <= tokens) {
            return this;
        }
        return new ModelInfo(
                id,
                tokens,
                Source.SERVER,
                maxOutput,
                outputSource,
                thinking,
                thinkingOff,
                efforts,
                seesImages,
                startsThinking,
                price,
                givenCeiling);
    }

    public ModelInfo withMaxOutput(long tokens) {
        return new ModelInfo(
                id,
                contextWindow,
                windowSource,
                tokens,
                outputSource,
                thinking,
                thinkingOff,
                efforts,
                seesImages,
                startsThinking,
                price,
                givenCeiling);
    }

    /**
     * How many tokens a conversation may grow to before it is shortened. Each step pays for all of them at the cached price, and each
     * shortening for what stays at the full price. Their sum is least at a size that grows with the root of the ratio of those prices.
     */
    public long ceiling() {
        if (givenCeiling > 0) {
            return givenCeiling;
        }
        Json rates = hasPrice() ? price : price.get("yuan");
        double cached = rates.get("cacheRead").asDouble(rates.get("input").asDouble(0));
        if (cached <= 0) {
            return UNPRICED_CEILING;
        }
        double missed =
                Math.max(cached, rates.get("cacheWrite").or(rates.get("input")).asDouble(0));
        long cheapest = Math.min(MAX_CEILING, MIN_CEILING + 1000 * Math.round(12 * Math.sqrt(missed / cached - 1)));
        return Math.min(cheapest, price.get("longPrompt").get("above").asLong(Integer.MAX_VALUE) * 9 / 10);
    }

    /** What a prompt costs, if the first {@code cached} of its tokens are read from the cache. */
    public Usage costOf(long tokens, long cached) {
        long written = price.get("cacheWrite").isNumber() ? tokens - cached : 0;
        return priced(new Usage(tokens, cached, written, 0, null), Instant.now());
    }

    /** In dollars. */
    public boolean hasPrice() {
        return price.get("input").isNumber() && price.get("output").isNumber();
    }

    /** Adds the cost, unless the server reported one or the price is unknown. */
    public Usage priced(Usage usage, Instant when) {
        return usage.dollars() != null
                ? usage
                : usage.costing(costAt(price, usage, when), costAt(price.get("yuan"), usage, when));
    }

    private @Nullable Double costAt(Json rates, Usage usage, Instant when) {
        if (!rates.get("input").isNumber() || !rates.get("output").isNumber()) {
            return null;
        }
        double inputRate = rates.get("input").asDouble(0);
        double prompt = (usage.input() - usage.cacheRead() - usage.cacheWrite()) * inputRate
                + usage.cacheRead() * rates.get("cacheRead").asDouble(inputRate)
                + usage.cacheWrite() * rates.get("cacheWrite").asDouble(inputRate);
        double reply = usage.output() * rates.get("output").asDouble(0);
        Json surcharge = usage.input() > price.get("longPrompt").get("above").asLong(Long.MAX_VALUE)
                ? price.get("longPrompt")
                : Json.ABSENT;
        return (prompt * surcharge.get("inputFactor").asDouble(1)
                        + reply * surcharge.get("outputFactor").asDouble(1))
                * factorAt(when)
                / 1e6;
    }

    private double factorAt(Instant when) {
        Json offPeak = price.get("offPeak");
        if (!offPeak.isPresent()) {
            return 1;
        }
        ZonedDateTime time = when.atZone(ZoneOffset.UTC);
        boolean isPeak = time.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) < 0
                && offPeak.get("peakHours").items(hour -> hour.asLong(-1)).contains((long) time.getHour());
        return isPeak ? 1 : offPeak.get("factor").asDouble(1);
    }
}
