package dev.wick.agent.model;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.call.AgentProfile;
import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.ModelInfo;
import dev.wick.knowledge.SystemPrompt;
import dev.wick.os.file.KeptOutput;
import dev.wick.protocol.Event;
import dev.wick.protocol.Live;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Tokens;
import dev.wick.protocol.Usage;
import dev.wick.provider.Prompt;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import dev.wick.provider.Reply;
import dev.wick.provider.StreamListener;
import dev.wick.session.Channel;
import dev.wick.session.Conversation;
import dev.wick.session.Session;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gets the model's next reply into the log, and changes what the server objects to until it takes the request. */
public final class Requester {
    /** A reply as the log has it, and what the provider found wrong with it. */
    public record Answer(Event.Replied replied, Reply.Flaw flaw) {}

    private static final int MAX_CHANGES = 24;

    /** Services keep a cache for at least this long. */
    private static final Duration CACHE_TIME = Duration.ofMinutes(5);

    /** A prompt of this size may be more than a server takes, whatever the model table says. */
    private static final long SUSPECT_PROMPT_TOKENS = 8000;

    private final Channel channel;
    private final Conversation conversation;
    private final Models models;
    private final Briefing briefing;
    private final Limits limits;
    private final Session session;
    private final Outages outages;
    private final KeptOutput keptOutput;
    private final Map<Provider, Refusals> refusalsOf = new HashMap<>();
    private final Set<Phrase> warnings = new HashSet<>();
    private volatile @Nullable Provider lastAsked;

    /** {@link #models}, or the fallback that answers in its place. */
    private Models inUse;
    /** A conversation that could not be brought below the ceiling is left alone until it has this size. */
    private long postponedUntil;

    /** When the server last answered, in epoch milliseconds. */
    private volatile long answeredAt;

    /** Whether the last request found nothing in the server's cache, though it should have. */
    private volatile boolean missedCache;

    /** Lowered when a server's window turns out to be smaller than the model table says. */
    private long stepTokens = Long.MAX_VALUE;

    public Requester(
            Session session,
            Models models,
            SystemPrompt systemPrompt,
            AgentProfile profile,
            Limits limits,
            Outages outages,
            KeptOutput keptOutput) {
        this.keptOutput = keptOutput;
        this.channel = session.channel();
        this.conversation = session.conversation();
        this.models = models;
        this.briefing = new Briefing(session, systemPrompt, profile);
        this.limits = limits;
        this.session = session;
        this.outages = outages;
        this.inUse = models;
    }

    public Briefing briefing() {
        return briefing;
    }

    /** Publishes the selected model, if the log does not have it yet. */
    public synchronized void announceModel() {
        Event.ModelSelected selected = models.selected();
        if (!conversation.model().equals(Optional.of(selected))) {
            channel.publish(selected);
        }
    }

    public String lastExchange() {
        Provider provider = lastAsked;
        return provider == null ? "" : provider.lastExchange();
    }

    /** Returns false if there is nothing to compact. */
    public boolean compact(Compactor.Goal goal, Cancellation cancellation) throws ProviderException {
        Provider provider = inUse.main(cancellation);
        Refusals refusals = refusalsOf.get(provider);
        boolean fits = conversation.contextTokens()
                < provider.model().contextWindow() - provider.model().replyReserve();
        Optional<Prompt> cached = refusals != null && fits && isCached(provider)
                ? Optional.of(refusals.promptFor(conversation))
                : Optional.empty();
        Compactor.Result result = new Compactor(session, inUse, limits, keptOutput, cached).compact(goal, cancellation);
        if (result == Compactor.Result.DROPPED_LATEST_STEP) {
            stepTokens = Math.min(stepTokens, goal.tokens());
        }
        if (result != Compactor.Result.NOTHING_TO_DO) {
            briefing.renewPrefix(); // the cache is lost anyway, so this is the moment to bring it up to date
        }
        return result != Compactor.Result.NOTHING_TO_DO;
    }

    private boolean isCached(Provider provider) {
        return provider.equals(lastAsked) && System.currentTimeMillis() - answeredAt < CACHE_TIME.toMillis();
    }

    public void restoreOldResults() throws IOException {
        new Pruner(session, keptOutput).restoreFiles();
    }

    /** The size at which the conversation is shortened. */
    public long ceiling(Cancellation cancellation) throws ProviderException {
        ModelInfo model = models.main(cancellation).model();
        return Math.min(model.ceiling(), Compactor.room(model));
    }

