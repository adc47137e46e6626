package dev.wick.front.telegram;

import static java.util.stream.Collectors.joining;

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
    private final Consumer<String> report;
    private final Pairing pairing = new Pairing();
    private final Set<Long> strangers = new HashSet<>();

    Gate(List<Long> listed, Ledger ledger, Outbox outbox, Consumer<String> report) {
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
    String invitation(String botName) {
        String bot = botName.isEmpty() ? "the bot" : "@" + botName;
        return hasUsers()
                ? "Connected as " + bot + ", hearing user "
                        + users().stream().map(String::valueOf).collect(joining(", ")) + "."
                : "To pair, send this code to " + bot + ": " + pairing.code();
    }

    /** Takes a private message of {@code batch} from someone who is not admitted, and returns whether it has paired them. */
    boolean knock(Incoming message, List<Incoming> batch) throws ConfigException {
        long sender = message.sender();
        if (hasUsers()) {
            if (strangers.size() < REPORTED_STRANGERS && strangers.add(sender)) {
                report.accept("Ignoring user " + sender + ", who is not in \"telegram.users\".");
            }
            return false;
        }
        Pairing.Result result = pairing.offer(sender, message.text());
        switch (result) {
            case PAIRED -> {
                // If the batch comes again after a crash, neither the code nor what came before it is a task.
                ledger.handle(batch.subList(0, batch.indexOf(message) + 1).stream()
                        .filter(earlier -> earlier.sender() == sender)
                        .toList());
                ledger.pair(sender);
                report.accept("Paired with user " + sender + ".");
            }
            case WRONG -> outbox.say(sender, RichText.of("That is not the code."));
            case GREETED -> outbox.say(sender, RichText.of("Send the pairing code that is shown in the terminal."));
            case IGNORED -> {}
        }
        return result == Pairing.Result.PAIRED;
    }

    private List<Long> users() {
        return listed.isEmpty() && ledger.pairedUser() != 0 ? List.of(ledger.pairedUser()) : listed;
    }
}
