package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;
import static java.util.stream.Collectors.joining;

import dev.wick.base.HeadAndTail;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.config.ConfigException;
import dev.wick.front.common.YesOrNo;
import dev.wick.protocol.Command;
import dev.wick.text.Figures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Sorts each batch of updates: who sent it, whether it is new, and what it asks for. */
final class Reception {
    private static final int QUOTE_BYTES = 2000;
    private static final Duration MAX_AGE = Duration.ofMinutes(10);
    private static final int QUOTE_CELLS = 60;

    private final BotApi api;
    private final Gate gate;
    private final Outbox outbox;
    private final Questions questions;
    private final Switchboard switchboard;
    private final ChatCommands commands;
    private final Ledger ledger;
    private final Relays relays;
    /** The updates that wait for a download, their own or an earlier one's. */
    private final Set<Long> waiting = new HashSet<>();

    private CompletableFuture<?> downloads = CompletableFuture.completedFuture(true);

    Reception(
            BotApi api, Gate gate, Outbox outbox, Questions questions, Switchboard switchboard, ChatCommands commands) {
        this.api = api;
        this.gate = gate;
        this.outbox = outbox;
        this.questions = questions;
        this.switchboard = switchboard;
        this.commands = commands;
        this.ledger = switchboard.ledger();
        this.relays = switchboard.relays();
    }

