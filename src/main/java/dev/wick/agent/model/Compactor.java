package dev.wick.agent.model;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.config.ModelInfo;
import dev.wick.os.file.KeptOutput;
import dev.wick.protocol.Event;
import dev.wick.protocol.Message;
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
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Replaces the older steps of a conversation with a summary. A call and its result stay or go together.
 *
 * @param cached the whole conversation as the main model's server would find it in its cache, if it would
 */
public record Compactor(Session session, Models models, Limits limits, KeptOutput keptOutput, Optional<Prompt> cached) {

    private static final int MIN_QUOTE_BYTES = 1500;
    private static final int MAX_RESULT_BYTES = 3000;
    private static final int MAX_ATTEMPTS = 8;

    /**
     * How far to compact.
     *
     * @param tokens what the messages should come down to
     * @param ceiling how large the latest step may be and still be kept whole, since the model has yet to read it
     * @param required whether to drop steps if they cannot be summarised
     */
    public record Goal(long tokens, long ceiling, boolean required, String focus) {
        static Goal toFit(long room) {
            return new Goal(room / 2, room, true, "");
        }

        public static Goal onRequest(long tokens, String focus) {
            return new Goal(tokens, tokens, false, focus);
        }
    }

    enum Result {
        NOTHING_TO_DO,
        COMPACTED,
        DROPPED_LATEST_STEP
    }

    /** {@code usage} is that of a whole summary. What any other has cost is in the log already. */
    private record Summary(String text, Usage usage, boolean isWhole) {}

    /** How many tokens a prompt may take, leaving space for the reply and for errors in the estimate. */
    public static long room(ModelInfo model) {
        return (model.contextWindow() - model.replyReserve()) * 85 / 100;
    }

    Result compact(Goal goal, Cancellation cancellation) throws ProviderException {
        List<Conversation.Item> items = session.conversation().items();
        int keepFrom = items.isEmpty() ? 0 : startOfTail(items, goal);
        boolean startsWithSummary = keepFrom > 0 && items.get(0).seq() == 0;
        if (keepFrom == 0
                || (keepFrom == 1 && startsWithSummary && Tokens.in(items.get(0).message()) <= goal.tokens() / 2)) {
            return Result.NOTHING_TO_DO;
        }
        boolean dropsLatest =
                keepFrom == items.size() && items.get(keepFrom - 1).message() instanceof Message.ToolResult;
        List<Message> old = items.subList(0, keepFrom).stream()
                .map(Conversation.Item::message)
                .toList();
        List<Message> kept = items.subList(keepFrom, items.size()).stream()
                .map(Conversation.Item::message)
                .toList();
        session.channel().publish(Event.info(phrase("Compacting the conversation…")));

        int quoteBytes = (int) Math.max(MIN_QUOTE_BYTES, goal.tokens() * Tokens.BYTES_PER_TOKEN / 5);
        Summary summary = summarizeOrDrop(old, startsWithSummary, goal, cancellation);
        Conversation.Landmarks landmarks = session.conversation().landmarks();
        long keptFrom = kept.isEmpty()
                ? session.bus().lastSeq() + 1
                : items.get(keepFrom).seq();
        List<String> said = landmarks.userMessages().stream()
                .filter(message -> message.seq() < keptFrom)
                .map(Conversation.Said::text)
                .toList();
        long room = goal.required()
                ? goal.ceiling()
                : room(models.main(cancellation).model())
                        - session.conversation().prefixTokens();
        String text = "[The earlier steps of this conversation were compacted. Carry on from here.]"
                + userMessages(said, room / 2)
                + quote("Summary", summary.text(), 2 * quoteBytes)
                + quote(
                        "Note",
                        dropsLatest
                                ? "The results of your last calls were too large to show. Ask for less at a time."
                                : "",
                        quoteBytes)
                + quote(
                        "Skills in use, to be read again before you rely on them",
                        String.join("\n", landmarks.skills()),
                        quoteBytes)
                + quote("The compacted steps", keep(old), quoteBytes)
                + quote("Todo list", landmarks.todo(), quoteBytes);
        long left = session.conversation().prefixTokens()
                + Tokens.in(text)
                + kept.stream().mapToLong(Tokens::in).sum();
        session.channel().publish(new Event.Compacted(text, keptFrom, left, summary.usage()));
        return dropsLatest ? Result.DROPPED_LATEST_STEP : Result.COMPACTED;
    }

    /** Returns what tells the model where they are, or "". */
    private String keep(List<Message> old) {
        try {
            return "They are in " + keptOutput.keep(transcript(old, Integer.MAX_VALUE));
        } catch (IOException noRoom) {
            return "";
        }
    }

