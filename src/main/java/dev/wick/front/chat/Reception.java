package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import dev.wick.front.common.SlashCommands;
import dev.wick.protocol.Command;
import dev.wick.text.Figures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Sorts each batch of updates: who sent it, whether it is new, and what it asks for. */
final class Reception {
    private static final int QUOTE_BYTES = 2000;
    private static final Duration MAX_AGE = Duration.ofMinutes(10);
    private static final int QUOTE_CELLS = 60;

    private final ChatBot.Setup setup;
    private final Cancellation stopped;
    private final Admission admission;
    private final Outbox outbox;
    private final Questions questions;
    private final SessionSwitcher switcher;
    private final BotRecord saved;
    private final Relays relays;
    /** A message, with the session that it is for. */
    private record Delayed(Relay target, List<Incoming> parts) {}

    /** Its text with the files mentioned, or why they could not be fetched. */
    private record Fetched(String text, String ownWords, Phrase failure) {}

    /** The messages that wait for a download, their own or an earlier one's. The first is being fetched. */
    private final Deque<Delayed> waiting = new ArrayDeque<>();

    Reception(Admission admission, Outbox outbox, Questions questions, SessionSwitcher switcher, Cancellation stopped) {
        this.setup = switcher.setup();
        this.stopped = stopped;
        this.admission = admission;
        this.outbox = outbox;
        this.questions = questions;
        this.switcher = switcher;
        this.saved = switcher.saved();
        this.relays = switcher.relays();
    }

    void receive(List<Incoming> batch) throws ConfigException {
        batch.stream().filter(update -> admission.admits(update.sender())).forEach(outbox.languages()::learnFrom);
        boolean userWrote = batch.stream().anyMatch(this::isNewFromUser);
        if (userWrote) {
            outbox.userWrote();
        }
        List<Incoming> stale = batch.stream()
                .filter(message -> isNewFromUser(message) && isStale(message))
                .toList();
        stale.stream()
                .map(Incoming::sender)
                .distinct()
                .forEach(user -> drop(stale.stream()
                        .filter(message -> message.sender() == user)
                        .toList()));
        for (Incoming update : batch) {
            if (stopped.isCancelled()) {
                return; // the rest is unconfirmed, and comes again
            }
            if (update.pressed().isPresent()) {
                press(update);
            } else if (update.isPrivate() && !isStale(update)) {
                hear(update, batch);
            }
        }
        if (userWrote) {
            questions.resendUndelivered();
        }
    }

    private void hear(Incoming message, List<Incoming> batch) throws ConfigException {
        if (isNewFromUser(message)) {
            take(withItsPieces(message, batch));
        } else if (!admission.admits(message.sender()) && admission.knock(message, batch)) {
            outbox.turnTo(message.sender());
            new ChatControls(relays.current(), switcher).help();
            relays.current().showFromNow();
            switcher.watcher().look();
        }
    }

    private List<Incoming> withItsPieces(Incoming first, List<Incoming> batch) {
        List<Incoming> pieces = new ArrayList<>(List.of(first));
        for (Incoming next : batch.subList(batch.indexOf(first) + 1, batch.size())) {
            if (pieces.get(pieces.size() - 1).goesOnWith(next) && isNewFromUser(next)) {
                pieces.add(next);
            }
        }
        return pieces;
    }

    private boolean isNewFromUser(Incoming message) {
        return message.isPrivate()
                && admission.admits(message.sender())
                && !saved.hasHandled(message.id())
                && waiting.stream()
                        .flatMap(delayed -> delayed.parts().stream())
                        .noneMatch(part -> part.id() == message.id());
    }

    private boolean isStale(Incoming message) {
        return setup.time().now() - message.sentAt() > MAX_AGE.toMillis();
    }

    /** A press needs no record: its button works once, and only in the run that made it. */
    private void press(Incoming update) {
        if (admission.admits(update.sender())) {
            Phrase remark = questions.press(update.sender(), update.pressed().orElseThrow());
            setup.transport()
                    .acknowledge(update, outbox.languages().of(update.sender()).text(remark), stopped);
        }
    }

    private void drop(List<Incoming> messages) {
        if (record(messages)) {
            List<Phrase> lines = new ArrayList<>();
            for (Incoming message : messages) {
                Phrase quote = message.text().isEmpty()
                        ? phrase("(no text)")
                        : Phrase.plain(Narrator.excerpt(message.text(), QUOTE_CELLS));
                lines.add(Phrase.join(
                        "", List.of("• ", Figures.age(setup.time().now() - message.sentAt()), ": ", quote)));
            }
            outbox.say(phrase(
                    "These messages were not run, because they are over {0} minutes old. Send again what you still want:\n{1}",
                    MAX_AGE.toMinutes(), Phrase.join("\n", lines)));
        }
    }

