package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.base.Untranslated;
import dev.wick.front.common.Controls;
import dev.wick.front.common.YesOrNo;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Question;
import dev.wick.text.Figures;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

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
    private final BotRecord saved;
    private final Time time;
    private final ChatTransport transport;
    /** By session and question. */
    private final Map<List<String>, QuestionMessage> open = new LinkedHashMap<>();

    private final Set<QuestionMessage> undelivered = new LinkedHashSet<>();
    /** Someone who is steering another session is reminded of a question only once. */
    private final Set<QuestionMessage> reminded = new LinkedHashSet<>();

    private long lastLapse;
    /** A question has closed by other means since the user last wrote, so a lone Y or N is no task. */
    private boolean mayOweAnAnswer;

    Questions(ChatBot.Setup setup, Outbox outbox, Buttons buttons, BotRecord saved) {
        this.saved = saved;
        this.mayOweAnAnswer = saved.hasOpenQuestion();
        this.outbox = outbox;
        this.buttons = buttons;
        this.time = setup.time();
        this.transport = setup.transport();
    }

    void show(Relay relay, Question question) {
        saved.keepOpenQuestion(true);
        QuestionMessage asked =
                new QuestionMessage(relay, question, transport.isInteractive() ? 0 : saved.nextQuestionNumber());
        open.put(keyOf(relay, question.id()), asked);
        asked.present(isShown -> presented(asked, isShown));
    }

    /** The user has sent {@code relay} a message that answers nothing. */
    void remind(Relay relay) {
        mayOweAnAnswer = false;
        relay.timeOuts = 0;
        saved.keepOpenQuestion(!stillOpen().isEmpty());
        reminded.retainAll(stillOpen());
        for (QuestionMessage asked : stillOpen()) {
            if (asked.isOffered()
                    && !undelivered.contains(asked)
                    && (reminded.add(asked) || asked.relay.equals(relay))) {
                Catalogue language = outbox.language();
                String what = (asked.number == 0 ? "" : "#" + asked.number + " ")
                        + language.text(asked.question().title()) + " "
                        + asked.question().preview().text(language);
                asked.relay.sender.say(
                        phrase("A question above still waits for your answer: {0}", Narrator.excerpt(what, 120)));
            }
        }
    }

    private List<QuestionMessage> stillOpen() {
        return open.values().stream()
                .filter(asked -> !asked.closed.isCancelled())
                .toList();
    }

    private static List<String> keyOf(Relay relay, String questionId) {
        return List.of(relay.sender.sessionId(), questionId);
    }

    /** A bot cannot write to someone who has not written to it, so a message from the user is the time to try again. */
    void resendUndelivered() {
        for (QuestionMessage failed : List.copyOf(undelivered)) {
            undelivered.remove(failed);
            QuestionMessage asked = failed.anew();
            if (!failed.closed.isCancelled()
                    && open.replace(keyOf(asked.relay, asked.question().id()), failed, asked)) {
                asked.present(isShown -> presented(asked, isShown));
            }
        }
    }

    /** The log has the answer, from here or from elsewhere. */
    void answered(Relay relay, Event.Answered answered) {
        QuestionMessage asked = open.remove(keyOf(relay, answered.questionId()));
        if (asked != null) {
            lapse(asked, outcome(asked, answered.answer()));
        }
    }

    /** Takes the buttons away, and leaves the questions unanswered. */
    void withdraw(Relay relay) {
        for (QuestionMessage asked : List.copyOf(open.values())) {
            if (asked.relay.equals(relay)) {
                lapse(asked, phrase("{0} was disconnected before this was answered.", transport.name()));
                open.remove(keyOf(relay, asked.question().id()), asked);
            }
        }
    }

    /** Returns what to tell the presser, which may be empty. */
    Phrase press(long user, String data) {
        Optional<QuestionMessage> asked = open.values().stream()
                .filter(candidate -> candidate.hasButton(user, data))
                .findFirst();
        if (asked.isEmpty()) {
            Optional<Runnable> action = buttons.press(user, data);
            action.ifPresent(Runnable::run);
            return action.isPresent() ? Phrase.NONE : phrase("That button no longer works.");
        }
        asked.get().press(data).ifPresent(answer -> respond(asked.get(), answer));
        return Phrase.NONE;
    }

    /** Returns whether {@code message} was meant for a question or a list of choices, whether or not it counted. */
    boolean takeTyped(Incoming message) {
        if (!transport.isInteractive() && message.text().matches("/[1-9]\\d?")) {
            buttons.pick(message)
                    .ifPresentOrElse(
                            Runnable::run,
                            () -> outbox.say(phrase("There is no such choice open. Send the command again.")));
            return true;
        }
        TypedAnswer typed =
                transport.isInteractive() ? new TypedAnswer(0, message.text()) : TypedAnswer.read(message.text());
        List<QuestionMessage> candidates = stillOpen();
        boolean mayBeLate = message.sentAt() < lastLapse + LATE_ANSWER_MILLIS;
        boolean isNamed = candidates.stream().anyMatch(asked -> typed.number() != 0 && asked.number == typed.number());
        boolean isExpected = mayBeLate || (mayOweAnAnswer && candidates.isEmpty()) || awaitsChoice();
        boolean isChoice = transport.isInteractive()
                ? YesOrNo.isEither(typed.words())
                : typed.choice().isPresent();
        if (isChoice && typed.number() == 0 && message.repliesTo() == 0 && buttons.isConfirming()) {
            outbox.say(
                    transport.isInteractive()
                            ? notCountedBesideButtons()
                            : phrase(
                                    "Not counted. For the choice above, send /1 or /2. For a question, add its number."));
            return true;
        }
        buttons.userMovedOn();
        if (!isNamed && !(isChoice && isExpected)) {
            return false;
        }
        boolean isClear = typed.number() != 0 || (candidates.size() == 1 && !mayBeLate);
        Optional<QuestionMessage> meant = candidates.stream()
                .filter(asked -> typed.number() == 0 || asked.number == typed.number())
                .filter(asked -> asked.precedes(message))
                .filter(asked -> message.repliesTo() != 0 ? asked.isRepliedToBy(message) : isClear)
                .findFirst();
        meant.ifPresentOrElse(
                asked -> answer(asked, typed),
                () -> outbox.say(whyNotCounted(typed.number() == 0 || isNamed ? candidates : List.of(), message)));
        return true;
    }

    /** Whether a question is open that words cannot answer. */
    boolean awaitsChoice() {
        return stillOpen().stream().anyMatch(asked -> asked.question().kind() != Question.Kind.OPEN);
    }

    private static Phrase notCountedBesideButtons() {
        return phrase(
                "Not counted: that could have been meant for another question. Tap a button under the one you mean.");
    }

    private Phrase whyNotCounted(List<QuestionMessage> candidates, Incoming message) {
        if (candidates.isEmpty()) {
            return phrase(
                    "That question had already closed, so nothing was answered. To tell the model something, write a sentence.");
        }
        if (transport.isInteractive()) {
            return notCountedBesideButtons();
        }
        if (candidates.stream().noneMatch(asked -> asked.precedes(message))) {
            return phrase(
                    "Not counted: you wrote that before the whole question had arrived. Read it, and answer again.");
        }
        return phrase(
                "Not counted: that could have been meant for another question. Read the one you mean, and answer with its number. Open now: {0}",
                Phrase.list(candidates.stream().map(asked -> "#" + asked.number).toList()));
    }

    private void answer(QuestionMessage asked, TypedAnswer typed) {
        Optional<Answer.Choice> choice = typed.choice();
        if (choice.isEmpty() || asked.question().kind() == Question.Kind.OPEN) {
            respond(asked, asked.question().answerIn(typed.words()));
        } else if (!asked.question().choices().contains(choice.get())) {
            outbox.say(phrase("That is not one of this question's answers. Send Y or N."));
        } else if (choice.get() == Answer.Choice.ALL) {
            buttons.confirm(
                    asked.relay.sender,
                    Phrase.join(" ", List.of("#" + asked.number, QuestionMessage.CONFIRM_ALL)),
                    new Controls.Choice(
                            phrase("Yes to all"), Phrase.NONE, () -> respond(asked, Answer.of(Answer.Choice.ALL))));
        } else {
            respond(asked, Answer.of(choice.get()));
        }
    }

    /** Takes {@code words} as the answer to the question of {@code relay} that they reply to, or else to its oldest one. That
     * question must have been in the chat when they were written. Words never approve a call: in reply to one, or after the
     * button for a reason, they refuse it. Returns whether they were taken.
     */
    boolean takeWords(Relay relay, Incoming message, String words) {
        Optional<QuestionMessage> meant = stillOpen().stream()
                .filter(asked -> (asked.relay.equals(relay) || (asked.awaitsReason() && message.repliesTo() == 0))
                        && asked.precedes(message))
                .min(Comparator.comparing((QuestionMessage asked) -> !asked.isRepliedToBy(message))
                        .thenComparing(asked -> !asked.awaitsReason())
                        .thenComparingLong(QuestionMessage::messageId));
        if (meant.isEmpty()) {
            return false;
        }
        QuestionMessage asked = meant.get();
        boolean refuses = asked.question().kind() == Question.Kind.APPROVAL
                && (asked.awaitsReason() || asked.isRepliedToBy(message));
        if (!refuses && !asked.question().takesWords()) {
            return false;
        }
        respond(asked, asked.question().answerIn(words));
        return true;
    }

    /** The time for an answer starts when the question is in the chat. Without patience, none is ever refused from here. */
    private void presented(QuestionMessage asked, boolean isShown) {
        Duration patience = asked.relay.patience;
        if (isShown && !patience.isZero()) {
            outbox.thread().after(patience, asked.closed, () -> refuse(asked, true));
        } else if (!isShown && patience.isZero()) {
            undelivered.add(asked);
        } else if (!isShown) {
            refuse(asked, false);
        }
    }

    private void refuse(QuestionMessage asked, boolean isShown) {
        Relay relay = asked.relay;
        Phrase why = isShown
                ? phrase("nobody answered within {0}", Figures.seconds(relay.patience.toMillis()))
                : phrase("the question could not be delivered");
        boolean stops = relay.timeOuts + 1 >= TIME_OUTS_TO_STOP;
        Phrase refused = Phrase.sentences(
                phrase("Refused: {0}.", why),
                stops ? phrase("This happened twice in a row, so the turn stops.") : Phrase.NONE);
        if (!lapse(asked, marked("✗", refused))) {
            return;
        }
        relay.timeOuts = stops ? 0 : relay.timeOuts + 1;
        Question question = asked.question();
        if (isShown && question.kind() != Question.Kind.CONFIRMATION) {
            asked.offerAfterwards(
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
            relay.sender.say(phrase("That session has been closed. Reply to this message to continue it."));
            return;
        }
        mayOweAnAnswer = false;
        relay.timeOuts = 0;
        String what = Narrator.excerpt(
                question.title().english() + ": " + question.preview().text(), 200);
        @Untranslated String forModel = "I missed your question, and am here now. Please try it again (" + what + ").";
        relay.say(Command.Say.with("", forModel));
    }

    private boolean lapse(QuestionMessage asked, Phrase outcome) {
        if (asked.isOffered() && !asked.closed.isCancelled()) {
            lastLapse = time.now();
            mayOweAnAnswer = true;
        }
        return asked.close(outcome);
    }

    private void respond(QuestionMessage asked, Answer answer) {
        if (asked.close(outcome(asked, answer))) {
            asked.relay.timeOuts = 0;
            saved.keepOpenQuestion(!stillOpen().isEmpty());
            asked.relay.port.send(new Command.Respond(asked.question().id(), answer.from(transport.source())));
        }
    }

    private static Phrase outcome(QuestionMessage asked, Answer answer) {
        return switch (answer.choice()) {
            case YES, ALWAYS ->
                marked("✓", asked.question().kind() == Question.Kind.OPEN ? phrase("Answered") : phrase("Yes"));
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
