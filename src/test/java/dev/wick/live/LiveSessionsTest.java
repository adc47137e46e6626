package dev.wick.live;

import static dev.wick.testing.Script.bash;
import static dev.wick.testing.Script.call;
import static dev.wick.testing.Script.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.cli.ExitStatus;
import dev.wick.cli.Running;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import dev.wick.protocol.Report;
import dev.wick.testing.Await;
import dev.wick.testing.Cli;
import dev.wick.text.ReportText;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LiveSessionsTest {
    private final Cli cli = new Cli();

    @AfterEach
    void close() {
        cli.close();
    }

    private Path sockets() {
        return cli.scratch.environment().stateFolder().resolve("live");
    }

    @Test
    void anotherProcessJoinsWithDraftQueueQuestionAndAccount() throws Exception {
        cli.server.then(call("write_file", "path", "a.txt", "content", "x"), bash("echo run >>count"), say("done"));
        try (Running desk = new Running(cli, "--approve-bash");
                Running phone = new Running(cli)) {
            Port first = desk.open();
            first.send(new Command.Say("go"));
            Question question = Running.question(first, 1);
            assertThat(cli.run("sessions").out()).contains(first.sessionId(), "live, waiting", "go");
            Port early = phone.sessions.resume(first.sessionId().substring(0, 6), false);
            assertThat(early.arrival().account().english())
                    .isEqualTo("While you were away: 1 call; changes to a.txt. It stopped at a question.");
            early.close();
            first.send(new Command.Say("queued"));
            first.send(new Command.KeepDraft("草稿"));
            first.detach();

            Port second = phone.sessions.resume(first.sessionId(), false);
            assertThat(second).isInstanceOf(RemoteSession.class);
            assertThat(second.arrival().draft()).isEqualTo("草稿");
            assertThat(Running.events(second, Event.class)).isEqualTo(Running.events(first, Event.class));
            assertThat(ReportText.of(second.report(Report.Topic.AUDIT, new Cancellation()), Catalogue.ENGLISH))
                    .isEqualTo(ReportText.of(first.report(Report.Topic.AUDIT, new Cancellation()), Catalogue.ENGLISH));
            second.send(new Command.Respond(question.id(), Answer.of(Answer.Choice.YES)));
            second.send(new Command.Respond(question.id(), Answer.of(Answer.Choice.NO)));
            Running.await(second, Event.TurnEnded.class, 1);
            assertThat(cli.scratch.read("count")).isEqualTo("run\n");
            assertThat(cli.server.last().toString()).contains("queued");
            second.close();
            assertThat(first.hasEnded()).isTrue();
            assertThat(sockets()).isEmptyDirectory();
        }
    }

    @Test
    void anUnattendedSessionEndsWithItsTurnAndLeavesTheDraftAndAnAccount() throws Exception {
        cli.server.then(bash("until [ -e go ]; do sleep 0.05; done"), say("done"));
        try (Running wick = new Running(cli, "--yolo")) {
            Port port = wick.open();
            port.send(new Command.Say("go"));
            port.send(new Command.KeepDraft("next, use " + Cli.KEY));
            port.detach();
            assertThat(wick.sessions.isHosting()).isTrue();
            cli.scratch.write("go", "");
            wick.sessions.awaitEnd();
        }
        try (Running wick = new Running(cli, "-c")) {
            Port.Arrival arrival = wick.open().arrival();
            assertThat(arrival.draft()).startsWith("next, use [masked ").doesNotContain(Cli.KEY);
            assertThat(arrival.account().english()).contains("1 call; 1 reply").endsWith("The turn finished.");
        }
    }

    @Test
    void messagesHandedBackWhileNobodyWatchesAreNotLost() throws Exception {
        cli.server.forTask("go", () -> Await.until(() -> cli.scratch.has("gate"), () -> "the gate"), bash("true"));
        try (Running wick = new Running(cli, "--yolo")) {
            Port port = wick.open();
            port.send(new Command.Say("go"));
            Await.until(() -> cli.server.count() == 1, () -> "the request");
            port.send(new Command.Say("queued"));
            port.send(new Command.Interrupt());
            cli.scratch.write("gate", "");
            port.detach();
            wick.sessions.awaitEnd();
        }
        try (Running wick = new Running(cli, "-c")) {
            assertThat(wick.open().arrival().draft()).isEqualTo("queued");
        }
    }

    @Test
    void aDraftFromBeforeTheFirstMessageGoesToTheNextScreenOnce() throws Exception {
        List<String> drafts = new ArrayList<>();
        for (String left : List.of("unsent", "", "")) {
            try (Running wick = new Running(cli)) {
                Port port = wick.open();
                drafts.add(port.arrival().draft());
                port.send(new Command.KeepDraft(left));
                port.detach();
            }
        }
        assertThat(drafts).containsExactly("", "unsent", "");
    }

    @Test
    void theStoredFormOfAPartingOpens() throws Exception {
        Path folder = cli.host().application().store(cli.scratch.work).folder();
        cli.scratch.write(
                folder + "/new.parting.json",
                "{\"format\":\"wick-parting\",\"version\":1,\"draft\":\"kept\",\"seen\":0}\n");
        try (Running wick = new Running(cli)) {
            assertThat(wick.open().arrival().draft()).isEqualTo("kept");
        }
    }

    @Test
    void answerIsBoundToOneQuestionAndStopEndsTheSession() throws Exception {
        cli.server.then(bash("touch a"), bash("touch b"));
        try (Running wick = new Running(cli)) {
            Port port = wick.open();
            port.send(new Command.Say("go"));
            String first = Running.question(port, 1).id();
            assertThat(cli.deepseek("-c", "-p", "more").err()).contains("wick attach");
            assertThat(cli.run("answer", port.sessionId(), first, "yes").status())
                    .isZero();
            Running.question(port, 2);
            assertThat(cli.run("answer", port.sessionId(), first, "yes").err()).contains("is not open");
            assertThat(cli.run("answer", port.sessionId(), first, "y").status()).isEqualTo(ExitStatus.WRONG_USAGE);
            assertThat(cli.run("stop").status()).isZero();
            assertThat(port.hasEnded()).isTrue();
            assertThat(cli.scratch.work.toFile().list()).containsExactly("a");
            assertThat(cli.run("stop").err()).contains("No session is running");
        }
    }

    @Test
    void stopDoesNotGuessBetweenTwo() throws Exception {
        try (Running one = new Running(cli);
                Running other = new Running(cli)) {
            Port first = one.open();
            Port second = other.open();
            assertThat(cli.run("stop").err()).contains("More than one", first.sessionId(), second.sessionId());
            cli.run("stop", second.sessionId());
            assertThat(List.of(first.hasEnded(), second.hasEnded())).containsExactly(false, true);
        }
    }

    @Test
    void theFolderIsPrivateAtAnyDepthAndAStaleSocketIsRemoved() throws Exception {
        Files.createDirectories(sockets());
        try (ServerSocketChannel dead = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            dead.bind(UnixDomainSocketAddress.of(sockets().resolve("abc-1.sock")));
        }
        cli.run("sessions");
        assertThat(sockets()).isEmptyDirectory();

        cli.scratch.variables.put(
                "XDG_STATE_HOME", cli.scratch.home.resolve("deep".repeat(40)).toString());
        Files.createDirectories(sockets());
        try (Running wick = new Running(cli)) {
            assertThat(cli.run("sessions").out()).isEmpty();
            String id = wick.open().sessionId();
            assertThat(cli.run("sessions").out()).contains(id, "live");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(sockets())))
                    .isEqualTo("rwx------");
        }
    }

    @Test
    void aReminderStaysWithTheOriginalOfAFork() throws Exception {
        cli.server.then(call("remind", "seconds", 3600, "text", "later"), say("set"));
        try (Running wick = new Running(cli, "--yolo")) {
            Port original = wick.open();
            original.send(new Command.Say("go"));
            Running.await(original, Event.TurnEnded.class, 1);
            Port copy = wick.sessions.fork(original.sessionId());
            assertThat(Running.events(copy, Event.ReminderEnded.class)).hasSize(1);
            assertThat(Running.events(original, Event.ReminderEnded.class)).isEmpty();
        }
    }
}
