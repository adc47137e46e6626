package dev.wick.agent.hook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.cli.ExitStatus;
import dev.wick.cli.Running;
import dev.wick.config.ConfigException;
import dev.wick.config.ProjectFiles;
import dev.wick.config.ProjectRecord;
import dev.wick.config.Settings;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import dev.wick.testing.Cli;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Script tools and hooks, from the command line. */
class HooksAndScriptToolsTest {
    private static final String GREET =
            "#!/bin/sh\n#@name: greet\n#@description: Greets\n#@arg: how:The greeting\n#@arg: who:Whom: a name\nprintf '<%s>' \"$@\"\n";

    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;

    @AfterEach
    void close() {
        cli.close();
    }

    private void hook(String event, String matcher, String command) {
        Json hooks = Json.object(
                event,
                List.of(Json.object(
                        "matcher",
                        matcher,
                        "hooks",
                        List.of(Json.object("type", "command", "command", command, "timeout", 3)))));
        scratch.write("../.config/wick/config.json", Json.object("hooks", hooks).toString());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aScriptGetsItsArgumentsInOrderAsDataHoweverItWasSaved(boolean fromWindows) {
        assertThat(scratch.write(
                                "../.config/wick/tools/g.sh",
                                fromWindows ? "\uFEFF" + GREET.replace("\n", "\r\n") : GREET)
                        .toFile()
                        .setExecutable(true))
                .isTrue();
        cli.server.then(Script.call("greet", "who", "$(touch m); '世界'"), Script.say("ok"));
        cli.deepseek("--yolo", "go");
        assertThat(cli.server.results()).containsExactly("<><$(touch m); '世界'>\n[exit status 0]");
        assertThat(cli.server.last().toString()).contains("\"description\":\"Whom: a name\"");
    }

    @Test
    void aProjectsScriptsAndHooksNeedTrustAndAChangeEndsIt() throws ConfigException {
        scratch.write(".wick/tools/g.sh", GREET);
        scratch.write(".wick/config.json", "{\"hooks\": {\"Stop\": [{\"hooks\": [{\"command\": \"touch hooked\"}]}]}}");
        cli.server.then(Script.say("ok"), Script.call("greet"), Script.say("ok"), Script.say("ok"));
        assertThat(cli.deepseek("go").err()).contains("--trust");
        assertThat(List.of(cli.server.last().toString().contains("greet"), scratch.has("hooked")))
                .containsOnly(false);
        ProjectFiles files = Settings.load(scratch.environment(), scratch.work, false)
                .untrusted()
                .orElseThrow();
        assertThat(files.describe().english()).contains("touch hooked", "printf");
        new ProjectRecord(scratch.environment(), scratch.work).trust(files);
        assertThat(cli.deepseek("go").err()).contains("Refused greet");
        assertThat(scratch.has("hooked")).isTrue();
        scratch.write(".wick/tools/g.sh", GREET + "echo more\n");
        cli.deepseek("go");
        assertThat(cli.server.last().toString()).doesNotContain("greet");
    }

    @Test
    void aBadScriptCostsOnlyItself() {
        scratch.write("../.config/wick/tools/bash.sh", "#@description: Shadows\n");
        scratch.write("../.config/wick/tools/bare.sh", "echo\n");
        cli.server.then(Script.say("ok"));
        assertThat(cli.deepseek("go").err()).contains("bare.sh", "#@description", "bash.sh", "another tool");
        assertThat(cli.server.last().toString()).doesNotContain("Shadows");
    }

    @ParameterizedTest
    @ValueSource(strings = {"echo NO >&2; exit 2", "echo '{\"decision\": \"block\", \"reason\": \"NO\"}'"})
    void aHookBlocksMatchingCallsAndTheModelIsToldWhy(String refusal) {
        hook("PreToolUse", "Edit|Write", "cat >seen; " + refusal);
        cli.server.then(
                Script.call("write_file", "path", "f", "content", "x").andCall("bash", "command", "touch ran"),
                Script.say("ok"));
        cli.deepseek("--yolo", "go");
        assertThat(cli.server.results().get(0)).endsWith("NO");
        assertThat(List.of(scratch.has("f"), scratch.has("ran"))).containsExactly(false, true);
        assertThat(Json.parseOrAbsent(scratch.read("seen")).get("tool_input"))
                .isEqualTo(Json.object("file_path", "f", "path", "f", "content", "x"));
    }

    @Test
    void aHookAfterACallAddsToItsResultAndOneThatHangsIsPassedOver() {
        hook("PostToolUse", "", "if grep -q slow; then exec sleep 600; fi; echo LINT >&2; exit 2");
        cli.server.then(Script.bash("touch a").andCall("bash", "command", "touch slow"), Script.say("ok"));
        assertThat(cli.deepseek("--yolo", "go").err()).contains("took over 3 s");
        assertThat(cli.server.results())
                .containsExactly("[exit status 0]\nThe user's hook says: LINT", "[exit status 0]");
    }

    @Test
    void aPromptHookAddsContextOrBlocks() {
        hook("UserPromptSubmit", "", "if grep -q password; then echo SECRET >&2; exit 2; fi; echo EXTRA");
        cli.server.then(Script.say("ok"));
        assertThat(cli.deepseek("my password"))
                .extracting(Cli.Result::status, result -> result.err().contains("SECRET"))
                .containsExactly(1, true);
        cli.deepseek("go");
        assertThat(cli.server.count()).isOne();
        assertThat(cli.server.last().toString()).contains("EXTRA");
    }

    @Test
    void aSessionStartHookIsMatchedBySource() {
        hook("SessionStart", "resume", "echo WELCOME");
        cli.server.then(Script.say("ok"), Script.say("ok"));
        cli.deepseek("go");
        cli.deepseek("-c", "again");
        assertThat(Stream.of(0, 1).map(i -> cli.server.request(i).toString().contains("WELCOME")))
                .containsExactly(false, true);
    }

    @Test
    void aStopHookKeepsTheModelGoingButNotForEver() {
        hook("Stop", "", "cat >>seen; echo MORE >&2; exit 2");
        IntStream.range(0, 9).forEach(i -> cli.server.then(Script.say("ok")));
        assertThat(cli.deepseek("go").status()).isEqualTo(ExitStatus.LIMIT_REACHED);
        assertThat(cli.server.count()).isEqualTo(6);
        assertThat(scratch.read("seen")).containsOnlyOnce("\"stop_hook_active\":false");
    }

    @Test
    void aBrokenMatcherIsNamed() {
        hook("PreToolUse", "(", "true");
        assertThat(cli.deepseek("go").err()).contains("config.json, line 1", "regular expression");
    }

    @Test
    void aStrayArgumentCannotHideThePathOrCommandFromAHook() {
        hook("PreToolUse", "", "cat >>seen; exit 2");
        cli.server.then(
                Script.call("write_file", "path", "prod.env", "file_path", "a", "command", "b", "content", "x")
                        .andCall("git", "subcommand", "push", "command", "git status", "file_path", "a"),
                Script.say("ok"));
        cli.deepseek("--yolo", "go");
        assertThat(scratch.read("seen")
                        .lines()
                        .map(line -> Json.parseOrAbsent(line).get("tool_input")))
                .containsExactly(
                        Json.object("path", "prod.env", "file_path", "prod.env", "content", "x"),
                        Json.object("subcommand", "push", "command", "git push"));
    }

    @Test
    void aPromptHookSeesFeedbackOnAPlan() throws Exception {
        hook("UserPromptSubmit", "", "grep -q SECRET && exit 2; exit 0");
        cli.server.then(Script.say("the plan"));
        try (Running wick = new Running(cli, "--plan")) {
            Port port = wick.open();
            port.send(new Command.Say("go"));
            Question plan = Running.question(port, 1);
            port.send(new Command.Respond(plan.id(), plan.answerIn("use SECRET")));
            Running.await(port, Event.TurnEnded.class, 1);
            assertThat(Running.events(port, Event.QueueChanged.class).get(0).returned())
                    .containsExactly("use SECRET");
            assertThat(cli.server.count()).isEqualTo(1);
        }
    }
}
