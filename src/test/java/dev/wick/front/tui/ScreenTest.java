package dev.wick.front.tui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.front.common.SlashCommands;
import dev.wick.front.tui.command.Bindings;
import dev.wick.front.tui.term.Frame;
import dev.wick.front.tui.term.Terminal;
import dev.wick.protocol.Command;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.Live;
import dev.wick.protocol.Message;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Part;
import dev.wick.protocol.Preview;
import dev.wick.session.Channel;
import dev.wick.testing.Previews;
import dev.wick.testing.Snapshots;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScreenTest {
    private static final String UP = "\033[A";
    private static final String PAGE_UP = "\033[5~";
    private static final String PAGE_DOWN = "\033[6~";

    private final Desk desk = new Desk(52, 24);

    @AfterEach
    void close() {
        desk.close();
    }

    private void tool(String name, String subject, Status status, String brief, String output) {
        desk.reply(
                "",
                "",
                new Part.Call(subject, name, Json.object("subject", subject).toString(), Json.ABSENT));
        desk.publish(
                new Event.ToolCalled(
                        subject,
                        name,
                        subject,
                        name.equals("bash") ? new Preview.Command(subject) : Preview.text(subject)),
                new Event.ToolStarted(subject, Phrase.plain("you"), false, false),
                new Event.ToolFinished(
                        new Message.ToolResult(subject, output, List.of(), false),
                        status,
                        Phrase.plain(brief),
                        1234,
                        List.of(),
                        "[exit status 1]"));
    }

    private void task() {
        desk.publish(new Event.TurnStarted(), new Event.UserSaid("修复失败的测试 fix the failing test", List.of()));
        tool("read_file", "src/解析器.java", Status.DONE, "120 lines", "...");
        tool(
                "bash",
                "mvn test",
                Status.FAILED,
                "exit 1",
                "10%\r100%\n\033[31mexpected 3 tokens\033[m\n[exit status 1]");
        desk.reply(
                "The loop ends one early, so the last token is never read.",
                "The parser drops the **last token**:\n\n- `i < n - 1` stops early 🚀\n- 循环提前结束了\n");
    }

    private void question() {
        desk.ask(
                        "edit_file src/解析器.java",
                        Previews.parsed(
                                "diff",
                                "@@ -41,3 +41,3 @@\n // 読み込み ✅\n-while (i < n - 1) {\n+while (i < n) {\n   next();\n"))
                .pause(500);
    }

    @ParameterizedTest
    @CsvSource({"40,12", "52,24", "80,24", "100,8", "140,40"})
    void snapshots(int columns, int rows) throws IOException {
        desk.resize(columns, rows);
        task();
        String working = desk.screen();
        question();
        Snapshots.match(columns + "x" + rows, columns, working, desk.screen());
    }

    @Test
    void everySizeGivesAWholeFrameAndKeepsDraftAndDialog() {
        task();
        desk.publish(new Event.QueueChanged(List.of("queued"), List.of())).press("my 草稿\rsecond line");
        question();
        for (int zoom = 0; zoom < 4; zoom++, desk.press("\017")) {
            for (int columns : List.of(1, 2, 3, 5, 9, 18, 33, 40, 59, 60, 119, 120, 300)) {
                for (int rows : List.of(1, 2, 3, 4, 5, 8, 12, 16, 20, 70)) {
                    Frame frame = desk.resize(columns, rows).frame();
                    assertThat(frame.rows()).hasSize(rows).allMatch(line -> line.width() <= columns);
                    assertThat(frame.caretRow()).isBetween(0, rows - 1);
                    if (columns >= 40 && rows >= 2) {
                        assertThat(desk.screen()).contains("[y]es [n]o [a]bort [!]all", "second line");
                    }
                }
            }
        }
    }

    @Test
    void aLongCommandScrollsCountsItsHiddenLinesAndShowsEscapes() {
        desk.resize(40, 12).ask("bash", new Preview.Command("echo \033[2K\u202E\n" + "true\n".repeat(30) + "THE END"));
        assertThat(desk.screen()).contains("echo \\x1b[2K\\u{202e}", "↓24 more").doesNotContain("THE END");
        assertThat(desk.press(PAGE_DOWN, PAGE_DOWN, PAGE_DOWN, PAGE_DOWN).screen())
                .contains("THE END", "↑24 more", "[y]es");
    }

    @Test
    void scrolledUpTheViewStaysPutCountsNewLinesAndSurvivesAResize() {
        String text = IntStream.range(0, 200)
                .mapToObj(i -> "- row" + i + " has enough words to wrap when narrow\n")
                .collect(joining());
        new Channel(desk.bus, Entry.MAIN_AGENT).appendLive(Live.Kind.REPLY, text);
        String top = desk.publish()
                .press(PAGE_UP, PAGE_UP)
                .screen()
                .lines()
                .findFirst()
                .orElseThrow();
        new Channel(desk.bus, Entry.MAIN_AGENT).appendLive(Live.Kind.REPLY, "- more\n".repeat(7));
        assertThat(desk.screen()).startsWith(top).contains("↓ 7 new lines");
        assertThat(desk.reply("", text + "- more\n".repeat(7)).resize(24, 12).screen())
                .startsWith(top.substring(0, 10));
        assertThat(desk.resize(2, 2).resize(52, 24).screen()).startsWith(top);
        assertThat(desk.press(PAGE_DOWN, PAGE_DOWN, PAGE_DOWN).screen())
                .contains("more\n─")
                .doesNotContain("new lines");
    }

    @Test
    void searchFindsTextAcrossLineBreaksNewestFirst() {
        desk.resize(20, 10)
                .reply("", "一二三四五六七八九十百千万 old")
                .reply("", "filler\n".repeat(30))
                .reply("", "十百千 new\n" + "filler\n".repeat(30));
        assertThat(desk.enter("/find 十百千").screen()).contains("new");
        assertThat(desk.press("\r").screen()).contains("old");
    }

    @Test
    void theTodoListShowsTheItemInHandOnAPhoneAndAllWithRoom() {
        desk.publish(
                new Event.ToolCalled("t", "todo", "", Previews.parsed("checklist", "[x] read\n[>] fix\n[ ] test")));
        assertThat(desk.screen()).containsPattern("▸ fix +todo 1/3").doesNotContain("○ test");
        assertThat(desk.resize(100, 30).screen()).containsSubsequence("✓ read", "▸ fix", "○ test");
    }

    @Test
    void rewindPicksAMessageAndAScopeAndClearsWhatFollowed() {
        desk.publish(new Event.UserSaid("first", List.of()), new Event.UserSaid("second", List.of()))
                .reply("", "ANSWER");
        assertThat(desk.enter("/rewind").press("\r", "\033[B", "\r").commands)
                .containsExactly(new Command.Rewind(3, true, false));
        assertThat(desk.publish(new Event.Rewound(3)).screen())
                .contains("first")
                .doesNotContain("second", "ANSWER");
    }

    @Test
    void aNotificationReachesTheTerminalAsTextOnly() {
        assertThat(desk.publish(new Event.Relayed(Event.Relayed.Action.NOTIFY, "done\007\033]52;c;x"))
                        .output())
                .contains("\033]9;wick: done]52;c;x\033\\");
    }

    @Test
    void aCommandThatGoesOnInTheBackgroundHasNoTick() {
        desk.publish(
                new Event.TurnStarted(),
                new Event.ToolCalled("c", "bash", "pytest", new Preview.Command("pytest")),
                new Event.ToolFinished(
                        new Message.ToolResult("c", "bg1: running", List.of(), false),
                        Event.ToolFinished.Status.DONE,
                        Event.ToolFinished.RUNNING,
                        1000));
        assertThat(desk.screen()).contains("· pytest").doesNotContain("✓");
    }

    @Test
    void aFailedAttemptLeavesTheScreen() {
        desk.publish(new Event.TurnStarted());
        new Channel(desk.bus, Entry.MAIN_AGENT).appendLive(Live.Kind.REPLY, "HALF");
        new Channel(desk.bus, Entry.MAIN_AGENT).appendLive(Live.Kind.THINKING, "MUSING");
        assertThat(desk.screen()).contains("HALF", "MUSING");
        new Channel(desk.bus, Entry.MAIN_AGENT).clearLive();
        assertThat(desk.publish(Event.warning(Phrase.plain("Retry 1 of 5"))).screen())
                .contains("Retry 1")
                .doesNotContain("HALF", "MUSING");
    }

    @Test
    void zoomOpensACallAndEarlierThinking() {
        task();
        desk.reply("a later thought", "");
        assertThat(desk.press("\017", "\r").screen())
                .contains("$ mvn test", "100%\nexpected 3 tokens", "subject: mvn test")
                .doesNotContain("10%\n");
        assertThat(desk.enter("/thinking").screen()).contains("The loop ends one early", "a later thought");
        assertThat(desk.press("\033").pause(300).screen()).contains("fix the failing test");
        assertThat(desk.commands).isEmpty();
        assertThat(desk.press("\033").pause(300).commands).containsExactly(new Command.Interrupt());
    }

    @Test
    void onAPhoneASwipeScrollsInsteadOfRecalling() {
        desk.enter("earlier").reply("", "line\n".repeat(50));
        assertThat(desk.press(UP).screen()).contains("more below");
        assertThat(desk.draft()).isEmpty();
    }

    @Test
    void copySendsTheSourceOrOneBlockWithinThePhonesLimit() {
        desk.reply("", "**a**\n```\none\n```\n```\n二\n```").enter("/copy 2");
        assertThat(desk.output())
                .contains("\033]52;c;" + Base64.getEncoder().encodeToString("二\n".getBytes(UTF_8)) + "\007");
        assertThat(desk.enter("/copy 3").screen()).contains("from 1 to 2");
        assertThat(desk.reply("", "x ".repeat(3100)).enter("/copy").output()).doesNotContain("\033]52");
        assertThat(desk.screen()).contains("/export");
    }

    @Test
    void inTermuxALongCopyGoesThroughItsProgram() {
        desk.scratch.variables.put("TERMUX_VERSION", "0.118");
        desk.scratch.program("termux-clipboard-set", "cat >\"$HOME/copied\"");
        desk.reply("", "长".repeat(3000)).enter("/copy");
        assertThat(desk.scratch.read("../copied")).isEqualTo("长".repeat(3000));
    }

    @Test
    void exportWritesMarkdownAndNeverOverwrites() {
        desk.publish(new Event.UserSaid("hi", List.of())).reply("hm", "**there**");
        tool("bash", "cat x", Status.DONE, "", "```");
        desk.enter("/export out.md").enter("/export out.md");
        assertThat(desk.scratch.read("out.md"))
                .isEqualTo(
                        "# wick session id\n\n## You\n\nhi\n\n## wick\n\n> hm\n\n**there**\n\n## wick\n\n**bash**\n\n```\ncat x\n```\n\n````\n```\n````\n");
        assertThat(desk.screen()).contains("exists already");
    }

    @Test
    void helpListsEveryCommandAndKey() {
        String help = desk.resize(120, 120).press("?").screen();
        SlashCommands.in(SlashCommands.Place.SCREEN)
                .forEach(slash -> assertThat(help)
                        .contains("/" + slash.name(), slash.meaning().english()));
        Bindings.ALL.forEach(
                binding -> assertThat(help).contains(binding.meaning().english()));
        assertThat(help).contains("/review");
    }

    @Test
    void aThemeIsPreviewedThenKeptOrNot() {
        assertThat(desk.enter("/theme").press("\033[B").ui.terminal().theme().name())
                .isEqualTo("light");
        assertThat(desk.press("\033").pause(300).ui.terminal().theme().name()).isEqualTo("dark");
        assertThat(desk.enter("/theme")
                        .press("\033[B", "\r")
                        .ui
                        .terminal()
                        .theme()
                        .name())
                .isEqualTo("light");
        assertThat(desk.scratch.read("../.config/wick/choices.json")).contains("light");
    }

    @Test
    void theBellAndTitleTellOfAQuestionAndIdleIsSilent() {
        assertThat(desk.output()).contains("]2;wick: ready").doesNotContain("\007", "?1000h");
        assertThat(desk.output()).isEmpty();
        assertThat(desk.ui.deadline(Terminal.now())).isEqualTo(Long.MAX_VALUE);
        question();
        int writes = desk.device.writes;
        assertThat(desk.output()).contains("\007", "]2;wick: waiting for you");
        assertThat(desk.device.writes).isEqualTo(writes + 1);
    }

    @Test
    void yesToAllShowsEvenBesideALongModelIdAndShiftTabEndsIt() {
        desk.resize(40, 12)
                .publish(
                        new Event.ModelSelected("b", "", "vendor/a-very-long-model-id-with-a-date-20261225", 1),
                        new Event.ModeChanged(Mode.AUTO_EDIT, true, false));
        assertThat(desk.screen()).endsWith("… · yes-to-all\n");
        assertThat(desk.press("\033[Z").commands).containsExactly(new Command.SetMode(Mode.AUTO_EDIT));
    }

    @Test
    void anExportIsPrivateAndHoldsNoEscapeOrLiveMarkup() throws IOException {
        desk.reply("", "\033]52;c;AAAA\007![x](http://example.com/?secret)").enter("/export out.md");
        assertThat(desk.scratch.read("out.md"))
                .doesNotContain("\033")
                .containsPattern("```markdown\n.*example.com.*\n```");
        assertThat(Files.getPosixFilePermissions(desk.scratch.work.resolve("out.md")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
}
