package dev.wick.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Answer.Choice;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Question;
import dev.wick.protocol.Report;
import dev.wick.testing.Await;
import dev.wick.testing.Script;
import dev.wick.text.ReportText;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The questions that are not plain approvals. */
class DecisionsTest {
    private final Rig rig = new Rig();

    @AfterEach
    void close() {
        rig.close();
    }

    private String endOf(Command command) throws InterruptedException {
        rig.agent.send(command);
        return rig.next(Event.TurnEnded.class).message().english();
    }

    @Test
    void aRememberedRuleOutlivesTheSessionShowsInTheAuditAndCanBeRemoved() throws Exception {
        rig.server.then(
                Script.bash("touch a"),
                Script.say("ok"),
                Script.bash("touch b"),
                Script.say("ok"),
                Script.bash("touch c"));
        rig.start("deepseek", Mode.ASK).send(new Command.Say("go"));
        rig.answer(Choice.ALWAYS);
        rig.next(Event.TurnEnded.class);
        rig.agent.close();
        rig.start("deepseek", Mode.ASK);
        endOf(new Command.Say("again"));
        assertThat(ReportText.of(rig.agent.report(Report.Topic.AUDIT, new Cancellation()), Catalogue.ENGLISH))
                .containsSubsequence("touch a\n  approved by: you", "touch b\n  approved by: rule Bash(touch *)");
        assertThat(ReportText.of(rig.agent.report(Report.Topic.PERMISSIONS, new Cancellation()), Catalogue.ENGLISH))
                .contains("1  allow  Bash(touch *)");
        Stream.of(new Command.RemoveRule("1"), new Command.Say("more")).forEach(rig.agent::send);
        assertThat(rig.next(Event.Asked.class).question().offers()).containsExactly("Bash(touch *)");
    }

    @Test
    void aPlanIsRevisedInWordsAndAcceptedWithAKey() throws Exception {
        rig.server.then(
                Script.bash("touch early"),
                Script.say("plan A"),
                Script.say("plan B"),
                Script.bash("touch late"),
                Script.say("done"));
        rig.start("deepseek", Mode.YOLO).send(new Command.SetPlanning(true));
        rig.agent.send(new Command.Say("go"));
        rig.scratch.write("../project/notes.md", "ATTACHED");
        rig.answerInWords("yes, but smaller, as in @notes.md");
        rig.answer(Choice.YES);
        rig.next(Event.TurnEnded.class);
        assertThat(rig.scratch.work.toFile().list()).containsExactlyInAnyOrder("late", "notes.md");
        assertThat(rig.server.last().toString())
                .containsSubsequence(
                        "Plan mode is on", "plan A", "smaller", "ATTACHED", "plan B", "Carry out", "Plan mode is off");
    }

    @Test
    void anOpenQuestionTakesANumberOrWordsButAMessageAnswersNothing() throws Exception {
        Script question = Script.call("ask_user", "question", "Which?", "options", List.of("red", "teal"));
        rig.server.then(
                question.andCall("ask_user", "question", "Why?").andCall("bash", "command", "touch m"),
                Script.say("ok"));
        rig.start("deepseek", Mode.ASK).send(new Command.Say("go"));
        rig.answerInWords("２");
        String why = rig.next(Event.Asked.class).question().id();
        rig.agent.send(new Command.Say("yes"));
        rig.agent.send(new Command.Respond(why, new Answer(Choice.YES, "because")));
        rig.next(Event.QueueChanged.class);
        rig.next(Event.Asked.class);
        rig.agent.send(new Command.Say("yes"));
        assertThat(rig.next(Event.QueueChanged.class).waiting()).containsExactly("yes", "yes");
        assertThat(rig.agent.feed().read(0).entries().toString()).contains("answered: teal", "answered: because");
        assertThat(rig.scratch.has("m")).isFalse();
    }

