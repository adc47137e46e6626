package dev.wick.front.telegram;

import static dev.wick.front.telegram.StagedSession.approval;
import static dev.wick.testing.BotServer.OWNER;
import static dev.wick.testing.BotServer.STRANGER;
import static dev.wick.testing.BotServer.error;
import static dev.wick.testing.Jsons.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.testing.Await;
import dev.wick.testing.BotServer;
import dev.wick.testing.WithOffers;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What answers a question, and above all what does not. */
class QuestionsTest {
    private final Stage stage = new Stage();
    private final BotServer telegram = stage.telegram;

    @AfterEach
    void close() {
        stage.close();
    }

    @BeforeEach
    void start() throws Exception {
        stage.serve();
    }

    @Test
    void aButtonWorksOnceForItsOwnQuestionAndUser() {
        BotServer.Sent first = ask("q1", "rm a");
        assertThat(first.buttons().keySet()).containsExactly("Yes", "No", "Abort", "All", "No, with a reason");
        stage.press(STRANGER, first.buttons().get("Yes"));
        stage.press(OWNER, first.buttons().get("Yes").replace("YES", "ALL"));
        stage.press(OWNER, "q1:YES");
        assertThat(stage.session.answers()).isEmpty();
        stage.press(OWNER, first.buttons().get("No"));
        assertThat(telegram.await("rm a\n✗ No").buttons()).isEmpty();
        BotServer.Sent second = ask("q2", "rm b");
        stage.press(OWNER, first.buttons().get("Yes"));
        stage.press(OWNER, second.buttons().get("Abort"));
        stage.press(OWNER, second.buttons().get("Yes"));
        assertThat(stage.session.answers()).containsExactly("q1 NO", "q2 ABORT");
        assertThat(telegram.calls("answerCallbackQuery"))
                .extracting(call -> call.get("text").text().isEmpty())
                .containsExactly(false, false, true, false, true, false);
    }

    @Test
    void aButtonFromBeforeARestartDoesNotAnswerAQuestionWithTheSameId() throws Exception {
        String stale = ask("q1", "rm a").buttons().get("Yes");
        stage.restart();
        assertThat(telegram.await("disconnected").buttons()).isEmpty();
        ask("q1", "rm b");
        stage.press(OWNER, stale);
        assertThat(stage.session.answers()).isEmpty();
    }

    @Test
    void allAsksOnceMore() {
        String all = ask("q1", "make").buttons().get("All");
        stage.press(OWNER, all);
        stage.press(OWNER, all);
        assertThat(stage.session.answers()).isEmpty();
        stage.press(OWNER, telegram.awaitButtons("all that follows").buttons().get("Back"));
        stage.press(OWNER, telegram.awaitButtons("type Y or N").buttons().get("All"));
        stage.press(OWNER, telegram.awaitButtons("all that follows").buttons().get("Yes to all"));
        assertThat(stage.session.answers()).containsExactly("q1 ALL");
    }

    @ParameterizedTest
    @CsvSource({"Y, ｎ", "好。, 不好", "はい, いいえ！"})
    void aTypedAnswerMustBeNewerThanTheQuestionAndNothingButTheAnswer(String yes, String no) {
        Json early = telegram.message(OWNER, "text", yes);
        ask("q1", "rm a");
        stage.deliver(early, telegram.message(OWNER, "text", yes, "forward_origin", json("{'type': 'user'}")));
        stage.say(yes + ", but not that");
        telegram.await("Not counted");
        assertThat(stage.session.answers()).isEmpty();
        assertThat(stage.session.heard()).containsExactly(yes, yes + ", but not that");

        stage.say(yes);
        ask("q2", "rm b");
        stage.say(no);
        assertThat(stage.session.answers()).containsExactly("q1 YES", "q2 NO");
    }

