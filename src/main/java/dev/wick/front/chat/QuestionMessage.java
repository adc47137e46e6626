package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.front.common.Controls;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.text.Figures;
import dev.wick.text.Sanitizer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One open question as the chat shows it: all that is to be approved, and then the buttons. */
final class QuestionMessage {
    /** A question that needs more messages than this goes as a file. */
    private static final int MAX_PAGES = 3;

    private static final int MAX_OPTION_BUTTONS = 12;
    private static final int LABEL_CELLS = 40;

    static final Phrase CONFIRM_ALL =
            phrase("Run this, and all that follows unless it is dangerous? /ask switches that off.");

    /** Cancelled once the question takes no more answers. */
    final Cancellation closed = new Cancellation();

    final Relay relay;

    /** By which an answer can name it, or 0 in a chat that has buttons. */
    final int number;

    private final Question question;
    private final SessionSender sender;
    private final Post post;
    /** It stays the same for all parts of one question. */
    private final Catalogue language;

    /** Starts the data of every button, which binds it to this question in this run. */
    private final String key = UUID.randomUUID() + ":";

    /** The text above the buttons; empty until all that comes before it has been delivered. */
    private RichText lastPage = RichText.EMPTY;

    /** Empty until it is first presented. */
    private List<RichText> pages = List.of();

    private int deliveredPages;
    private boolean confirmsAll;
    private boolean awaitsReason;

    QuestionMessage(Relay relay, Question question, int number) {
        this.number = number;
        this.relay = relay;
        this.question = question;
        this.sender = relay.sender;
        this.post = sender.post(Post.Kind.QUESTION, false);
        this.language = sender.outbox().languages().of(post.chat);
    }

    /** The same question with buttons of its own. It goes on where this one stopped, since an app may never take all its parts in a row. */
    QuestionMessage anew() {
        QuestionMessage again = new QuestionMessage(relay, question, number);
        again.pages = deliveredPages == 0 ? List.of() : pages; // a file that could not be sent gets another try
        again.deliveredPages = deliveredPages;
        return again;
    }

    /** Whether the user has pressed the button that makes their next message the reason for a refusal. */
    boolean awaitsReason() {
        return awaitsReason;
    }

    /** After {@link #close}, adds a button below the outcome. */
    void offerAfterwards(Buttons buttons, Controls.Choice choice) {
        buttons.offer(sender, post, lastPage, List.of(choice));
    }

    Question question() {
        return question;
    }

    /** {@code onDone} is told whether the whole question is in the chat. If it is not, it has no buttons. */
    void present(Consumer<Boolean> onDone) {
        RichText whole = heading().plus("\n", body());
        if (whole.pages().size() <= MAX_PAGES) {
            pages = whole.pages();
        }
        if (!pages.isEmpty()) {
            showRest(onDone);
            return;
        }
        RichText pointer = heading()
                .plus(
                        "\n",
                        RichText.of(
                                language.tr("It is too long for a message. All of it is in the file above."),
                                RichText.Mark.ITALIC));
        sender.upload(part(), "question.txt", () -> (whole.plain() + "\n").getBytes(UTF_8), failure -> {
            pages = (failure.isEmpty() ? pointer : whole).pages();
            showRest(onDone);
        });
    }

    /** Each page waits until the one before it has been delivered. */
    @SuppressWarnings("FutureReturnValueIgnored") // the chat's thread reports a failure
    private void showRest(Consumer<Boolean> onDone) {
        if (closed.isCancelled()) {
            return;
        }
        boolean isLast = deliveredPages == pages.size() - 1;
        Post part = isLast ? post : part();
        if (isLast) {
            offer(nextPage());
        } else {
            sender.show(part, nextPage(), List.of());
        }
        part.delivery.thenAcceptAsync(
                isDelivered -> {
                    if (isDelivered && !isLast) {
                        deliveredPages++;
                        showRest(onDone);
                    } else {
                        onDone.accept(isDelivered);
                    }
                },
                sender.outbox().thread());
    }

    private Post part() {
        return new Post(post.chat, Post.Kind.QUESTION, true, post.sessionId);
    }

    /** Whether {@code message} was written with the question in the chat above it. */
    boolean precedes(Incoming message) {
        return isOffered() && post.precedes(message);
    }

    long messageId() {
        return post.messageId;
    }

    boolean isRepliedToBy(Incoming message) {
        return message.sender() == post.chat && message.repliesTo() == post.messageId;
    }

    boolean isOffered() {
        return !lastPage.spans().isEmpty();
    }

