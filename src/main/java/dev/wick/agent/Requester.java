package dev.wick.agent;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Resources;
import dev.wick.knowledge.SystemPrompt;
import dev.wick.mcp.McpServers;
import dev.wick.protocol.Event;
import dev.wick.protocol.Live;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Tokens;
import dev.wick.protocol.ToolSpec;
import dev.wick.protocol.Usage;
import dev.wick.provider.Prompt;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import dev.wick.provider.Reply;
import dev.wick.session.Channel;
import dev.wick.session.Conversation;
import dev.wick.session.History;
import dev.wick.session.Session;
import dev.wick.tool.shell.Bash;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gets the model's next reply into the log, mending what the API objects to: size, stale reasoning or images. */
final class Requester {
    private static final int MAX_MENDS = 8;
    /** A prompt this large that the server counts as a fraction of its size was probably trimmed. */
    private static final long SUSPECT_PROMPT_TOKENS = 8000;

    private final Channel channel;
    private final Conversation conversation;
    private final Models models;
    private final SystemPrompt systemPrompt;
    private final AgentProfile profile;
    private final Limits limits;
    private final Compactor compactor;
    /** The origins of models that have refused images, and stale reasoning. */
    private final Set<String> refuseImages = new HashSet<>();

    private final Set<String> refuseStaleReasoning = new HashSet<>();
    private final Set<String> warnings = new HashSet<>();
    private volatile @Nullable Provider lastAsked;
    private List<ToolSpec> lastOffered = List.of();
    /** Lowered when a server's window turns out to be smaller than the model table says. */
    private long stepTokens = Long.MAX_VALUE;

    Requester(Session session, Models models, SystemPrompt systemPrompt, AgentProfile profile, Limits limits) {
        this.channel = session.channel();
        this.conversation = session.conversation();
        this.models = models;
        this.systemPrompt = systemPrompt;
        this.profile = profile;
        this.limits = limits;
        this.compactor = new Compactor(session, models, limits);
    }

    /** Tells a conversation of changed instructions in a message, since its prefix must stay. */
    void updateInstructions() {
        if (conversation.prefix().isEmpty()) {
            return;
        }
        String instructions = systemPrompt.instructions();
        if (!conversation.follows(instructions)) {
            channel.publish(
                    new Event.ContextAdded(Event.ContextAdded.Source.INSTRUCTIONS, "instructions", instructions));
        }
    }

    void announcePlanning(boolean on) {
        if (on != conversation.knowsOfPlanning()) {
            channel.publish(new Event.ContextAdded(
                    Event.ContextAdded.Source.PLANNING,
                    on ? "on" : "off",
                    on ? Resources.text("prompts/plan.md").strip() : "Plan mode is off. You may change files again."));
        }
    }

    Event.PrefixSet freshPrefix() {
        return new Event.PrefixSet(systemPrompt.text() + profile.brief().get(), profile.specs());
    }

    /**
     * Starts the conversation's prefix. It changes, at the cost of the cache, only for a new tool, a change among a
     * server's tools, or a sandbox that has come or gone.
     */
    private void offerTools() {
        List<ToolSpec> offered = profile.specs();
        Optional<List<ToolSpec>> known = conversation.prefix().map(Event.PrefixSet::tools);
        if (known.isEmpty()
                || Bash.isSandboxedIn(known.get()) != Bash.isSandboxedIn(offered)
                || (!offered.equals(lastOffered) && !coveredBy(identities(known.get()), identities(offered)))) {
            channel.publish(freshPrefix());
        }
        lastOffered = offered;
    }

    private static boolean coveredBy(Set<Object> known, Set<Object> offered) {
        return known.containsAll(offered)
                && known.stream().allMatch(tool -> tool instanceof String || offered.contains(tool));
    }

    /** A built-in tool is known by its name, so that rewording it in a new release leaves old conversations as they are. */
    private static Set<Object> identities(List<ToolSpec> tools) {
        return tools.stream()
                .<Object>map(tool -> tool.name().startsWith(McpServers.TOOL_PREFIX) ? tool : tool.name())
                .collect(Collectors.toSet());
    }

    /** Publishes the selected model, if the log does not have it yet. */
    synchronized void announceModel() {
        Event.ModelSelected selected = models.selected();
        if (!conversation.model().equals(Optional.of(selected))) {
            channel.publish(selected);
        }
    }

    String lastExchange() {
        Provider provider = lastAsked;
        return provider == null ? "" : provider.lastExchange();
    }

    /** Returns false if there is nothing to compact. */
    boolean compact(Compactor.Goal goal, Cancellation cancellation) throws ProviderException {
        Compactor.Result result = compactor.compact(goal, cancellation);
        if (result == Compactor.Result.DROPPED_LATEST_STEP) {
            stepTokens = Math.min(stepTokens, goal.tokens());
        }
        if (result != Compactor.Result.NOTHING_TO_DO) {
            channel.publish(freshPrefix()); // the cache is lost anyway, so this is the moment to bring it up to date
        }
        return result != Compactor.Result.NOTHING_TO_DO;
    }

    /** How many tokens the results of one reply may take, so that the model will get to see them. */
    long roomForResults() {
        Provider provider = lastAsked;
        return provider == null
                ? stepTokens
                : Math.min(stepTokens, (Compactor.room(provider.model()) - conversation.prefixTokens()) * 3 / 5);
    }