    void receive(List<Incoming> batch) throws ConfigException {
        batch.stream().filter(update -> gate.admits(update.sender())).forEach(outbox.languages()::learnFrom);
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
            if (api.isCancelled()) {
                return; // the rest is unconfirmed, and comes again
            }
            if (update.press().isPresent()) {
                press(update);
            } else if (update.isPrivate() && !isStale(update)) {
                hear(update, batch);
            }
        }
    }

    private void hear(Incoming message, List<Incoming> batch) throws ConfigException {
        if (isNewFromUser(message)) {
            take(
                    message.album().isEmpty()
                            ? withItsPieces(message, batch)
                            : batch.stream()
                                    .filter(part -> part.album().equals(message.album()) && isNewFromUser(part))
                                    .toList());
        } else if (!gate.admits(message.sender()) && gate.knock(message, batch)) {
            outbox.turnTo(message.sender());
            commands.help(relays.current());
            relays.current().showFromNow();
            switchboard.watcher().look();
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
                && gate.admits(message.sender())
                && !ledger.hasHandled(message.id())
                && !waiting.contains(message.id());
    }

    private boolean isStale(Incoming message) {
        return api.time().now() - message.sentAt() > MAX_AGE.toMillis();
    }

    /** A press needs no record: its button works once, and only in the run that made it. */
    private void press(Incoming update) {
        if (gate.admits(update.sender())) {
            Phrase remark =
                    questions.press(update.sender(), update.press().get("data").text());
            api.tryCall(
                    "answerCallbackQuery",
                    Json.object(
                            "callback_query_id",
                            update.press().get("id"),
                            "text",
                            outbox.languages().of(update.sender()).text(remark)));
        }
    }

    private void drop(List<Incoming> messages) {
        if (record(messages)) {
            List<Phrase> lines = new ArrayList<>();
            for (Incoming message : messages) {
                Phrase quote = message.text().isEmpty()
                        ? phrase("(no text)")
                        : Phrase.plain(Narrator.excerpt(message.text(), QUOTE_CELLS));
                lines.add(
                        Phrase.join("", List.of("• ", Figures.age(api.time().now() - message.sentAt()), ": ", quote)));
            }
            outbox.say(phrase(
                    "These messages were not run, because they are over {0} minutes old. Send again what you still want:\n{1}",
                    MAX_AGE.toMinutes(), Phrase.join("\n", lines)));
        }
    }

    /** Takes one message, or the parts of an album or of a long text. Only answers and commands overtake a message whose file is on its way. */
    private void take(List<Incoming> parts) {
        Incoming first = parts.get(0);
        boolean isUrgent =
                first.isTyped() && (YesOrNo.isEither(first.text()) || ChatCommands.looksLikeOne(first.text()));
        outbox.turnTo(first.sender());
        if (parts.stream().noneMatch(Inbox::hasFile) && (waiting.isEmpty() || isUrgent)) {
            if (record(parts) && !(first.isTyped() && questions.takeTyped(first))) {
                String text = Incoming.textOf(parts);
                targetOf(first).ifPresent(relay -> act(relay, first, text, first.isForwarded() ? "" : "\n" + text));
            }
            questions.resendUndelivered();
            return;
        }
        Optional<Relay> target = targetOf(first);
        if (target.isEmpty()) {
            record(parts);
            return;
        }
        try {
            ledger.keepPending(parts); // the next poll confirms them, and a stop meanwhile must lose nothing
        } catch (ConfigException e) {
            outbox.say(phrase("The message was not run. {0}", e.explanation()));
            return;
        }
        parts.forEach(part -> waiting.add(part.id()));
        downloads = downloads.handleAsync(
                (done, failure) -> fetch(target.get(), parts), work -> Threads.start("telegram-download", work));
    }

    /** Returns whether the message was passed on. */
    private boolean fetch(Relay target, List<Incoming> parts) {
        List<String> pieces = new ArrayList<>(parts.stream().map(Incoming::text).toList());
        // Forwarded words are somebody else's. The leading line end keeps a caption from calling a command.
        StringBuilder ownWords = new StringBuilder();
        parts.stream()
                .filter(part -> !part.isForwarded())
                .forEach(part -> ownWords.append('\n').append(part.text()));
        Phrase problem = Phrase.NONE;
        try {
            for (Incoming part : parts) {
                String received =
                        new Inbox(target.folder, api, switchboard.setup().environment()).receive(part);
                pieces.add(received);
                if (!part.isForwarded() || !part.message().get("voice").isPresent()) {
                    ownWords.append('\n').append(received);
                }
            }
        } catch (IOException e) {
            problem = phrase("Cannot take the file: {0}. The message was not sent to the model.", IoErrors.describe(e));
        }
        Phrase failure = problem;
        String text = pieces.stream().filter(piece -> !piece.isEmpty()).collect(joining("\n"));
        relays.whileOpen(() -> {
            parts.forEach(part -> waiting.remove(part.id()));
            if (api.isCancelled() || !record(parts)) {
                return;
            }
            if (!failure.isEmpty()) {
                target.voice.say(failure);
                return;
            }
            if (parts.get(0).message().get("voice").isPresent()) {
                target.voice.say(Phrase.plain("🎤 " + text));
            }
            switchboard
                    .reach(target.voice.sessionId())
                    .ifPresent(relay -> act(relay, parts.get(0), text, ownWords.toString()));
        });
        return failure.isEmpty();
    }

    private Optional<Relay> targetOf(Incoming message) {
        Optional<String> id = outbox.sessionOf(message);
        return id.isPresent() ? switchboard.reach(id.get()) : Optional.of(relays.current());
    }

    private void act(Relay relay, Incoming message, String text, String ownWords) {
        if (text.isEmpty()) {
            outbox.say(phrase("That message has nothing that wick can read. Send text, a photo or a file."));
        } else if (!(message.isTyped() && commands.run(relay, text)) && !questions.takeWords(relay, message, text)) {
            questions.remind(relay);
            relay.say(new Command.Say(withQuote(message, text), ownWords));
        }
    }

    private static String withQuote(Incoming message, String text) {
        String quote = HeadAndTail.cut(message.quote().strip(), QUOTE_BYTES);
        return quote.isEmpty() ? text : "> " + quote.replace("\n", "\n> ") + "\n\n" + text;
    }

    /** A message is on disk as handled before it has any effect, so no restart can repeat it. */
    private boolean record(List<Incoming> messages) {
        outbox.turnTo(messages.get(0).sender());
        try {
            ledger.handle(messages);
            return true;
        } catch (ConfigException e) {
            outbox.say(phrase("The message was not run. {0}", e.explanation()));
            return false;
        }
    }
}
