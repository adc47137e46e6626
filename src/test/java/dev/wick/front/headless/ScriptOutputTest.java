package dev.wick.front.headless;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.base.JsonException;
import dev.wick.cli.ExitStatus;
import dev.wick.cli.Running;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.testing.Cli;
import dev.wick.testing.Script;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a script can allow, and what it is told. */
class ScriptOutputTest {
    private final Cli cli = new Cli();

    @AfterEach
    void close() {
        cli.close();
    }

    @Test
    void theResultFormatPrintsOnlyTheLastReply() {
        cli.server.then(new Script("", "Looking.", Script.bash("ls").calls()), Script.say("The answer."));
        assertThat(cli.deepseek("--output-format", "result", "go").out()).isEqualTo("The answer.\n");
    }

    @Test
    void theJsonNamesWhatWasRefusedAndWhatChanged() throws JsonException {
        cli.scratch.write("same", "x\n");
        cli.server.then(
                Script.bash("touch a")
                        .andCall("bash", "command", "mkdir b")
                        .andCall("write_file", "path", "sub/c", "content", "x")
                        .andCall("bash", "command", "echo y >same")
                        .andCall("bash", "command", "echo x >same"),
                Script.say("done"),
                Script.say("nothing"));
        Cli.Result run = cli.deepseek(
                "--accept-edits", "--allow", "Bash(touch *)", "--allow", "Read(~/x)", "--output-format", "json", "go");
        Json result = Json.parse(run.out());
        assertThat(result.get("files_changed").items(Json::text)).containsExactly("a", "sub/c");
        assertThat(result.get("refused")
                        .items(call -> call.get("tool").text() + " "
                                + call.get("subject").text()))
                .containsExactly("bash mkdir b");
        assertThat(run.err()).contains("--allow 'Bash(mkdir *)'");
        assertThat(cli.deepseek("-c", "--output-format", "json", "more").out())
                .contains("\"refused\":[],\"files_changed\":[]");
    }

    @Test
    void aRuleThatCannotWorkIsReported() {
        Cli.Result broken = cli.deepseek("--allow", "Bash(touch", "go");
        assertThat(broken.status()).isEqualTo(ExitStatus.WRONG_USAGE);
        assertThat(broken.err()).contains("--allow cannot be");
        cli.server.then(Script.say("ok"));
        assertThat(cli.deepseek("--approve", "--allow", "Bash", "go").err()).contains("--allow has no effect");
    }

    @Test
    void planModeRefusesATestRunHeadlessAndAsksOnTheScreen() throws Exception {
        cli.scratch.program("pytest", "echo PASSED");
        cli.server.then(Script.bash("pytest"), Script.say("ok"), Script.bash("pytest"), Script.say("ok"));
        cli.deepseek("--plan", "--yolo", "go");
        assertThat(cli.server.results().get(0)).contains("Plan mode is on");
        try (Running wick = new Running(cli, "--plan", "--yolo")) {
            Port port = wick.open();
            port.send(new Command.Say("go"));
            Running.answer(port, 1, Answer.Choice.YES);
            assertThat(Running.await(port, Event.ToolFinished.class, 1).result().text())
                    .contains("PASSED");
        }
    }
}
