package dev.wick.front.phone;

import static dev.wick.testing.Script.bash;
import static dev.wick.testing.Script.call;
import static dev.wick.testing.Script.say;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.cli.Running;
import dev.wick.os.Environment;
import dev.wick.os.Programs;
import dev.wick.os.device.Termux;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Report;
import dev.wick.protocol.Sessions;
import dev.wick.testing.Await;
import dev.wick.testing.Cli;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import dev.wick.text.ReportText;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** With stand-ins for Termux's programs, in a tree laid out like $PREFIX. Each notes its arguments and its input. */
class TermuxTest {
    private final Cli cli = new Cli();
    private final Path prefix = cli.scratch.root.resolve("data/com.termux/files/usr");

    @BeforeEach
    void install() throws IOException {
        Stream.of(
                        "notification",
                        "notification-remove",
                        "tts-speak",
                        "clipboard-get",
                        "clipboard-set",
                        "camera-photo",
                        "battery-status",
                        "vibrate",
                        "volume",
                        "open-url",
                        "wake-lock",
                        "wake-unlock")
                .forEach(name -> standIn(name, ""));
        cli.scratch.variables.putAll(Map.of(
                "PREFIX",
                prefix.toString(),
                "PATH",
                prefix + "/bin:" + System.getenv("PATH"),
                "TMPDIR",
                Files.createDirectory(prefix.resolve("tmp")).toString()));
    }

    @AfterEach
    void close() {
        cli.close();
    }

