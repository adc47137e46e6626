package dev.wick.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Scope;
import dev.wick.cli.Running;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Codec;
import dev.wick.protocol.Command;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Reminder;
import dev.wick.protocol.Report;
import dev.wick.testing.Await;
import dev.wick.testing.Cli;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import dev.wick.text.ReportText;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Sessions of other folders, and those that go on by themselves. */
class OtherFoldersTest {
    private final Cli cli = new Cli();

    @AfterEach
    void close() {
        cli.close();
    }

    @Test
    void theListHasEveryFolderWithTheWaitingSessionFirstAndAnyOfThemResumesInItsOwn() throws Exception {
        cli.scratch.write("../other/readme", "");
        cli.server.forTask("ask", Script.bash("touch a"));
        cli.server.forTask("pears", Script.say("ok"), Script.bash("pwd"), Script.say("there"));
        try (Running wick = new Running(cli)) {
            Port waiting = wick.open();
            waiting.send(new Command.Say("ask"));
            Running.question(waiting, 1);
            Port other = wick.sessions.in(cli.scratch.home.resolve("other")).create();
            other.send(new Command.Say("pears"));
            Running.await(other, Event.TurnEnded.class, 1);
            other.close();

            assertThat(cli.run("sessions", "--all").out().lines())
                    .satisfiesExactly(
                            line -> assertThat(line)
                                    .containsPattern(waiting.sessionId() + " +waiting .*~/project +ask"),
                            line -> assertThat(line).containsPattern(other.sessionId() + " +done .*~/other +pears"));
            assertThat(cli.deepseek("-r", other.sessionId().substring(0, 7), "where")
                            .status())
                    .isZero();
            assertThat(cli.server.results().toString()).contains("/other");

            AtomicReference<Set<String>> told = new AtomicReference<>();
            try (Scope scope = new Scope()) {
                wick.sessions.watchWaiting(scope, told::set);
                Await.until(() -> Set.of(waiting.sessionId()).equals(told.get()), () -> "the waiting session");
                assertThat(wick.sessions.waitingHere()).containsExactly(waiting.sessionId());
                waiting.send(new Command.Interrupt());
                Await.until(() -> told.get().isEmpty(), () -> "the end of the wait");
            }
        }
    }

    @Test
    void aSessionThatNeverAnswersIsListedAndHoldsNothingUpOnceItsQueueIsFull() throws IOException {
        Path folder =
                Files.createDirectories(cli.scratch.environment().stateFolder().resolve("live"));
        try (ServerSocketChannel stuck = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            stuck.bind(UnixDomainSocketAddress.of(folder.resolve("abc-1.sock")), 1);
            for (int i = 0; i < 4; i++) {
                assertThat(cli.run("sessions").err()).contains("abc  suspended");
            }
        }
    }

    @Test
    void aSecondWickThatFindsTheLogLockedJoinsOnceTheSocketIsThere() throws Exception {
        cli.server.then(Script.say("one"));
        cli.deepseek("first");
        try (Running one = new Running(cli);
                Running two = new Running(cli)) {
            String id = one.sessions.list().get(0).id();
            one.sessions.openFirst(id);
            assertThat(two.sessions.openFirst(id)).isInstanceOf(RemoteSession.class);
        }
    }

    @Test
    void aReminderKeepsItsSessionAliveUntilItsTurnHasRun() throws Exception {
        cli.server.then(Script.call("remind", "seconds", 1, "text", "CHECK"), Script.say("set"), Script.say("checked"));
        try (Running wick = new Running(cli)) {
            Port port = wick.open();
            port.send(new Command.Say("go"));
            port.detach();
            wick.sessions.awaitEnd();
            assertThat(cli.server.count()).isEqualTo(3);
            assertThat(cli.server.last().toString()).contains("[Reminder] CHECK");
        }
    }

    @Test
    void aRepeatingReminderAsksInEveryModeSurvivesARestartAndCanBeCancelled() throws Exception {
        cli.server.then(
                Script.call("remind", "seconds", 5, "text", "fast", "repeat", true),
                Script.call("remind", "seconds", 600, "text", "battery", "repeat", true),
                Script.say("set"));
        try (Running wick = new Running(cli, "--yolo")) {
            Port port = wick.open();
            port.send(new Command.Say("go"));
            assertThat(Running.question(port, 1).preview().text()).contains("every 600 s");
            Running.answer(port, 1, Answer.Choice.YES);
            Running.await(port, Event.TurnEnded.class, 1);
            port.close();
            assertThat(port.hasEnded()).isFalse();
        }
        assertThat(cli.server.results().get(0)).contains("at least 60");
        try (Running wick = new Running(cli, "-c")) {
            Port port = wick.open();
            assertThat(ReportText.of(port.report(Report.Topic.REMINDERS, new Cancellation()), Catalogue.ENGLISH))
                    .contains("1  in ", "every 10m00s: battery");
            port.send(new Command.CancelReminder(1));
            port.close();
            assertThat(port.hasEnded()).isTrue();
        }
        assertThat(Files.readString(cli.scratch.logs().get(0))).contains("reminder_ended");
    }

    @Test
    void aMissedReminderIsShownAndNotRunAndAHeadlessRunHasNone() throws Exception {
        cli.server.then(Script.say("one"));
        cli.deepseek("first");
        assertThat(ModelServer.toolsIn(cli.server.last())).doesNotContain("remind");
        Entry missed = new Entry(99, 0, "main", new Event.ReminderSet(new Reminder(1, 1000, 0, "the oven")));
        Files.writeString(cli.scratch.logs().get(0), Codec.write(missed) + "\n", StandardOpenOption.APPEND);
        try (Running wick = new Running(cli, "-c")) {
            Port port = wick.open();
            assertThat(Running.events(port, Event.Noticed.class))
                    .anyMatch(notice -> notice.text().english().endsWith("did not run: the oven"));
            port.close();
            assertThat(List.of(port.hasEnded(), cli.server.count())).containsExactly(true, 1);
        }
    }
}