    @Test
    void aCallIsJudgedWhenItsTurnComes() throws Exception {
        CountDownLatch modeHasChanged = new CountDownLatch(1);
        rig.server.forTask(
                "look", () -> Await.until(() -> modeHasChanged.getCount() == 0, () -> "the mode"), Script.say("seen"));
        rig.server.then(
                Script.call("spawn_sub_agent", "role", "explorer", "task", "look")
                        .andCall("write_file", "path", "m", "content", "x"),
                Script.say("ok"));
        rig.start("deepseek", Mode.YOLO).send(new Command.Say("go"));
        rig.next(Event.AgentStarted.class);
        rig.agent.send(new Command.SetMode(Mode.ASK));
        modeHasChanged.countDown();
        assertThat(rig.next(Event.Asked.class).question().title().english()).isEqualTo("write_file m");
        assertThat(rig.scratch.has("m")).isFalse();
    }

    @Test
    void planModeStopsACallWhoseQuestionWasAlreadyOpen() throws Exception {
        rig.server.then(Script.bash("touch m"), Script.say("ok"));
        rig.start("deepseek", Mode.ASK).send(new Command.Say("go"));
        String id = rig.next(Event.Asked.class).question().id();
        rig.agent.send(new Command.SetPlanning(true));
        rig.agent.send(new Command.Respond(id, new Answer(Choice.YES, "", Answer.Source.TELEGRAM)));
        assertThat(rig.next(Event.ToolFinished.class).result().text()).contains("Plan mode is on");
        assertThat(rig.scratch.has("m")).isFalse();
        assertThat(ReportText.of(rig.agent.report(Report.Topic.AUDIT, new Cancellation()), Catalogue.ENGLISH))
                .contains("did not run: denied\n  answer: yes, from Telegram");
    }

    @Test
    void undoAsksEvenUnderYoloAndTheModelIsTold() throws Exception {
        rig.server.then(Script.bash("touch m"), Script.say("ok"), Script.say("ok"));
        rig.start("deepseek", Mode.YOLO);
        endOf(new Command.Say("go"));
        for (Choice choice : List.of(Choice.NO, Choice.YES)) {
            rig.agent.send(new Command.Undo());
            rig.answer(choice);
            rig.next(Event.TurnEnded.class);
            assertThat(rig.scratch.has("m")).isEqualTo(choice == Choice.NO);
        }
        assertThat(endOf(new Command.Undo())).contains("no file");
        endOf(new Command.Say("next"));
        assertThat(rig.server.last().toString()).contains("Undid the changes to m");
    }

    @Test
    void rewindingGoesBackThroughACompactionAndHoldsAfterResuming() throws Exception {
        rig.server.then(
                Script.say("FIRST").thinking("early"),
                Script.bash("touch m"),
                Script.say("SECOND"),
                Script.say("SUMMARY"),
                Script.say("ok"));
        rig.start("anthropic", Mode.YOLO);
        endOf(new Command.Say("one"));
        endOf(new Command.Say("two"));
        endOf(new Command.Compact(""));
        long second = rig.agent.feed().read(0).entries().stream()
                .filter(entry -> entry.event().equals(new Event.UserSaid("two", List.of())))
                .findFirst()
                .orElseThrow()
                .seq();
        rig.agent.send(new Command.Rewind(second, true, true));
        rig.answer(Choice.YES);
        assertThat(rig.next(Event.QueueChanged.class).returned()).containsExactly("two");
        rig.agent.close();
        rig.start("anthropic", Mode.YOLO);
        endOf(new Command.Say("three"));
        assertThat(rig.server.last().get("messages").toString())
                .contains("FIRST", "signed:early")
                .doesNotContain("two", "SECOND", "SUMMARY");
        assertThat(rig.scratch.has("m")).isFalse();
    }