    /** Takes one message, or the parts of an album or of a long text. Only answers and commands overtake a message whose file is on its way. */
    private void take(List<Incoming> parts) {
        Incoming first = parts.get(0);
        boolean isUrgent = first.isTyped()
                && (TypedAnswer.read(first.text()).choice().isPresent()
                        || SlashCommands.read(first.text()).isPresent());
        outbox.turnTo(first.sender());
        if (parts.stream().allMatch(part -> part.file().isEmpty()) && (waiting.isEmpty() || isUrgent)) {
            if (record(parts) && !(first.isTyped() && questions.takeTyped(first))) {
                String text = parts.stream()
                        .map(Incoming::textAsPart)
                        .collect(joining())
                        .strip();
                targetOf(first).ifPresent(relay -> act(relay, first, text, first.isForwarded() ? "" : "\n" + text));
            }
            return;
        }
        Optional<Relay> target = targetOf(first);
        if (target.isEmpty()) {
            record(parts);
            return;
        }
        try {
            saved.keepPending(parts); // the next poll confirms them, and a stop meanwhile must lose nothing
        } catch (ConfigException e) {
            outbox.say(phrase("The message was not run. {0}", e.explanation()));
            return;
        }
        waiting.add(new Delayed(target.get(), parts));
        if (waiting.size() == 1) {
            fetchNext();
        }
    }

    private void fetchNext() {
        Delayed next = waiting.peek();
        if (next != null) {
            outbox.thread().afterFetching(() -> fetch(next), fetched -> {
                waiting.remove();
                if (!stopped.isCancelled() && record(next.parts())) {
                    passOn(next, fetched);
                }
                fetchNext();
            });
        }
    }

    private Fetched fetch(Delayed message) {
        List<String> pieces =
                new ArrayList<>(message.parts().stream().map(Incoming::text).toList());
        // Forwarded words are somebody else's. The leading line end keeps a caption from calling a command.
        StringBuilder ownWords = new StringBuilder();
        message.parts().stream()
                .filter(part -> !part.isForwarded())
                .forEach(part -> ownWords.append('\n').append(part.text()));
        try {
            for (Incoming part : message.parts()) {
                String received = part.file().isEmpty()
                        ? ""
                        : new Inbox(message.target().folder, setup, stopped)
                                .receive(part.file().get());
                pieces.add(received);
                if (!part.isForwarded() || !part.isSpoken()) {
                    ownWords.append('\n').append(received);
                }
            }
        } catch (IOException e) {
            return new Fetched(
                    "",
                    "",
                    phrase("Cannot take the file: {0}. The message was not sent to the model.", IoErrors.describe(e)));
        }
        return new Fetched(
                pieces.stream().filter(piece -> !piece.isEmpty()).collect(joining("\n")),
                ownWords.toString(),
                Phrase.NONE);
    }

    private void passOn(Delayed message, Fetched fetched) {
        SessionSender sender = message.target().sender;
        Incoming first = message.parts().get(0);
        if (!fetched.failure().isEmpty()) {
            sender.say(fetched.failure());
            return;
        }
        if (first.isSpoken()) {
            sender.say(Phrase.plain("🎤 " + fetched.text()));
        }
        switcher.reach(sender.sessionId()).ifPresent(relay -> act(relay, first, fetched.text(), fetched.ownWords()));
    }

    private Optional<Relay> targetOf(Incoming message) {
        Optional<String> id = outbox.sessionOf(message);
        return id.isPresent() ? switcher.reach(id.get()) : Optional.of(relays.current());
    }

    private void act(Relay relay, Incoming message, String text, String ownWords) {
        if (text.isEmpty()) {
            outbox.say(phrase("That message has nothing that wick can read. Send text, a photo or a file."));
        } else if (message.isSpoken() && TypedAnswer.read(text).choice().isPresent() && questions.awaitsChoice()) {
            outbox.say(phrase("A voice message cannot answer that question. Type the answer."));
        } else if (!(message.isTyped() && new ChatControls(relay, switcher).runs(text))
                && !questions.takeWords(relay, message, text)) {
            questions.remind(relay);
            relay.say(new Command.Say(withQuote(message, text), ownWords));
        }
    }

    private static String withQuote(Incoming message, String text) {
        String whole = message.repliedText();
        String withoutLabel =
                SessionSender.sessionIn(whole).isPresent() ? whole.substring(whole.indexOf('\n') + 1) : whole;
        String quote = HeadAndTail.cut(
                (message.markedText().isEmpty() ? withoutLabel : message.markedText()).strip(), QUOTE_BYTES);
        return quote.isEmpty() ? text : "> " + quote.replace("\n", "\n> ") + "\n\n" + text;
    }

    /** A message is on disk as handled before it has any effect, so no restart can repeat it. */
    private boolean record(List<Incoming> messages) {
        outbox.turnTo(messages.get(0).sender());
        try {
            saved.handle(messages);
            return true;
        } catch (ConfigException e) {
            outbox.say(phrase("The message was not run. {0}", e.explanation()));
            return false;
        }
    }
}