    Event.Replied next(Cancellation cancellation) throws ProviderException {
        Provider provider = models.main(cancellation);
        announceModel();
        offerTools();
        long room = Compactor.room(provider.model());
        if (conversation.contextTokens() > room && conversation.prefixTokens() < room) {
            compact(Compactor.Goal.toFit(room - conversation.prefixTokens()), cancellation);
        }
        for (int mends = 0; ; mends++) {
            Prompt prompt = promptFor(provider);
            try {
                lastAsked = provider;
                return record(provider, prompt, provider.complete(prompt, new LiveReply(channel), cancellation));
            } catch (ProviderException e) {
                if (e.kind() == ProviderException.Kind.CANCELLED) {
                    keepInterruptedReply(provider);
                }
                channel.clearLive();
                if (mends == MAX_MENDS || !mend(e, provider, prompt, cancellation)) {
                    throw withRemedy(e);
                }
            }
        }
    }

    private Prompt promptFor(Provider provider) {
        Event.PrefixSet prefix = conversation.prefix().orElseThrow();
        String origin = provider.origin();
        boolean seesImages = provider.model().seesImages() && !refuseImages.contains(origin);
        if (!seesImages && conversation.items().stream().anyMatch(item -> hasImages(item.message()))) {
            warnOnce(provider.model().id() + " does not take images, so they are left out.");
        }
        return new Prompt(
                prefix.system(),
                prefix.tools(),
                conversation.historyFor(new History.Reader(
                        origin, provider.bindsReasoning() || refuseStaleReasoning.contains(origin), seesImages)));
    }

    /** Returns whether the next request will differ in a way that may help. */
    private boolean mend(ProviderException failure, Provider provider, Prompt prompt, Cancellation cancellation)
            throws ProviderException {
        return switch (failure.kind()) {
            case OVERFLOW ->
                compact(
                        Compactor.Goal.toFit(
                                prompt.messages().stream().mapToLong(Tokens::in).sum() * 4 / 5),
                        cancellation);
            case IMAGES_REFUSED ->
                prompt.messages().stream().anyMatch(Requester::hasImages) && refuseImages.add(provider.origin());
            case STALE_REASONING -> dropReasoning(provider, prompt);
            default -> false;
        };
    }

    private boolean dropReasoning(Provider provider, Prompt prompt) {
        if (prompt.messages().stream()
                .noneMatch(message -> message instanceof Message.Assistant reply
                        && !reply.all(Part.Reasoning.class).isEmpty())) {
            return false;
        }
        refuseStaleReasoning.add(provider.origin());
        channel.publish(
                Event.warning("The server refused the model's earlier thinking, so it is left out from here on."));
        channel.publish(freshPrefix());
        return true;
    }

    private static ProviderException withRemedy(ProviderException failure) {
        String remedy = switch (failure.kind()) {
            case OVERFLOW ->
                "Nothing more can be left out. Send a shorter message, or give the model a larger context.";
            case STALE_REASONING, IMAGES_REFUSED -> "Try /compact, or another model with /model.";
            default -> "";
        };
        return remedy.isEmpty() ? failure : new ProviderException(failure.kind(), failure.getMessage() + "\n" + remedy);
    }

    private Event.Replied record(Provider provider, Prompt prompt, Reply reply) throws ProviderException {
        List<Part> parts = reply.stop() == Stop.REFUSAL
                ? reply.parts().stream().filter(Part.Text.class::isInstance).toList()
                : withUniqueIds(reply.parts());
        Message.Assistant message = new Message.Assistant(provider.origin(), parts);
        long estimate = prompt.estimatedTokens();
        Usage usage = provider.model()
                .priced(
                        reply.usage().tokens() > 0
                                ? reply.usage()
                                : new Usage(estimate, 0, 0, Tokens.in(message), null));
        limits.record(usage);
        Event.Replied replied = new Event.Replied(
                message, reply.stop(), usage, conversation.items().size());
        channel.publish(replied);
        if (usage.dollars() == null && limits.capsCost()) {
            warnOnce("--max-cost cannot count " + provider.model().id()
                    + ", whose price is unknown. Give it a price under \"models\" in config.json.");
        }
        if (usage.dollars() == null && estimate > SUSPECT_PROMPT_TOKENS && usage.input() < estimate / 2) {
            warnOnce(
                    "The server counted far fewer tokens than were sent, so it may be trimming the prompt. Raise its context size (for Ollama, OLLAMA_CONTEXT_LENGTH).");
        }
        if (reply.stop() == Stop.REFUSAL) {
            throw new ProviderException(
                    ProviderException.Kind.LASTING,
                    "The model declined to go on" + (reply.detail().isBlank() ? "." : ": " + reply.detail())
                            + "\nReword the request, or try another model.");
        }
        return replied;
    }

    /** Some servers send no call ids, or the same ones in every reply. */
    private List<Part> withUniqueIds(List<Part> parts) {
        Set<String> taken = new HashSet<>();
        List<Part> unique = new ArrayList<>();
        for (Part part : parts) {
            boolean clashes = part instanceof Part.Call call
                    && (call.id().isEmpty() || conversation.hasCall(call.id()) || !taken.add(call.id()));
            unique.add(
                    clashes && part instanceof Part.Call call
                            ? new Part.Call(
                                    "wick_" + channel.bus().lastSeq() + "_" + unique.size(),
                                    call.name(),
                                    call.arguments(),
                                    call.payload())
                            : part);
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

    private static boolean hasImages(Message message) {
        return !message.images().isEmpty();
    }

    private void warnOnce(String text) {
        if (warnings.add(text)) {
            channel.publish(Event.warning(text));
        }
    }
}
