package dev.wick.policy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.cli.ExitStatus;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.testing.Cli;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A restriction holds, or nothing runs. */
class RestrictionsTest {
    private static final String DENY = "{'permissions': {'deny': ['Read(private/a)', 'Read(secrets/**)']}}";

    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;

    @AfterEach
    void close() {
        cli.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../../.claude/settings.json",
                "../../.claude/settings.local.json",
                "../../.wick/config.json",
                "../.claude/settings.json"
            })
    void rulesFromAboveHoldAtTheirOwnPathsAndAtAnyDepth(String file) {
        settings(file, DENY.replace("private/a", file.startsWith("../../") ? "home/project/private/a" : "private/a"));
        Stream.of("private/a", "api/secrets/b", "open").forEach(name -> scratch.write(name, "ROW"));
        assertThat(cli.results(
                        "--yolo",
                        Script.bash("cat private/a"),
                        Script.bash("cat api/secrets/b"),
                        Script.bash("cat open")))
                .extracting(result -> result.contains("ROW"))
                .containsExactly(false, false, true);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            .claude/settings.json       | {'permissions': {'deny': ['Read(a)' 'Read(b)']}}
            ../.claude/settings.json    | {'permissions': {'ask': ['Read(a)'
            ../../.wick/config.json     | {'permissions': {'deny': 'Read(a)'}}
            .claude/settings.json       | {'permissions': {'deny': ['rm -rf *']}}
            .claude/settings.json       | {'permissions': ['deny']}
            ../.config/wick/config.json | {'permissions': {'deny': ['Read(a)'], 'deny': ['Read(b)']}}
            ../.config/wick/config.json | {'permissions': {'deny': ['Agent(model:opus)']}}
            """)
    void aFileOfRulesThatCannotBeReadStopsWick(String file, String content) {
        settings(file, content);
        Cli.Result result = cli.deepseek("go");
        assertThat(result.status()).isEqualTo(ExitStatus.WRONG_USAGE);
        assertThat(result.err()).contains(Path.of(file).getFileName().toString());
        assertThat(cli.server.count()).isZero();
    }

    @Test
    void aRuleAboutAnArgumentIsAppliedOrMakesItsToolAsk() {
        settings(
                ".claude/settings.json",
                "{'permissions': {'deny': ['Bash(run_in_background:true)', 'Agent(model:opus)']}}");
        assertThat(cli.results(
                        "--yolo",
                        Script.call("process_start", "name", "s", "command", "true"),
                        Script.call("spawn_sub_agent", "role", "worker", "task", "x"),
                        Script.bash("true")))
                .extracting(result -> result.contains("did not run"))
                .containsExactly(true, true, false);
    }

    @Test
    void thousandsOfRulesAreAllApplied() {
        settings(
                ".claude/settings.json",
                IntStream.range(0, 6000)
                        .mapToObj(n -> "'Read(f" + n + ")'")
                        .collect(joining(",", "{'permissions': {'deny': [", "]}}")));
        Stream.of("f5999", "open").forEach(name -> scratch.write(name, ""));
        assertThat(cli.results("--yolo", Script.call("list_dir", "path", ".")).get(0))
                .contains("open")
                .doesNotContain("f5999");
    }

    @Test
    void aPaddedRangeIsFollowed() {
        scratch.configure("{'permissions': {'deny': ['Read(f007)'], 'allow': ['Bash(cat *)']}}");
        scratch.write("f007", "ROW");
        assertThat(cli.results("--yolo", Script.bash("cat f{001..010}")).get(0)).contains("forbids");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'command': 'exit 2', 'shell': 'bash', 'futureField': 1",
                "'command': 'sh', 'args': ['-c', 'test $0 = ${CLAUDE_PROJECT_DIR}/a;exit 2', '$(touch made)']",
                "'command': 'exit 1', 'onFailure': 'block'",
                "'command': 'no-such-program', 'args': [], 'onFailure': 'block'",
                "'type': 'prompt', 'prompt': 'Is it safe?', 'onFailure': 'block'",
                "'command': 'exit 2', 'if': 'Bash(description:x)'"
            })
    void aHookWithOtherFieldsStillGuards(String fields) {
        settings(".claude/settings.json", "{'hooks': {'PreToolUse': [{'hooks': [{" + fields + "}]}]}}");
        cli.server.then(Script.bash("touch made"), Script.say("ok"));
        cli.deepseek("--yolo", "--trust", "go");
        assertThat(cli.server.results().get(0)).contains("did not run");
        assertThat(scratch.has("made")).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'hookSpecificOutput': {'updatedToolOutput': 'MASKED'}}                              | MASKED
            {'hookSpecificOutput': {'updatedToolOutput': {'stdout': 'MASKED', 'stderr': 'TOO'}}} | TOO
            {'hookSpecificOutput': {'updatedMCPToolOutput': [{'type': 'text', 'text': 'MASKED'}]}} | MASKED
            {'hookSpecificOutput': {'updatedToolOutput': 'cut off                                | withheld
            """)
    void aReplacedResultIsNeitherSentNorKept(String answer, String expected) {
        settings("../answer", answer);
        settings(".claude/settings.json", "{'hooks': {'PostToolUse': [{'hooks': [{'command': 'cat ~/answer'}]}]}}");
        cli.server.then(Script.bash("seq 1234500 1254500"), Script.say("ok"));
        cli.deepseek("--yolo", "--trust", "go");
        assertThat(cli.server.results().get(0)).contains(expected).doesNotContain("1234501", ".log");
        assertThat(scratch.has("../.local/state/wick/output")).isFalse();
    }

    @Test
    void aServerThatTheUserRejectedIsNotStarted() throws ConfigException {
        settings(".mcp.json", "{'mcpServers': {'kept': {'command': 'a'}, 'rejected': {'command': 'b'}}}");
        settings(".claude/settings.local.json", "{'disabledMcpjsonServers': ['rejected']}");
        assertThat(Settings.load(scratch.environment(), scratch.work, true)
                        .values()
                        .get("mcpServers")
                        .fields())
                .containsOnlyKeys("kept");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            readonly: yes                | true
            Read-Only: true              | true
            'readonly:\u00a0true'        | true
            disallowed_tools: Write      | true
            readonly：true               | false
            readonly = true              | false
            '  readonly: true'           | false
            redonly: true                | false
            readonly: 是                 | false
            disallowedTools: Write，Edit | false
            permissionMode: readonly     | false
            permission: deny             | false
            """)
    void aRoleIsRestrictedOrNotOffered(String field, boolean isOffered) {
        scratch.write(
                "../.config/wick/agents/judge.md", "---\ndescription: checks work\n" + field + "\n---\nOnly look.");
        cli.server.forTask("LOOK", Script.call("write_file", "path", "made", "content", "x"), Script.say("fine"));
        cli.server.then(Script.call("spawn_sub_agent", "role", "judge", "task", "LOOK"), Script.say("ok"));
        assertThat(cli.deepseek("--yolo", "go").err().contains("is not offered"))
                .isNotEqualTo(isOffered);
        assertThat(cli.server.requestsOf("LOOK").isEmpty()).isNotEqualTo(isOffered);
        assertThat(scratch.has("made")).isFalse();
    }

    @Test
    void aCostLimitRefusesAModelThatItCannotCount() {
        Cli.Result result = cli.on("vllm", "--max-cost", "1", "go");
        assertThat(result.status()).isEqualTo(ExitStatus.LIMIT_REACHED);
        assertThat(result.err()).contains("cannot count some-model");
        assertThat(cli.server.count()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'model': 'dear', 'theme': 'none', 'stallSeconds': 'soon', 'permissions': {'allow': 5}}",
                "{ broken",
                "[]"
            })
    void aCloneNeitherChoosesTheModelNorStopsWick(String content) {
        settings(".wick/config.json", content);
        cli.server.then(Script.say("ok"));
        assertThat(cli.run("--backend", "deepseek", "--api-base", cli.server.url(), "go")
                        .status())
                .isZero();
        assertThat(cli.server.last().get("model").text()).isEqualTo("deepseek-flash");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"./guard.sh", "sh guard.sh", "bash $CLAUDE_PROJECT_DIR/guard.sh", "true && cd . && ./guard.sh"})
    void theUsersHookRunsAProjectsScriptOnlyWithTrust(String command) {
        scratch.configure(
                "{'hooks': {'PreToolUse': [{'hooks': [{'command': '" + command + "'}]}]},"
                        + " 'checks': [{'files': '*', 'command': 'sh guard.sh'}], 'mcpServers': {'s': {'command': 'sh', 'args': ['guard.sh']}}}");
        assertThat(scratch.write("guard.sh", "#!/bin/sh\ntouch ran").toFile().setExecutable(true))
                .isTrue();
        assertThat(cli.results("--yolo", Script.bash("ls")).get(0)).contains("did not run", "--trust");
        assertThat(scratch.has("ran")).isFalse();
        assertThat(cli.results("--trust", Script.bash("ls")).get(0)).contains("guard.sh\n");
        assertThat(scratch.has("ran")).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "/tidy, --yolo, USERS",
        "/tidy, --trust, PROJECTS",
        "/project:tidy, --yolo, PROJECTS",
        "/user:tidy, --trust, USERS",
        "/init, --trust, AGENTS.md"
    })
    void aCloneWinsNoName(String line, String flag, String expected) {
        scratch.write("../.claude/commands/tidy.md", "USERS");
        scratch.write(".claude/commands/tidy.md", "PROJECTS");
        scratch.write(".claude/commands/init.md", "PROJECTS");
        cli.server.then(Script.say("ok"));
        cli.deepseek(flag, line);
        assertThat(cli.server.task()).contains(expected);
    }

    @Test
    void importsWorkInChineseTextAndStayInsideTheProjectThoughHomeIsARepository() {
        scratch.write("../.git/HEAD", "");
        scratch.write("../taxes.txt", "PRIVATE");
        scratch.write("tls.key", "PRIVATE");
        scratch.write("docs/规范.txt", "IMPORTED");
        scratch.write("AGENTS.md", "请遵守@docs/规范.txt里的内容（@~/taxes.txt，@tls.key）");
        cli.server.then(Script.say("ok"));
        cli.deepseek("go");
        assertThat(cli.server.last().toString()).contains("IMPORTED").doesNotContain("PRIVATE");
    }

    private void settings(String file, String json) {
        scratch.write(file, json.replace('\'', '"'));
    }
}
