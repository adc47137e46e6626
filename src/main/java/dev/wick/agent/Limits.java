package dev.wick.agent;

import dev.wick.protocol.Usage;
import java.util.Locale;
import java.util.Optional;

/** The caps from the command line; 0 means none. Requests count per message, tokens and dollars per run of wick. */
public final class Limits {
    private static final String RESTART = "\nThe limit holds for this run of wick. To go on, start it again with -c.";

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
    synchronized Optional<String> admitRequest() {
        if (maxRequests > 0 && requests >= maxRequests) {
            return Optional.of("Stopped after " + requests
                    + " requests, the limit set by --max-turns.\nAnother message goes on from here, as does wick -c.");
        }
        Optional<String> overspent = overspent();
        if (overspent.isEmpty()) {
            requests++;
        }
        return overspent;
    }

    /** Says why no request at all may be made, if that is so. */
    synchronized Optional<String> overspent() {
        Double dollars = spent.dollars();
        if (maxTokens > 0 && spent.tokens() >= maxTokens) {
            return Optional.of("Stopped after " + spent.tokens() + " tokens, at the limit set by --budget." + RESTART);
        }
        if (capsCost() && dollars != null && dollars >= maxDollars) {
            return Optional.of(
                    String.format(Locale.ROOT, "Stopped after $%.4f, at the limit set by --max-cost.", dollars)
                            + RESTART);
        }
        return Optional.empty();
    }
}
