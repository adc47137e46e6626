package dev.wick.front.telegram;

import static dev.wick.testing.BotServer.OWNER;
import static dev.wick.testing.BotServer.STRANGER;
import static dev.wick.testing.BotServer.error;
import static dev.wick.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Json;
import dev.wick.protocol.Event;
import dev.wick.testing.Await;
import dev.wick.testing.BotServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.SocketEffect;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Offsets, restarts, outages, and who is heard. */
class PollingTest {
    private final Stage stage = new Stage();
    private final BotServer telegram = stage.telegram;

    @AfterEach
    void close() {
        stage.close();
    }

    @Test
    void aBacklogOfSeveralBatchesIsHeardOnceAndInOrder() throws Exception {
        List<String> texts = IntStream.range(0, 130).mapToObj(i -> "task " + i).toList();
        texts.forEach(telegram::say);
        stage.serve();
        telegram.awaitConfirmation();
        assertThat(stage.session.heard()).isEqualTo(texts);
        assertThat(telegram.calls("getUpdates"))
                .extracting(call -> call.get("offset").asLong(0))
                .containsExactly(0L, 600L, 630L);
    }

    @Test
    void aRestartRepeatsNothingUnconfirmedAndLosesNothingNew() throws Exception {
        stage.serve();
        Json handled = telegram.say("first");
        telegram.awaitConfirmation();
        stage.stop();
        telegram.deliver(handled);
        telegram.deliver(
                telegram.message(OWNER, "text", "second, with a lower id").with("update_id", 7));
        stage.restart();
        Await.until(() -> !stage.session.heard().isEmpty(), () -> "a message");
        assertThat(stage.session.heard()).containsExactly("second, with a lower id");
    }

    @Test
    void oldMessagesAreNamedAndNotRun() throws Exception {
        long now = System.currentTimeMillis() / 1000;
        telegram.deliver(telegram.message(OWNER, "text", "deploy", "date", now - 86_400));
        telegram.deliver(telegram.message(OWNER, "text", "/new", "date", now - 660));
        telegram.deliver(telegram.message(OWNER, "text", "recent", "date", now - 300));
        stage.serve();
        telegram.awaitConfirmation();
        assertThat(stage.session.heard()).containsExactly("recent");
        assertThat(telegram.await("not run").text()).contains("24h ago: deploy", "m ago: /new");
    }

    @Test
    void aMessageThatCannotBeRecordedIsNotRun() throws Exception {
        stage.serve();
        stage.say("first");
        stage.scratch.write("../.local/state/wick/telegram/4242.json", "{\"version\": 2}");
        stage.say("second");
        assertThat(stage.session.heard()).containsExactly("first");
        assertThat(telegram.await("not run").text()).contains("4242.json", "newer wick");
        assertThatThrownBy(stage::restart).hasMessageContaining("newer wick");
    }

    @Test
    void strangersGroupsChannelsAndEditsAreNotHeard() throws Exception {
        stage.serve();
        Json edit = telegram.message(OWNER, "text", "edited");
        stage.deliver(
                telegram.message(STRANGER, "text", "stranger"),
                telegram.message(STRANGER, "text", "in the owner's chat", "chat", Json.object("id", OWNER)),
                telegram.message(OWNER, "text", "in a group", "chat", json("{'id': -5, 'type': 'group'}")),
                telegram.message(OWNER, "text", "for a channel", "sender_chat", json("{'id': -6}")),
                edit.with("message", null, "edited_message", edit.get("message")),
                telegram.message(OWNER, "text", "heard"));
        stage.stop();
        assertThat(stage.session.heard()).containsExactly("heard");
        assertThat(telegram.texts()).isEmpty();
        assertThat(stage.reports).contains("Ignoring user 2002, who is not in \"telegram.users\".");
    }

    @Test
    void anOutageIsReportedOnceWithoutTheTokenAndPollingBacksOff() throws Exception {
        MockResponse portal =
                new MockResponse.Builder().code(404).body("<html>Sign in").build();
        MockResponse cut = new MockResponse.Builder()
                .body("{\"ok\":true,\"result\":[]}")
                .onResponseBody(new SocketEffect.CloseSocket())
                .build();
        telegram.fail(
                "getUpdates",
                error(502, "No route to /bot" + BotServer.TOKEN),
                portal,
                cut,
                portal,
                portal,
                portal,
                portal,
                error(429, "Too Many Requests", "parameters", Json.object("retry_after", 41)));
        stage.serve();
        stage.say("still here");
        assertThat(stage.session.heard()).containsExactly("still here");
        assertThat(stage.backOffs()).containsExactly(2L, 4L, 8L, 16L, 30L, 30L, 41L);
        assertThat(stage.reports).hasSize(3).endsWith("Connected again.");
        assertThat(stage.reports.get(1)).startsWith("Cannot reach 127.0.0.1 (No route to /bot4242:[masked])");
    }

    @Test
    void aRivalPollerEndsTheBotEvenIfPollsSucceedInBetween() throws Exception {
        stage.serve();
        stage.say("before");
        for (int i = 0; i < 3; i++) {
            conflict();
            stage.say("between");
        }
        conflict();
        assertThat(stage.ending.join()).startsWith("Another program keeps polling");
        assertThat(stage.backOffs()).containsExactly(5L, 10L, 15L);
    }

    @Test
    void conflictsThatAreFarApartDoNotAddUp() throws Exception {
        stage.serve();
        for (int i = 0; i < 5; i++) {
            stage.clockAheadMillis += Duration.ofHours(1).toMillis();
            conflict();
            telegram.awaitConfirmation();
        }
        assertThat(stage.backOffs()).containsExactly(5L, 5L, 5L, 5L, 5L);
        assertThat(stage.ending).isNotDone();
    }

