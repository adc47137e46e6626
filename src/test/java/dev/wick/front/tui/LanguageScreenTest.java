package dev.wick.front.tui;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.base.UserLanguage;
import dev.wick.config.ConfigException;
import dev.wick.config.SavedFile;
import dev.wick.front.tui.pane.KeyLabels;
import dev.wick.front.tui.setup.LanguageScreen;
import dev.wick.front.tui.setup.SetupScreen;
import dev.wick.front.tui.term.Frame;
import dev.wick.front.tui.term.Keyboard;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.protocol.Report;
import dev.wick.testing.Previews;
import dev.wick.testing.Snapshots;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Wrapper;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The screen in each language, on a phone's size. */
class LanguageScreenTest {
    private static final String ESC = "\033";

    private final Desk desk = new Desk(40, 12);

    @AfterEach
    void close() {
        UserLanguage.set(Catalogue.ENGLISH);
        desk.close();
    }

    private static void use(String code) {
        UserLanguage.set(Catalogue.find(code).orElseThrow());
    }

    /** Frames are cut to the screen when they are drawn, so a snapshot must not hide a row that is too wide. */
    private static String text(Frame frame) {
        assertThat(frame.rows()).hasSizeLessThanOrEqualTo(12).allMatch(row -> row.width() <= 40);
        return frame.rows().stream()
                .map(row -> row.text().stripTrailing() + "\n")
                .collect(Collectors.joining());
    }

    private static Question dangerous(String command) {
        Phrase caution = phrase("dangerous: {0}", phrase("{0} deletes files", "rm"));
        return new Question(
                "q",
                Question.Kind.APPROVAL,
                Phrase.plain("bash"),
                caution,
                Phrase.NONE,
                new Preview.Command(command),
                List.of(),
                true,
                Question.Call.NONE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"en", "zh", "ja"})
    void snapshots(String code) throws IOException {
        use(code);
        SetupScreen setup = new SetupScreen(
                desk.ui.terminal(), "~/.config/wick/credentials.json", (address, cancellation) -> List.of());
        String backends = text(setup.frame());
        new Keyboard(desk.ui.terminal().receipts())
                .feed((code.equals("zh") ? "1" : "2").getBytes(UTF_8), 0)
                .forEach(setup::handle);
        String key = text(setup.frame());
        assertThat(key).contains("DeepSeek", "credentials.json", "Esc");

        String help = desk.press("?").screen();
        String keys = desk.press("\033[F").screen();

        Preview.Diff diff = (Preview.Diff) Previews.parsed(
                "diff", "#change src/app.py\n@@ -1,2 +1,2 @@\n def total(n):\n-    return n - 1\n+    return n\n");
        desk.reports.put(Report.Topic.REVIEW, new Report.Unreviewed(1, diff));
        String review = desk.enter("/review").screen();
        assertThat(review).contains("[y]", "[n]", "[?]");
        desk.press(ESC).pause(1000);

        String dialog = desk.publish(new Event.Asked(dangerous("rm -rf ~/projects")))
                .pause(1500)
                .screen();
        assertThat(dialog.lines()).anySatisfy(row -> assertThat(row).containsSubsequence("[y]", "[n]", "[a]", "[!]"));
        String confirming = desk.press("!").pause(1000).screen();
        Snapshots.match(code + "-40x12", 40, dialog, confirming, review, backends, key, help, keys);
    }

    @Test
    void theCommandSwitchesWhatIsOnTheScreenAlreadyAndSavesTheChoice() throws ConfigException {
        desk.publish(Event.warning(Phrase.list(List.of("one", "two"))));
        assertThat(desk.screen()).contains("one, two");

        assertThat(desk.enter("/language zh_CN").screen()).contains("one、two", "简体中文");
        assertThat(SavedFile.choices(desk.scratch.environment())
                        .read()
                        .get("language")
                        .text())
                .isEqualTo("zh");

        assertThat(desk.enter("/language").screen()).contains("1 en  English", "2 ja  日本語", "▸ 3 zh  简体中文");
        assertThat(desk.press("１").screen()).contains("one, two", "The language is now English.");
        assertThat(desk.commands).isEmpty();
    }

    @Test
    void theCommandSaysWhatWentWrong() {
        assertThat(desk.resize(100, 12).enter("/language klingon").screen())
                .contains("There is no language \"klingon\"", "ja (日本語)");
        desk.scratch.configure("{'language': 'ja'}");
        assertThat(desk.enter("/language en").screen()).contains("until you quit, because config.json");
    }

    @Test
    void theSetUpOffersEachLanguageInItsOwnName() {
        assertThat(text(new LanguageScreen(desk.ui.terminal()).frame()))
                .contains("1 en  English", "2 ja  日本語", "3 zh  简体中文", "1-3");
    }

    @Test
    void wideMarksStartCommandsAndTheirMenus() {
        desk.scratch.write("notes.txt", "");
        assertThat(desk.type("、red").screen()).contains("/redo", "/redraw");
        desk.type("o").press("\r").enter("／undo").enter("！ls -l").enter("＠notes.txt を読んで");
        assertThat(desk.commands)
                .containsExactly(
                        new Command.Redo(),
                        new Command.Undo(),
                        new Command.RunShell("ls -l"),
                        new Command.Say("@notes.txt を読んで"));
        assertThat(desk.type("？").screen()).contains("Keys");
        assertThat(desk.type("/").draft()).isEqualTo("/");
    }

    @ParameterizedTest
    @ValueSource(strings = {"、然后运行测试", "／不是命令", "！重要：不要删除", "？这是什么", "＠张三 请看"})
    void otherTextThatStartsWithAWideMarkGoesToTheModelUnchanged(String text) {
        desk.type(text).press("\r");
        assertThat(desk.commands).containsExactly(new Command.Say(text));
        assertThat(desk.ui.overlays().front()).isEmpty();
    }

    @Test
    void longWordsGiveWayButKeysNever() {
        List<KeyLabels.Label> labels = List.of(
                new KeyLabels.Label("y", "はい"), new KeyLabels.Label("n", "いいえ"), new KeyLabels.Label("a", "すべてを中止する"));
        assertThat(KeyLabels.row(KeyLabels.shortened(labels, 24), KeyLabels.Label::line)
                        .text())
                .isEqualTo("[y]はい [n]いいえ [a]");
        assertThat(KeyLabels.wrapped("? ヘルプ · @ ファイル · ! シェル", 26))
                .map(Line::text)
                .containsExactly("? ヘルプ · @ ファイル", "! シェル");
    }

    @Test
    void noRowStartsWithAClosingMark() {
        Line line = Line.of("abcdefgh」。次", Role.TEXT);
        assertThat(Wrapper.words(line, 8)).map(Line::text).containsExactly("abcdefg", "h」。次");
        assertThat(Wrapper.exact(line, 10)).map(Line::text).containsExactly("abcdefg", "h」。次");
    }
}
