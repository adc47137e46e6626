package dev.wick.front.telegram;

import static dev.wick.testing.BotServer.OWNER;
import static dev.wick.testing.Jsons.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.UserLanguage;
import dev.wick.cli.Running;
import dev.wick.live.RemoteSession;
import dev.wick.protocol.Command;
import dev.wick.protocol.Port;
import dev.wick.testing.Await;
import dev.wick.testing.BotServer;
import dev.wick.testing.Cli;
import dev.wick.testing.RunningBot;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The bot with a real agent, from the command line, against the strict Bot API. */
class TelegramTest {
    private static final String SECRET = BotServer.TOKEN.split(":", 2)[1];

    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;
    private final BotServer telegram = new BotServer();
    private RunningBot bot;

    @BeforeEach
    void configure() {
        scratch.configure("{'telegram': {'users': [1001], 'apiBase': '" + telegram.url() + "'}}");
    }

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
    void yesToAllHoldsUntilAskAndUndoTakesATurnBack() {
        cli.server.then(write("a"), write("b"), Script.say("Wrote both."), write("c"), Script.say("Left it."));
        bot = new RunningBot(cli);
        telegram.say("write");
        telegram.press(OWNER, telegram.awaitButtons("write_file a").buttons().get("All"));
        telegram.press(
                OWNER, telegram.awaitButtons("all that follows").buttons().get("Yes to all"));
        telegram.await("Wrote both.");
        assertThat(scratch.read("a") + scratch.read("b")).isEqualTo("a\nb\n");
        telegram.say("/ask");
        telegram.say("again");
        telegram.awaitButtons("write_file c");
        telegram.say("/status");
        assertThat(telegram.await("Waiting for an answer in ~/project").text())
                .contains("Model: openai:some-model", "Mode: ask")
                .doesNotContain("Yes-to-all");
        telegram.say("N");
        telegram.await("Left it.");
        telegram.say("/undo");
        telegram.press(OWNER, telegram.awaitButtons("-b").buttons().get("Yes"));
        Await.until(() -> !scratch.has("a") && !scratch.has("b"), () -> "the undo");
        assertThat(scratch.has("c")).isFalse();
    }

    @Test
    void theFlagSetsTheChatsLanguageAndAWordOfAnyLanguageApproves() {
        cli.server.then(write("a"), Script.say("Wrote it."));
        try {
            bot = new RunningBot(cli, "--lang", "ja");
            telegram.deliver(
                    telegram.message(OWNER, "text", "write", "from", Json.object("id", OWNER, "language_code", "en")));
            assertThat(telegram.awaitButtons("write_file").buttons())
                    .containsKey(Catalogue.find("ja").orElseThrow().tr("Yes"))
                    .doesNotContainKey("Yes");
            telegram.say("好。");
            telegram.await("Wrote it.");
            assertThat(scratch.read("a")).isEqualTo("a\n");
        } finally {
            UserLanguage.set(Catalogue.ENGLISH);
        }
    }

    @Test
    void withYoloOnlyDangerAsksAndStopInterrupts() {
        scratch.write("build/a", "x");
        cli.server.then(Script.bash("touch free"), Script.bash("rm -rf build"));
        bot = new RunningBot(cli, "--yolo");
        telegram.say("clean");
        assertThat(telegram.awaitButtons("rm -rf build").text()).contains("dangerous");
        telegram.say("and then this");
        telegram.say("/stop");
        assertThat(telegram.await("✗ Aborted").buttons()).isEmpty();
        telegram.await("Not sent: and then this");
        assertThat(List.of(scratch.has("free"), scratch.has("build/a"))).containsOnly(true);
    }

    @Test
    void theConversationOutlastsARestartUntilNew() {
        cli.server.then(Script.say("One."), Script.say("Two."), Script.say("Three."));
        bot = new RunningBot(cli);
        telegram.say("remember the walrus");
        telegram.await("One.");
        bot.close();
        telegram.say("sent while it was down");
        bot = new RunningBot(cli);
        telegram.await("Two.");
        assertThat(cli.server.last().toString()).containsOnlyOnce("walrus").contains("while it was down");
        telegram.say("/new");
        telegram.say("/model other-model");
        telegram.say("afresh");
        telegram.await("Three.");
        assertThat(cli.server.last().toString()).contains("other-model").doesNotContain("walrus");
        assertThat(telegram.texts()).containsOnlyOnce("One.");
    }