    /** What a next prompt of this size would cost. */
    public Usage costOfNext(long tokens, Cancellation cancellation) throws ProviderException {
        Provider provider = models.main(cancellation);
        return provider.model()
                .costOf(
                        tokens,
                        isCached(provider) && !missedCache ? Math.min(tokens, conversation.countedTokens()) : 0);
    }

    /** How many tokens the results of one reply may take, so that the model will get to see them. */
    public long roomForResults() {
        Provider provider = lastAsked;
        return provider == null
                ? stepTokens
                : Math.min(stepTokens, (Compactor.room(provider.model()) - conversation.prefixTokens()) * 3 / 5);
    }

    /** Prepares to ask again after a reply that was no answer. An empty one may be chance, so at first it is just repeated. */
    public void correct(Unfinished unfinished, boolean isFirstTry) {
        channel.publish(Event.warning(phrase("{0}. Asking again.", unfinished.cause())));
        if (!isFirstTry || (unfinished != Unfinished.EMPTY && unfinished != Unfinished.ONLY_THINKING)) {
            channel.publish(new Event.ContextAdded(
                    Event.ContextAdded.Source.CORRECTION, unfinished.cause(), unfinished.correction()));
        }
    }

    public Answer next(Cancellation cancellation) throws ProviderException {
        while (true) {
            inUse = outages.choose(models, cancellation);
            try {
                Provider provider = inUse.main(cancellation);
                if (!inUse.equals(models)) {
                    limits.requireCountable(provider);
                }
                Answer answer = ask(provider, cancellation);
                outages.noteSuccess(inUse, inUse.equals(models));
                return answer;
            } catch (ProviderException e) {
                boolean modelWasChanged = e.kind() == ProviderException.Kind.CANCELLED
                        && !cancellation.isCancelled()
                        && !Thread.currentThread().isInterrupted();
                if (!modelWasChanged && !outages.noteFailure(inUse, e)) {
                    throw e;
                }
            } finally {
                inUse = models;
            }
        }
    }

    private Answer ask(Provider provider, Cancellation cancellation) throws ProviderException {
        if (!provider.equals(lastAsked)) {
            stepTokens = Long.MAX_VALUE;
            answeredAt = 0;
        }
        provider.measure(cancellation);
        announceModel();
        briefing.offerTools();
        Refusals refusals = refusalsOf.computeIfAbsent(provider, key -> new Refusals(provider, limits, channel));
        makeRoom(provider, cancellation);
        boolean mayGuess = true;
        for (int changes = 0; ; changes++) {
            Prompt prompt = refusals.promptFor(conversation);
            if (!refusals.seesImages()
                    && conversation.items().stream()
                            .anyMatch(item -> !item.message().images().isEmpty())) {
                warnOnce(refusals.blindNotice());
            }
            try {
                lastAsked = provider;
                Reply reply = limits.request(provider, prompt, new LiveReply(), cancellation);
                long estimate = prompt.estimatedTokens();
                refusals.accepted(estimate);
                missedCache = isCached(provider) && reply.usage().cacheRead() == 0;
                answeredAt = System.currentTimeMillis();
                announceModel();
                return new Answer(record(provider, estimate, reply), reply.flaw());
            } catch (ProviderException e) {
                if (e.kind() == ProviderException.Kind.CANCELLED && cancellation.isCancelled()) {
                    keepInterruptedReply(provider);
                }
                channel.clearLive();
                answeredAt = 0; // a summary must not be asked for with a prompt that was refused
                announceModel(); // a refusal may have shown the real window
                boolean isChanged = changes < MAX_CHANGES
                        && switch (e.kind()) {
                            case OVERFLOW ->
                                compact(Compactor.Goal.toFit(roomAfterOverflow(provider, prompt)), cancellation);
                            case UNEXPLAINED -> mayGuess && shortenOnSuspicion(e, prompt, refusals, cancellation);
                            default -> avoid(e, prompt, refusals, cancellation);
                        };
                if (!isChanged) {
                    throw e.kind() == ProviderException.Kind.OVERFLOW ? tooLarge(e, provider) : e;
                }
                mayGuess &= e.kind() != ProviderException.Kind.UNEXPLAINED;
            }
        }
    }

