package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Decides who is heard: the listed users, or with none listed, the one who sent the pairing code. */
final class Gate {
    private static final int REPORTED_STRANGERS = 10;

    private final List<Long> listed;
    private final Ledger ledger;
    private final Outbox outbox;
    private final Consumer<Phrase> report;
    private final Pairing pairing = new Pairing();
    private final Set<Long> strangers = new HashSet<>();

    Gate(List<Long> listed, Ledger ledger, Outbox outbox, Consumer<Phrase> report) {
        this.listed = listed;
        this.ledger = ledger;
        this.outbox = outbox;
        this.report = report;
    }

    boolean hasUsers() {
        return !users().isEmpty();
    }

    boolean admits(long user) {
        return users().contains(user);
    }

    /** Whom to write to before anyone has written. There must be users. */
    long firstChat() {
        return admits(ledger.lastUser()) ? ledger.lastUser() : users().get(0);
    }

    /** What the person at the terminal should do next. */
    Phrase invitation(String botName) {
        Phrase bot = botName.isEmpty() ? phrase("the bot") : Phrase.plain("@" + botName);
        if (!hasUsers()) {
            return phrase("To pair, send this code to {0}: {1}", bot, pairing.code());
        }
        return Phrase.count(
                users().size(),
                "Connected as {1}. It listens to user {2}.",
                "Connected as {1}. It listens to {0} users: {2}.",
                bot,
                Phrase.list(users()));
    }

    /** Takes a private message of {@code batch} from someone who is not admitted, and returns whether it has paired them. */
    boolean knock(Incoming message, List<Incoming> batch) throws ConfigException {
        long sender = message.sender();
        if (hasUsers()) {
            if (strangers.size() < REPORTED_STRANGERS && strangers.add(sender)) {
                report.accept(phrase("Ignoring user {0}, who is not in \"telegram.users\".", sender));
            }
            return false;
        }
        Catalogue language = outbox.languages().ofSender(message);
        Pairing.Result result = pairing.offer(sender, message.text());
        switch (result) {
            case PAIRED -> {
                // If the batch comes again after a crash, neither the code nor what came before it is a task.
                ledger.handle(batch.subList(0, batch.indexOf(message) + 1).stream()
                        .filter(earlier -> earlier.sender() == sender)
                        .toList());
                ledger.pair(sender);
                outbox.languages().learnFrom(message);
                report.accept(phrase("Paired with user {0}.", sender));
            }
            case WRONG -> outbox.say(sender, RichText.of(language.tr("That is not the code.")));
            case GREETED ->
                outbox.say(sender, RichText.of(language.tr("Send the pairing code that is shown in the terminal.")));
            case IGNORED -> {}
        }
        return result == Pairing.Result.PAIRED;
    }

    private List<Long> users() {
        return listed.isEmpty() && ledger.pairedUser() != 0 ? List.of(ledger.pairedUser()) : listed;
    }
}