    @Test
    void aPhotoReachesTheModelAsAnImageAndAFileAsText() {
        byte[] jpeg = {-1, -40, -1, -64, 0, 17, 8, 0, 2, 0, 2, 3};
        scratch.configure("{'models': {'some-model': {'images': true}}, 'telegram': {'users': [1001], 'apiBase': '"
                + telegram.url() + "'}}");
        telegram.store("p", jpeg);
        telegram.store("d", "NullPointerException".getBytes(UTF_8));
        cli.server.then(Script.say("A photo."), Script.say("A log."));
        bot = new RunningBot(cli);
        telegram.deliver(telegram.message(OWNER, "caption", "what is it?", "photo", json("[{'file_id': 'p'}]")));
        telegram.await("A photo.");
        telegram.deliver(telegram.message(OWNER, "document", json("{'file_id': 'd', 'file_name': 'my log.txt'}")));
        telegram.await("A log.");
        assertThat(cli.server.last().toString())
                .contains("data:image/jpeg;base64," + Base64.getEncoder().encodeToString(jpeg), "NullPointerException");
    }

    @Test
    void theFlagsTokenReachesNoCommandLogModelOrChat() throws IOException {
        scratch.write("notes", "token " + BotServer.TOKEN);
        cli.server.then(Script.bash("env > seen; cat notes"), Script.say("It is " + BotServer.TOKEN));
        bot = new RunningBot(cli, "--yolo");
        telegram.say("find " + BotServer.TOKEN);
        telegram.await("It is [masked TELEGRAM_BOT_TOKEN]");
        bot.close();
        assertThat(scratch.read("seen")).contains("PATH=");
        assertThat(List.of(
                        scratch.read("seen"),
                        bot.output(),
                        cli.server.last().toString(),
                        telegram.texts().toString(),
                        Files.readString(scratch.logs().get(0))))
                .noneMatch(text -> text.contains(SECRET));
    }

    @Test
    void aMirrorAnswersARealAgentsOpenQuestionAndLeavesItRunning() throws Exception {
        cli.server.then(write("a"), Script.say("Written."));
        scratch.variables.put("TELEGRAM_BOT_TOKEN", BotServer.TOKEN);
        try (Running wick = new Running(cli)) {
            Port port = wick.open();
            port.send(new Command.Say("write"));
            Running.question(port, 1);
            port.send(new Command.Mirror("Telegram", true));
            port.detach();
            telegram.awaitButtons("write_file a");
            telegram.say("y");
            telegram.await("Written.");
            assertThat(scratch.read("a")).isEqualTo("a\n");

            Port back = wick.sessions.resume(port.sessionId(), false);
            assertThat(back).as("kept alive by the mirror").isInstanceOf(RemoteSession.class);
            back.send(new Command.Mirror("Telegram", false));
            telegram.await("no longer mirrors");
            assertThat(back.hasEnded()).isFalse();
            back.detach();
            wick.sessions.awaitEnd();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--telegram | There is no Telegram bot token",
                "--telegram --bot-token SECRET | token has the wrong form",
                "--telegram --bot-token 1:SECRET/../x | token has the wrong form",
                "--telegram --bot-token 1:SECRET | does not accept the bot token",
                "--telegram 1:SECRET | put it after --bot-token",
                "--telegram -p --bot-token 1:SECRET | contradict each other",
                "--telegram --bot-tokn=1:SECRET | --bot-tokn",
                "--telegram=1:SECRET | --telegram"
            })
    void wrongUsageNamesTheCauseAndNeverTheToken(String arguments, String cause) {
        Cli.Result result = cli.deepseek(arguments.replace("SECRET", SECRET).split(" "));
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains(cause).doesNotContain(SECRET);
    }

    private static Script write(String name) {
        return Script.call("write_file", "path", name, "content", name + "\n");
    }
}
