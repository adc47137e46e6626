package dev.wick.tool.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.cli.Running;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.testing.Cli;
import dev.wick.testing.Script;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackgroundTest {
    private final Cli cli = new Cli();

    @AfterEach
    void close() {
        cli.close();
    }

    @Test
    void aSlowCommandMovesToTheBackgroundAndTheModelHearsOfItsEnd() {
        cli.scratch.configure("{'commandSeconds': 1}");
        cli.server.then(
                Script.bash("echo early; until [ -e go ]; do sleep 0.1; done; sleep 1; echo LATE-$((6*7))"),
                Script.bash("touch go"),
                Script.say("It runs."),
                Script.say("ok"));
        assertThat(cli.deepseek("--yolo", "go").out()).endsWith("ok\n");
        assertThat(cli.server.results().get(0)).contains("bg1: running", "moved to the background", "early");
        assertThat(cli.server.last().toString()).contains("bg1: exited with status 0\\nLATE-42");
    }

    @Test
    void theModelWaitsForALineWritesAndGetsOnlyNewOutput() {
        List<String> results = cli.results(
                "--yolo",
                Script.call(
                        "process_start",
                        "name",
                        "r",
                        "command",
                        "echo READY; while read -r n; do echo sum=$((n + 1)); done"),
                Script.call("process_status", "name", "r", "until", "READY"),
                Script.call("process_input", "name", "r", "text", "41"),
                Script.call("process_status", "name", "r", "until", "sum="),
                Script.call("process_status", "name", "r"));
        assertThat(results.get(1)).contains("It has printed \"READY\"", "\nREADY");
        assertThat(results.get(2) + results.get(3)).containsOnlyOnce("sum=42").doesNotContain("READY");
        assertThat(results.get(4)).isEqualTo("r: running\n(no new output)");
    }

    @Test
    void whatIsWrittenToAShellIsJudgedAsACommand() {
        cli.scratch.write("keep", "x");
        assertThat(cli.results(
                                "--yolo",
                                Script.call("process_start", "name", "s", "command", "bash"),
                                Script.call("process_input", "name", "s", "text", "rm keep"))
                        .get(1))
                .contains("did not run");
        assertThat(cli.scratch.work.resolve("keep")).exists();
    }

    @ParameterizedTest
    @CsvSource({
        "rm new.txt,true",
        "rm -f new.txt && ls,true",
        "rm old.txt,false",
        "rm new.txt old.txt,false",
        "rm -r new.txt,false",
        "rm new.log,false",
        "rm new.*,false",
        "mv old.txt new.txt && rm new.txt,false"
    })
    void onlyAFileOfTheSessionsOwnThatUndoCoversIsDeletedUnasked(String line, boolean runs) {
        cli.scratch.write("old.txt", "mine");
        cli.scratch.write(".gitignore", "*.log\n");
        List<String> results = cli.results(
                "--yolo",
                Script.call("write_file", "path", "new.txt", "content", "x"),
                Script.call("write_file", "path", "new.log", "content", "x"),
                Script.bash(line));
        assertThat(results.get(2).contains("did not run")).isEqualTo(!runs);
    }

    @Test
    void aFileThatTheUserHasSinceChangedIsTheirs() {
        cli.results("--yolo", Script.call("write_file", "path", "new.txt", "content", "x"));
        cli.scratch.write("new.txt", "my notes");
        cli.server.then(Script.bash("rm new.txt"), Script.say("ok"));
        cli.deepseek("--yolo", "-c", "tidy up");
        assertThat(cli.scratch.work.resolve("new.txt")).exists();
    }

    @Test
    void theUsersCommandRunsWhileAQuestionIsOpen() throws Exception {
        cli.server.then(Script.bash("touch made"), Script.say("ok"));
        try (Running running = new Running(cli)) {
            Port port = running.open();
            port.send(new Command.Say("go"));
            Running.question(port, 1);
            port.send(new Command.RunShell("echo LOOK-$((1+1))"));
            assertThat(Running.await(port, Event.ContextAdded.class, 1).text()).contains("LOOK-2");
            Running.answer(port, 1, Answer.Choice.YES);
            assertThat(Running.await(port, Event.TurnEnded.class, 1).outcome()).isEqualTo(Event.TurnEnded.Outcome.DONE);
        }
    }
}
