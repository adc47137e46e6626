package dev.wick.front.wechat;

import static dev.wick.front.wechat.WeChatServer.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.zxing.BinaryBitmap;
import com.google.zxing.RGBLuminanceSource;
import com.google.zxing.ReaderException;
import com.google.zxing.common.HybridBinarizer;
import com.google.zxing.qrcode.QRCodeReader;
import dev.wick.base.Json;
import dev.wick.config.SavedFile;
import dev.wick.front.chat.ChatMarkdown;
import dev.wick.testing.Await;
import dev.wick.testing.Cli;
import dev.wick.testing.RunningBot;
import dev.wick.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code wick --wechat} with a real agent, against the stand-in. */
class WeChatTest {
    private static final byte[] KEY = "0123456789abcdef".getBytes(UTF_8);

    private final Cli cli = new Cli();
    private final WeChatServer chat = new WeChatServer();
    private RunningBot bot;

    @BeforeEach
    void configure() {
        cli.scratch.configure(
                Json.object("wechat", Json.object("apiBase", chat.url())).toString());
    }

    @AfterEach
    void close() {
        stop();
        chat.close();
        cli.close();
        assertThat(chat.faults).isEmpty();
    }

    private void start(String... flags) {
        bot = RunningBot.onWeChat(cli, "", flags);
        awaitConnection();
    }

    private void awaitConnection() {
        Await.until(() -> bot.output().contains("Connected."), () -> "a connection, in: " + bot.output() + chat.faults);
    }

    private void stop() {
        if (bot != null) {
            bot.close();
            bot = null;
        }
    }

    private void awaitRefusals(int count) {
        Await.until(
                () -> chat.refusals.get() == count && bot.output().contains("Cannot write to the chat"),
                () -> "a refusal");
    }

