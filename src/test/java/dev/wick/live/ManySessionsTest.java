package dev.wick.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.cli.Running;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.testing.Await;
import dev.wick.testing.BotServer;
import dev.wick.testing.Cli;
import dev.wick.testing.RunningBot;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** One bot with real agents in several folders, and in other processes. */
class ManySessionsTest {
    private static final long OWNER = BotServer.OWNER;

    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;
    private final BotServer telegram = new BotServer();
    private RunningBot bot;

    @AfterEach
    void close() {
        if (bot != null) {
            bot.close();
        }
        telegram.close();
        cli.close();
        assertThat(telegram.violations()).isEmpty();
    }

    @Test
    void tasksRunSideBySideAndEveryAnswerStaysWithItsSession() {
        scratch.write("../code/pears/readme", "");
        cli.server.forTask("first", Script.bash("touch one"), Script.say("First is done."));
        cli.server.forTask(
                "second", Script.bash("touch two"), Script.say("Second is done."), Script.say("More of it."));
        start("'folders': ['~/code']");
        telegram.say("first");
        BotServer.Sent one = telegram.awaitButtons("touch one");
        telegram.say("/new pears");
        assertThat(telegram.await("New session.").text()).startsWith("📁 pears").contains("project", "goes on");
        telegram.say("second");
        BotServer.Sent two = telegram.awaitButtons("touch two");
        assertThat(List.of(one.text(), two.text()))
                .satisfiesExactly(
                        text -> assertThat(text).startsWith("📁 project · "),
                        text -> assertThat(text).startsWith("📁 pears · "));

        telegram.say("y");
        telegram.await("Not counted");
        telegram.press(BotServer.STRANGER, one.buttons().get("Yes"));
        telegram.deliver(telegram.message(
                BotServer.STRANGER, "text", "y", "reply_to_message", Json.object("message_id", one.id())));
        reply(two, "y");
        telegram.await("Second is done.");
        reply(one, "use mktemp");
        BotServer.Sent done = telegram.await("First is done.");

        assertThat(List.of(scratch.has("one"), scratch.has("../code/pears/two")))
                .containsExactly(false, true);
        assertThat(cli.server.requestsOf("first").get(1).toString()).contains("Reason: use mktemp");
        assertThat(done.text()).startsWith("📁 project");
    }

    @Test
    void aNewSessionInTheChatKeepsTheModelAndTheEffort() {
        cli.server.then(Script.say("Walruses swim."), Script.say("They do."));
        start("");
        telegram.say("/model other");
        telegram.say("/think low");
        telegram.await("Effort: low");
        telegram.say("/new");
        telegram.await("New session.");
        telegram.say("a fact");
        telegram.await("Walruses swim.");
        assertThat(cli.server.last().get("model").text()).isEqualTo("other");
        assertThat(cli.server.last().get("reasoning_effort").text()).isEqualTo("low");
        telegram.say("/btw really?");
        assertThat(telegram.await("They do.").text()).contains("btw: really?");
    }

    @Test
    void theChatReachesOnlyTheFoldersThatAreOpenToIt() throws IOException {
        scratch.write("../code/pears/readme", "");
        scratch.write("../secret/readme", "");
        Files.createSymbolicLink(scratch.home.resolve("code/link"), scratch.home.resolve("secret"));
        start("'folders': ['~/code']");
        for (String name : List.of("link", "../secret", "~/secret", "/")) {
            telegram.say("/new " + name);
            telegram.await("There is no folder " + name + " in");
        }
    }

    @Test
    void aReplyOpensAClosedSessionAgainAndCarriesItsQuote() {
        cli.server.then(Script.say("Walruses swim."), Script.say("Because."));
        start("");
        telegram.say("a fact");
        BotServer.Sent fact = telegram.await("Walruses swim.");
        awaitIdle();
        telegram.say("/new");
        telegram.await("New session.");
        reply(fact, "why?");
        telegram.await("Because.");
        assertThat(cli.server.last().toString()).contains("a fact", "> Walruses swim.\\n\\nwhy?");

        telegram.say("/sessions");
        assertThat(telegram.awaitButtons("Tap one").buttons().keySet())
                .anyMatch(label -> label.endsWith("project: a fact"));
    }

