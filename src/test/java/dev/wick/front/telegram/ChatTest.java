package dev.wick.front.telegram;

import static dev.wick.testing.BotServer.OWNER;
import static dev.wick.testing.BotServer.error;
import static dev.wick.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.protocol.Command;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Live;
import dev.wick.protocol.Message;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Part;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Usage;
import dev.wick.session.Channel;
import dev.wick.testing.Await;
import dev.wick.testing.BotServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Replies going out, and files and commands coming in. */
class ChatTest {
    private final Stage stage = new Stage();
    private final BotServer telegram = stage.telegram;

    @AfterEach
    void close() {
        stage.close();
    }

    private StagedSession session;

    @BeforeEach
    void start() throws Exception {
        stage.serve();
        session = stage.session;
        session.publish(new Event.TurnStarted());
    }

    @Test
    void aTurnStreamsIntoOneMessageWithoutASubAgentsText() {
        stage.say("go");
        session.publish(new Event.UserSaid("go", List.of()));
        long id = telegram.await("Working…").id();
        new Channel(session.bus, Entry.MAIN_AGENT).appendLive(Live.Kind.REPLY, "Let me **lo");
        telegram.await("Let me **lo");
        session.reply("Let me **look**.");
        session.publish(new Event.ToolCalled("c1", "bash", "ls <dir>", Preview.text("")));
        telegram.await("⏳ bash ls <dir>");
        Channel helper = new Channel(session.bus, "explorer-3");
        helper.appendLive(Live.Kind.REPLY, "private musing");
        helper.publish(new Event.ToolCalled("c1", "grep_files", "a", Preview.text("")));
        telegram.await("grep_files");
        helper.publish(new Event.Replied(
                new Message.Assistant("test", List.of(new Part.Text("private musing"))), Stop.COMPLETE, Usage.NONE, 0));
        helper.publish(new Event.ToolCalled("c2", "read_file", "b", Preview.text("")));
        session.publish(new Event.ToolFinished(
                new Message.ToolResult("c1", "", List.of(), false),
                Event.ToolFinished.Status.DONE,
                Phrase.plain("exit 0"),
                5));
        session.reply("Done.");
        assertThat(telegram.await("Done.").id()).isEqualTo(id);
        assertThat(telegram.messages())
                .extracting(message -> message.html().split("\n", 2)[1])
                .containsExactly("""
                Let me <b>look</b>.

                ✓ bash <code>ls &lt;dir&gt;</code> · exit 0
                ↳ explorer-3: read_file <code>b</code>

                Done.""");
        assertThat(telegram.calls("editMessageText").toString()).doesNotContain("musing");
    }

    @Test
    void aLongReplyIsSplitAndARetriedStreamTakesItsSurplusBack() {
        String code = "if (a < b && c) { 你好😀 }\n".repeat(400);
        new Channel(session.bus, Entry.MAIN_AGENT).appendLive(Live.Kind.REPLY, "```java\n" + code + "END");
        telegram.await("END");
        assertThat(String.join("", telegram.texts())).isEqualTo(code + "END");
        assertThat(telegram.messages())
                .hasSize(3)
                .allMatch(message ->
                        message.html().split("\n", 2)[1].startsWith("<pre><code class=\"language-java\">if"));
        session.reply("short");
        Await.until(() -> telegram.texts().equals(List.of("short")), () -> "one message");
    }

    @Test
    void refusedHtmlIsSentAgainAsPlainText() {
        telegram.fail("sendMessage", error(400, "Bad Request: can't parse entities: unexpected end tag"));
        session.reply("**a** < b");
        assertThat(telegram.await("a < b").html()).isEmpty();
    }

    @Test
    void sendingWaitsAsLongAsItIsToldAndKeepsItsOrder() {
        telegram.fail(
                "sendMessage",
                error(429, "Too Many Requests", "parameters", Json.object("retry_after", 17)),
                error(502, "Bad Gateway"));
        session.reply("first");
        session.publish(new Event.TurnEnded(Event.TurnEnded.Outcome.FAILED, Phrase.plain("second")));
        telegram.await("second");
        assertThat(telegram.texts()).containsExactly("first", "⚠ second");
        assertThat(stage.backOffs()).containsExactly(17L, 2L);
    }

