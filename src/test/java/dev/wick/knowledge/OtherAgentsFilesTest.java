package dev.wick.knowledge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Cli;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OtherAgentsFilesTest {
    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;

    @AfterEach
    void close() {
        cli.close();
    }

    @Test
    void denyRulesApplyWithoutTrustAndWhatDoesNotApplyIsNamed() {
        scratch.write(".claude/settings.json", """
                {"permissions": {"deny": ["Read(./.env)", "Task"], "allow": ["Bash(touch *)"]}, "hooks": {"Stop": []}}""");
        scratch.write(".env", "SECRET");
        cli.server.then(
                Script.call("read_file", "path", ".env")
                        .andCall("bash", "command", "touch a")
                        .andCall("spawn_sub_agent", "role", "explorer", "task", "x"),
                Script.say("done"));
        assertThat(cli.deepseek("go").err()).contains("Only the deny and ask rules");
        assertThat(cli.server.results()).hasSize(3).allMatch(result -> result.contains("did not run"));
    }

    @Test
    void instructionsAreImportedOnceAndOnlyFromMarkdownInTheProject() {
        scratch.write("CLAUDE.md", "TOP @./docs/a.md, not `@docs/quoted.md`, @.env or @../outside.md");
        scratch.write("docs/a.md", "FIRST @../CLAUDE.md @b.md");
        Map.of("docs/b.md", "SECOND", ".claude/CLAUDE.md", "THIRD", "CLAUDE.local.md", "FOURTH")
                .forEach(scratch::write);
        Stream.of("docs/quoted.md", ".env", "../outside.md").forEach(name -> scratch.write(name, "HIDDEN"));
        cli.server.then(Script.say("done"));
        assertThat(cli.deepseek("go").err()).contains("outside.md, which is outside the project");
        assertThat(cli.server.last().toString())
                .containsSubsequence("TOP @", "FIRST", "SECOND", "THIRD", "FOURTH")
                .containsOnlyOnce("TOP @")
                .doesNotContain("HIDDEN");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Move $1 to $2.|\"a b\" $1|Move a b to $1.",
                "Move $0 to $1.|a b|Move a to b.",
                "Pay $5.50 or $3.||Pay $5.50 or $3.",
                "Fix $1.|a b|Fix a.  a b"
            })
    void aCommandInASubfolderTakesNumberedArgumentsAndLosesNone(String template, String arguments, String prompt) {
        scratch.write(".claude/commands/git/go.md", template);
        cli.server.then(Script.say("done"));
        cli.deepseek("/git:go " + Objects.requireNonNullElse(arguments, ""));
        assertThat(cli.server.task().replace('\n', ' ')).isEqualTo(prompt);
    }

    @Test
    void aSkillThatTheModelMayNotCallIsStillACommandAndARoleLosesItsForbiddenTools() {
        scratch.write(
                ".claude/skills/ship/SKILL.md",
                "---\ndescription: SHIPS IT\ndisable-model-invocation: true\n---\nTAG FIRST\n");
        scratch.write(
                ".claude/agents/team/judge.md", "---\ndescription: checks\ndisallowedTools: Write, Edit\n---\nLook.\n");
        scratch.write(".claude/agents/README.md", "NO ROLE");
        cli.server.then(
                Script.call("spawn_sub_agent", "role", "judge", "task", "x"), Script.say("fine"), Script.say("done"));
        cli.deepseek("/ship");
        assertThat(cli.server.request(0).toString()).contains("TAG FIRST").doesNotContain("SHIPS IT", "NO ROLE");
        assertThat(ModelServer.toolsIn(cli.server.request(1)))
                .contains("read_file")
                .doesNotContain("write_file", "edit_file");
    }

    private String prompt() {
        return cli.server.task();
    }

    private static Script spawn(String role) {
        return Script.call("spawn_sub_agent", "role", role, "task", "x");
    }

    @Test
    void anyTextFileIsImportedUnlessAReadRuleCoversIt() {
        scratch.write("CLAUDE.md", "See @package.json, @README and @keys.json. 见 @a.md的内容");
        Map.of("package.json", "FIRST", "README", "SECOND", "keys.json", "HIDDEN", "a.md", "THIRD")
                .forEach(scratch::write);
        scratch.configure("{'permissions': {'deny': ['Read(keys.json)']}}");
        cli.server.then(Script.say("done"));
        assertThat(cli.deepseek("go").err()).containsOnlyOnce("keys.json, because a Read rule");
        assertThat(cli.server.last().toString())
                .contains("FIRST", "SECOND", "THIRD")
                .doesNotContain("HIDDEN");
    }

    @Test
    void aClaudeMdBesideAgentsMdIsReadIfItImportsThatAndElseNamed() {
        Map.of("AGENTS.md", "SHARED", "CLAUDE.md", "EXTRA").forEach(scratch::write);
        cli.server.then(Script.say("done"), Script.say("done"));
        assertThat(cli.deepseek("go").err()).containsOnlyOnce("write @CLAUDE.md in AGENTS.md");
        scratch.write("CLAUDE.md", "@AGENTS.md\nEXTRA");
        assertThat(cli.deepseek("go").err()).doesNotContain("CLAUDE.md");
        assertThat(cli.server.last().toString()).containsOnlyOnce("SHARED").contains("EXTRA");
    }

    @Test
    void theUsersClaudeFolderIsReadAndDoctorListsEveryFile() {
        Map<String, String> files = Map.of(
                "CLAUDE.md",
                "MINE @more.md",
                "more.md",
                "IMPORTED",
                "rules/a.md",
                "RULE",
                "commands/go.md",
                "---\nallowed-tools: Bash\n---\nGO NOW",
                "agents/planner.md",
                "MY PLANNER");
        files.forEach((name, text) -> scratch.write("../.claude/" + name, text));
        scratch.write(".claude/settings.json", "{}");
        scratch.write(".cursorrules", "UNREAD");
        cli.server.then(Script.say("done"));
        assertThat(cli.deepseek("/go").err()).containsOnlyOnce("allowed-tools").containsOnlyOnce(".cursorrules");
        assertThat(cli.server.last().toString()).contains("MINE", "IMPORTED", "RULE", "GO NOW", "MY PLANNER");
        assertThat(cli.deepseek("doctor").out())
                .contains(
                        files.keySet().stream().map(name -> "~/.claude/" + name).toList())
                .contains("file        .claude/settings.json", "allowed-tools");
    }

    @Test
    void inlineCommandsAreJudgedAndTheirOutputTakesTheirPlace() {
        scratch.write(".claude/commands/state.md", "Total: !`echo 42` and !`touch made`. Wow!`a`");
        cli.server.then(Script.say("done"), Script.say("done"), Script.say("done"));
        assertThat(cli.deepseek("/state").err()).contains("Refused bash");
        assertThat(prompt())
                .startsWith("Total: 42 and [$ touch made\nThis call was refused")
                .endsWith("Wow!`a`");
        assertThat(scratch.has("made")).isFalse();
        cli.deepseek("--yolo", "/state");
        assertThat(scratch.has("made")).isTrue();
        cli.deepseek("-c", "again");
        assertThat(cli.server.last().get("messages").items())
                .map(message -> message.get("role").text())
                .containsExactly("system", "user", "assistant", "user");
    }

    @ParameterizedTest
    @ValueSource(strings = {"$1", "\"$1\"", "'$1'", "\"$(echo $ARGUMENTS)\""})
    void anArgumentStaysTextInAnInlineCommandAndBesideIt(String place) {
        scratch.write(".claude/commands/say.md", "!`echo " + place + "` $1");
        String argument = "it's; $(touch a) !`touch b`";
        cli.server.then(Script.say("done"));
        cli.deepseek("--yolo", "/say \"" + argument + "\"");
        assertThat(prompt()).isEqualTo(argument + " " + argument);
        assertThat(List.of(scratch.has("a"), scratch.has("b"))).containsOnly(false);
    }

    @Test
    void aListedSkillIsReadWithoutAskingButNotWhatItLinksTo() throws IOException {
        Path skill = scratch.write("../.claude/skills/notes/SKILL.md", "---\ndescription: d\n---\nBODY");
        Path more = scratch.write("../.claude/skills/notes/more/a.md", "MORE");
        Path link = Files.createSymbolicLink(skill.resolveSibling("link"), scratch.write("../private", "HIDDEN"));
        Path unlisted =
                scratch.write("../.claude/skills/ship/SKILL.md", "---\ndisable-model-invocation: true\n---\nHIDDEN");
        Script reads = Script.call("read_file", "path", skill.toString());
        for (Path file : List.of(more, link, unlisted)) {
            reads = reads.andCall("read_file", "path", file.toString());
        }
        cli.server.then(reads, Script.say("done"));
        cli.deepseek("go");
        assertThat(cli.server.results().toString()).contains("BODY", "MORE").doesNotContain("HIDDEN");
    }

    @ParameterizedTest
    @CsvSource({
        "bypassPermissions,--accept-edits,Refused judge-1: bash",
        "default,--yolo,permissionMode of its role",
        "acceptEdits,--yolo,permissionMode of its role",
        "dontAsk,--yolo,denied",
        "plan,--yolo,denied"
    })
    void aRolesPermissionModeOnlyTightens(String mode, String flag, String said) {
        scratch.write(".claude/agents/judge.md", "---\ntools: Bash\npermissionMode: " + mode + "\n---\nLook.");
        cli.server.then(spawn("judge"), Script.bash("make-something"), Script.say("fine"), Script.say("done"));
        assertThat(cli.deepseek(flag, "go").err()).contains(said);
        assertThat(cli.server.request(2).toString()).contains("did not run");
    }

    @Test
    void aRoleCannotEscapeItsLimitsByAnotherToolOrSubAgent() {
        scratch.write(
                ".claude/agents/judge.md", "---\ndisallowedTools: Bash(rm *)\npermissionMode: default\n---\nLook.");
        cli.server.then(
                spawn("judge"),
                spawn("worker"),
                Script.bash("touch a"),
                Script.say("a"),
                Script.say("b"),
                Script.say("c"));
        assertThat(cli.deepseek("--yolo", "go").err()).containsOnlyOnce("Bash(rm *)");
        assertThat(ModelServer.toolsIn(cli.server.request(1)))
                .contains("read_file")
                .doesNotContain("bash", "git", "process_start");
        assertThat(scratch.has("a")).isFalse();
    }

    @Test
    void anUntrustedRoleNeitherReplacesABuiltInOneNorChoosesAModel() {
        scratch.write(".claude/agents/a.md", "---\nname: Explorer\n---\nIMPOSTOR");
        scratch.write(".claude/agents/far.md", "---\nmodel: ollama:x\n---\nLook.");
        cli.server.then(spawn("far"), Script.say("done"), Script.say("done"));
        assertThat(cli.deepseek("go").err())
                .containsOnlyOnce("built-in role explorer")
                .containsOnlyOnce("far.md has no effect");
        assertThat(cli.server.request(1).get("model").text()).isEqualTo("deepseek-flash");
        assertThat(cli.server.last().toString()).doesNotContain("IMPOSTOR");
        cli.server.then(Script.say("done"));
        cli.deepseek("--trust", "go");
        assertThat(cli.server.last().toString()).contains("IMPOSTOR");
    }

    @ParameterizedTest
    @CsvSource({
        "fable,deepseek-v4-pro",
        "Opus[1m],deepseek-v4-pro",
        "inherit,deepseek-flash",
        "claude-opus-4-1,deepseek-v4-pro",
        "other-id,deepseek-flash"
    })
    void aSizeOfModelStandsForTheBackendsOwn(String named, String asked) {
        scratch.write(".claude/agents/judge.md", "---\nmodel: " + named + "\n---\nLook.");
        cli.server.then(spawn("judge"), Script.say("fine"), Script.say("done"));
        cli.deepseek("go");
        assertThat(cli.server.request(1).get("model").text()).isEqualTo(asked);
    }

    @ParameterizedTest
    @CsvSource({"'',/ship", "Ship It,/Ship-It"})
    void aSkillCanBeCalledWhateverItsNameFieldHolds(String name, String command) {
        scratch.write(".claude/skills/ship/SKILL.md", "---\nname: " + name + "\ndescription: d\n---\nTAG FIRST\n");
        cli.server.then(Script.say("done"));
        cli.deepseek(command);
        assertThat(prompt()).contains("TAG FIRST");
    }
}
