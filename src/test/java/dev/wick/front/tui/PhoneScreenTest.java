package dev.wick.front.tui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Catalogue;
import dev.wick.base.Hunk;
import dev.wick.base.Phrase;
import dev.wick.base.UserLanguage;
import dev.wick.front.tui.command.Bindings;
import dev.wick.front.tui.setup.SetupScreen;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.testing.Previews;
import dev.wick.text.Line;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a person with one thumb and an input method meets at 40x12. */
class PhoneScreenTest {
    private static final String ESC = "\033";

    private final Desk desk = new Desk(40, 12);

    @AfterEach
    void close() {
        UserLanguage.set(Catalogue.ENGLISH);
        desk.close();
    }

    private static Command answer(Answer.Choice choice) {
        return new Command.Respond("q", Answer.of(choice).from(Answer.Source.SCREEN));
    }

    private Desk askWithRule() {
        return desk.publish(
                        new Event.TurnStarted(),
                        new Event.Asked(new Question(
                                "q",
                                Question.Kind.APPROVAL,
                                Phrase.plain("bash"),
                                Phrase.NONE,
                                Phrase.NONE,
                                new Preview.Command("touch made"),
                                List.of("Bash(touch *)"),
                                false,
                                Question.Call.NONE)))
                .pause(1000);
    }

    @Test
    void escLeavesTheWholeScreenBeforeItStopsTheTurn() {
        desk.publish(new Event.TurnStarted())
                .ask("bash", new Preview.Command("echo row\n".repeat(60)))
                .pause(1000)
                .press(ESC + "[6~");
        assertThat(desk.screen()).doesNotContain("╭").contains(desk.scratch.work.getFileName() + " deepseek-flash");
        assertThat(desk.press(ESC).pause(500).screen()).contains("╭");
        assertThat(desk.commands).isEmpty();
        assertThat(desk.press(ESC).pause(500).commands).containsExactly(new Command.Interrupt());
    }

    @Test
    void theCommandStaysInViewBesideItsRuleAndEscGoesBack() {
        assertThat(askWithRule().press("s").pause(1000).screen()).contains("Bash(touch *)", "$ touch made");
        assertThat(desk.press(ESC).pause(1000).screen()).doesNotContain("Bash(touch *)");
        assertThat(desk.pause(500).press("y").pause(500).commands).containsExactly(answer(Answer.Choice.YES));
    }

    @ParameterizedTest
    @CsvSource({"是,YES", "可以,YES", "はい,YES", "不可以,NO", "いいえ,NO", "中止,ABORT"})
    void aWordOfAnInputMethodAnswers(String word, Answer.Choice choice) {
        assertThat(askWithRule().press(word).screen()).contains("Enter sends this word");
        assertThat(desk.press("\r").commands).containsExactly(answer(choice));
        assertThat(desk.draft()).isEmpty();
    }

    @Test
    void aWordThatWasBegunBeforeTheQuestionIsAMessage() {
        desk.press("可");
        askWithRule().pause(2000).press("以", "\r");
        assertThat(desk.commands).containsExactly(new Command.Say("可以"));
    }

    @Test
    void aWordApprovesNothingWhileTabIsNeeded() {
        try (Desk behindTmux = new Desk(40, 12, Desk.usualKeys(), Map.of("TMUX", "/tmp/socket,1,0"))) {
            behindTmux.publish(new Event.Asked(new Question(
                    "q",
                    Question.Kind.APPROVAL,
                    Phrase.plain("bash"),
                    Phrase.NONE,
                    Phrase.NONE,
                    new Preview.Command("rm -r x"),
                    List.of(),
                    true,
                    Question.Call.NONE)));
            assertThat(behindTmux.pause(2000).press("是", "\r").commands).noneMatch(Command.Respond.class::isInstance);
        }
    }

    @Test
    void theLastTurnsThoughtDoesNotStandAboveANewQuestion() {
        desk.publish(new Event.TurnStarted())
                .reply("OLD-THOUGHT", "Done.")
                .publish(new Event.TurnEnded(Event.TurnEnded.Outcome.DONE, Phrase.NONE));
        assertThat(askWithRule().screen()).doesNotContain("OLD-THOUGHT");
    }

    @Test
    void anEditOfOneLineIsShownWhole() {
        List<String> lines = List.of(
                "         one()",
                "         two()",
                "         three()",
                "-        return sum(p for _, p, c in self.items)",
                "+        return sum(p * c for _, p, c in self.ROWS)",
                "         four()",
                "         five()",
                "         six()");
        assertThat(desk.ask("edit_file cart.py", Previews.edit(new Hunk(1, 7, 1, 7, lines)))
                        .screen())
                .contains("ROWS", "four()")
                .doesNotContain("more");
    }

    @Test
    void undosFilesStandAboveItsWarnings() {
        List<Preview.File> files = Stream.of("a.py", "b.py")
                .map(name ->
                        new Preview.File(Preview.Action.REMOVE, name, Phrase.NONE, 0, 0, List.of(), 0, Phrase.NONE))
                .toList();
        Preview preview = new Preview.Diff(List.of(Phrase.plain("A long warning. ".repeat(30))), files, List.of());
        assertThat(desk.ask("Undo?", preview).screen()).containsSubsequence("a.py", "b.py", "A long warning.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"en", "zh", "ja"})
    void theDialogKeepsItsBorderAndTheModesTheirColumn(String code) {
        UserLanguage.set(Catalogue.find(code).orElseThrow());
        List<Integer> columns = desk.enter("/mode")
                .screen()
                .lines()
                .map(Pattern.compile("^(. [a-z-]+ {2,})\\S")::matcher)
                .filter(Matcher::find)
                .map(row -> row.end(1))
                .toList();
        assertThat(columns).hasSize(Mode.values().length).containsOnly(columns.get(0));
        desk.press(ESC).pause(2000);
        assertThat(askWithRule().screen().lines()).anyMatch(row -> row.matches("╰.*\\[y].*\\[!].*╯"));
    }

    @Test
    void helpStartsWithTheKeysAndEachThatNeedsShiftNamesACommand() {
        assertThat(desk.resize(80, 24).press("?").screen())
                .containsSubsequence("Keys", "Enter", "Esc", "Daily commands", "/task", "/land");
        assertThat(Bindings.ALL)
                .filteredOn(binding -> binding.keys().stream().limit(2).anyMatch(key -> key.startsWith("shift+"))
                        && !binding.meaning().isEmpty())
                .isNotEmpty()
                .allMatch(binding -> binding.meaning().english().contains(" /"));
    }

    @Test
    void codeInAReplyBreaksBetweenWordsAndMarksTheRest() {
        assertThat(desk.reply("", "```python\nreturn sum(price * count for price, count in self.items)\n```")
                        .screen())
                .contains("  return sum(price * count for price,\n ↳ count in self.items)");
    }

    @Test
    void inChineseSetUpStartsWithTheMainlandServices() {
        UserLanguage.set(Catalogue.find("zh").orElseThrow());
        SetupScreen setup = new SetupScreen(desk.ui.terminal(), "keys", (entered, cancellation) -> List.of());
        assertThat(String.join(
                        "\n", setup.frame().rows().stream().map(Line::text).toList()))
                .containsSubsequence(
                        "1 DeepSeek", "2 通义千问", "3 Kimi", "4 智谱", "5 通义千问", "Coding Plan", "6 通义千问", "Token Plan");
    }
}