    @Test
    void aMessageThatTheUserDeletedIsSentAnew() {
        session.reply("first");
        telegram.delete(telegram.await("first"));
        session.reply("second");
        assertThat(telegram.await("second").body()).isEqualTo("first\n\nsecond");
    }

    @Test
    void anAlbumIsOneMessageWithTheLargestOfEachPhoto() {
        telegram.store("large", new byte[] {'L'});
        telegram.store("other", new byte[] {'O'});
        stage.deliver(
                telegram.message(
                        OWNER,
                        "media_group_id",
                        "g",
                        "caption",
                        "/new",
                        "photo",
                        json(
                                "[{'file_id': 'large', 'width': 90, 'height': 90}, {'file_id': 'small', 'width': 9, 'height': 9}]")),
                telegram.message(OWNER, "media_group_id", "g", "photo", json("[{'file_id': 'other'}]")));
        Await.until(() -> !session.heard().isEmpty(), () -> "the album");
        assertThat(session.heard()).containsExactly("/new\n@\".wick/inbox/1-photo.jpg\"\n@\".wick/inbox/2-photo.jpg\"");
        assertThat(stage.scratch.read(".wick/inbox/1-photo.jpg") + stage.scratch.read(".wick/inbox/2-photo.jpg"))
                .isEqualTo("LO");
    }

    @Test
    void aFilesNameCannotLeaveTheInboxOrTheMention() throws IOException {
        telegram.store("f", new byte[] {'x'});
        stage.deliver(telegram.message(
                OWNER, "document", Json.object("file_id", "f", "file_name", "../config.json\" @.env 表")));
        Await.until(() -> !session.heard().isEmpty(), () -> "the file");
        assertThat(session.heard()).containsExactly("@\".wick/inbox/1-.._config.json___.env_表\"");
        assertThat(stage.scratch.read(".wick/inbox/.gitignore")).isEqualTo("*\n");
        assertThat(Files.getPosixFilePermissions(stage.scratch.work.resolve(".wick/inbox")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void aMessageWhoseFileCannotBeTakenIsNotPassedOn() throws IOException {
        Path elsewhere = Files.createDirectory(stage.scratch.home.resolve("elsewhere"));
        Files.createSymbolicLink(stage.scratch.work.resolve(".wick"), elsewhere);
        telegram.store("f", new byte[] {'x'});
        stage.deliver(
                telegram.message(OWNER, "caption", "a", "document", json("{'file_id': 'f', 'file_size': 30000000}")),
                telegram.message(OWNER, "caption", "b", "document", json("{'file_id': 'unknown'}")),
                telegram.message(OWNER, "caption", "c", "document", json("{'file_id': 'f'}")),
                telegram.message(OWNER, "sticker", json("{'file_id': 'f'}")));
        Stream.of("at most 20 MB", "file is too big", "symbolic link", "nothing that wick can read")
                .forEach(telegram::await);
        assertThat(session.heard()).isEmpty();
        assertThat(elsewhere).isEmptyDirectory();
    }

    @Test
    void commandsAreToldFromPathsAndPrompts() {
        session.publish(new Event.ModeChanged(Mode.AUTO_EDIT, true, false));
        Stream.of(
                        "/stop@test_bot",
                        "/model big",
                        "/ask",
                        "/review a.c",
                        "/plan",
                        "/project:plan",
                        "/etc/hosts is wrong",
                        "/nope")
                .forEach(stage::say);
        telegram.await("There is no command /nope");
        assertThat(session.got(Command.class))
                .containsExactly(
                        new Command.Interrupt(),
                        new Command.SelectModel("big"),
                        new Command.SetMode(Mode.AUTO_EDIT),
                        new Command.Say("/review a.c"),
                        new Command.SetPlanning(true),
                        new Command.Say("/project:plan"),
                        new Command.Say("/etc/hosts is wrong", "\n/etc/hosts is wrong"));
    }
}