    @Test
    void aWebhookOrAWrongTokenStopsItAtOnce() throws Exception {
        telegram.fail("getUpdates", error(409, "Conflict: can't use getUpdates method while webhook is active"));
        stage.serve();
        assertThat(stage.ending.join()).contains("has a webhook");
        stage.token = "4242:another-secret";
        stage.restart();
        assertThat(stage.ending.join())
                .isEqualTo("Telegram does not accept the bot token (Unauthorized). Copy it again from @BotFather.");
        assertThat(stage.backOffs()).isEmpty();
    }

    @Test
    void aSecondWickOnTheMachineIsTurnedAway() throws Exception {
        stage.serve();
        assertThatThrownBy(stage::mirror).hasMessageStartingWith("Another wick is using this Telegram bot.");
    }

    @Test
    void itStopsWhenItsSessionIsEndedElsewhereButNotOnNew() throws Exception {
        stage.serve();
        StagedSession first = stage.session;
        stage.say("/new");
        stage.say("hello");
        assertThat(first.hasEnded()).isTrue();
        assertThat(stage.session.heard()).containsExactly("hello");
        stage.session.close();
        assertThat(stage.ending.join()).isEmpty();
    }

    @Test
    void theCodeAdmitsOnePersonOnceAndForGood() throws Exception {
        String code = servePairing();
        Json early = telegram.message(OWNER, "text", "/start");
        Json pairing = telegram.message(OWNER, "text", code);
        stage.deliver(
                early, pairing, telegram.message(STRANGER, "text", code), telegram.message(STRANGER, "text", "me too"));
        assertThat(telegram.await("Send it a task").chat()).isEqualTo(OWNER);
        assertThat(stage.session.heard()).isEmpty();
        stage.restart();
        stage.deliver(
                early, pairing, telegram.message(STRANGER, "text", code), telegram.message(OWNER, "text", "work"));
        assertThat(stage.session.heard()).containsExactly("work");
        stage.users = List.of(STRANGER);
        stage.restart();
        stage.say("a list replaces the pairing");
        assertThat(stage.session.heard()).isEmpty();
    }

    @Test
    void guessesAreLimitedForEachSenderAndInAll() throws Exception {
        String code = servePairing();
        Stream.of("1", "2", "3", code, "work").forEach(text -> stage.deliver(telegram.message(STRANGER, "text", text)));
        assertThat(stage.session.heard()).isEmpty();
        assertThat(stage.ending).isNotDone();
        IntStream.range(0, 12).forEach(i -> telegram.deliver(telegram.message(3000 + i, "text", "1")));
        assertThat(stage.ending.join()).startsWith("Pairing has closed after 15 wrong codes.");
    }

    private String servePairing() throws Exception {
        stage.users = List.of();
        stage.serve();
        Await.until(() -> !stage.reports.isEmpty(), () -> "the code");
        assertThat(stage.reports.get(0)).matches("To pair, send this code to @test_bot: \\d{8}");
        return stage.reports.get(0).replaceAll("\\D", "");
    }

    /** The press frees the open poll, so that the next one meets the conflict. */
    private void conflict() {
        synchronized (telegram) {
            telegram.failWhen(
                    "getUpdates",
                    call -> call.get("offset").isPresent(),
                    error(409, "Conflict: terminated by other getUpdates request"));
            telegram.press(STRANGER, "x");
        }
    }

    @Test
    void thePiecesOfALongTextAreOneMessage() throws Exception {
        stage.serve();
        String cut = "a".repeat(4096);
        String lines = "line\n".repeat(700) + "last";
        stage.deliver(Stream.of(cut, lines, "explain", "next")
                .map(text -> telegram.message(OWNER, "text", text))
                .toArray(Json[]::new));
        assertThat(stage.session.heard()).containsExactly(cut + lines + "\nexplain", "next");
    }

    @Test
    void linksKeepTheirAddressesAndFormattedMessagesAreRead() throws Exception {
        stage.serve();
        stage.deliver(
                telegram.message(
                        OWNER,
                        "text",
                        "😀 see this now",
                        "entities",
                        json("[{'type':'text_link','offset':7,'length':4,'url':'http://a/'}]")),
                telegram.message(
                        OWNER,
                        "rich_message",
                        json(
                                "{'blocks':[{'type':'paragraph','text':['fix ',{'type':'url','text':{'type':'bold','text':'it'},'url':'http://b/'}]},"
                                        + "{'type':'list','items':[{'label':'1.','blocks':[{'type':'pre','text':'x = 1'}]}]},{'type':'table','cells':[[{'text':'a'},{'text':'b'}]]}]}")));
        assertThat(stage.session.heard())
                .containsExactly("😀 see this (http://a/) now", "fix it (http://b/)\n1. ```\nx = 1\n```\na | b");
    }

    @Test
    void afterARestartALateYIsNoTaskAndAnotherSessionsLostTurnIsReported() throws Exception {
        stage.serve();
        stage.session.publish(new Event.TurnStarted(), StagedSession.approval("q", "rm a"));
        assertThat(telegram.awaitButtons("rm a").text()).contains("With no answer in");
        String old = stage.session.sessionId().substring(0, 6);
        stage.restart();
        stage.say("Y");
        assertThat(telegram.await("stopped during").text()).contains(old);
        telegram.await("already closed");
        assertThat(stage.session.heard()).isEmpty();
    }
}
