package dev.wick.front.telegram;

import dev.wick.base.Threads;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import dev.wick.text.Figures;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The questions of one session that are open in the chat, and the rules for what answers them. */
final class Questions {
    /** For this long after a question has closed by other means, a typed answer may have been meant for it. */
    private static final long LATE_ANSWER_MILLIS = 10_000;

    private final Port port;
    private final Outbox outbox;
    private final BotApi api;
    private final Optional<Duration> patience;
    private final Map<String, Card> open = new ConcurrentHashMap<>();
    private final Set<Card> undelivered = ConcurrentHashMap.newKeySet();
    private volatile long lastLapse;

    /** Without {@code patience}, a question waits for as long as it takes, and is never refused from here. */
    Questions(Port port, Outbox outbox, BotApi api, Optional<Duration> patience) {
        this.port = port;
        this.outbox = outbox;
        this.api = api;
        this.patience = patience;
    }

    void show(Question question) {
        Card card = new Card(question, outbox);
        open.put(question.id(), card);
        Threads.start("telegram-question", () -> attend(card));
    }

    /** A bot cannot write to someone who has not written to it, so a message from the user is the time to try again. */
    void resendUndelivered() {
        for (Card failed : List.copyOf(undelivered)) {
            undelivered.remove(failed);
            Card card = failed.anew();
            if (!failed.closed.isCancelled() && open.replace(card.question().id(), failed, card)) {
                Threads.start("telegram-question", () -> attend(card));
            }
        }
    }

    /** The log has the answer, from here or from elsewhere. */
    void answered(Event.Answered answered) {
        Card card = open.remove(answered.questionId());
        if (card != null) {
            lapse(card, outcome(card, answered.answer()));
        }
    }

    /** Takes the buttons away, and leaves the questions unanswered. */
    void withdraw() {
        open.values().forEach(card -> card.close("Telegram was disconnected before an answer."));
    }

    /** Returns what to tell the presser, or "". */
    String press(long user, String data) {
        Optional<Card> card = open.values().stream()
                .filter(candidate -> candidate.hasButton(user, data))
                .findFirst();
        if (card.isEmpty()) {
            return "That button no longer works.";
        }
        card.get().press(data).ifPresent(answer -> respond(card.get(), answer));
        return "";
    }

    /** Returns whether {@code message} was a Y or N meant for a question, whether or not it counted. */
    boolean takeTyped(Incoming message) {
        String word = message.text().toLowerCase(Locale.ROOT);
        boolean yes = List.of("y", "yes", "ｙ").contains(word);
        if (!yes && !List.of("n", "no", "ｎ").contains(word)) {
            return false;
        }
        List<Card> cards = open.values().stream()
                .filter(card -> !card.closed.isCancelled())
                .toList();
        boolean mayBeLate = message.sentAt() < lastLapse + LATE_ANSWER_MILLIS;
        if (!mayBeLate && cards.stream().allMatch(card -> card.question().kind() == Question.Kind.OPEN)) {
            return false;
        }
        List<Card> meant = cards.stream()
                .filter(card -> card.precedes(message))
                .filter(card ->
                        message.repliesTo() != 0 ? card.isRepliedToBy(message) : cards.size() == 1 && !mayBeLate)
                .toList();
        if (meant.isEmpty()) {
            outbox.say(
                    cards.isEmpty()
                            ? "That question had already closed, so nothing was answered."
                            : "Not counted: that could have been meant for another question. Tap a button under the one you mean.");
        } else if (meant.get(0).question().kind() == Question.Kind.OPEN) {
            respond(meant.get(0), new Answer(Answer.Choice.YES, message.text()));
        } else {
            respond(meant.get(0), Answer.of(yes ? Answer.Choice.YES : Answer.Choice.NO));
        }
        return true;
    }

    /**
     * Takes {@code words} as the answer to the question that they reply to, or else to the oldest one. That question
     * must have been in the chat when they were written. Returns whether they were taken.
     */
    boolean takeWords(Incoming message, String words) {
        List<Card> seen = open.values().stream()
                .filter(card -> !card.closed.isCancelled() && card.precedes(message))
                .sorted(Comparator.comparing((Card card) -> !card.isRepliedToBy(message))
                        .thenComparingLong(Card::messageId))
                .toList();
        if (seen.isEmpty() || !seen.get(0).question().takesWords()) {
            return false;
        }
        respond(seen.get(0), seen.get(0).question().answerIn(words));
        return true;
    }

    /** The time for an answer starts when the question is in the chat. */
    private void attend(Card card) {
        boolean isShown = card.present(api);
        if (!isShown && patience.isEmpty() && !card.closed.isCancelled()) {
            undelivered.add(card);
        }
        if (patience.isEmpty() || (isShown && !api.time().sleep(patience.get(), card.closed))) {
            return;
        }
        String why = isShown
                ? "nobody answered within " + Figures.seconds(patience.get().toMillis())
                : "the question could not be delivered";
        if (lapse(card, "✗ Refused: " + why + ".")) {
            // With any other kind, a reason would be taken for the user's own words.
            String reason = card.question().kind() == Question.Kind.APPROVAL
                    ? why + ". Do not retry it unless the user asks."
                    : "";
            port.send(new Command.Respond(
                    card.question().id(), new Answer(Answer.Choice.NO, reason, Answer.Source.WICK)));
        }
    }

    private boolean lapse(Card card, String outcome) {
        synchronized (card) { // so that whoever sees it closed sees the time too
            if (card.isOffered() && !card.closed.isCancelled()) {
                lastLapse = api.time().now();
            }
            return card.close(outcome);
        }
    }

    private void respond(Card card, Answer answer) {
        if (card.close(outcome(card, answer))) {
            port.send(new Command.Respond(card.question().id(), answer.from(Answer.Source.TELEGRAM)));
        }
    }

    private static String outcome(Card card, Answer answer) {
        return switch (answer.choice()) {
            case YES, ALWAYS -> card.question().kind() == Question.Kind.OPEN ? "✓ Answered" : "✓ Yes";
            case ALL -> "✓ Yes to all";
            case WITH_EDITS -> "✓ Yes, with edits allowed";
            case NO -> "✗ No";
            case ABORT -> "✗ Aborted";
        };
    }
}
