package dev.wick.agent;

import dev.wick.config.ModelInfo;
import dev.wick.os.HeadAndTail;
import dev.wick.protocol.Cancellation;
import dev.wick.protocol.Event;
import dev.wick.protocol.Message;
import dev.wick.protocol.Resources;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Tokens;
import dev.wick.protocol.Usage;
import dev.wick.provider.Prompt;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import dev.wick.provider.Reply;
import dev.wick.provider.StreamListener;
import dev.wick.session.Conversation;
import dev.wick.session.Session;
import java.util.List;

/** Replaces the older steps of a conversation with a summary. A call and its result stay or go together. */
record Compactor(Session session, Models models, Limits limits) {
    private static final long DEFAULT_OUTPUT = 4096;
    private static final int BYTES_PER_TOKEN = 3;
    private static final int MIN_QUOTE_BYTES = 1500;
    private static final int MAX_RESULT_BYTES = 3000;
    private static final int MAX_ATTEMPTS = 8;

    private record Summary(String text, Usage usage) {}

    /** How many tokens a prompt may take, leaving space for the reply and for errors in the estimate. */
    static long room(ModelInfo model) {
        return (model.contextWindow() - model.outputLimit(DEFAULT_OUTPUT)) * 85 / 100;
    }

    /** Brings the messages down to about {@code tokens}. Returns false if there is only the user's one message. */
    boolean shrinkTo(long tokens, String focus, Cancellation cancellation) throws ProviderException {
        List<Conversation.Item> items = session.conversation().items();
        if (items.size() < 2 && (items.isEmpty() || items.get(0).seq() > 0)) {
            return false;
        }
        int keepFrom = startOfTail(items, tokens / 2);
        List<Message> old = items.subList(0, keepFrom).stream()
                .map(Conversation.Item::message)
                .toList();
        List<Message> kept = items.subList(keepFrom, items.size()).stream()
                .map(Conversation.Item::message)
                .toList();
        session.bus().publish(Event.info("Compacting the conversation…"));

        int quoteBytes = (int) Math.max(MIN_QUOTE_BYTES, tokens * BYTES_PER_TOKEN / 5);
        Summary summary = summarizeOrDrop(old, items.get(0).seq() == 0, focus, cancellation);
        Conversation.Landmarks landmarks = session.conversation().landmarks();
        boolean latestIsKept = kept.stream()
                .anyMatch(message ->
                        message instanceof Message.User user && user.texts().contains(landmarks.latestRequest()));
        String text = "[The earlier steps of this conversation were compacted. Carry on from here.]"
                + quote("The user's first message", landmarks.firstTask(), quoteBytes)
                + quote("Summary", summary.text(), 2 * quoteBytes)
                + quote("Todo list", landmarks.todo(), quoteBytes)
                + quote(
                        "The user's latest message",
                        latestIsKept || landmarks.latestRequest().equals(landmarks.firstTask())
                                ? ""
                                : landmarks.latestRequest(),
                        quoteBytes);
        long left = session.conversation().prefixTokens()
                + Tokens.in(text)
                + kept.stream().mapToLong(Tokens::in).sum();
        session.bus()
                .publish(new Event.Compacted(
                        text,
                        kept.isEmpty()
                                ? session.bus().lastSeq() + 1
                                : items.get(keepFrom).seq(),
                        left,
                        summary.usage()));
        return true;
    }

    /** The index of the oldest whole step that still fits in {@code tokens}; at least 1. */
    private static int startOfTail(List<Conversation.Item> items, long tokens) {
        int start = items.size();
        long total = 0;
        for (int i = items.size() - 1; i >= 1; i--) {
            total += Tokens.in(items.get(i).message());
            if (total > tokens) {
                break;
            }
            start = items.get(i).message() instanceof Message.ToolResult ? start : i;
        }
        return start;
    }

    private Summary summarizeOrDrop(
            List<Message> old, boolean startsWithSummary, String focus, Cancellation cancellation)
            throws ProviderException {
        try {
            return summarize(transcript(old), focus, cancellation);
        } catch (ProviderException e) {
            if (e.kind() == ProviderException.Kind.CANCELLED) {
                throw e;
            }
            session.bus()
                    .publish(Event.warning("Summarising failed, so the oldest " + old.size()
                            + " messages were dropped instead. They remain in the log.\n"
                            + e.getMessage().lines().findFirst().orElse("")));
            String earlier = startsWithSummary ? String.join("\n", ((Message.User) old.get(0)).texts()) + "\n\n" : "";
            return new Summary(
                    earlier
                            + "(Some steps were dropped without a summary. Look at the workspace to see what has been done.)",
                    Usage.NONE);
        }
    }

    private Summary summarize(String transcript, String focus, Cancellation cancellation) throws ProviderException {
        Provider summarizer = models.forRole("summarizer", cancellation);
        String system = Resources.text("prompts/summarize.md")
                + (focus.isBlank() ? "" : "\nThe user wants most care taken over this: " + focus);
        StreamListener retries = new StreamListener() {
            @Override
            public void retrying(String notice) {
                session.bus().publish(Event.warning(notice));
            }
        };
        long tokens = Math.min(Tokens.in(transcript), room(summarizer.model()) - Tokens.in(system));
        for (int attempt = 1; ; attempt++, tokens /= 2) {
            String fitted = HeadAndTail.cut(transcript, (int) Math.max(MIN_QUOTE_BYTES, tokens * BYTES_PER_TOKEN));
            try {
                Reply reply = summarizer.complete(
                        new Prompt(
                                system, List.of(), List.of(Message.User.of("Summarise this transcript.\n\n" + fitted))),
                        retries,
                        cancellation);
                Usage usage = summarizer.model().priced(reply.usage());
                limits.record(usage);
                String text = new Message.Assistant("", reply.parts()).text();
                if (text.isBlank() || reply.stop() == Stop.REFUSAL) {
                    throw new ProviderException(ProviderException.Kind.LASTING, "The model wrote no summary.");
                }
                return new Summary(text, usage);
            } catch (ProviderException e) {
                if (e.kind() != ProviderException.Kind.OVERFLOW
                        || attempt == MAX_ATTEMPTS
                        || tokens * BYTES_PER_TOKEN <= MIN_QUOTE_BYTES) {
                    throw e;
                }
            }
        }
    }

    /** Plain text, so that any model can read it and cutting it can break no rule of pairing. */
    private static String transcript(List<Message> messages) {
        StringBuilder text = new StringBuilder();
        for (Message message : messages) {
            if (message instanceof Message.User user) {
                text.append("USER: ").append(String.join("\n", user.texts()));
            } else if (message instanceof Message.Assistant reply) {
                text.append("AGENT: ").append(reply.text());
                reply.calls()
                        .forEach(call -> text.append("\nCALL ")
                                .append(call.name())
                                .append(' ')
                                .append(HeadAndTail.cut(call.arguments(), MAX_RESULT_BYTES)));
            } else {
                text.append("RESULT: ")
                        .append(HeadAndTail.cut(((Message.ToolResult) message).text(), MAX_RESULT_BYTES));
            }
            text.append("\n\n");
        }
        return text.toString();
    }

    private static String quote(String heading, String text, int maxBytes) {
        return text.isEmpty() ? "" : "\n\n## " + heading + "\n" + HeadAndTail.cut(text, maxBytes);
    }
}