    private void standIn(String name, String body) {
        Path file = cli.scratch.write(
                prefix + "/bin/termux-" + name,
                "#!/bin/sh\ncd \"$PREFIX\"\ncat >" + name + ".in\nprintf '%s\\n' \"$@\" >" + name + ".args\necho "
                        + name + " >>calls\n" + body + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }

    private String noted(String file) {
        return cli.scratch.read(prefix + "/" + file);
    }

    private List<String> results(Script calls, String... flags) {
        cli.server.then(calls, say("done"));
        assertThat(cli.deepseek(Stream.concat(Stream.of(flags), Stream.of("go")).toArray(String[]::new))
                        .status())
                .isZero();
        return cli.server.results();
    }

    @Test
    void textGoesByStandardInput() {
        String text = "-n 你好 $(id) \\n";
        results(
                call("termux_tts", "text", text, "language", "zh-CN")
                        .andCall("termux_clipboard", "text", text)
                        .andCall("notify", "title", "-t\\n", "message", text),
                "--yolo");
        assertThat(Stream.of("tts-speak.in", "clipboard-set.in", "notification.in")
                        .map(this::noted))
                .containsOnly(text);
        assertThat(noted("tts-speak.args")).isEqualTo("-l\nzh\n-n\nCN\n");
        assertThat(noted("notification.args")).startsWith("--title\nt").doesNotContain("\\");
    }

    @Test
    void anErrorWithStatusZeroIsAnErrorExceptOnTheClipboard() throws IOException {
        standIn("volume", "echo 'ERROR: Unknown stream'");
        standIn("battery-status", "printf '{\\n  \"error\": \"no permission\"\\n}'");
        standIn("clipboard-get", "printf 'ERROR: copied from a log'");
        Files.delete(prefix.resolve("bin/termux-vibrate"));
        List<String> results = results(
                call("termux_volume")
                        .andCall("termux_battery")
                        .andCall("termux_camera")
                        .andCall("termux_vibrate")
                        .andCall("termux_clipboard"),
                "--yolo");
        assertThat(results.subList(0, 4)).allMatch(text -> text.startsWith("Error"));
        assertThat(String.join("\n", results))
                .contains("Unknown stream", "no permission", "took no photo", "pkg install termux-api");
        assertThat(results.get(4)).isEqualTo("ERROR: copied from a log");
    }

    @Test
    void aProgramThatHangsIsEndedWithItsChildAndTheAppIsNamed() {
        standIn("vibrate", "sleep 600 & echo $! >child; wait");
        Termux termux = new Termux(cli.scratch.environment());
        assertThatThrownBy(() -> termux.run("vibrate", List.of(), "", Duration.ofSeconds(2), new Cancellation()))
                .hasMessageContaining("Termux:API app");
        Await.until(() -> !cli.scratch.isRunning(prefix + "/child"), () -> "its child to end");
    }

    @Test
    void cameraAndClipboardReadsAskAndALinkToAnAppAlwaysDoes() {
        results(call("termux_camera")
                .andCall("termux_clipboard")
                .andCall("clipboard_get")
                .andCall("termux_battery"));
        assertThat(noted("calls")).contains("battery-status").doesNotContain("camera", "clipboard");
        results(
                call("termux_open_url", "url", "https://example.com/a")
                        .andCall("termux_open_url", "url", "weixin://pay")
                        .andCall("termux_open_url", "url", "--help"),
                "--yolo");
        assertThat(noted("open-url.args")).isEqualTo("https://example.com/a\n");
    }

    @Test
    void aLargePhotoIsScaledDownForTheModelAndNotKept() throws Exception {
        ImageIO.write(
                new BufferedImage(8200, 100, BufferedImage.TYPE_3BYTE_BGR),
                "jpeg",
                prefix.resolve("shot.jpg").toFile());
        standIn("camera-photo", "cp shot.jpg \"$3\"");
        cli.server.then(call("termux_camera", "camera", 1), say("done"));
        cli.on("anthropic", "--yolo", "go");
        assertThat(cli.server.last().toString()).contains("JPEG image, 2000x24", "image/jpeg");
        assertThat(noted("camera-photo.args")).startsWith("-c\n1\n");
        assertThat(prefix.resolve("tmp")).isEmptyDirectory();
    }

    @Test
    void theNotificationAnswersItsOwnQuestionAndTheLockIsHeldOnlyWhileWorking() throws Exception {
        cli.server.forTask(
                "go",
                () -> Await.until(
                        () -> noted("calls")
                                                .lines()
                                                .filter(call -> call.startsWith("wake"))
                                                .count()
                                        % 2
                                == 1,
                        () -> "the lock"),
                bash("touch 'made by model'"),
                say("done"));
        try (Running wick = new Running(cli)) {
            Port port = wick.open();
            assertThat(noted("calls")).isEmpty();
            port.send(new Command.Say("go"));
            Await.until(
                    () -> noted("calls").contains("notification\n")
                            && noted("calls").contains("wake-unlock"),
                    () -> "a notification and no lock: " + noted("calls"));
            assertThat(noted("notification.args")).doesNotContain("made by model");
            assertThat(noted("notification.in")).isEqualTo("project: bash\ntouch 'made by model'");
            List<String> arguments = noted("notification.args").lines().toList();
            List<String> yes = List.of("sh", "-c", arguments.get(arguments.indexOf("--button1-action") + 1));
            Environment bare = new Environment(Map.of("HOME", cli.scratch.root.toString()));
            assertThat(Programs.run(bare, yes, "", Duration.ofMinutes(1)).status())
                    .isZero();
            Running.await(port, Event.TurnEnded.class, 1);
            assertThat(cli.scratch.has("made by model")).isTrue();
            assertThat(ReportText.of(port.report(Report.Topic.AUDIT, new Cancellation()), Catalogue.ENGLISH))
                    .contains("answer: yes, from the phone's notification");
            assertThat(Programs.run(bare, yes, "", Duration.ofMinutes(1)).errors())
                    .contains("is not open");
        }
        assertThat(noted("calls").lines().filter(call -> call.startsWith("wake")))
                .containsExactly("wake-lock", "wake-unlock", "wake-lock", "wake-unlock");
        assertThat(noted("notification-remove.args")).startsWith("wick-");
    }

    @Test
    void onlyALogThatEndsMidTurnIsOfferedToPickUp() throws Exception {
        results(bash("echo '\"type\":\"turn_started\"'"), "--yolo");
        try (Running wick = new Running(cli)) {
            assertThat(wick.sessions.cutShort()).isEmpty();
            List<String> lines = Files.readAllLines(cli.scratch.logs().get(0));
            Files.write(cli.scratch.logs().get(0), lines.subList(0, lines.size() - 2));
            assertThat(wick.sessions.cutShort().map(Sessions.Summary::title)).contains(Phrase.plain("go"));
        }
    }

    @Test
    void anOptionIsAButtonAndAFailedTurnIsToldWithItsProject() throws Exception {
        cli.server
                .then(Script.call("ask_user", "question", "Which?", "options", List.of("pears", "$(plums)")))
                .then(ModelServer.error(402, "Insufficient Balance"));
        try (Running wick = new Running(cli)) {
            Port port = wick.open();
            port.send(new Command.Say("go"));
            Await.until(() -> noted("calls").contains("notification\n"), () -> "a notification");
            List<String> arguments = noted("notification.args").lines().toList();
            assertThat(arguments).containsSubsequence("--button1", "1 pears", "--button2", "2 plums");
            assertThat(cli.run(
                                    "answer",
                                    port.sessionId(),
                                    Running.question(port, 1).id(),
                                    "2")
                            .status())
                    .isZero();
            Await.until(() -> noted("notification.args").contains("wick failed in project"), () -> "the failure");
            assertThat(noted("notification.in")).contains("Insufficient Balance");
            assertThat(cli.server.last().toString()).contains("$(plums)", "Android, in Termux");
        }
    }
}
