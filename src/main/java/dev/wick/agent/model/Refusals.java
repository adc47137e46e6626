package dev.wick.agent.model;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.protocol.Event;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.ToolSpec;
import dev.wick.provider.Prompt;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import dev.wick.provider.Reply;
import dev.wick.provider.StreamListener;
import dev.wick.session.Channel;
import dev.wick.session.Conversation;
import dev.wick.session.History;
import java.util.List;
import java.util.Optional;

/** What one model's server has refused in this run, and how later prompts avoid it. */
final class Refusals {
    private final Provider provider;
    private final Limits limits;
    private final Channel channel;
    private final RefusedImages images = new RefusedImages();
    private final RefusedTools tools = new RefusedTools();
    private boolean isBlind;
    private boolean refusesStaleReasoning;
    private long largestAccepted;

    Refusals(Provider provider, Limits limits, Channel channel) {
        this.channel = channel;
        this.provider = provider;
        this.limits = limits;
    }

    boolean seesImages() {
        return provider.model().seesImages() && !isBlind;
    }

    Prompt promptFor(Conversation conversation) {
        Event.PrefixSet prefix = conversation.prefix().orElseThrow();
        History.Reader reader =
                new History.Reader(provider.origin(), provider.bindsReasoning() || refusesStaleReasoning, seesImages());
        return new Prompt(
                prefix.system(), tools.applyTo(prefix.tools()), images.applyTo(conversation.historyFor(reader)));
    }

    void accepted(long promptTokens) {
        largestAccepted = Math.max(largestAccepted, promptTokens);
    }

    boolean hasAccepted(long promptTokens) {
        return promptTokens <= largestAccepted;
    }

    /** If the next prompt will differ in a way that may help, returns what to tell the user. */
    Optional<Phrase> learn(ProviderException refusal, Prompt sent, Cancellation cancellation) throws ProviderException {
        return switch (refusal.kind()) {
            case IMAGES_REFUSED -> goBlind(sent);
            case IMAGE_TOO_LARGE, IMAGE_DAMAGED, TOO_MANY_IMAGES -> images.learn(refusal, sent.messages());
            case SCHEMA_REFUSED -> tools.learn(refusal, sent.tools(), some -> accepts(some, cancellation));
            case STALE_REASONING -> dropReasoning(sent);
            default -> Optional.empty();
        };
    }

    Phrase blindNotice() {
        return phrase(
                "{0} does not take images, so they are left out.",
                provider.model().id());
    }

    private Optional<Phrase> goBlind(Prompt sent) {
        if (sent.messages().stream().allMatch(message -> message.images().isEmpty())) {
            return Optional.empty();
        }
        isBlind = true;
        return Optional.of(blindNotice());
    }

    private Optional<Phrase> dropReasoning(Prompt sent) {
        if (sent.messages().stream()
                .noneMatch(message -> message instanceof Message.Assistant reply
                        && !reply.all(Part.Reasoning.class).isEmpty())) {
            return Optional.empty();
        }
        refusesStaleReasoning = true;
        return Optional.of(phrase("The server refused the model's earlier thinking, so it is left out from here on."));
    }

    private boolean accepts(List<ToolSpec> some, Cancellation cancellation) throws ProviderException {
        Prompt trial = new Prompt("This request only tests the connection.", some, List.of(Message.User.of("Say OK.")));
        try {
            Reply reply = limits.request(provider, trial, new StreamListener() {}, cancellation);
            channel.publish(new Event.Spent(reply.usage()));
            return true;
        } catch (ProviderException e) {
            if (e.kind() != ProviderException.Kind.SCHEMA_REFUSED) {
                throw e;
            }
            return false;
        }
    }
}
