package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.front.common.Controls;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.text.Figures;
import dev.wick.text.Sanitizer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One open question as the chat shows it: all that is to be approved, and then the buttons. */
final class Card {
    /** A question that needs more messages than this goes as a file. */
    private static final int MAX_PAGES = 3;

    private static final int MAX_OPTION_BUTTONS = 12;
    private static final int LABEL_CELLS = 40;
    private static final Duration DELIVERY_WAIT = Duration.ofSeconds(10);

    /** Cancelled once the question takes no more answers. */
    final Cancellation closed = new Cancellation();

    final Relay relay;

    private final Question question;
    private final Voice voice;
    private final Post post;
    /** It stays the same for all parts of one question. */
    private final Catalogue language;

    /** Starts the data of every button, which binds it to this question in this run. */
    private final String key = UUID.randomUUID() + ":";

    /** The text above the buttons; empty until all that comes before it has been delivered. */
    private RichText lastPage = RichText.EMPTY;

    private boolean confirmsAll;
    private volatile boolean awaitsReason;

    Card(Relay relay, Question question) {
        this.relay = relay;
        this.question = question;
        this.voice = relay.voice;
        this.post = voice.post(false);
        this.language = voice.outbox().languages().of(post.chat);
    }

    /** The same question, not yet presented, with buttons of its own. */
    Card anew() {
        return new Card(relay, question);
    }

    /** Whether the user has pressed the button that makes their next message the reason for a refusal. */
    boolean awaitsReason() {
        return awaitsReason;
    }

    /** After {@link #close}, adds a button below the outcome. */
    synchronized void offerAfterwards(Buttons buttons, Controls.Choice choice) {
        buttons.offer(voice, post, lastPage, List.of(choice));
    }

    Question question() {
        return question;
    }

    /** Waits until the whole question is in the chat, and returns false if it cannot be. Then it has no buttons. */
    boolean present() {
        RichText whole = heading().plus("\n", body());
        List<RichText> pages = whole.pages();
        if (pages.size() > MAX_PAGES && sendAsFile(whole.plain())) {
            pages = heading()
                    .plus(
                            "\n",
                            RichText.of(
                                    language.tr("It is too long for a message. All of it is in the file above."), "i"))
                    .pages();
        }
        for (int i = 0; i < pages.size() - 1; i++) {
            Post part = new Post(post.chat, true, post.sessionId);
            voice.show(part, numbered(pages, i), List.of());
            if (!part.delivery.join() || closed.isCancelled()) {
                return false;
            }
        }
        return offer(numbered(pages, pages.size() - 1)) && post.delivery.join();
    }

