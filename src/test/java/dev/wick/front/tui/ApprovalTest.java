package dev.wick.front.tui;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Phrase;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Answer.Choice;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.testing.WithOffers;
import dev.wick.text.Role;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApprovalTest {
    private static final Preview COMMAND = new Preview.Command("touch m");

    private static final Question WHICH = WithOffers.of(
            Question.of(Question.Kind.OPEN, Phrase.plain("question"), Phrase.NONE, Preview.text("Which?"))
                    .withId("q"),
            "red");

    private final Desk desk = new Desk(80, 24).ask("bash", COMMAND);

    @AfterEach
    void close() {
        desk.close();
    }

    private static Command answer(Choice choice) {
        return answer(choice, "");
    }

    private static Command answer(Choice choice, String words) {
        return new Command.Respond("q", new Answer(choice, words, Answer.Source.SCREEN));
    }

    @ParameterizedTest
    @CsvSource({"y,YES", "Y,YES", "ｙ,YES", "n,NO", "ｎ,NO", "a,ABORT"})
    void aLoneKeyShowsAtOnceAndCountsAfterSilence(String key, Choice choice) {
        desk.pause(400).press(key);
        assertThat(desk.frame().rows())
                .anyMatch(line ->
                        line.spans().stream().anyMatch(span -> span.style().role() == Role.SELECTED));
        assertThat(desk.pause(149).commands).isEmpty();
        assertThat(desk.pause(1).commands).containsExactly(answer(choice));
    }

    @Test
    void enterHastensAnAnswerButIsNoneItself() {
        assertThat(desk.pause(400).press("\r").commands).isEmpty();
        desk.press("y").arrive("\r");
        assertThat(desk.commands).containsExactly(answer(Choice.YES));
    }

    @Test
    void aKeyBeforeTheDialogCouldBeReadIsText() {
        assertThat(desk.pause(399).press("y").pause(2000).commands).isEmpty();
        assertThat(desk.draft()).isEqualTo("y");
        assertThat(desk.screen()).contains("Tab switches");
    }

    @Test
    void tabMovesTheFocusEitherWay() {
        desk.pause(400).press("\t", "y").pause(2000);
        assertThat(desk.draft()).isEqualTo("y");
        assertThat(desk.press("\t", "\r", "n").pause(200).commands).containsExactly(answer(Choice.NO));
        assertThat(desk.draft()).isEqualTo("y");
    }

    @Test
    void aKeyJustAfterTypingIsTextEvenInAnEmptyDraft() {
        assertThat(desk.pause(400).press("x", "\177", "y").pause(2000).commands).isEmpty();
    }

    @Test
    void backspaceWithdrawsAChoice() {
        assertThat(desk.pause(400).press("y", "\177").pause(2000).commands).isEmpty();
        assertThat(desk.draft()).isEmpty();
    }

    @Test
    void yesToAllAsksOnceMore() {
        assertThat(desk.pause(400).press("!").pause(200).screen()).contains("all that follows");
        assertThat(desk.pause(400)
                        .press("n")
                        .pause(200)
                        .pause(400)
                        .press("！")
                        .pause(200)
                        .pause(400)
                        .commands)
                .isEmpty();
        assertThat(desk.press("y").pause(200).commands).containsExactly(answer(Choice.ALL));
    }

    @Test
    void aRuleIsShownBeforeItIsSaved() {
        try (Desk fresh = new Desk(40, 12)) {
            fresh.publish(new Event.Asked(WithOffers.of(
                    Question.of(Question.Kind.APPROVAL, Phrase.plain("bash"), Phrase.NONE, COMMAND)
                            .withId("q"),
                    "Bash(touch *)")));
            assertThat(fresh.pause(400).screen()).contains("[!]all [r] [s]");
            assertThat(fresh.press("s").pause(200).screen()).contains("Bash(touch *)");
            assertThat(fresh.commands).isEmpty();
            assertThat(fresh.pause(400).press("y").pause(200).commands).containsExactly(answer(Choice.ALWAYS));
        }
    }

    @Test
    void anOpenQuestionTakesTheDraftAndNoKeyAnswersIt() {
        try (Desk fresh = new Desk(40, 12)) {
            fresh.publish(new Event.Asked(WHICH));
            assertThat(fresh.pause(400).screen()).contains("1 red").doesNotContain("[y]es");
            assertThat(fresh.press("y").pause(600).press("\r").commands).containsExactly(answer(Choice.YES, "y"));
        }
    }

    @Test
    void aRefusalCanCarryAReason() {
        desk.pause(400).press("r").pause(600).type("y not").press("\r");
        assertThat(desk.commands).containsExactly(answer(Choice.NO, "y not"));
    }

    @Test
    void aMessageIsNoAnswerToAQuestionThatOpenedAsItWasSent() {
        try (Desk fresh = new Desk(40, 12)) {
            fresh.type("go on").publish(new Event.Asked(WHICH)).press("\r");
            assertThat(fresh.commands).containsExactly(new Command.Say("go on"));
        }
    }

    @Test
    void afterAnAnswerFromElsewhereTheNextDialogNeedsTab() {
        desk.pause(400).publish(new Event.Answered("q", Answer.of(Choice.YES))).ask("bash", COMMAND);
        assertThat(desk.pause(5000).screen()).contains("Press Tab to answer");
        assertThat(desk.press("y", "\177").pause(5000).press("y").pause(2000).commands)
                .isEmpty();
        assertThat(desk.draft()).isEqualTo("y");
        assertThat(desk.press("\t", "n").pause(200).commands).containsExactly(answer(Choice.NO));
        desk.publish(new Event.Answered("q", Answer.of(Choice.NO))).ask("bash", COMMAND);
        assertThat(desk.screen()).doesNotContain("elsewhere");
    }

    @Test
    void aChoiceWhoseQuestionClosesBecomesText() {
        desk.pause(400).press("y").publish(new Event.Answered("q", Answer.of(Choice.NO)));
        assertThat(desk.pause(2000).commands).isEmpty();
        assertThat(desk.draft()).isEqualTo("y");
    }

    @Test
    void stoppingTheTurnHereIsNoAnswerFromElsewhere() {
        desk.pause(400).press("\033").pause(300);
        desk.publish(new Event.Answered("q", Answer.of(Choice.ABORT))).ask("bash", COMMAND);
        assertThat(desk.pause(400).press("y").pause(200).commands)
                .containsExactly(new Command.Interrupt(), answer(Choice.YES));
    }

    @Test
    void theReadingTimeStartsWhenTheTerminalAnswers() {
        desk.pause(3000).arrive("\033[23;4R");
        assertThat(desk.pause(399).press("y").pause(2000).commands).isEmpty();
        assertThat(desk.draft()).isEqualTo("y");
    }

    @Test
    void aLostAnswerIsAskedForAgainAtTheNextKey() {
        desk.arrive("\033[23;4R");
        desk.pause(400).press("n").pause(200);
        desk.publish(new Event.Answered("q", Answer.of(Choice.NO))).ask("bash", COMMAND);
        desk.device.written.setLength(0);
        desk.pause(5000).press("\033[C");
        assertThat(desk.device.written.toString()).isEqualTo("\033[6n");
        desk.arrive("\033[23;4R");
        assertThat(desk.pause(400).press("y").pause(200).commands).endsWith(answer(Choice.YES));
    }

    @Property(seed = "1", tries = 300)
    void noProsePasteOrBurstAnswers(@ForAll long seed) {
        Random random = new Random(seed);
        String prose = random.ints(2 + random.nextInt(12), 0, 9)
                .mapToObj(i -> "yna!rｙ 好e".substring(i, i + 1))
                .collect(joining());
        try (Desk fresh = new Desk(80, 24)) {
            List<String> reads = switch (random.nextInt(4)) {
                case 0 -> List.of("\033[200~" + prose.charAt(0) + (random.nextBoolean() ? "\r" : "") + "\033[201~");
                case 1 -> List.of(prose.charAt(0) + "\r", "\t" + prose);
                case 2 -> List.of(prose);
                default -> List.of(prose.split(""));
            };
            int opensAt = random.nextInt(reads.size());
            for (int i = 0; i < reads.size(); i++) {
                if (i == opensAt) {
                    fresh.ask("bash", COMMAND).pause(i == 0 ? random.nextInt(2000) : 0);
                }
                fresh.arrive(reads.get(i));
                fresh.pause(random.nextInt(340));
            }
            assertThat(fresh.pause(2000).commands).isEmpty();
            assertThat(fresh.draft())
                    .isEqualTo(String.join("", reads)
                            .replaceAll("\033\\[20[01]~", "")
                            .replace('\r', '\n'));
        }
    }

    private static Desk editingARule() {
        Desk fresh = new Desk(40, 12);
        fresh.type("draft")
                .publish(new Event.Asked(WithOffers.of(
                        Question.of(Question.Kind.APPROVAL, Phrase.plain("bash"), Phrase.NONE, COMMAND)
                                .withId("q"),
                        "Bash(touch *)")));
        return fresh.pause(400)
                .press("\t", "s")
                .pause(200)
                .pause(400)
                .press("e")
                .pause(200);
    }

    @Test
    void anEditedRuleIsShownAndConfirmedLikeTheOfferedOne() {
        try (Desk fresh = editingARule()) {
            assertThat(fresh.screen()).contains("rule Bash(touch *)", "Enter shows it");
            fresh.pause(2000).press("\177", "\177", "y").pause(2000).type("*)").press("\r");
            assertThat(fresh.screen()).contains("Bash(touch y*)", "[y]es, save [e]dit [n]o [a]bort");
            assertThat(fresh.press("\r").pause(2000).commands).isEmpty();
            assertThat(fresh.press("y").pause(200).commands).containsExactly(answer(Choice.ALWAYS, "Bash(touch y*)"));
            assertThat(fresh.draft()).isEqualTo("draft");
        }
    }

    @Test
    void aKeyRightAfterTheEditConfirmsNothing() {
        try (Desk fresh = editingARule()) {
            assertThat(fresh.press("\r", "y").pause(2000).commands).isEmpty();
        }
    }

    @Test
    void theDraftComesBackIfTheQuestionClosesDuringTheEdit() {
        try (Desk fresh = editingARule()) {
            assertThat(fresh.publish(new Event.Answered("q", Answer.of(Choice.NO)))
                            .draft())
                    .isEqualTo("draft");
        }
    }

    @Test
    void onlyALoneKeyAtAPlanThatCouldBeReadAllowsEdits() {
        assertThat(desk.pause(400).press("e").pause(2000).commands).isEmpty();
        try (Desk fresh = new Desk(40, 12)) {
            fresh.publish(new Event.Asked(
                    Question.of(Question.Kind.PROPOSAL, Phrase.plain("Accept the plan?"), Phrase.NONE, Preview.text(""))
                            .withId("q")));
            assertThat(fresh.screen()).contains("[y]es [n]o [a]bort [e]dits allowed");
            assertThat(fresh.press("e")
                            .pause(2000)
                            .press("\177")
                            .pause(2000)
                            .type("ex")
                            .pause(2000)
                            .commands)
                    .isEmpty();
            assertThat(fresh.press("\177", "\177").pause(2000).press("e").pause(200).commands)
                    .containsExactly(answer(Choice.WITH_EDITS));
        }
    }

    @Test
    void shiftTabGoesThroughAskAcceptEditsAndPlanMode() {
        desk.press("\033[Z").publish(new Event.ModeChanged(Mode.ACCEPT_EDITS, false, false));
        desk.press("\033[Z").publish(new Event.ModeChanged(Mode.ASK, false, true));
        desk.press("\033[Z").publish(new Event.ModeChanged(Mode.YOLO, false, false));
        Command ask = new Command.SetMode(Mode.ASK);
        assertThat(desk.press("\033[Z").commands)
                .containsExactly(
                        new Command.SetMode(Mode.ACCEPT_EDITS),
                        new Command.SetPlanning(true),
                        ask,
                        ask,
                        new Command.SetPlanning(false),
                        ask);
    }

    @ParameterizedTest
    @CsvSource({
        "TMUX,true,60000,false",
        "STY,true,60000,false",
        "TMUX,false,1000,false",
        "TMUX,false,6000,true",
        "TERM,true,1000,true"
    })
    void behindAMultiplexerADangerousOrQuickQuestionNeedsTab(
            String variable, boolean dangerous, long pause, boolean counts) {
        try (Desk behind = new Desk(80, 24, Desk.usualKeys(), Map.of(variable, "screen"))) {
            behind.ask("first", "bash", COMMAND).pause(400).press("y").pause(200);
            behind.publish(new Event.Answered("first", ((Command.Respond) behind.commands.remove(0)).answer()));
            behind.publish(new Event.Asked(new Question(
                    "q",
                    Question.Kind.APPROVAL,
                    Phrase.plain("bash"),
                    Phrase.NONE,
                    Phrase.NONE,
                    COMMAND,
                    List.of(),
                    dangerous,
                    Question.Call.NONE)));
            assertThat(behind.pause(pause).screen().contains("Behind tmux")).isEqualTo(!counts);
            assertThat(behind.press("y").pause(500).commands).hasSize(counts ? 1 : 0);
            if (!counts) {
                assertThat(behind.press("\t", "y").pause(500).commands).containsExactly(answer(Choice.YES));
            }
        }
    }
}
