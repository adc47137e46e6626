package dev.wick.front.tui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.front.tui.edit.InputHistory;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Secrets;
import dev.wick.testing.Await;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EditorTest {
    private final Desk desk = new Desk(80, 24);

    @AfterEach
    void close() {
        desk.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a👨‍👩‍👧e\u0301🇯🇵|BS BS BS|a",
                "a𠮷b|^B ^B ^D|ab",
                "one two|^A M-f ^K|one",
                "one two/three|^W|'one '",
                "one two/three|M-BS|one two/",
                "one two|M-b ^U ^E ^Y|'twoone '",
                "ab|^T|ba",
                "one two|^A M-d|' two'",
                "keep me|^C ^Y|keep me"
            })
    void readlineKeysEditByGrapheme(String text, String keys, String expected) {
        desk.press(text);
        for (String key : keys.split(" ")) {
            desk.press(
                    key.startsWith("^")
                            ? Character.toString(key.charAt(1) - '@')
                            : key.replace("M-", "\033").replace("BS", "\177"));
        }
        assertThat(desk.draft()).isEqualTo(expected);
    }

    @Test
    void threeWaysToANewLineAndTheCursorSitsAtTheCaret() {
        desk.press("a", "\n", "b", "\033\r", "c\\", "\r", "漢字", "\033[D");
        assertThat(List.of(desk.frame().caretColumn(), desk.frame().caretRow())).containsExactly(5, 22);
        assertThat(desk.press("\033[A", "x", "\r").commands).containsExactly(new Command.Say("a\nb\ncx\n漢字"));
    }

    @Test
    void aLongPasteIsFoldedDeletedAsOneAndSentWhole() {
        String paste = "/quit\n" + "\tline\n".repeat(20);
        assertThat(desk.press(paste, "x").screen()).contains("› [21 lines]x");
        assertThat(desk.press("\177", "\177").draft()).isEmpty();
        assertThat(desk.enter(paste).commands).containsExactly(new Command.Say(paste, "\n" + paste));
    }

    @Test
    void onlyAOneLineDraftIsACommand() {
        desk.enter("!ls -l")
                .enter("!ls\n")
                .enter("/etc/hosts is odd")
                .enter("/tidy a b")
                .enter("/model b:two");
        assertThat(desk.commands)
                .containsExactly(
                        new Command.RunShell("ls -l"),
                        new Command.Say("!ls\n"),
                        new Command.Say("/etc/hosts is odd"),
                        new Command.Say("/tidy a b"),
                        new Command.SelectModel("b:two"));
    }

    @Test
    void aMistypedOrAmbiguousCommandDoesNotRun() {
        assertThat(desk.enter("/qiut").screen()).contains("Did you mean \"/quit\"", "› /qiut");
        assertThat(desk.press("\025").enter("/c").commands).isEmpty();
        assertThat(desk.press("\025").enter("/qu").ui.hasQuit()).isTrue();
    }

    @Test
    void pathsCompleteFuzzily() {
        Stream.of("src/main/Parser.java", "docs/my notes.md", "node_modules/parser.js")
                .forEach(name -> desk.scratch.write(name, ""));
        desk.scratch.write(".gitignore", "node_modules\n");
        desk.type("看@prsr");
        Await.until(() -> desk.screen().contains("@src/main/Parser.java"), desk::screen);
        assertThat(desk.screen()).doesNotContain("node_modules");
        assertThat(desk.press("\t").type("@notes").press("\r").draft())
                .isEqualTo("看@src/main/Parser.java @\"docs/my notes.md\" ");
    }

    @Test
    void historyIsKeptAcrossRunsAndSearchedWithoutLosingTheDraft() {
        desk.enter("first\rmessage").enter("第二").press("unsent");
        assertThat(new InputHistory(desk.scratch.environment().stateFolder().resolve("history.jsonl"), Secrets.NONE)
                        .entries())
                .containsExactly("first\nmessage", "第二");
        assertThat(desk.press("\033[A").draft()).isEqualTo("第二");
        assertThat(desk.press("\033[B").draft()).isEqualTo("unsent");
        assertThat(desk.press("\022").type("FIR").draft()).isEqualTo("first\nmessage");
        assertThat(desk.press("\007").draft()).isEqualTo("unsent");
    }

    @Test
    void queuedMessagesShowAndComeBackToTheDraft() {
        assertThat(desk.publish(new Event.QueueChanged(List.of("also lint"), List.of()))
                        .screen())
                .contains("queued also lint");
        assertThat(desk.press("\033[A").commands).containsExactly(new Command.TakeBack());
        assertThat(desk.publish(new Event.QueueChanged(List.of(), List.of("also lint")))
                        .draft())
                .isEqualTo("also lint");
    }

    @Test
    void ctrlCTwiceQuitsButNotWithAKeyBetween() {
        assertThat(desk.press("\003", "a", "\003").ui.hasQuit()).isFalse();
        assertThat(desk.press("\003").ui.hasQuit()).isTrue();
    }

    @Test
    void aPastePastTheLimitIsLeftOut() {
        assertThat(desk.press("keep", "\033[200~" + "x".repeat(4_000_000) + "\033[201~")
                        .draft())
                .isEqualTo("keep");
        assertThat(desk.screen()).contains("4 million");
    }
}