    /** Whether {@code message} was written with the question in the chat above it. */
    boolean precedes(Incoming message) {
        if (message.sender() != post.chat || !isOffered()) {
            return false;
        }
        // A quick answer can overtake Telegram's receipt for the question.
        return post.delivery
                        .copy()
                        .completeOnTimeout(false, DELIVERY_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                        .join()
                && post.messageId < message.messageId();
    }

    long messageId() {
        return post.messageId;
    }

    boolean isRepliedToBy(Incoming message) {
        return message.sender() == post.chat && message.repliesTo() == post.messageId;
    }

    synchronized boolean isOffered() {
        return !lastPage.spans().isEmpty();
    }

    /** Whether {@code data} is that of a button which {@code user} is being offered now. */
    synchronized boolean hasButton(long user, String data) {
        return user == post.chat
                && isOffered()
                && !closed.isCancelled()
                && buttons().stream()
                        .flatMap(row -> row.items().stream())
                        .anyMatch(button -> button.get("callback_data").text().equals(data));
    }

    /** Takes one of its buttons' data. Empty if the press only changes the buttons: "All" asks once more. */
    synchronized Optional<Answer> press(String data) {
        String action = data.substring(key.length());
        if (List.of("confirm", "reason", "back").contains(action)) {
            confirmsAll = action.equals("confirm");
            awaitsReason = action.equals("reason");
            offer(lastPage);
            return Optional.empty();
        }
        return Optional.of(
                action.matches("\\d+")
                        ? new Answer(Answer.Choice.YES, question.offers().get(Integer.parseInt(action)))
                        : Answer.of(Answer.Choice.valueOf(action)));
    }

    /** Replaces the buttons with {@code outcome}. Returns false if it was closed already. */
    synchronized boolean close(Phrase outcome) {
        if (closed.isCancelled()) {
            return false;
        }
        closed.cancel();
        if (isOffered()) {
            lastPage = lastPage.plus("\n", RichText.of(language.text(outcome), "b"));
            voice.show(post, lastPage, List.of());
        }
        return true;
    }

    private synchronized boolean offer(RichText page) {
        if (closed.isCancelled()) {
            return false;
        }
        lastPage = page;
        Phrase hint = question.kind() == Question.Kind.OPEN
                ? phrase("Type your answer.")
                : phrase("Tap a button, or type Y or N.");
        if (confirmsAll) {
            hint = phrase("Run this, and all that follows unless it is dangerous? /ask switches that off.");
        } else if (awaitsReason) {
            hint = phrase("Type your reason. The call is then refused, and the model gets the reason.");
        }
        if (!relay.patience.isZero()) {
            hint = Phrase.sentences(
                    hint, phrase("With no answer in {0}, it is refused.", Figures.seconds(relay.patience.toMillis())));
        }
        voice.show(post, page.plus("\n", RichText.of(language.text(hint), "i")), buttons());
        return true;
    }

    private boolean sendAsFile(String text) {
        try {
            voice.upload(post.chat, "question.txt", (text + "\n").getBytes(StandardCharsets.UTF_8));
            return true;
        } catch (ApiFailure e) {
            return false;
        }
    }

    private RichText heading() {

        String title = Sanitizer.escaped(language.text(question.title())).replace("\n", "\\n");
        String caution = question.caution().isEmpty() ? "" : language.text(Voice.warning(question.caution()));
        return RichText.of("❓ " + title, "b").plus("\n", RichText.of(Sanitizer.escaped(caution)));
    }

    private RichText body() {
        String text = Sanitizer.escaped(question.preview().text(language));
        if (question.kind() == Question.Kind.OPEN) {
            return RichText.of(text
                    + IntStream.range(0, question.offers().size())
                            .mapToObj(i -> "\n" + (i + 1) + ". "
                                    + Sanitizer.escaped(question.offers().get(i)))
                            .collect(joining()));
        }
        if (question.preview() instanceof Preview.Diff) {
            return RichText.code(text, "diff");
        }
        boolean isCall = question.kind() == Question.Kind.APPROVAL || question.preview() instanceof Preview.Command;
        return isCall ? RichText.code(text, "") : RichText.of(text);
    }

    private List<Json> buttons() {
        Json abort = button(phrase("Abort"), Answer.Choice.ABORT);
        if (confirmsAll) { // "Back" lies where "All" was, so that a double tap confirms nothing
            return List.of(
                    Json.of(List.of(button(phrase("Yes to all"), Answer.Choice.ALL), button(phrase("Back"), "back"))));
        }
        if (question.kind() == Question.Kind.OPEN) {
            Stream<Json> options = IntStream.range(0, Math.min(question.offers().size(), MAX_OPTION_BUTTONS))
                    .mapToObj(i -> button(
                            Phrase.plain((i + 1) + ". "
                                    + Narrator.excerpt(question.offers().get(i), LABEL_CELLS)),
                            i));
            return Stream.concat(options, Stream.of(abort))
                    .map(button -> Json.of(List.of(button)))
                    .toList();
        }
        List<Json> row = List.of(
                button(phrase("Yes"), Answer.Choice.YES),
                button(phrase("No"), Answer.Choice.NO),
                abort,
                button(phrase("All"), "confirm"));
        if (question.choices().contains(Answer.Choice.WITH_EDITS)) {
            return List.of(
                    Json.of(row.subList(0, 3)),
                    Json.of(List.of(button(phrase("Yes, with edits allowed"), Answer.Choice.WITH_EDITS))));
        }

        if (!question.choices().contains(Answer.Choice.ALL)) {
            return List.of(Json.of(row.subList(0, 3)));
        }
        return List.of(
                Json.of(row),
                Json.of(List.of(
                        awaitsReason
                                ? button(phrase("Back"), "back")
                                : button(phrase("No, with a reason"), "reason"))));
    }

    private Json button(Phrase label, Object action) {
        return Json.object("text", language.text(label), "callback_data", key + action);
    }

    private RichText numbered(List<RichText> pages, int index) {
        return RichText.of(pages.size() == 1 ? "" : language.tr("Part {0} of {1}", index + 1, pages.size()), "i")
                .plus("\n", pages.get(index));
    }
}
