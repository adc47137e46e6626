package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.base.Untranslated;
import dev.wick.front.common.Controls;
import dev.wick.front.common.YesOrNo;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Question;
import dev.wick.text.Figures;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The questions of all sessions that are open in the chat, and the rules for what answers them. */
final class Questions {
    /** For this long after a question has closed by other means, a typed answer may have been meant for it. */
    private static final long LATE_ANSWER_MILLIS = 10_000;

    private static final int TIME_OUTS_TO_STOP = 2;

    /** What the model is told after the reason for a time-out. */
    @Untranslated
    private static final String DO_NOT_RETRY = ". Do not retry it unless the user asks.";

    private final Outbox outbox;
    private final Buttons buttons;
    private final Ledger ledger;
    private final Time time;
    /** By session and question. */
    private final Map<List<String>, Card> open = new ConcurrentHashMap<>();

    private final Set<Card> undelivered = ConcurrentHashMap.newKeySet();
    /** Someone who is steering another session is reminded of a question only once. */
    private final Set<Card> reminded = ConcurrentHashMap.newKeySet();

    private volatile long lastLapse;
    /** A question has closed by other means since the user last wrote, so a lone Y or N is no task. */
    private volatile boolean mayOweAnAnswer;

    Questions(Outbox outbox, Buttons buttons, Ledger ledger, Time time) {
        this.ledger = ledger;
        this.mayOweAnAnswer = ledger.hasOpenQuestion();
        this.outbox = outbox;
        this.buttons = buttons;
        this.time = time;
    }

    void show(Relay relay, Question question) {
        ledger.keepOpenQuestion(true);
        Card card = new Card(relay, question);
        open.put(keyOf(relay, question.id()), card);
        Threads.start("telegram-question", () -> attend(card));
    }

    /** The user has sent {@code relay} a message that answers nothing. */
    void remind(Relay relay) {
        mayOweAnAnswer = false;
        relay.timeOuts.set(0);
        ledger.keepOpenQuestion(!openCards().isEmpty());
        reminded.retainAll(openCards());
        for (Card card : openCards()) {
            if (card.isOffered() && (reminded.add(card) || card.relay.equals(relay))) {
                Catalogue language = outbox.language();
                String what = language.text(card.question().title()) + " "
                        + card.question().preview().text(language);
                card.relay.voice.say(
                        phrase("A question above still waits for your answer: {0}", Narrator.excerpt(what, 120)));
            }
        }
    }

    private List<Card> openCards() {
        return open.values().stream().filter(card -> !card.closed.isCancelled()).toList();
    }

    private static List<String> keyOf(Relay relay, String questionId) {
        return List.of(relay.voice.sessionId(), questionId);
    }

    /** A bot cannot write to someone who has not written to it, so a message from the user is the time to try again. */
    void resendUndelivered() {
        for (Card failed : List.copyOf(undelivered)) {
            undelivered.remove(failed);
            Card card = failed.anew();
            if (!failed.closed.isCancelled()
                    && open.replace(keyOf(card.relay, card.question().id()), failed, card)) {
                Threads.start("telegram-question", () -> attend(card));
            }
        }
    }

    /** The log has the answer, from here or from elsewhere. */
    void answered(Relay relay, Event.Answered answered) {
        Card card = open.remove(keyOf(relay, answered.questionId()));
        if (card != null) {
            lapse(card, outcome(card, answered.answer()));
        }
    }

    /** Takes the buttons away, and leaves the questions unanswered. */
    void withdraw(Relay relay) {
        for (Card card : List.copyOf(open.values())) {
            if (card.relay.equals(relay)) {
                lapse(card, phrase("Telegram was disconnected before this was answered."));
                open.remove(keyOf(relay, card.question().id()), card);
            }
        }
    }

    /** Returns what to tell the presser, which may be empty. */
    Phrase press(long user, String data) {
        Optional<Card> card = open.values().stream()
                .filter(candidate -> candidate.hasButton(user, data))
                .findFirst();
        if (card.isEmpty()) {
            Optional<Runnable> action = buttons.press(user, data);
            action.ifPresent(Runnable::run);
            return action.isPresent() ? Phrase.NONE : phrase("That button no longer works.");
        }
        card.get().press(data).ifPresent(answer -> respond(card.get(), answer));
        return Phrase.NONE;
    }