    private void makeRoom(Provider provider, Cancellation cancellation) throws ProviderException {
        long room = Compactor.room(provider.model());
        long prefix = conversation.prefixTokens();
        if (prefix > room / 2) {
            warnOnce(phrase(
                    "The context window of {0} tokens is too small to work well in: the instructions and tools alone take about {1}.\n{2}",
                    provider.model().contextWindow(), prefix, windowAdvice(provider)));
        }
        long ceiling = Math.min(room, provider.model().ceiling());
        long size = conversation.contextTokens();
        if (size <= Math.min(room, Math.max(ceiling, postponedUntil))
                || new Pruner(session, keptOutput).prune(ceiling)) {
            return;
        }
        // With less room than this, every step would need a summary. The server is left to say when one is due.
        if (size > room && prefix < room * 3 / 4) {
            compact(Compactor.Goal.toFit(room - prefix), cancellation);
        } else if (size <= room) {
            summarizeAtCeiling(
                    new Compactor.Goal(Math.max(ceiling - prefix, ceiling / 4) / 2, room - prefix, false, ""),
                    cancellation);
        }
    }

    /** The window has room, so a failure here loses nothing, and the turn goes on. */
    private void summarizeAtCeiling(Compactor.Goal goal, Cancellation cancellation) throws ProviderException {
        try {
            compact(goal, cancellation);
        } catch (ProviderException e) {
            if (e.endsTurn()) {
                throw e;
            }
            channel.publish(Event.warning(phrase(
                    "Summarising failed, so the conversation stays as it is for now.\n{0}",
                    e.explanation().firstLine())));
        }
        postponedUntil = conversation.contextTokens() * 3 / 2;
    }

    private long roomAfterOverflow(Provider provider, Prompt refused) {
        long lessThanBefore = refused.messages().stream().mapToLong(Tokens::in).sum() * 4 / 5;
        long room = Compactor.room(provider.model());
        return Math.min(lessThanBefore, Math.max(room - conversation.prefixTokens(), room / 4));
    }

    /** Some servers report an overflow in words that say nothing. No step is dropped on such a guess, only summarised. */
    private boolean shortenOnSuspicion(
            ProviderException refusal, Prompt prompt, Refusals refusals, Cancellation cancellation)
            throws ProviderException {
        long estimate = prompt.estimatedTokens();
        if (estimate < SUSPECT_PROMPT_TOKENS
                || refusals.hasAccepted(estimate)
                || prompt.messages().size() == 1) {
            return false;
        }
        channel.publish(Event.warning(phrase(
                "{0}\nThis request was the largest so far, so wick tries a shorter one.",
                refusal.explanation().firstLine())));
        try {
            long messages = prompt.messages().stream().mapToLong(Tokens::in).sum();
            return compact(Compactor.Goal.onRequest(messages * 2 / 5, ""), cancellation);
        } catch (ProviderException e) {
            throw e.endsTurn() ? e : refusal;
        }
    }

    private boolean avoid(ProviderException refusal, Prompt prompt, Refusals refusals, Cancellation cancellation)
            throws ProviderException {
        Optional<Phrase> notice = refusals.learn(refusal, prompt, cancellation);
        notice.ifPresent(this::warnOnce);
        if (notice.isPresent() && refusal.kind() == ProviderException.Kind.STALE_REASONING) {
            briefing.renewPrefix();
        }
        return notice.isPresent();
    }

    private ProviderException tooLarge(ProviderException overflow, Provider provider) {
        return new ProviderException(
                overflow.kind(),
                phrase(
                        "{0}\nNothing more can be left out. Send a shorter message, or make the context window larger. {1}",
                        overflow.explanation(), windowAdvice(provider)));
    }

    private Phrase windowAdvice(Provider provider) {
        return Phrase.sentences(
                provider.windowAdvice(),
                briefing.offersMcpTools() ? phrase("Switching off MCP servers also makes room.") : Phrase.NONE);
    }

