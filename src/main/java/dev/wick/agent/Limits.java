package dev.wick.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.protocol.Usage;
import java.util.Locale;
import java.util.Optional;

/** The caps from the command line; 0 means none. Requests count per message, tokens and dollars per run of wick. */
public final class Limits {
    private static final Phrase RESTART =
            phrase("The limit holds for this run of wick. To go on, start it again with -c.");

    private final long maxRequests;
    private final long maxTokens;
    private final double maxDollars;
    private Usage spent = Usage.NONE;
    private long requests;

    public Limits(long maxRequests, long maxTokens, double maxDollars) {
        this.maxRequests = maxRequests;
        this.maxTokens = maxTokens;
        this.maxDollars = maxDollars;
    }

    synchronized void record(Usage usage) {
        spent = spent.plus(usage);
    }

    boolean capsCost() {
        return maxDollars > 0;
    }

    synchronized void beginMessage() {
        requests = 0;
    }

    /** Counts a request, by whichever agent, or says why it may not be made. */
    synchronized Optional<Phrase> admitRequest() {
        if (maxRequests > 0 && requests >= maxRequests) {
            return Optional.of(phrase(
                    "Stopped after {0} requests, the limit set by --max-turns.\nTo go on from here, send another message or run wick -c.",
                    requests));
        }
        Optional<Phrase> overspent = overspent();
        if (overspent.isEmpty()) {
            requests++;
        }
        return overspent;
    }

    /** Says why no request at all may be made, if that is so. */
    synchronized Optional<Phrase> overspent() {
        Double dollars = spent.dollars();
        if (maxTokens > 0 && spent.tokens() >= maxTokens) {
            return Optional.of(
                    phrase("Stopped after {0} tokens, at the limit set by --budget.\n{1}", spent.tokens(), RESTART));
        }
        if (capsCost() && dollars != null && dollars >= maxDollars) {
            return Optional.of(phrase(
                    "Stopped after ${0}, at the limit set by --max-cost.\n{1}",
                    String.format(Locale.ROOT, "%.4f", dollars), RESTART));
        }
        return Optional.empty();
    }
}