    /** Returns whether {@code message} was a Y or N meant for a question, whether or not it counted. */
    boolean takeTyped(Incoming message) {
        if (!YesOrNo.isEither(message.text())) {
            return false;
        }
        boolean yes = YesOrNo.isYes(message.text());
        List<Card> cards = openCards();
        boolean mayBeLate = message.sentAt() < lastLapse + LATE_ANSWER_MILLIS;
        if (!mayBeLate
                && !(mayOweAnAnswer && cards.isEmpty())
                && cards.stream().allMatch(card -> card.question().kind() == Question.Kind.OPEN)) {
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
                            ? phrase(
                                    "That question had already closed, so nothing was answered. To tell the model something, write a sentence.")
                            : phrase(
                                    "Not counted: that could have been meant for another question. Tap a button under the one you mean."));
        } else if (meant.get(0).question().kind() == Question.Kind.OPEN) {
            respond(meant.get(0), new Answer(Answer.Choice.YES, message.text()));
        } else {
            respond(meant.get(0), Answer.of(yes ? Answer.Choice.YES : Answer.Choice.NO));
        }
        return true;
    }

    /**
     * Takes {@code words} as the answer to the question of {@code relay} that they reply to, or else to its oldest one. That
     * question must have been in the chat when they were written. Words never approve a call: in reply to one, or after the
     * button for a reason, they refuse it. Returns whether they were taken.
     */
    boolean takeWords(Relay relay, Incoming message, String words) {
        Optional<Card> meant = openCards().stream()
                .filter(card -> (card.relay.equals(relay) || (card.awaitsReason() && message.repliesTo() == 0))
                        && card.precedes(message))
                .min(Comparator.comparing((Card card) -> !card.isRepliedToBy(message))
                        .thenComparing(card -> !card.awaitsReason())
                        .thenComparingLong(Card::messageId));
        if (meant.isEmpty()) {
            return false;
        }
        Card card = meant.get();
        boolean refuses = card.question().kind() == Question.Kind.APPROVAL
                && (card.awaitsReason() || card.isRepliedToBy(message));
        if (!refuses && !card.question().takesWords()) {
            return false;
        }
        respond(card, card.question().answerIn(words));
        return true;
    }

    /** The time for an answer starts when the question is in the chat. Without patience, none is ever refused from here. */
    private void attend(Card card) {
        Relay relay = card.relay;
        boolean isShown = card.present();
        if (!isShown && relay.patience.isZero() && !card.closed.isCancelled()) {
            undelivered.add(card);
        }
        if (relay.patience.isZero() || (isShown && !time.sleep(relay.patience, card.closed))) {
            return;
        }
        Phrase why = isShown
                ? phrase("nobody answered within {0}", Figures.seconds(relay.patience.toMillis()))
                : phrase("the question could not be delivered");
        boolean stops = relay.timeOuts.get() + 1 >= TIME_OUTS_TO_STOP;
        Phrase refused = Phrase.sentences(
                phrase("Refused: {0}.", why),
                stops ? phrase("This happened twice in a row, so the turn stops.") : Phrase.NONE);
        if (!lapse(card, marked("✗", refused))) {
            return;
        }
        relay.timeOuts.set(stops ? 0 : relay.timeOuts.get() + 1);
        Question question = card.question();
        if (isShown && question.kind() != Question.Kind.CONFIRMATION) {
            card.offerAfterwards(
                    buttons, new Controls.Choice(phrase("Ask again"), Phrase.NONE, () -> askAgain(relay, question)));
        }
        // With any other kind, a reason would be taken for the user's own words.
        String reason = question.kind() == Question.Kind.APPROVAL ? why.english() + DO_NOT_RETRY : "";
        relay.port.send(new Command.Respond(
                question.id(), new Answer(stops ? Answer.Choice.ABORT : Answer.Choice.NO, reason, Answer.Source.WICK)));
    }

    /** The call is over, so the model must make it again. It then asks as it did before. */
    private void askAgain(Relay relay, Question question) {
        if (relay.port.hasEnded()) {
            relay.voice.say(phrase("That session has been closed. Reply to this message to continue it."));
            return;
        }
        mayOweAnAnswer = false;
        relay.timeOuts.set(0);
        String what = Narrator.excerpt(
                question.title().english() + ": " + question.preview().text(), 200);
        @Untranslated String forModel = "I missed your question, and am here now. Please try it again (" + what + ").";
        relay.say(Command.Say.with("", forModel));
    }

    private boolean lapse(Card card, Phrase outcome) {
        synchronized (card) { // so that whoever sees it closed sees the time too
            if (card.isOffered() && !card.closed.isCancelled()) {
                lastLapse = time.now();
                mayOweAnAnswer = true;
            }
            return card.close(outcome);
        }
    }

    private void respond(Card card, Answer answer) {
        if (card.close(outcome(card, answer))) {
            card.relay.timeOuts.set(0);
            ledger.keepOpenQuestion(!openCards().isEmpty());
            card.relay.port.send(new Command.Respond(card.question().id(), answer.from(Answer.Source.TELEGRAM)));
        }
    }

    private static Phrase outcome(Card card, Answer answer) {
        return switch (answer.choice()) {
            case YES, ALWAYS ->
                marked("✓", card.question().kind() == Question.Kind.OPEN ? phrase("Answered") : phrase("Yes"));
            case ALL -> marked("✓", phrase("Yes to all"));
            case WITH_EDITS -> marked("✓", phrase("Yes, with edits allowed"));
            case NO -> marked("✗", phrase("No"));
            case ABORT -> marked("✗", phrase("Aborted"));
        };
    }

    private static Phrase marked(String mark, Phrase words) {
        return Phrase.join(" ", List.of(mark, words));
    }
}