    private Event.Replied record(Provider provider, long estimate, Reply reply) throws ProviderException {
        List<Part> parts = reply.stop() == Stop.REFUSAL
                ? reply.parts().stream().filter(Part.Text.class::isInstance).toList()
                : withUniqueIds(reply.parts());
        Message.Assistant message = new Message.Assistant(provider.origin(), parts);
        Usage usage = reply.usage();
        Event.Replied replied = new Event.Replied(
                message, reply.stop(), usage, conversation.items().size());
        channel.publish(replied);

        if (provider.model().windowSource() == ModelInfo.Source.SERVER && fillsWindow(usage.input(), provider)) {
            warnOnce(phrase(
                    "The request filled the whole context window, so the server has probably dropped a part of it.\n{0}",
                    windowAdvice(provider)));
        } else if (usage.dollars() == null && looksTrimmed(usage.input(), estimate)) {
            warnOnce(
                    phrase(
                            "The server counted far fewer tokens than were sent, so it may be trimming the prompt. Raise its context size (for Ollama, OLLAMA_CONTEXT_LENGTH)."));
        }
        if (reply.stop() == Stop.REFUSAL) {
            throw new ProviderException(
                    ProviderException.Kind.LASTING,
                    Phrase.join(
                            "\n",
                            List.of(
                                    reply.detail().isBlank()
                                            ? phrase("The model declined to go on.")
                                            : phrase("The model declined to go on: {0}", reply.detail()),
                                    phrase("Go back with /rewind and reword the request, or try another model."))));
        }
        return replied;
    }

    /** What to do about a reply that was cut off, by the output limit or by the end of the window. */
    public Phrase adviceOnCut(Event.Replied reply) {
        Provider provider = lastAsked;
        if (provider != null && fillsWindow(reply.usage().tokens(), provider)) {
            return phrase(
                    "The context window is full. Say \"continue\", or make it larger. {0}", windowAdvice(provider));
        }
        return phrase("Say \"continue\", or raise the model's maxOutput in config.json.");
    }

    private static boolean fillsWindow(long tokens, Provider provider) {
        return tokens >= provider.model().contextWindow() * 99 / 100;
    }

    /** A trimmed prompt is far smaller than what was sent, or fills a window of a usual size to the last token. */
    private static boolean looksTrimmed(long counted, long estimate) {
        boolean isUsualWindow = counted > 2000 && (Long.bitCount(counted) == 1 || Long.bitCount(counted + 1) == 1);
        return (estimate > SUSPECT_PROMPT_TOKENS && counted < estimate / 2)
                || (isUsualWindow && counted < estimate * 4 / 5);
    }

    /** Some servers send no call ids, or the same ones in every reply. */
    private List<Part> withUniqueIds(List<Part> parts) {
        Set<String> taken = new HashSet<>();
        List<Part> unique = new ArrayList<>();
        for (Part part : parts) {
            if (part instanceof Part.Call call
                    && (call.id().isEmpty() || conversation.hasCall(call.id()) || !taken.add(call.id()))) {
                String id = "wick_" + channel.bus().lastSeq() + "_" + unique.size();
                unique.add(new Part.Call(id, call.name(), call.arguments(), call.payload()));
            } else {
                unique.add(part);
            }
        }
        return unique;
    }

    /** What the user has read stays. Its thinking is unsigned, so that is for display only. */
    private void keepInterruptedReply(Provider provider) {
        List<Part> parts = List.of(
                new Part.Reasoning(channel.live(Live.Kind.THINKING), Json.ABSENT),
                new Part.Text(channel.live(Live.Kind.REPLY)));
        channel.publish(new Event.Replied(
                new Message.Assistant(provider.origin(), parts),
                Stop.INTERRUPTED,
                Usage.NONE,
                conversation.items().size()));
    }

    private void warnOnce(Phrase text) {
        if (warnings.add(text)) {
            channel.publish(Event.warning(text));
        }
    }

    /** Puts a reply on the bus as it streams. */
    private final class LiveReply implements StreamListener {
        @Override
        public boolean wantsRetry(int retries) {
            return outages.wantsRetry(inUse, retries);
        }

        @Override
        public boolean pause(Duration time, Cancellation cancellation) {
            return outages.sleepUntil(System.currentTimeMillis() + time.toMillis(), cancellation);
        }

        @Override
        public void text(String delta) {
            channel.appendLive(Live.Kind.REPLY, delta);
        }

        @Override
        public void thinking(String delta) {
            channel.appendLive(Live.Kind.THINKING, delta);
        }

        @Override
        public void callStarted(String toolName) {
            channel.replaceLive(Live.Kind.CALL, toolName);
        }

        @Override
        public void retrying(Phrase notice) {
            channel.clearLive();
            channel.publish(Event.warning(notice));
        }
    }
}