    /** Quotes the messages whole. If they do not fit, the first and the latest come before the others, and both sides are told. */
    private String userMessages(List<String> said, long tokens) {
        String[] shown = new String[said.size()];
        long left = Math.max(tokens, MIN_QUOTE_BYTES / Tokens.BYTES_PER_TOKEN);
        int incomplete = 0;
        for (int rank = 0; rank < shown.length; rank++) {
            int at = rank == 0 ? 0 : shown.length - rank;
            shown[at] = said.get(at);
            if (Tokens.in(shown[at]) > left) {
                incomplete++;
                int bytes = (int) (left * Tokens.BYTES_PER_TOKEN / 2);
                shown[at] = bytes < MIN_QUOTE_BYTES / 3 ? "" : HeadAndTail.cut(shown[at], bytes);
            }
            left -= Tokens.in(shown[at]);
        }
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < shown.length; at++) {
            text.append(quote("The user's message " + (at + 1), shown[at], Integer.MAX_VALUE));
        }
        if (incomplete > 0) {
            session.channel()
                    .publish(Event.warning(phrase(
                            "Your messages no longer fit into the context window, so the model has lost all or part of {0} of them. Repeat what still matters, or choose a model with a larger window.",
                            incomplete)));
            text.append("\n\n[")
                    .append(incomplete)
                    .append(" of the user's messages did not fit whole. Ask if you need what is missing.]");
        }
        return text.toString();
    }

    /** The index of the first message to keep. A message from the user that has no reply yet is never cut. */
    private static int startOfTail(List<Conversation.Item> items, Goal goal) {
        int last = items.size() - 1;
        int start = items.get(last).message() instanceof Message.User ? last : items.size();
        long total = 0;
        boolean unread = true;
        for (int i = last; i >= 1; i--) {
            Message message = items.get(i).message();
            unread &= !(message instanceof Message.Assistant reply
                    && reply.calls().isEmpty());
            total += Tokens.in(message);
            if (total > (unread ? goal.ceiling() : goal.tokens() / 2)) {
                break;
            }
            start = message instanceof Message.ToolResult ? start : i;
            unread &= !(message instanceof Message.Assistant);
        }
        return start;
    }

    private Summary summarizeOrDrop(List<Message> old, boolean startsWithSummary, Goal goal, Cancellation cancellation)
            throws ProviderException {
        try {
            String transcript = transcript(old);
            Optional<Summary> cheap = askOnCachedPrefix(Tokens.in(transcript), goal, cancellation);
            return cheap.isPresent() ? cheap.get() : summarize(transcript, goal, cancellation);
        } catch (ProviderException e) {
            // No step is dropped for an outage that the next request would meet too.
            boolean isOutage = e.isOutage() && models.summarizer(cancellation).equals(models.main(cancellation));
            if (e.endsTurn() || isOutage || !goal.required()) {
                throw e;
            }
            session.channel()
                    .publish(Event.warning(phrase(
                            "Summarising failed, so the oldest {0} messages were dropped instead. They remain in the log.\n{1}",
                            old.size(), e.explanation().firstLine())));
            String earlier = startsWithSummary ? String.join("\n", ((Message.User) old.get(0)).texts()) + "\n\n" : "";
            return new Summary(
                    earlier
                            + "(Some steps were dropped without a summary. Look at the workspace to see what has been done.)",
                    Usage.NONE,
                    false);
        }
    }

    /** Empty if a transcript of that many tokens would cost less, or if this gives no whole summary. */
    private Optional<Summary> askOnCachedPrefix(long transcriptTokens, Goal goal, Cancellation cancellation)
            throws ProviderException {
        Provider main = models.main(cancellation);
        if (cached.isEmpty() || !models.summarizer(cancellation).equals(main)) {
            return Optional.empty();
        }
        Prompt prompt = cached.get();
        long tokens = prompt.estimatedTokens();
        if (amountOf(main.model().costOf(tokens, tokens))
                > amountOf(main.model().costOf(transcriptTokens, 0))) {
            return Optional.empty();
        }
        List<Message> messages = new ArrayList<>(prompt.messages());
        messages.add(Message.User.of(
                "[Pause the task, and call no tool. The transcript is the conversation above.]\n" + instruction(goal)));
        try {
            Reply reply = limits.request(
                    main, new Prompt(prompt.system(), prompt.tools(), messages), retryNotices(), cancellation);
            Message.Assistant said = new Message.Assistant("", reply.parts());
            if (!said.text().isBlank() && said.calls().isEmpty() && reply.stop() == Stop.COMPLETE) {
                return Optional.of(new Summary(said.text(), reply.usage(), true));
            }
            session.channel().publish(new Event.Spent(reply.usage()));
        } catch (ProviderException e) {
            if (e.kind() != ProviderException.Kind.OVERFLOW
                    && e.kind() != ProviderException.Kind.UNEXPLAINED
                    && e.kind() != ProviderException.Kind.STALE_REASONING) {
                throw e;
            }
        }
        return Optional.empty();
    }

    private static String instruction(Goal goal) {
        return Resources.text("prompts/summarize.md")
                + (goal.focus().isBlank() ? "" : "\nThe user wants most care taken over this: " + goal.focus());
    }

    private StreamListener retryNotices() {
        return new StreamListener() {
            @Override
            public void retrying(Phrase notice) {
                session.channel().publish(Event.warning(notice));
            }
        };
    }

    /** A summary that is cut off lacks its end, which is what remains to be done. So a shorter one is asked for. */
    private Summary summarize(String transcript, Goal goal, Cancellation cancellation) throws ProviderException {
        String system = instruction(goal);
        Summary first = ask(system, transcript, cancellation);
        if (first.isWhole()) {
            return first;
        }
        session.channel().publish(Event.warning(phrase("The summary was empty or cut off. Asking for a shorter one.")));
        Summary second = ask(
                system + "\nYour output limit is small. Think briefly, and write under 200 words.",
                transcript,
                cancellation);
        if (second.isWhole()) {
            return second;
        }
        if (second.text().isBlank() || !goal.required()) {
            throw new ProviderException(
                    ProviderException.Kind.LASTING,
                    phrase(
                            "The model wrote no whole summary.\nRaise its maxOutput in config.json, or name another model for the role \"summarizer\"."));
        }
        session.channel()
                .publish(
                        Event.warning(
                                phrase(
                                        "The summary was cut off again, and the model is told that it is incomplete. Raise maxOutput in config.json.")));
        return new Summary(
                "(This summary was cut off and is incomplete. Look at the workspace to see what has been done.)\n"
                        + second.text(),
                Usage.NONE,
                false);
    }

    private Summary ask(String system, String transcript, Cancellation cancellation) throws ProviderException {
        Provider summarizer = models.summarizer(cancellation);
        summarizer.measure(cancellation);

        long tokens = Math.min(Tokens.in(transcript), room(summarizer.model()) - Tokens.in(system));
        for (int attempt = 1; ; attempt++, tokens /= 2) {
            String fitted =
                    HeadAndTail.cut(transcript, (int) Math.max(MIN_QUOTE_BYTES, tokens * Tokens.BYTES_PER_TOKEN));
            try {
                Reply reply = limits.request(
                        summarizer,
                        new Prompt(
                                system, List.of(), List.of(Message.User.of("Summarise this transcript.\n\n" + fitted))),
                        retryNotices(),
                        cancellation);
                String text = new Message.Assistant("", reply.parts()).text();
                if (!text.isBlank() && reply.stop() == Stop.COMPLETE) {
                    return new Summary(text, reply.usage(), true);
                }
                session.channel().publish(new Event.Spent(reply.usage()));
                if (reply.stop() == Stop.REFUSAL) {
                    throw new ProviderException(ProviderException.Kind.LASTING, phrase("The model wrote no summary."));
                }
                return new Summary(text, Usage.NONE, false);
            } catch (ProviderException e) {
                if (e.kind() != ProviderException.Kind.OVERFLOW
                        || attempt == MAX_ATTEMPTS
                        || tokens * Tokens.BYTES_PER_TOKEN <= MIN_QUOTE_BYTES) {
                    throw e;
                }
            }
        }
    }

    /** Plain text, so that any model can read it and cutting it can break no rule of pairing. */
    public static String transcript(List<Message> messages) {
        return transcript(messages, MAX_RESULT_BYTES);
    }

    private static String transcript(List<Message> messages, int maxBytesEach) {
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
                                .append(HeadAndTail.cut(call.arguments(), maxBytesEach)));
            } else {
                text.append("RESULT: ").append(HeadAndTail.cut(((Message.ToolResult) message).text(), maxBytesEach));
            }
            text.append("\n\n");
        }
        return text.toString();
    }

    private static String quote(String heading, String text, int maxBytes) {
        return text.isEmpty() ? "" : "\n\n## " + heading + "\n" + HeadAndTail.cut(text, maxBytes);
    }

    /** In whichever currency is known, or 0. */
    private static double amountOf(Usage usage) {
        return Objects.requireNonNullElse(usage.dollars(), Objects.requireNonNullElse(usage.yuan(), 0.0));
    }
}
