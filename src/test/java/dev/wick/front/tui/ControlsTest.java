package dev.wick.front.tui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.front.tui.command.KeyMap;
import dev.wick.front.tui.term.Keys;
import dev.wick.front.tui.term.Terminal;
import dev.wick.front.tui.term.Themes;
import dev.wick.os.Environment;
import dev.wick.os.device.Receipts;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Report;
import dev.wick.protocol.Usage;
import dev.wick.testing.FakeDevice;
import dev.wick.testing.Jsons;
import dev.wick.testing.Snapshots;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControlsTest {
    private Desk desk = new Desk(80, 24);

    @AfterEach
    void close() {
        desk.close();
    }

    private static KeyMap keys(String json) throws ConfigException {
        return KeyMap.of(new Settings(Json.object("keys", Jsons.json(json)), List.of()));
    }

    private void reopen(KeyMap keys, Map<String, String> variables) {
        desk.close();
        desk = new Desk(80, 120, keys, variables);
    }

    @ParameterizedTest
    @CsvSource({
        "/model big please,was not changed",
        "/think hard,There is no effort",
        "/btw,Write the question",
        "/run,Write a command",
        "/permissions add x,Write /permissions",
        "/permissions remove,Write /permissions",
        "/mcp list,Write /mcp",
        "/mcp login,Write /mcp",
        "/memory note this,Write /memory",
        "/fork all,takes nothing",
        "/clear all,There is no folder",
        "/exit now,takes nothing"
    })
    void wordsThatACommandCannotUseAreRefused(String line, String warning) {
        assertThat(desk.enter(line).screen()).contains(warning);
        assertThat(desk.commands).isEmpty();
        assertThat(desk.ui.hasQuit()).isFalse();
    }

    @Test
    void modelEffortAndSideQuestionsAreTypedOrPicked() {
        desk.reports.put(Report.Topic.MODELS, new Report.Models(List.of("a:one", "a:two words"), Phrase.NONE));
        desk.enter("/think LOW")
                .enter("/model big save")
                .enter("/model save")
                .enter("/model \"a b\"")
                .enter("/btw why?");
        desk.enter("/think").press("\033[B", "\r").enter("/model").press("\033[B", "\r");
        assertThat(desk.commands)
                .containsExactly(
                        new Command.SetEffort("low"),
                        new Command.SelectModel("big", true),
                        new Command.SelectModel("", true),
                        new Command.SelectModel("a b"),
                        new Command.AskAside("why?"),
                        new Command.SetEffort("off"),
                        new Command.SelectModel("a:two words"));
    }

    @ParameterizedTest
    @CsvSource({"40,12", "140,40"})
    void snapshots(int columns, int rows) throws IOException {

        desk.reports.put(
                Report.Topic.MODELS,
                new Report.Models(
                        List.of("ollama:qwen3:8b", "ollama:devstral", "deepseek:deepseek-flash"), Phrase.NONE));
        desk.resize(columns, rows)
                .publish(
                        new Event.ModelSelected("ollama", "", "qwen3:8b", 1000, "low", 0),
                        new Event.AsideAnswered(
                                "what does -z do?",
                                Phrase.plain("It ends each name with a **zero byte**, so that names may hold spaces."),
                                Usage.NONE));
        Snapshots.match(
                "controls-" + columns + "x" + rows,
                columns,
                desk.screen(),
                desk.enter("/model").screen(),
                desk.press("\033").pause(300).enter("/think").screen());
    }

    @Test
    void keysWorkWhileTheModelsAreFetched() throws InterruptedException {
        desk.reportsAreEndless = true;
        assertThat(desk.enter("/model").type("hi").screen()).contains("Loading", "› hi");
        desk.press("\033").pause(300);
        assertThat(desk.reportsStopped.await(30, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void theScreenShowsTheEffortAndASideAnswer() {
        desk.publish(
                new Event.ModelSelected("b", "", "m", 1000, "low", 0),
                new Event.AsideAnswered("why?", Phrase.plain("It is **safe**."), Usage.NONE));
        assertThat(desk.screen()).contains("m · ask · think low", "│ btw: why?", "│ It is safe.");
    }

    @Test
    void aKeyRunsAnyActionOrCommandAndTheHelpShowsIt() throws ConfigException {
        reopen(
                keys(
                        "{'redo': 'ctrl+v', 'zoom': 'Alt+Ctrl+O', '/undo': 'ctrl+t alt+u', 'send': 'alt+enter', 'new-line': 'enter'}"),
                Map.of());
        desk.type("ab").press("\026", "\024", "\033u", "\017", "\r");
        assertThat(desk.draft()).isEqualTo("ab\n");
        assertThat(desk.screen()).contains("Ctrl+Alt+O zoom");
        assertThat(desk.press("\033\r").commands)
                .containsExactly(new Command.Redo(), new Command.Undo(), new Command.Undo(), new Command.Say("ab\n"));
        assertThat(desk.type("?").screen())
                .containsPattern("Ctrl\\+V +/redo")
                .contains("Ctrl+T Alt+U")
                .doesNotContain("swap two");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{'reveiw': 'ctrl+v'}|Did you mean \"review\"", "{'review': 'v'}|not a key",
                        "{'review': 'cmd+v'}|not a key",
                "{'review': 'ctrl+'}|not a key", "{'review': 'ctrl+m'}|as Enter",
                        "{'review': 'ctrl+v', 'diff': 'ctrl+v'}|both",
                "{'btw': 'ctrl+v'}|needs something", "{'review': 'enter'}|no key is left"
            })
    void aWrongKeySettingIsAnError(String json, String message) {
        assertThatThrownBy(() -> keys(json)).isInstanceOf(ConfigException.class).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"1.pts,'',screen", "1.pts,/tmp/tmux,screen", "'','',screen.xterm-256color"})
    void inGnuScreenACopyGoesInShortPieces(String screen, String tmux, String term) {
        reopen(Desk.usualKeys(), Map.of("STY", screen, "TMUX", tmux, "TERM", term, "SSH_TTY", "/dev/pts/1"));
        String text = "word ".repeat(300) + "end";
        String output = desk.reply("", text).enter("/copy").output();
        List<String> pieces = Pattern.compile("\033P(.*?)\033\\\\")
                .matcher(output)
                .results()
                .map(piece -> piece.group(1))
                .toList();
        assertThat(pieces).allMatch(piece -> piece.length() < 256);
        assertThat(String.join("", pieces))
                .isEqualTo("\033]52;c;" + Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8))
                        + "\007");
        assertThat(desk.screen()).contains("through GNU screen");
    }

    @ParameterizedTest
    @CsvSource({
        "LANG,C,true",
        "LC_CTYPE,de_DE.ISO-8859-1,true",
        "WICK_LC_ALL,POSIX,true",
        "LANG,zh_CN.utf8,false",
        "LANG,'',false"
    })
    void withoutUtf8BordersAndMarksAreAscii(String variable, String locale, boolean isAscii) {
        desk.ui.terminal().fitTo(new Environment(Map.of(variable, locale)));
        String output = desk.reply("hm", "- one\n\n> two")
                .ask("bash", new Preview.Command("ls"))
                .output();
        assertThat(output.chars().allMatch(c -> c < 128)).as(output).isEqualTo(isAscii);
    }

    @Test
    void wrappingIsOffOnlyInsideAFrameThatReachesTheEdge() {
        String first = desk.ask("bash", new Preview.Command("ls")).output();
        assertThat(first.lastIndexOf("\033[?7h")).isGreaterThan(first.lastIndexOf("\033[?7l"));
        assertThat(first).contains("\033[?7l");
        desk.publish(new Event.Answered("q", Answer.of(Answer.Choice.NO)))
                .type("a")
                .output();
        assertThat(desk.type("b").output()).doesNotContain("\033[?7");
    }

    @ParameterizedTest
    @CsvSource({"ffff/ffff/ffff,light", "fd/f6/e3,light", "0000/2b2b/3636,dark", "0/0/f,dark", "//,dark"})
    void theThemeFollowsTheBackgroundHoweverTheAnswerIsSplit(String colour, String theme) throws Exception {
        for (String end : List.of("\007", "\033\\")) {
            String answers = "\033]11;rgb:" + colour + end + "\033[2;3Rx";
            for (int cut = 1; cut < answers.length(); cut++) {
                FakeDevice device = new FakeDevice();
                Themes themes = desk.ui.surroundings().themes();
                try (Terminal terminal = new Terminal(device, themes.load("dark"))) {
                    terminal.followBackground(themes, desk.scratch.environment());
                    terminal.draw(desk.frame());
                    assertThat(device.take()).contains("\033]11;?").endsWith("\033[6n");
                    Receipts.Receipt receipt = terminal.receipts().ask(0);
                    device.listener.received(answers.substring(0, cut).getBytes(StandardCharsets.UTF_8));
                    device.listener.received(answers.substring(cut).getBytes(StandardCharsets.UTF_8));
                    List<KeyStroke> keys = new ArrayList<>();
                    while (keys.isEmpty()) {
                        keys.addAll(terminal.await(Terminal.now() + 50));
                    }
                    assertThat(keys).map(Keys::text).containsExactly("x");
                    assertThat(terminal.theme().name()).isEqualTo(theme);
                    assertThat(receipt.shownAt())
                            .as("only the first request has its answer")
                            .isEqualTo(Receipts.NEVER);
                }
            }
        }
    }

    @Test
    void anAnswerThatStallsNeverBecomesText() {
        desk.press("\033]1")
                .pause(5000)
                .press("1;rgb:ff")
                .pause(5000)
                .press("/ff/ff\033")
                .pause(5000)
                .press("\\");
        assertThat(desk.type("a").draft()).isEqualTo("a");
        assertThat(desk.commands).isEmpty();
    }

    @Test
    void aServerIsSignedInToAndOutOfByName() {
        desk.enter("/mcp login far").enter("/mcp logout far");
        assertThat(desk.commands).containsExactly(new Command.SignIn("far", false), new Command.SignIn("far", true));
    }
}
