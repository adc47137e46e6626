package dev.wick.agent.model;

import static dev.wick.base.Phrase.phrase;
import static java.util.Objects.requireNonNull;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.protocol.Message;
import dev.wick.protocol.Tokens;
import dev.wick.protocol.Usage;
import dev.wick.provider.Prompt;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import dev.wick.provider.Reply;
import dev.wick.provider.StreamListener;
import java.time.Instant;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The caps from the command line; 0 means none. Every request to a model goes through here. Requests count for each message of
 * one session, and tokens and dollars for the whole run of wick.
 */
public final class Limits {
    private static final Phrase RESTART =
            phrase("The limit holds for this run of wick. To go on, start it again with -c.");

    private final long maxRequests;
    private final long maxTokens;
    private final double maxDollars;
    private final AtomicReference<Usage> spent;
    private final AtomicLong requests = new AtomicLong();

    public Limits(long maxRequests, long maxTokens, double maxDollars) {
        this(maxRequests, maxTokens, maxDollars, new AtomicReference<>(Usage.NONE));
    }

    private Limits(long maxRequests, long maxTokens, double maxDollars, AtomicReference<Usage> spent) {
        this.maxRequests = maxRequests;
        this.maxTokens = maxTokens;
        this.maxDollars = maxDollars;
        this.spent = spent;
    }

    /** Shares what has been spent, and counts its own requests. */
    public Limits forSession() {
        return new Limits(maxRequests, maxTokens, maxDollars, spent);
    }

    public void beginMessage() {
        requests.set(0);
    }

    /** Makes a request for the present message, unless a cap forbids it. One that the server refuses is not counted. */
    Reply request(Provider provider, Prompt prompt, StreamListener listener, Cancellation cancellation)
            throws ProviderException {
        long earlier = requests.getAndIncrement();
        try {
            if (maxRequests > 0 && earlier >= maxRequests) {
                throw reached(phrase(
                        "Stopped after {0} requests, the limit set by --max-turns.\nTo go on from here, send another message or run wick -c.",
                        maxRequests));
            }
            return requestAside(provider, prompt, listener, cancellation);
        } catch (ProviderException e) {
            requests.decrementAndGet();
            throw e;
        }
    }

    /** For a request that belongs to no message. The reply's usage is priced, and estimated if the server gave none. */
    public Reply requestAside(Provider provider, Prompt prompt, StreamListener listener, Cancellation cancellation)
            throws ProviderException {
        requireFunds(provider);
        Instant started = Instant.now();
        Reply reply = provider.complete(prompt, listener, cancellation);
        Usage used = reply.usage();
        if (used.tokens() == 0) {
            used = new Usage(
                    prompt.estimatedTokens(),
                    0,
                    0,
                    Tokens.in(new Message.Assistant("", reply.parts())),
                    used.dollars());
        }
        Usage priced = provider.model().priced(used, started);
        spent.accumulateAndGet(priced, Usage::plus);
        return reply.using(priced);
    }

    /** A fallback that cannot be counted is passed over, and does not end the run. */
    void requireCountable(Provider fallback) throws ProviderException {
        if (maxDollars > 0 && !canCount(fallback)) {
            throw new ProviderException(ProviderException.Kind.NO_CREDIT, noPriceFor(fallback));
        }
    }

    private static boolean canCount(Provider provider) {
        return provider.model().hasPrice() || provider.reportsCost();
    }

    private static Phrase noPriceFor(Provider provider) {
        return phrase(
                "--max-cost cannot count {0}, whose price is unknown. Give it a price under \"models\" in config.json.",
                provider.model().id());
    }

    private void requireFunds(Provider provider) throws ProviderException {
        Usage total = requireNonNull(spent.get());
        if (maxTokens > 0 && total.tokens() >= maxTokens) {
            throw reached(
                    phrase("Stopped after {0} tokens, at the limit set by --budget.\n{1}", total.tokens(), RESTART));
        }
        if (maxDollars <= 0) {
            return;
        }
        if (total.isUnpriced() || !canCount(provider)) {
            throw reached(noPriceFor(provider));
        }
        Double dollars = total.dollars();
        if (dollars != null && dollars >= maxDollars) {
            throw reached(phrase(
                    "Stopped after ${0}, at the limit set by --max-cost.\n{1}",
                    String.format(Locale.ROOT, "%.4f", dollars), RESTART));
        }
    }

    private static ProviderException reached(Phrase why) {
        return new ProviderException(ProviderException.Kind.LIMIT, why);
    }
}