    @ParameterizedTest
    @ValueSource(strings = {"y", "好。", "はい"})
    void withNothingToApproveAYesReachesTheModelAsItWasTyped(String yes) {
        stage.say(yes);
        stage.session.publish(open("q1", "Which?"));
        telegram.awaitButtons("Which?");
        stage.say(yes);
        assertThat(stage.session.heard()).containsExactly(yes);
        assertThat(stage.session.got(Command.Respond.class))
                .containsExactly(new Command.Respond("q1", new Answer(Answer.Choice.YES, yes, Answer.Source.TELEGRAM)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"y", "确认", "はい"})
    void withTwoQuestionsOpenOnlyAReplyToOneCounts(String yes) {
        ask("q1", "rm a");
        stage.session.publish(approval("q2", "rm b"));
        BotServer.Sent second = telegram.awaitButtons("bash\nrm b");
        stage.say(yes);
        assertThat(stage.session.answers()).isEmpty();
        stage.deliver(telegram.message(OWNER, "text", yes, "reply_to_message", Json.object("message_id", second.id())));
        assertThat(stage.session.answers()).containsExactly("q2 YES");
    }

    @ParameterizedTest
    @ValueSource(strings = {"y", "是", "はい！"})
    void anAnswerJustAfterAQuestionClosedElsewhereDoesNotFallOnTheNext(String yes) {
        stage.clockAheadMillis = 120_000; // so that no message of this test is dated after the closing
        ask("q1", "ls");
        stage.session.publish(new Event.Answered("q1", Answer.of(Answer.Choice.YES)));
        ask("q2", "rm -rf b");
        stage.say(yes);
        assertThat(stage.session.answers()).isEmpty();
        stage.deliver(telegram.message(OWNER, "text", yes, "date", stage.now() / 1000 + 11));
        assertThat(stage.session.answers()).containsExactly("q2 YES");
    }

    @ParameterizedTest
    @ValueSource(strings = {"y", "好"})
    void anotherUserCannotAnswerWhatTheyWereNotShown(String yes) throws Exception {
        stage.users = List.of(OWNER, STRANGER);
        stage.restart();
        BotServer.Sent question = ask("q1", "rm a");
        stage.deliver(telegram.message(STRANGER, "text", yes));
        stage.press(STRANGER, question.buttons().get("Yes"));
        assertThat(stage.session.answers()).isEmpty();
        assertThat(telegram.await("Not counted").chat()).isEqualTo(STRANGER);
    }

    @Test
    void silenceRefusesAndPutsNoWordsInTheUsersMouth() {
        stage.patienceIsOver = true;
        stage.session.publish(approval("q1", "rm a"));
        assertThat(telegram.awaitButtons("Refused: nobody answered within 1m17s")
                        .buttons())
                .containsOnlyKeys("Ask again");
        stage.say("I am back");
        stage.session.publish(new Event.Asked(
                Question.of(Question.Kind.PROPOSAL, Phrase.plain("Accept?"), Phrase.NONE, Preview.text("plan"))
                        .withId("q2")));
        Await.until(() -> stage.session.answers().size() == 2, () -> "both refusals");
        assertThat(stage.session.got(Command.Respond.class))
                .containsExactlyInAnyOrder(
                        new Command.Respond(
                                "q1",
                                new Answer(
                                        Answer.Choice.NO,
                                        "nobody answered within 1m17s. Do not retry it unless the user asks.",
                                        Answer.Source.WICK)),
                        new Command.Respond("q2", new Answer(Answer.Choice.NO, "", Answer.Source.WICK)));
    }

    @Test
    void aLongCommandIsShownWholeWithTheButtonsAtItsEnd() {
        String command = "echo '<b>&😀'" + " ".repeat(5000) + "x".repeat(3000) + "; rm -rf ~";
        assertThat(ask("q1", command + "\u202e\r", "rm -rf ~\\u{202e}\\r").body())
                .startsWith("Part 3 of 3");
        assertThat(telegram.messages())
                .extracting(message -> message.buttons().size())
                .containsExactly(0, 0, 5);
        assertThat(telegram.texts().stream()
                        .map(text -> text.replaceFirst("Part \\d of 3\n", ""))
                        .collect(joining()))
                .contains(command);
    }

    @Test
    void aVeryLongOneGoesAsAFileOrFailingThatInParts() {
        String command = "echo line\n".repeat(3000) + "the end";
        ask("q1", command, "All of it is in the file above");
        assertThat(telegram.calls("sendDocument").get(0).get("form").text())
                .contains("name=\"chat_id\"\r\n\r\n1001\r\n", "filename=\"question.txt\"", command);
        telegram.fail("sendDocument", error(400, "Bad Request: no"));
        assertThat(ask("q2", command, "the end").body()).startsWith("Part 9 of 9");
    }

    @Test
    void aQuestionThatLostAPartOffersNoButtonsAndIsRefused() {
        telegram.fail("sendMessage", error(403, "Forbidden: bot was blocked by the user"));
        stage.session.publish(approval("q1", "x".repeat(5000)));
        Await.until(() -> !stage.session.answers().isEmpty(), () -> "a refusal");
        assertThat(stage.session.answers()).containsExactly("q1 NO");
        assertThat(telegram.messages()).isEmpty();
    }

    @Test
    void anOpenQuestionTakesAnOptionOrWords() {
        stage.session.publish(open("q1", "Which?"));
        BotServer.Sent question = telegram.awaitButtons("Which?\n1. red\n2. blue");
        stage.press(OWNER, question.buttons().get("2. blue"));
        stage.session.publish(open("q2", "Why?"));
        telegram.awaitButtons("Why?");
        stage.say("because");
        assertThat(stage.session.heard()).isEmpty();
        assertThat(stage.session.got(Command.Respond.class))
                .containsExactly(
                        new Command.Respond("q1", new Answer(Answer.Choice.YES, "blue", Answer.Source.TELEGRAM)),
                        new Command.Respond("q2", new Answer(Answer.Choice.YES, "because", Answer.Source.TELEGRAM)));
    }

    private static Event open(String id, String text) {
        return new Event.Asked(WithOffers.of(
                Question.of(Question.Kind.OPEN, Phrase.plain("question"), Phrase.NONE, Preview.text(text))
                        .withId(id),
                "red",
                "blue"));
    }

    private BotServer.Sent ask(String id, String command) {
        return ask(id, command, command);
    }

    private BotServer.Sent ask(String id, String command, String shown) {
        stage.session.publish(approval(id, command));
        return telegram.awaitButtons(shown);
    }

    @Test
    void onlyAPlanHasAButtonThatAllowsEdits() {
        stage.press(OWNER, ask("q1", "rm a").buttons().get("Yes").replace("YES", "WITH_EDITS"));
        stage.session.publish(new Event.Asked(
                Question.of(Question.Kind.PROPOSAL, Phrase.plain("Accept?"), Phrase.NONE, Preview.text("plan"))
                        .withId("q2")));
        String button = telegram.await("Accept?").buttons().get("Yes, with edits allowed");
        stage.press(STRANGER, button);
        stage.press(OWNER, button);
        telegram.await("✓ Yes, with edits allowed");
        Await.until(() -> !stage.session.answers().isEmpty(), () -> "the answer");
        assertThat(stage.session.got(Command.Respond.class))
                .containsExactly(
                        new Command.Respond("q2", new Answer(Answer.Choice.WITH_EDITS, "", Answer.Source.TELEGRAM)));
    }

    @Test
    void aTimedOutQuestionCanBeAskedAgainALateYesIsNoTaskAndTwoInARowStopTheTurn() {
        stage.patienceIsOver = true;
        stage.session.publish(approval("q1", "rm a"));
        Await.until(() -> stage.session.answers().size() == 1, () -> "the first refusal");
        stage.session.publish(approval("q2", "rm b"));
        Await.until(() -> stage.session.answers().size() == 2, () -> "the second refusal");
        assertThat(stage.session.answers()).containsExactly("q1 NO", "q2 ABORT");

        stage.clockAheadMillis = -60_000;
        stage.deliver(telegram.message(BotServer.OWNER, "text", "Y", "date", System.currentTimeMillis() / 1000 + 60));
        assertThat(stage.session.heard()).isEmpty();
        stage.press(
                BotServer.OWNER,
                telegram.awaitButtons("twice in a row").buttons().get("Ask again"));
        assertThat(stage.session.heard()).singleElement().asString().contains("rm b");
    }

    @Test
    void otherTextGetsAReminderAndAfterTheButtonItIsTheReason() {
        stage.session.publish(approval("q1", "rm a"));
        BotServer.Sent card = telegram.awaitButtons("rm a");
        stage.say("also lint");
        telegram.await("still waits for your answer");
        stage.press(BotServer.OWNER, card.buttons().get("No, with a reason"));
        stage.say("keep it");
        assertThat(stage.session.heard()).containsExactly("also lint");
        assertThat(stage.session.got(Command.Respond.class))
                .singleElement()
                .extracting(Command.Respond::answer)
                .isEqualTo(new Answer(Answer.Choice.NO, "keep it", Answer.Source.TELEGRAM));
    }
}
