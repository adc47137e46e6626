package dev.wick.agent.command;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.hook.Hooks;
import dev.wick.agent.model.Compactor;
import dev.wick.agent.model.Limits;
import dev.wick.agent.model.Models;
import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.base.Threads;
import dev.wick.config.ModelInfo;
import dev.wick.protocol.Event;
import dev.wick.protocol.Message;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Tokens;
import dev.wick.provider.Prompt;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import dev.wick.provider.Reply;
import dev.wick.provider.StreamListener;
import dev.wick.session.Conversation;
import dev.wick.session.Session;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Answers side questions, each on its own thread. The model gets the conversation as plain text, and no tools. */
final class Asides implements AutoCloseable {
    private static final int MIN_TRANSCRIPT_BYTES = 1500;

    private final Session session;
    private final Hooks hooks;
    private final Models models;
    private final Limits limits;
    private final Set<Cancellation> running = ConcurrentHashMap.newKeySet();

    Asides(Session session, Hooks hooks, Models models, Limits limits) {
        this.session = session;
        this.hooks = hooks;
        this.models = models;
        this.limits = limits;
    }

    void ask(String question) {
        Cancellation cancellation = new Cancellation();
        running.add(cancellation);
        session.bus().publish(Event.info(phrase("Asking on the side…")));
        Threads.start("side question", () -> {
            try {
                session.bus().publish(answer(question, cancellation));
            } catch (ProviderException e) {
                session.bus()
                        .publish(
                                cancellation.isCancelled()
                                        ? Event.info(phrase("The side question was stopped."))
                                        : notAnswered(e.explanation()));
            } finally {
                running.remove(cancellation);
            }
        });
    }

    void interrupt() {
        running.forEach(Cancellation::cancel);
    }

    @Override
    public void close() {
        interrupt();
    }

    private Event answer(String question, Cancellation cancellation) throws ProviderException {

        Optional<Phrase> objection = hooks.onPrompt(question, cancellation).refusal();
        if (objection.isPresent()) {
            return notAnswered(phrase("A UserPromptSubmit hook says: {0}", objection.get()));
        }
        Provider provider = models.main(cancellation);
        provider.measure(cancellation);
        Prompt prompt = promptFor(session.bus().concealed(question), provider.model());
        Reply reply = limits.requestAside(provider, prompt, new StreamListener() {}, cancellation);
        String answer = new Message.Assistant("", reply.parts()).text().strip();
        Phrase shown = Phrase.plain(answer);
        if (answer.isEmpty()) {
            shown = phrase("(The model gave no answer.)");
        } else if (reply.stop() != Stop.COMPLETE) {
            shown = phrase("{0}\n\n(The answer is not complete.)", answer);
        }
        return new Event.AsideAnswered(question, shown, reply.usage());
    }

    private Prompt promptFor(String question, ModelInfo model) {
        String system = Resources.text("prompts/aside.md");
        String transcript = Compactor.transcript(session.conversation().items().stream()
                .map(Conversation.Item::message)
                .toList());
        long room = (Compactor.room(model) - Tokens.in(system) - Tokens.in(question)) * Tokens.BYTES_PER_TOKEN;
        String fitted = HeadAndTail.cut(transcript, (int)
                Math.max(MIN_TRANSCRIPT_BYTES, Math.min(room, 4L * transcript.length())));
        return new Prompt(
                system,
                List.of(),
                List.of(Message.User.of(
                        "<transcript>\n" + fitted + "</transcript>\n\nThe side question: " + question)));
    }

    private static Event notAnswered(Phrase why) {
        return Event.warning(phrase("The side question was not answered. {0}", why));
    }
}