    @Test
    void aWatchedSessionAsksInTheChatOnceItsScreenHasGoneAndTellsItsEnd() throws Exception {
        cli.server.then(Script.bash("touch made"), Script.say("All done."));
        start("'watch': true");
        try (Running desk = new Running(cli)) {
            Port port = desk.open();
            port.send(new Command.Say("go"));
            Running.question(port, 1);
            port.detach();
            telegram.awaitButtons("touch made");
            telegram.say("Y");
            telegram.await("All done.");
            desk.sessions.awaitEnd();
            assertThat(scratch.has("made")).isTrue();
            assertThat(cli.run("sessions", "--all").out())
                    .containsPattern(port.sessionId() + " +done\\* .* ~/project +go");
        }
    }

    @Test
    void aScreenBorrowsTheRunningBotAndGivesItBack() throws Exception {
        cli.server.then(Script.say("Heard."));
        start("");
        try (Running desk = new Running(cli)) {
            Port port = desk.open();
            port.send(new Command.Mirror("Telegram", true));
            telegram.await("now mirrors this session");
            telegram.say("hello");
            telegram.await("Heard.");
            assertThat(Running.events(port, Event.UserSaid.class)).hasSize(1);
            port.send(new Command.Mirror("Telegram", false));
            telegram.await("Messages now go to this session.");
        }
    }

    @Test
    void looseningTheModeTakesAButtonAndTighteningDoesNot() {
        start("");
        telegram.say("/mode yolo");
        BotServer.Sent question = telegram.awaitButtons("Switch to yolo");
        telegram.say("/status");
        assertThat(telegram.await("Idle in").text()).contains("Mode: ask");
        telegram.press(OWNER, question.buttons().get("Yes, switch"));
        telegram.await("Mode: yolo");
        telegram.say("/mode ask-all");
        telegram.await("Mode: ask-all");
        telegram.say("/think low");
        telegram.await("Effort: low");
    }

    @Test
    void aFailedCommandShowsItsLastLinesAndAFileIsSentOnlyIfItMayBeRead() {
        scratch.write("report.txt", "THE REPORT");
        scratch.write(".env", "PASSWORD");
        scratch.configure("{'permissions': {'deny': ['Read(.env)']}, 'telegram': {'users': [1001], 'apiBase': '"
                + telegram.url() + "'}}");
        cli.server.then(
                Script.bash("echo fine; echo 'error: no' pears; exit 3"),
                Script.call("send_file", "path", ".env").andCall("send_file", "path", "report.txt"),
                Script.say("Sent."));
        bot = new RunningBot(cli, "--yolo");
        telegram.say("go");
        assertThat(telegram.await("Sent.").text()).contains("exit 3\nerror: no pears");
        Await.until(() -> !telegram.calls("sendDocument").isEmpty(), () -> "the file");
        assertThat(telegram.calls("sendDocument").toString())
                .contains("report.txt", "THE REPORT")
                .doesNotContain("PASSWORD");
    }

    @Test
    void aVoiceMessageIsTranscribedWhilePollingGoesOn() {
        telegram.store("v", "count the pears".getBytes(StandardCharsets.UTF_8));
        cli.server.then(Script.say("Seven."));
        start("'transcribe': 'until [ -e " + scratch.work + "/go ]; do sleep 0.05; done; cat'");
        telegram.deliver(telegram.message(OWNER, "voice", Json.object("file_id", "v")));
        telegram.say("/status");
        telegram.await("Idle in");
        bot.close();

        scratch.write("go", "");
        bot = new RunningBot(cli);
        telegram.await("🎤 count the pears");
        telegram.await("Seven.");
        assertThat(cli.server.count()).isOne();
    }

    private void start(String settings) {
        scratch.configure("{'telegram': {'users': [1001], 'apiBase': '" + telegram.url() + "', " + settings + "}}");
        bot = new RunningBot(cli);
    }

    private void awaitIdle() {
        Await.until(() -> !cli.run("sessions").out().contains("working"), () -> "the end of the turn");
    }

    private void reply(BotServer.Sent to, String text) {
        telegram.deliver(telegram.message(
                OWNER, "text", text, "reply_to_message", Json.object("message_id", to.id(), "text", to.text())));
    }
}
