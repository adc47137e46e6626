package dev.wick.front.telegram;

import static dev.wick.front.telegram.StagedSession.approval;
import static dev.wick.testing.BotServer.OWNER;
import static dev.wick.testing.BotServer.error;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Phrase;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.testing.Await;
import dev.wick.testing.BotServer;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A mirror is a guest in the screen's session. */
class MirrorTest {
    private final Stage stage = new Stage();
    private final BotServer telegram = stage.telegram;

    @AfterEach
    void close() {
        stage.close();
    }

    @Test
    void itShowsTheOpenQuestionButNoHistoryAndEitherSideAnswers() throws Exception {
        stage.session.reply("history");
        stage.session.publish(
                approval("q1", "old"), new Event.Answered("q1", Answer.of(Answer.Choice.NO)), approval("q2", "rm a"));
        stage.mirror();
        stage.press(OWNER, telegram.awaitButtons("rm a").buttons().get("Yes"));
        stage.session.publish(approval("q3", "rm b"));
        telegram.awaitButtons("rm b");
        stage.session.publish(
                new Event.Answered("q3", Answer.of(Answer.Choice.NO)),
                new Event.UserSaid("typed on screen", List.of()));
        telegram.await("› typed on screen");
        assertThat(telegram.await("rm b\n✗ No").buttons()).isEmpty();
        assertThat(stage.session.answers()).containsExactly("q2 YES");
        assertThat(telegram.texts()).hasSize(3);
    }

    @Test
    void itNeverRefusesAndNeverClosesTheSession() throws Exception {
        stage.patienceIsOver = true;
        telegram.fail("sendMessage", error(403, "Forbidden: bot was blocked by the user"));
        stage.session.publish(approval("q1", "undeliverable"));
        stage.mirror();
        awaitNotice("Cannot write to user 1001");
        stage.session.publish(approval("q2", "rm a"));
        telegram.awaitButtons("rm a");
        stage.say("/new");
        telegram.await("Start a new one there");
        stage.stop();
        stage.mirrorStopped.join();
        assertThat(telegram.await("disconnected before this was answered").buttons())
                .isEmpty();
        assertThat(stage.session.answers()).isEmpty();
        assertThat(stage.pauses).doesNotContain(Stage.APPROVAL_TIME);
        assertThat(stage.session.hasEnded()).isFalse();
        stage.mirror();
        telegram.awaitButtons("rm a");
    }

    @Test
    void aQuestionThatCouldNotBeDeliveredComesOnceTheUserHasWritten() throws Exception {
        telegram.fail(
                "sendMessage", error(400, "Bad Request: chat not found"), error(400, "Bad Request: chat not found"));
        stage.session.publish(approval("q1", "rm a"));
        stage.mirror();
        awaitNotice("press Start");
        Await.until(
                () -> {
                    stage.say("/start");
                    return telegram.texts().toString().contains("rm a");
                },
                () -> "the question");
        stage.press(OWNER, telegram.awaitButtons("rm a").buttons().get("No"));
        assertThat(stage.session.answers()).containsExactly("q1 NO");
    }

    @Test
    void thePairingCodeGoesToTheScreenAlone() throws Exception {
        stage.users = List.of();
        stage.session.publish(approval("q1", "rm a"));
        stage.mirror();
        String code = awaitNotice("To pair").replaceAll("\\D", "");
        stage.session.reply("before the pairing");
        stage.say("/start " + code);
        telegram.awaitButtons("rm a");
        stage.session.publish(
                new Event.Noticed(Event.Noticed.Level.INFO, Phrase.plain(code), true),
                Event.info(Phrase.plain("Telegram: another notice")));
        telegram.await("another notice");
        assertThat(stage.session.got(Command.Notify.class))
                .allMatch(notify -> notify.notice().screenOnly());
        assertThat(telegram.calls("sendMessage").toString()).doesNotContain(code, "before the pairing");
    }

    @Test
    void givingUpIsReportedOnTheScreen() throws Exception {
        stage.token = "4242:another-secret";
        stage.mirror();
        stage.mirrorStopped.join();
        assertThat(awaitNotice("does not accept")).startsWith("Telegram: ").doesNotContain("another-secret");
        assertThat(stage.session.hasEnded()).isFalse();
    }

    @Test
    void itEndsWithItsSession() throws Exception {
        stage.mirror();
        awaitNotice("Connected as @test_bot");
        stage.session.close();
        stage.mirrorStopped.join();
        assertThat(notices()).endsWith("Telegram: The mirror is off.");
    }

    private String awaitNotice(String words) {
        Await.until(() -> notices().toString().contains(words), () -> words + " among " + notices());
        return notices().stream()
                .filter(text -> text.contains(words))
                .findFirst()
                .orElseThrow();
    }

    private List<String> notices() {
        return stage.session.got(Command.Notify.class).stream()
                .map(notify -> notify.notice().text())
                .map(Phrase::english)
                .toList();
    }
}
