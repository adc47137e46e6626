package dev.wick.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.ModelServer;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
        assertThat(cli.deepseek("go").err()).contains("but not: hooks, permissions.allow");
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
        assertThat(cli.server
                        .last()
                        .get("messages")
                        .items()
                        .get(1)
                        .get("content")
                        .text()
                        .replace('\n', ' '))
                .isEqualTo(prompt);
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
}
