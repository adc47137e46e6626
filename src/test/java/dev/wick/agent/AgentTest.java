package dev.wick.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Answer.Choice;
import dev.wick.protocol.Command;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.TurnEnded.Outcome;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Report;
import dev.wick.session.Journal;
import dev.wick.session.Session;
import dev.wick.session.SessionTest;
import dev.wick.testing.Legality;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import dev.wick.text.ReportText;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AgentTest {
    private final Rig rig = new Rig();

    @AfterEach
    void close() {
        rig.close();
    }

    private static Script write(String path) {
        return Script.call("write_file", "path", path, "content", "x");
    }

    private Outcome outcome() throws InterruptedException {
        return rig.next(Event.TurnEnded.class).outcome();
    }

    @Test
    void theFirstAnswerWinsAndARefusalCarriesItsReason() throws Exception {
        rig.server.then(write("a"), Script.say("ok"));
        rig.start("deepseek", Mode.ASK).send(new Command.Say("go"));
        String id = rig.next(Event.Asked.class).question().id();
        rig.agent.send(new Command.Respond(id, new Answer(Choice.NO, "use b")));
        rig.agent.send(new Command.Respond(id, Answer.of(Choice.YES)));
        assertThat(outcome()).isEqualTo(Outcome.DONE);
        assertThat(rig.scratch.has("a")).isFalse();
        assertThat(rig.server.results()).containsExactly("This call was refused and did not run. Reason: use b");
    }

    @Test
    void yesToAllLastsUntilItIsSwitchedOff() throws Exception {
        rig.server.then(write("a"), write("b"), Script.say("ok"), write("c"));
        rig.start("deepseek", Mode.ASK).send(new Command.Say("go"));
        rig.answer(Choice.ALL);
        assertThat(outcome()).isEqualTo(Outcome.DONE);
        rig.agent.send(new Command.SetMode(Mode.ASK));
        rig.agent.send(new Command.Say("more"));
        rig.answer(Choice.ABORT);
        assertThat(outcome()).isEqualTo(Outcome.INTERRUPTED);
        assertThat(rig.scratch.work.toFile().list()).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void aMessageTypedMidTurnSteersTheNextStepUnlessTakenBack() throws Exception {
        rig.server.then(write("a"), Script.say("ok"));
        rig.start("deepseek", Mode.ASK).send(new Command.Say("go"));
        String id = rig.next(Event.Asked.class).question().id();
        Stream.of(
                        new Command.Say("WITHDRAWN"),
                        new Command.TakeBack(),
                        new Command.Say("STEER"),
                        new Command.Respond(id, Answer.of(Choice.YES)))
                .forEach(rig.agent::send);
        assertThat(rig.next(Event.QueueChanged.class).waiting()).containsExactly("WITHDRAWN");
        assertThat(rig.next(Event.QueueChanged.class).returned()).containsExactly("WITHDRAWN");
        assertThat(outcome()).isEqualTo(Outcome.DONE);
        assertThat(rig.server.last().toString()).contains("STEER").doesNotContain("WITHDRAWN");
    }

    @Test
    void theConversationSurvivesALastingFailureAndAChangeOfBackend() throws Exception {
        rig.server
                .then(Script.say("one").thinking("mine"))
                .then(ModelServer.error(401, "bad key"))
                .then(Script.say("two"));
        rig.start("anthropic", Mode.ASK).send(new Command.Say("first"));
        assertThat(outcome()).isEqualTo(Outcome.DONE);
        rig.agent.send(new Command.Say("second"));
        assertThat(outcome()).isEqualTo(Outcome.FAILED);
        rig.agent.send(new Command.SelectModel("box:qwen3:8b"));
        rig.agent.send(new Command.Say("third"));
        assertThat(outcome()).isEqualTo(Outcome.DONE);
        assertThat(rig.server.last().get("model").text()).isEqualTo("qwen3:8b");
        assertThat(rig.server
                        .last()
                        .get("messages")
                        .items(message -> message.get("content").text()))
                .endsWith("first", "one", "second\n\nthird");
    }

    @Test
    void compactOnRequestTakesAFocusAndTheReportsFollow() throws Exception {
        rig.server.then(Script.bash("seq 3000"), Script.say("ok"), Script.say("SUMMARY"));
        rig.start("deepseek", Mode.YOLO).send(new Command.Say("go"));
        outcome();
        assertThat(ReportText.of(rig.agent.report(Report.Topic.CONTEXT, new Cancellation()), Catalogue.ENGLISH))
                .containsPattern("results of bash +4,\\d{3}");
        rig.agent.send(new Command.Compact("the numbers"));
        outcome();
        assertThat(rig.server.last().toString()).contains("the numbers");
        assertThat(ReportText.of(rig.agent.report(Report.Topic.CONTEXT, new Cancellation()), Catalogue.ENGLISH))
                .contains("summary")
                .doesNotContain("results of bash");
        assertThat(ReportText.of(rig.agent.report(Report.Topic.COST, new Cancellation()), Catalogue.ENGLISH))
                .containsPattern("input +300\n")
                .contains("no known price");
    }

    @Test
    void aFailedCompactOnRequestLosesNothing() throws Exception {
        rig.server
                .then(Script.say("KEPT"))
                .then(ModelServer.error(401, "bad key"))
                .then(Script.say("ok"));
        rig.start("deepseek", Mode.ASK);
        for (Command command : List.of(new Command.Say("go"), new Command.Compact(""), new Command.Say("more"))) {
            rig.agent.send(command);
            assertThat(outcome()).isEqualTo(command instanceof Command.Compact ? Outcome.FAILED : Outcome.DONE);
        }
        assertThat(rig.server.last().toString()).contains("KEPT").doesNotContain("compacted");
    }

    @Test
    void aQueuedMessageComesBackAfterAHangUp() throws Exception {
        rig.server.then(write("a"));
        rig.start("deepseek", Mode.ASK).send(new Command.Say("go"));
        rig.next(Event.Asked.class);
        rig.agent.send(new Command.Say("unsent"));
        rig.agent.close();
        Session resumed = Session.resume(new Journal(rig.log, rig.scratch.work));
        assertThat(resumed.bus().read(resumed.resumedAt()).entries())
                .extracting(Entry::event)
                .containsExactly(new Event.QueueChanged(List.of(), List.of("unsent")));
        resumed.bus().close();
    }

    @Property(tries = 40, seed = "1")
    void anyMixOfRefusalsAbortsAndInterruptsGivesALegalHistory(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        try (Rig fresh = new Rig()) {
            for (int i = 0; i < 40; i++) {
                Script script = Script.say(List.of("", " ", "words to stream").get(random.nextInt(3)))
                        .thinking(random.nextBoolean() ? "thought" : "");
                for (int calls = random.nextInt(4); calls > 0; calls--) {
                    script = List.of(
                                    script.andCall("list_dir"),
                                    script.andCall("bash", "command", "true"),
                                    script.andCall("no such"),
                                    script.andRawCall("write_file", "{\"pa"))
                            .get(random.nextInt(4));
                }
                fresh.server.then(script);
            }
            fresh.start(List.of("anthropic", "deepseek", "responses").get(random.nextInt(3)), Mode.ASK_ALL);
            for (int turn = 0; turn < 4; turn++) {
                disturbOneTurn(fresh, random);
            }
            assertThat(fresh.server.count()).isPositive();
            for (int i = 0; i < fresh.server.count(); i++) {
                assertThat(Legality.faultIn(fresh.server.request(i))).isEmpty();
            }
        }
    }

    private static void disturbOneTurn(Rig fresh, Random random) throws InterruptedException {
        fresh.agent.send(new Command.Say("go"));
        int open = 0;
        for (Event event = fresh.next(); !(event instanceof Event.TurnEnded); event = fresh.next()) {
            open += event instanceof Event.Replied replied
                    ? replied.message().calls().size()
                    : event instanceof Event.ToolFinished ? -1 : 0;
            if (event instanceof Event.Asked asked) {
                fresh.agent.send(new Command.Respond(
                        asked.question().id(),
                        Answer.of(List.of(Choice.YES, Choice.YES, Choice.NO, Choice.ABORT)
                                .get(random.nextInt(4)))));
            } else if (fresh.server.count() > 0 && random.nextInt(12) == 0) {
                fresh.agent.send(new Command.Interrupt());
            }
        }
        assertThat(open).as("calls without exactly one result").isZero();
    }

    @Property(tries = 120, seed = "1")
    void aLogCutAtAnyByteResumesToALegalRequestOnEachProtocol(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        byte[] log = Files.readAllBytes(SessionTest.FIXTURE);
        try (Rig fresh = new Rig()) {
            Files.write(fresh.log, Arrays.copyOf(log, random.nextInt(log.length + 1)));
            fresh.server.then(Script.say("ok"));
            fresh.start(List.of("anthropic", "deepseek", "responses").get(random.nextInt(3)), Mode.YOLO)
                    .send(new Command.Say("go on"));
            assertThat(fresh.next(Event.TurnEnded.class)).isEqualTo(new Event.TurnEnded(Outcome.DONE, Phrase.NONE));
            assertThat(fresh.scratch.work).as("no call runs again").isEmptyDirectory();
        }
    }
}
