package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/** Decides who is heard: the listed users, or with none listed, the one who sent the pairing code. */
final class Admission {
    private static final int REPORTED_STRANGERS = 10;

    /** One sender cannot use up the attempts of all. */
    private static final int ATTEMPTS_EACH = 3;

    private static final int ATTEMPTS_IN_ALL = 15;

    private final ChatSettings settings;
    private final boolean hasOwner;
    private final BotRecord saved;
    private final Outbox outbox;
    private final Consumer<Phrase> report;
    private final String code = String.format(Locale.ROOT, "%08d", new SecureRandom().nextInt(100_000_000));
    private final List<Long> wrongSenders = new ArrayList<>();
    private final Set<Long> greeted = new HashSet<>();
    private final Set<Long> strangers = new HashSet<>();

    Admission(ChatBot.Setup setup, BotRecord saved, Outbox outbox) {
        this.settings = setup.settings();
        this.hasOwner = setup.transport().owner().isPresent();
        this.saved = saved;
        this.outbox = outbox;
        this.report = setup.report();
    }

    boolean hasUsers() {
        return !users().isEmpty();
    }

    boolean admits(long user) {
        return users().contains(user);
    }

    /** Whom to write to before anyone has written. There must be users. */
    long firstChat() {
        return admits(saved.lastUser()) ? saved.lastUser() : users().get(0);
    }

    /** What the person at the terminal should do next. */
    Phrase invitation(String botName) {
        Phrase bot = botName.isEmpty() ? phrase("the bot") : Phrase.plain(botName);
        if (hasOwner) {
            return phrase("Connected. Write to the bot in the chat. It listens only to the person who signed in.");
        }
        if (!hasUsers()) {
            return phrase("To pair, send this code to {0}: {1}", bot, code);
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
                report.accept(phrase("Ignoring user {0}, who is not in \"{1}.users\".", sender, settings.section()));
            }
            return false;
        }
        if (Collections.frequency(wrongSenders, sender) == ATTEMPTS_EACH) {
            return false;
        }
        String guess = message.text().replaceFirst("^/start", "").replace(" ", "");
        if (!guess.equals(code)) {
            turnAway(message, guess.matches("\\d+"));
            return false;
        }
        // If the batch comes again after a crash, neither the code nor what came before it is a task.
        saved.handle(batch.subList(0, batch.indexOf(message) + 1).stream()
                .filter(earlier -> earlier.sender() == sender)
                .toList());
        saved.pair(sender);
        outbox.languages().learnFrom(message);
        report.accept(phrase("Paired with user {0}.", sender));
        return true;
    }

    private void turnAway(Incoming message, boolean isAttempt) throws ConfigException {
        Catalogue language = outbox.languages().forCode(message.languageCode());
        if (isAttempt) {
            wrongSenders.add(message.sender());
            if (wrongSenders.size() == ATTEMPTS_IN_ALL) {
                throw new ConfigException(phrase(
                        "Pairing has closed after {0} wrong codes. Start again for a new code, or list your id in \"{1}.users\".",
                        ATTEMPTS_IN_ALL, settings.section()));
            }
            outbox.say(message.sender(), RichText.of(language.tr("That is not the code.")));
        } else if (greeted.size() < ATTEMPTS_IN_ALL && greeted.add(message.sender())) {
            outbox.say(
                    message.sender(), RichText.of(language.tr("Send the pairing code that is shown in the terminal.")));
        }
    }

    private List<Long> users() {
        return settings.users().isEmpty() && saved.pairedUser() != 0 ? List.of(saved.pairedUser()) : settings.users();
    }
}