    /** Whether {@code data} is that of a button which {@code user} is being offered now. */
    boolean hasButton(long user, String data) {
        return user == post.chat
                && isOffered()
                && !closed.isCancelled()
                && buttons().stream()
                        .flatMap(List::stream)
                        .anyMatch(button -> button.data().equals(data));
    }

    /** Takes one of its buttons' data. Empty if the press only changes the buttons: "All" asks once more. */
    Optional<Answer> press(String data) {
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
    boolean close(Phrase outcome) {
        if (closed.isCancelled()) {
            return false;
        }
        closed.cancel();
        if (isOffered()) {
            lastPage = lastPage.plus("\n", RichText.of(language.text(outcome), RichText.Mark.BOLD));
            // Where a message cannot be edited, this only keeps a question that still waits from being sent.
            sender.show(post, number == 0 ? lastPage : RichText.EMPTY, List.of());
        }
        return true;
    }

    private void offer(RichText page) {
        lastPage = page;
        Phrase hint = number == 0 ? hintBesideButtons() : hintForWords();
        if (confirmsAll) {
            hint = CONFIRM_ALL;
        } else if (awaitsReason) {
            hint = phrase("Type your reason. The call is then refused, and the model gets the reason.");
        }
        if (!relay.patience.isZero()) {
            hint = Phrase.sentences(
                    hint, phrase("With no answer in {0}, it is refused.", Figures.seconds(relay.patience.toMillis())));
        }
        sender.show(post, page.plus("\n", RichText.of(language.text(hint), RichText.Mark.ITALIC)), buttons());
    }

    private Phrase hintBesideButtons() {
        return question.kind() == Question.Kind.OPEN
                ? phrase("Type your answer.")
                : phrase("Tap a button, or type Y or N.");
    }

    private Phrase hintForWords() {
        return switch (question.kind()) {
            case OPEN -> phrase("Type your answer. With several questions open, start it with #{0}.", number);
            case APPROVAL ->
                phrase("Send Y, N, abort or all. With several questions open, add the number: {0} Y", number);
            case PROPOSAL ->
                phrase(
                        "Send Y, N, abort, or edits for a yes with edits allowed. With several questions open, add the number: {0} Y",
                        number);
            case CONFIRMATION -> phrase("Send Y or N. With several questions open, add the number: {0} Y", number);
        };
    }

    private RichText heading() {

        String title = Sanitizer.escaped(language.text(question.title())).replace("\n", "\\n");
        String caution = question.caution().isEmpty() ? "" : language.text(SessionSender.warning(question.caution()));
        return RichText.of("❓ " + (number == 0 ? "" : "#" + number + " ") + title, RichText.Mark.BOLD)
                .plus("\n", RichText.of(Sanitizer.escaped(caution)));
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

    private List<List<ChatTransport.Button>> buttons() {
        ChatTransport.Button abort = button(phrase("Abort"), Answer.Choice.ABORT);
        ChatTransport.Button back = button(phrase("Back"), "back");
        if (confirmsAll) { // "Back" lies where "All" was, so that a double tap confirms nothing
            return List.of(List.of(button(phrase("Yes to all"), Answer.Choice.ALL), back));
        }
        if (question.kind() == Question.Kind.OPEN) {
            Stream<ChatTransport.Button> options = IntStream.range(
                            0, Math.min(question.offers().size(), MAX_OPTION_BUTTONS))
                    .mapToObj(i -> button(
                            Phrase.plain((i + 1) + ". "
                                    + Narrator.excerpt(question.offers().get(i), LABEL_CELLS)),
                            i));
            return Stream.concat(options, Stream.of(abort)).map(List::of).toList();
        }
        List<ChatTransport.Button> row = List.of(
                button(phrase("Yes"), Answer.Choice.YES),
                button(phrase("No"), Answer.Choice.NO),
                abort,
                button(phrase("All"), "confirm"));
        if (question.choices().contains(Answer.Choice.WITH_EDITS)) {
            return List.of(
                    row.subList(0, 3), List.of(button(phrase("Yes, with edits allowed"), Answer.Choice.WITH_EDITS)));
        }
        if (!question.choices().contains(Answer.Choice.ALL)) {
            return List.of(row.subList(0, 3));
        }
        return List.of(row, List.of(awaitsReason ? back : button(phrase("No, with a reason"), "reason")));
    }

    private ChatTransport.Button button(Phrase label, Object action) {
        return new ChatTransport.Button(language.text(label), key + action);
    }

    private RichText nextPage() {
        String part = (number == 0 ? "" : "#" + number + " ")
                + language.tr("Part {0} of {1}", deliveredPages + 1, pages.size());
        return RichText.of(pages.size() == 1 ? "" : part, RichText.Mark.ITALIC).plus("\n", pages.get(deliveredPages));
    }
}