    @Test
    void aRedirectToAnotherServerIsJudgedAfreshAndGetsNoHeaders() throws Exception {
        try (MockWebServer first = new MockWebServer();
                MockWebServer second = new MockWebServer()) {
            first.start();
            second.start();
            second.enqueue(new MockResponse.Builder().body("arrived").build());
            Supplier<Script> request = () -> {
                first.enqueue(new MockResponse.Builder()
                        .code(307)
                        .setHeader("Location", second.url("/"))
                        .build());
                return Script.call(
                        "http_request",
                        "method",
                        "post",
                        "url",
                        first.url("/").toString(),
                        "body",
                        "data",
                        "headers",
                        Json.object("X-Token", "t"));
            };
            rig.server.then(request.get(), request.get(), Script.say("ok"));
            rig.start("deepseek", Mode.ASK).send(new Command.Say("go"));
            for (Choice choice : List.of(Choice.YES, Choice.NO, Choice.YES, Choice.YES)) {
                rig.answer(choice);
            }
            rig.next(Event.TurnEnded.class);
            assertThat(rig.server.results())
                    .satisfiesExactly(
                            refused -> assertThat(refused).contains("not approved"),
                            followed -> assertThat(followed).endsWith("arrived"));
            assertThat(second.getRequestCount()).isOne();
            assertThat(Stream.of(first.takeRequest(), second.takeRequest())
                            .map(sent -> sent.getHeaders().get("X-Token")))
                    .containsExactly("t", null);
        }
    }

    @Test
    void anAnswerInPlanModeAsksNothingAndAPlanCanBeAcceptedWithEdits() throws Exception {
        rig.server.then(
                Script.say("It is in a.py."),
                Script.say("## Plan\nMake b."),
                Script.call("write_file", "path", "b", "content", "x"),
                Script.bash("touch c"));
        rig.start("deepseek", Mode.ASK).send(new Command.SetPlanning(true));
        rig.agent.send(new Command.Say("where is it?"));
        rig.next(Event.TurnEnded.class);
        rig.agent.send(new Command.Say("make b"));
        rig.answer(Choice.WITH_EDITS);
        assertThat(rig.next(Event.ModeChanged.class)).isEqualTo(new Event.ModeChanged(Mode.ACCEPT_EDITS, false, false));
        assertThat(rig.next(Event.Asked.class).question().preview().text()).isEqualTo("touch c");
        assertThat(rig.scratch.read("b")).isEqualTo("x");
    }

    @Test
    void anEditedRuleIsSavedOnlyIfItIsOneAndAllowsTheCall() throws Exception {
        rig.server.then(Script.bash("touch a1"), Script.bash("touch a2"), Script.bash("touch b"));
        rig.start("deepseek", Mode.ASK).send(new Command.Say("go"));
        List<String> cautions = new ArrayList<>();
        for (String rule : List.of("Bash(touch a*", "Bash(mkdir *)", "Bash(touch a*)")) {
            Question question = rig.next(Event.Asked.class).question();
            cautions.add(question.caution().english());
            assertThat(rig.scratch.has("a1")).isFalse();
            rig.agent.send(new Command.Respond(question.id(), new Answer(Choice.ALWAYS, rule)));
        }
        assertThat(rig.next(Event.Asked.class).question().preview().text()).isEqualTo("touch b");
        assertThat(cautions.get(1)).contains("is not a rule");
        assertThat(cautions.get(2)).contains("does not allow all of this call");
        assertThat(ReportText.of(rig.agent.report(Report.Topic.PERMISSIONS, new Cancellation()), Catalogue.ENGLISH))
                .contains("Bash(touch a*)")
                .doesNotContain("mkdir", "Bash(touch *)");
    }

    @ParameterizedTest
    @EnumSource(names = {"YES", "NO"})
    void undoAsksSeparatelyAboutWhatOnlyChangedWhileACommandRan(Choice second) throws Exception {
        rig.scratch.write("../make.sh", "echo x >unnamed");
        rig.server.then(Script.bash("echo x >named; sh ../make.sh"), Script.say("ok"));
        rig.start("deepseek", Mode.YOLO);
        endOf(new Command.Say("go"));
        rig.agent.send(new Command.Undo());
        rig.answer(Choice.YES);
        Question next = rig.next(Event.Asked.class).question();
        assertThat(next.preview().text()).contains("unnamed", "sh ../make.sh");
        rig.agent.send(new Command.Respond(next.id(), Answer.of(second)));
        rig.next(Event.TurnEnded.class);
        assertThat(rig.scratch.has("named")).isFalse();
        assertThat(rig.scratch.has("unnamed")).isEqualTo(second == Choice.NO);
    }
}