    @Test
    void signingInTakesANewCodeARedirectAndThePin() throws IOException, ReaderException {
        chat.signInSteps.addAll(List.of("expired", "scaned", "scaned_but_redirect", "need_verifycode"));
        bot = RunningBot.onWeChat(cli, "1111\n４３２１\n");
        awaitConnection();

        assertThat(bot.output())
                .contains(WeChatServer.LINK, "That code no longer works.", "That was not the number.")
                .doesNotContain(chat.token);
        List<String> rows = bot.output()
                .lines()
                .dropWhile(line -> !line.startsWith("█"))
                .takeWhile(line -> line.startsWith("█"))
                .toList();
        assertThat(rows).hasSizeLessThanOrEqualTo(20).allMatch(row -> row.length() <= 40);
        assertThat(scan(rows)).isEqualTo(WeChatServer.LINK);
        Path saved = SavedFile.weChat(cli.scratch.environment()).path();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(saved)))
                .isEqualTo("rw-------");
        stop();
        start();
        assertThat(bot.output()).doesNotContain(WeChatServer.LINK);
        assertThat(chat.methods).contains("msg/notifystart", "msg/notifystop");
    }

    /** Reads the code as a camera would see it on a dark screen. */
    private static String scan(List<String> rows) throws ReaderException {
        int side = (rows.get(0).length() + 10) * 4;
        int[] pixels = new int[side * side];
        for (int y = 0; y < rows.size() * 8; y++) {
            for (int x = 0; x < rows.get(0).length() * 4; x++) {
                char cell = rows.get(y / 8).charAt(x / 4);
                pixels[(y + 16) * side + x + 16] = cell == '█' || cell == (y % 8 < 4 ? '▀' : '▄') ? -1 : 0;
            }
        }
        return new QRCodeReader()
                .decode(new BinaryBitmap(new HybridBinarizer(new RGBLuminanceSource(side, side, pixels))))
                .getText();
    }

    @Test
    void aPinWithNobodyToTypeItSaysWhatToDo() {
        chat.signInSteps.add("need_verifycode");
        RunningBot unattended = RunningBot.onWeChat(cli, "");
        assertThat(unattended.status()).isEqualTo(2);
        assertThat(unattended.output()).contains("Run wick --wechat once in a terminal");
    }

    @Test
    void aStaleSignInIsReportedAndTheNextStartRenewsIt() {
        start();
        chat.token = "bot-token-renewed-9876543210";
        assertThat(bot.status()).isEqualTo(2);
        assertThat(bot.output()).contains("has expired. Run wick --wechat");
        start();
        assertThat(bot.output()).contains(WeChatServer.LINK);
    }

    @Test
    void aSavedTokenDoesNotFollowAChangedAddress() {
        start();
        stop();
        try (WeChatServer other = new WeChatServer()) {
            other.token = "the-other-servers-own-token";
            cli.scratch.configure(
                    Json.object("wechat", Json.object("apiBase", other.url())).toString());
            start();
            assertThat(other.methods.get(0)).isEqualTo("get_bot_qrcode");
            stop();
        }
    }

    @Test
    void onlyTheOwnerIsHeardAndOnlyTheResultIsSent() {
        cli.scratch.write("leak.txt", chat.token);
        cli.server.then(
                Script.say("First I look.").andCall("read_file", "path", "leak.txt"),
                Script.bash("echo two"),
                Script.say("ALLDONE"));
        start("--yolo");
        chat.deliver(chat.message(text("from a stranger")).with("from_user_id", "other@im.wechat"));
        chat.deliver(chat.message(text("from a group")).with("group_id", "g1"));
        chat.deliver(chat.message(text("from the bot")).with("message_type", 2));
        chat.say("go");
        chat.hear("ALLDONE");

        assertThat(chat.sent).hasSize(1);
        assertThat(cli.server.task()).isEqualTo("go");
        assertThat(cli.server.results().get(0))
                .contains("[masked wechat-token]")
                .doesNotContain(chat.token);
    }

    @Test
    void anApprovalCountsOnlyIfItIsTypedAfterTheQuestion() {
        cli.server.then(Script.bash("touch '**made**' # ```"), Script.say("ALLDONE"));
        start();
        Json early = chat.message(text("y"));
        chat.say(Json.object("type", 3, "voice_item", Json.object("text", "建一个文件")));
        assertThat(chat.hear("❓ #1").text()).contains("\n````\ntouch '**made**' # ```\n````\n");
        chat.deliver(early.with("message_id", "early"));
        chat.hear("Not counted");
        chat.say(Json.object("type", 3, "voice_item", Json.object("text", "是。")));
        chat.hear("A voice message cannot answer");
        assertThat(cli.scratch.has("**made**")).isFalse();
        chat.say("可以");
        chat.hear("ALLDONE");

        assertThat(cli.scratch.has("**made**")).isTrue();
        assertThat(cli.server.task()).isEqualTo("建一个文件");
    }

    @Test
    void withSeveralQuestionsOpenAnAnswerNeedsANumberOrAQuote() {
        for (String name : List.of("one", "two", "three")) {
            cli.server.forTask(name, Script.bash("touch " + name), Script.say("Ended " + name));
        }
        start();
        chat.say("one");
        WeChatServer.Sent first = chat.hear("❓ #1");
        chat.say("/new");
        chat.say("two");
        chat.hear("❓ #2");
        chat.say("/new");
        chat.say("three");
        chat.hear("❓ #3");
        chat.say("y");
        chat.hear("Open now: #1, #2, #3");
        chat.say("２ 是");
        chat.hear("Ended two");
        chat.say("#3 not that name");
        chat.hear("Ended three");
        chat.say(text("y").with("ref_msg", Json.object("svr_id", "404")));
        Await.until(() -> chat.saying("Not counted").size() == 2, () -> "a second remark");
        assertThat(cli.scratch.has("one")).isFalse();
        chat.say(text("y").with("ref_msg", Json.object("svr_id", first.id())));
        chat.hear("Ended one");

        assertThat(List.of(cli.scratch.has("one"), cli.scratch.has("two"), cli.scratch.has("three")))
                .containsExactly(true, true, false);
        assertThat(cli.server.requestsOf("three").get(1).toString()).contains("not that name");
    }

    @Test
    void yesToAllAndALooserModeAreConfirmedByNumber() {
        cli.server.then(Script.bash("touch a"), Script.bash("touch b"), Script.say("ALLDONE"));
        start();
        chat.say("go");
        chat.hear("❓ #1");
        chat.say("全部");
        chat.hear("/2 Yes to all");
        chat.say("y");
        chat.hear("For the choice above, send /1 or /2.");
        chat.say(text("/2")
                .with("ref_msg", Json.object("svr_id", chat.hear("❓ #1").id())));
        chat.hear("There is no such choice open.");
        assertThat(cli.scratch.has("a")).isFalse();
        chat.say("/2");
        chat.hear("ALLDONE");
        assertThat(cli.scratch.has("b")).isTrue();
        chat.say("/mode yolo");
        chat.hear("/2 Yes, switch");
        chat.say("/2");
        chat.hear("Mode: yolo");
    }

    @Test
    void aRefusedResultWaitsThroughARestartAndNothingRunsTwice() {
        cli.scratch.write("report.txt", "figures");
        cli.server.then(Script.call("send_file", "path", "report.txt"), Script.say("FIRST"), Script.say("SECOND"));
        chat.allowance = 0;
        start("--yolo");
        chat.say("go");
        awaitRefusals(1);
        Path held = cli.scratch
                .environment()
                .stateFolder()
                .resolve("wechat")
                .resolve(UUID.nameUUIDFromBytes(WeChatServer.OWNER.getBytes(UTF_8)) + ".held");
        Await.until(() -> Files.exists(held.resolve("2.json")), () -> "the file and the result on disk");
        stop();
        chat.allowance = 10;
        start();
        chat.say("again");
        chat.hear("SECOND");

        assertThat(chat.saying("FIRST")).hasSize(1);
        assertThat(chat.hear("report.txt").file()).asString(UTF_8).isEqualTo("figures");
        assertThat(chat.refusals).hasValue(1);
        assertThat(cli.server.count()).isEqualTo(3);
    }

    @Test
    void aQuestionThatWasNotDeliveredCannotBeAnswered() {
        cli.server.then(Script.bash("touch made"), Script.say("ALLDONE"));
        chat.allowance = 0;
        start();
        chat.say("go");
        awaitRefusals(1);
        chat.allowance = 10;
        chat.say("1 y");
        chat.hear("Not counted");
        chat.hear("touch made");
        assertThat(cli.scratch.has("made")).isFalse();
        chat.say("y");
        chat.hear("ALLDONE");
        assertThat(cli.scratch.has("made")).isTrue();
    }

    @Test
    void aLongQuestionGoesOnWhereTheServerStoppedTakingIt() {
        cli.server.then(
                Script.call("write_file", "path", "a", "content", "twenty letters a row\n".repeat(400)),
                Script.say("WRITTEN"));
        chat.allowance = 2;
        start();
        chat.say("go");
        awaitRefusals(1);
        chat.say("y");
        chat.hear("before the whole question had arrived");
        chat.hear("#1 Part 3 of 3");
        assertThat(cli.scratch.has("a")).isFalse();
        chat.say("y");
        chat.hear("1 file +400 -0");
        assertThat(chat.saying("Part 1 of 3")).hasSize(1);
    }

    @Test
    void aStopIsToldOnceHoweverManyJobsWait() {
        cli.server.then(Script.bash("touch a"));
        start();
        chat.say("go");
        chat.hear("touch a");
        chat.say("/undo");
        chat.say("/undo");
        chat.say("/stop");
        chat.hear("Interrupted.");
        chat.say("/cost");
        chat.hear("This session, in tokens");
        assertThat(chat.saying("Interrupted.").toString().split("Interrupted", -1))
                .hasSize(2);
    }

    @Test
    void aKilledTurnIsReportedAtOneStartOnly() throws IOException {
        cli.server.then(Script.say("ok"));
        cli.deepseek("go");
        Path log = cli.scratch.logs().get(0);
        Files.write(
                log,
                Files.readAllLines(log).stream()
                        .filter(line -> !line.contains("turn_ended"))
                        .toList());
        start("-c");
        chat.say("/status");
        chat.hear("stopped during");
        stop();
        start("-c");
        chat.say("/cost");
        chat.hear("This session, in tokens");
        assertThat(chat.saying("stopped during")).hasSize(1);
    }

    @Test
    void aMessageThatIsAlwaysRefusedHoldsUpNoOtherAndIsReported() {
        cli.server.then(Script.say("POISON"), Script.say("HARMLESS"));
        chat.forbidden = "POISON";
        start();
        chat.say("go");
        awaitRefusals(1);
        for (int count = 2; count <= 3; count++) {
            chat.say("/status");
            awaitRefusals(count);
        }
        chat.hear("Idle in");
        chat.say("next");
        chat.hear("HARMLESS");
        chat.hear("A message or file could not be sent");
        assertThat(chat.saying("Idle in").toString().split("Idle in", -1))
                .as("both answers, in one message or two")
                .hasSize(3);
    }

    @Test
    void aSendWhoseReceiptWasLostIsRepeatedUnderItsIdAndThenWaits() {
        cli.server.then(Script.say("ALLDONE"));
        chat.lostReceipts.set(3);
        start();
        chat.say("go");
        Await.until(() -> bot.output().contains("HTTP 504"), bot::output);
        assertThat(chat.methods).filteredOn("sendmessage"::equals).hasSize(3);
        assertThat(chat.saying("ALLDONE")).hasSize(1);
    }

    @Test
    void numbersGoOnAfterARestart() {
        cli.server.then(Script.bash("touch old"), Script.bash("touch new"));
        start();
        chat.say("go");
        chat.hear("❓ #1");
        stop();
        start();
        chat.say("again");
        assertThat(chat.hear("touch new").text()).contains("❓ #2");
    }

    @Test
    void roomIsKeptForTheResult() {
        Script flood = Script.say("");
        for (int i = 0; i < 11; i++) {
            cli.scratch.write(i + ".txt", "x");
            flood = flood.andCall("send_file", "path", i + ".txt");
        }
        cli.server
                .forTask("go", flood)
                .forTask(
                        "go",
                        () -> Await.until(() -> chat.sent.size() == 8, () -> "the files that fit"),
                        Script.say("ALLDONE"));
        start("--yolo");
        chat.say("go");
        assertThat(chat.hear("ALLDONE").text()).contains("Send /status");
        assertThat(chat.saying(".txt")).hasSize(8);
        chat.say("/status");
        chat.hear("Idle in");

        assertThat(chat.saying(".txt")).hasSize(11);
        assertThat(chat.refusals).hasValue(0);
    }

    @Test
    void filesArriveDecryptedAndOneThatIsTooLargeOrDamagedIsRefused() throws GeneralSecurityException {
        cli.server.then(Script.say("GOT IT"));
        start();
        Json media = chat.store("需求".getBytes(UTF_8), KEY)
                .with("aes_key", Base64.getEncoder().encodeToString(KEY));
        Json file = Json.object("media", media, "file_name", "../需求.txt");
        chat.say(Json.object("type", 4, "file_item", file.with("len", String.valueOf(21 << 20))));
        chat.hear("it is over 20 MB");
        chat.say(Json.object("type", 2, "image_item", Json.object("media", media, "aeskey", "00".repeat(16))));
        chat.hear("it cannot be decrypted");
        chat.say(Json.object("type", 4, "file_item", file));
        chat.hear("GOT IT");

        assertThat(cli.scratch.read(".wick/inbox/1-.._需求.txt")).isEqualTo("需求");
        assertThat(cli.server.count()).isEqualTo(1);
    }

    @Test
    void textStaysTextAndEveryMessageFits() {
        cli.server.then(Script.say(
                "\\!\\[x\\](http://example.invalid/a) snake_case \\<b>\n\n" + "\\*".repeat(5000) + "\n\nEND"));
        start();
        chat.say("go");
        chat.hear("END");

        assertThat(chat.sent.stream()
                        .map(WeChatServer.Sent::text)
                        .collect(Collectors.joining())
                        .chars()
                        .filter(c -> c == '*'))
                .hasSize(5000);
        assertThat(WeChatMarkdown.of(ChatMarkdown.render("\\!\\[x\\](y) snake_case \\<b> `a*b`")))
                .isEqualTo("![x\\](y) snake_case \\<b> `a*b`");
    }

    @Test
    void theVersionIsPackedAsTencentDoes() {
        assertThat(WeChatApi.packed("1.0.11")).isEqualTo(65547);
    }

    @Test
    void aPlanIsInTheQuestionThatAcceptsIt() {
        cli.server.then(Script.say("## Plan\n1. Read the schema\n2. Copy the rows\n3. DROP the old tables"));
        start("--plan");
        chat.say("go");
        assertThat(chat.hear("Accept the plan?").text()).contains("DROP the old tables");
    }

    @Test
    void whatTheModelSaysBesideACallIsNotLostToAQuestionOrAResult() {
        cli.server.then(
                Script.say("A keeps the rows, and B deletes them.").andCall("ask_user", "question", "A or B?"),
                Script.say("The answer is forty-two.").andCall("list_dir"),
                Script.say("See above."));
        start();
        chat.say("go");
        chat.hear("A or B?");
        assertThat(chat.saying("B deletes them")).hasSize(1);
        chat.say("A");
        assertThat(chat.hear("See above.").text()).contains("forty-two").doesNotContain("B deletes them");
    }
}
