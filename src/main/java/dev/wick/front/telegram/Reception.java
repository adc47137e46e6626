package dev.wick.front.telegram;

import static java.util.stream.Collectors.joining;

import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.config.ConfigException;
import dev.wick.text.Figures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Sorts each batch of updates: who sent it, whether it is new, and what it asks for. */
record Reception(
        BotApi api,
        Gate gate,
        Ledger ledger,
        Inbox inbox,
        Outbox outbox,
        ChatCommands commands,
        Supplier<Relay> relay) {
    private static final Duration MAX_AGE = Duration.ofMinutes(10);
    private static final int QUOTE_CELLS = 60;

    void receive(List<Incoming> batch) throws ConfigException {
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
                            ? List.of(message)
                            : batch.stream()
                                    .filter(part -> part.album().equals(message.album()) && isNewFromUser(part))
                                    .toList());
        } else if (!gate.admits(message.sender()) && gate.knock(message, batch)) {
            outbox.turnTo(message.sender());
            commands.help();
            relay.get().showFromNow();
        }
    }

    private boolean isNewFromUser(Incoming message) {
        return message.isPrivate() && gate.admits(message.sender()) && !ledger.hasHandled(message.id());
    }

    private boolean isStale(Incoming message) {
        return api.time().now() - message.sentAt() > MAX_AGE.toMillis();
    }

    /** A press needs no record: its button works once, and only in the run that made it. */
    private void press(Incoming update) {
        if (gate.admits(update.sender())) {
            String remark = relay.get()
                    .questions
                    .press(update.sender(), update.press().get("data").text());
            api.tryCall(
                    "answerCallbackQuery",
                    Json.object("callback_query_id", update.press().get("id"), "text", remark));
        }
    }

    private void drop(List<Incoming> messages) {
        if (record(messages)) {
            outbox.say("Not run, being over " + MAX_AGE.toMinutes() + " minutes old. Send again what you still want:\n"
                    + messages.stream()
                            .map(message -> "• " + Figures.age(api.time().now() - message.sentAt()) + ": "
                                    + (message.text().isEmpty()
                                            ? "(no text)"
                                            : Narrator.excerpt(message.text(), QUOTE_CELLS)))
                            .collect(joining("\n")));
        }
    }

    /** Takes one message, or the parts of an album. Files are fetched first, so that a stop meanwhile loses nothing. */
    private void take(List<Incoming> parts) {
        List<String> pieces = new ArrayList<>(parts.stream().map(Incoming::text).toList());
        try {
            for (Incoming part : parts) {
                pieces.add(inbox.receive(part));
            }
        } catch (IOException e) {
            if (!api.isCancelled() && record(parts)) {
                outbox.say("Cannot take the file: " + IoErrors.describe(e)
                        + ". The message was not passed on; send it again.");
            }
            return;
        }
        String text = pieces.stream().filter(piece -> !piece.isEmpty()).collect(joining("\n"));
        if (record(parts)) {
            act(parts.get(0), text);
        }
    }

    private void act(Incoming message, String text) {
        Relay current = relay.get();
        if (text.isEmpty()) {
            outbox.say("wick takes text, photos and files, and that message had none.");
        } else {
            boolean used = message.isTyped() && (current.questions.takeTyped(message) || commands.run(current, text));
            if (!used && !current.questions.takeWords(message, text)) {
                current.say(text);
            }
        }
        current.questions.resendUndelivered();
    }

    /** A message is on disk as handled before it has any effect, so no restart can repeat it. */
    private boolean record(List<Incoming> messages) {
        outbox.turnTo(messages.get(0).sender());
        try {
            ledger.handle(messages);
            return true;
        } catch (ConfigException e) {
            outbox.say("Not run. " + e.getMessage());
            return false;
        }
    }
}
