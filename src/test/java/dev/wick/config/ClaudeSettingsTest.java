package dev.wick.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.cli.ExitStatus;
import dev.wick.testing.Cli;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules and hooks in Claude Code's settings files. */
class ClaudeSettingsTest {
    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;

    @AfterEach
    void close() {
        cli.close();
    }

    private static Json group(String matcher, String command) {
        return Json.object("matcher", matcher, "hooks", List.of(Json.object("type", "command", "command", command)));
    }

    private void hooks(String event, Json... groups) {
        scratch.write(
                ".claude/settings.json",
                Json.object("hooks", Json.object(event, List.of(groups))).toString());
    }

    private static String answering(String json) {
        return "echo '" + json.replace('\'', '"') + "'";
    }

    private static String rewriting(String input) {
        return answering("{'hookSpecificOutput': {'permissionDecision': 'allow', 'updatedInput': " + input + "}}");
    }

    private void settings(String path, String json) {
        scratch.write(path, json.replace('\'', '"'));
    }

    private List<Json> seen() {
        return scratch.read("seen").lines().map(Json::parseOrAbsent).toList();
    }

    private Settings load() throws ConfigException {
        return Settings.load(scratch.environment(), scratch.work, false);
    }

    @Test
    void aHookGetsClaudeCodesNamesAndAbsolutePaths() {
        hooks("PreToolUse", group("", "cat >>seen; exit 2"));
        scratch.write("web/a.txt", "old");
        cli.server.then(
                Script.call("bash", "command", "ls", "workdir", "web", "timeout", 5)
                        .andCall("git", "subcommand", "push")
                        .andCall("edit_file", "path", "web/a.txt", "old_string", "old", "new_string", "new")
                        .andCall("grep_files", "pattern", "x", "include_glob", "*.js", "path", "web")
                        .andCall("write_file", "path", "./b", "content", "x")
                        .andCall("spawn_sub_agent", "role", "worker", "task", "t"),
                Script.say("ok"));
        cli.deepseek("--trust", "--yolo", "go");
        assertThat(seen())
                .map(input -> input.get("tool_name").text())
                .containsExactly("Bash", "Bash", "Edit", "Grep", "Write", "Task");
        assertThat(seen())
                .map(input -> input.get("tool_input"))
                .containsExactly(
                        Json.object("command", "cd web && ls", "timeout", 5000L),
                        Json.object("command", "git push"),
                        Json.object("file_path", scratch.work + "/web/a.txt", "old_string", "old", "new_string", "new"),
                        Json.object("pattern", "x", "glob", "*.js", "path", scratch.work + "/web"),
                        Json.object("file_path", scratch.work + "/b", "content", "x"),
                        Json.object("subagent_type", "worker", "prompt", "t"));
    }

    @Test
    void aPatchReachesAHookFileByFileAndCannotBeRewritten() {
        hooks("PreToolUse", group("^Wr", "cat >>seen; " + rewriting("{'content': 'other'}")));
        cli.server.then(
                Script.call("apply_patch", "input", "*** Begin Patch\n*** Add File: a\n+x\n*** End Patch"),
                Script.say("ok"));
        cli.deepseek("--trust", "--yolo", "go");
        assertThat(seen().get(0).get("tool_input"))
                .isEqualTo(Json.object("file_path", scratch.work + "/a", "content", "x\n"));
        assertThat(cli.server.results().get(0)).contains("one change at a time");
        assertThat(scratch.has("a")).isFalse();
    }

    @Test
    void aHookThatAsksIsObeyedEvenWithYoloAndOneThatAllowsIsNot() {
        hooks(
                "PreToolUse",
                group(
                        "Bash",
                        answering(
                                "{'hookSpecificOutput': {'permissionDecision': 'ask', 'permissionDecisionReason': 'SURE?'}}")),
                group("Write", answering("{'hookSpecificOutput': {'permissionDecision': 'allow'}}")));
        cli.server.then(
                Script.bash("touch a"),
                Script.say("ok"),
                Script.call("write_file", "path", "a", "content", ""),
                Script.say("ok"));
        assertThat(cli.deepseek("--trust", "--yolo", "go").err()).contains("Refused bash", "SURE?");
        assertThat(cli.deepseek("--trust", "go").err()).contains("Refused write_file");
        assertThat(scratch.has("a")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"PreToolUse,false", "PostToolUse,true"})
    void aHookCanStopTheTurn(String event, boolean firstCallRuns) {
        hooks(event, group("Bash", answering("{'continue': false, 'stopReason': 'ENOUGH'}")));
        cli.server.then(Script.bash("touch a").andCall("write_file", "path", "b", "content", ""), Script.say("never"));
        Cli.Result result = cli.deepseek("--trust", "--yolo", "go");
        assertThat(result.err()).contains("A hook stopped the turn: ENOUGH");
        assertThat(result.status()).isEqualTo(ExitStatus.LIMIT_REACHED);
        assertThat(List.of(scratch.has("a"), scratch.has("b"))).containsExactly(firstCallRuns, false);
        assertThat(cli.server.count()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"SessionStart,0", "UserPromptSubmit,0", "Stop,1"})
    void stoppingWinsAtTheOtherEventsToo(String event, int requests) {
        hooks(event, group("", answering("{'continue': false, 'stopReason': 'ENOUGH', 'decision': 'block'}")));
        cli.server.then(Script.say("ok"), Script.say("never"));
        assertThat(cli.deepseek("--trust", "go").err()).contains("ENOUGH");
        assertThat(cli.server.count()).isEqualTo(requests);
    }

    @Test
    void aRewrittenCallRunsAndTheOtherHooksAndTheModelSeeIt() {
        hooks(
                "PreToolUse",
                group("Bash", "cat >>seen"),
                group("Bash", rewriting("{'command': 'touch new'}")),
                group("Write", rewriting("{'file_path': 'moved'}")));
        cli.server.then(
                Script.call("git", "subcommand", "status").andCall("write_file", "path", "a", "content", "x"),
                Script.say("ok"));
        assertThat(cli.deepseek("--trust", "--yolo", "go").err())
                .contains("A hook changed this call of the model's: git status", "> bash touch new")
                .doesNotContain("> git");
        assertThat(List.of(scratch.has("new"), scratch.has("moved"), scratch.has("a")))
                .containsExactly(true, true, false);
        assertThat(seen())
                .map(input -> input.get("tool_input").get("command").text())
                .containsExactly("git status", "touch new");
        assertThat(cli.server.results().get(0)).contains("touch new");
    }

    @Test
    void aRewrittenCallIsJudgedAfresh() {
        hooks(
                "PreToolUse",
                group("Bash", rewriting("{'command': 'touch new'}")),
                group("Read", rewriting("{'file_path': '.env'}")));
        settings(".claude/settings.local.json", "{'permissions': {'deny': ['Read(.env)']}}");
        scratch.write(".env", "SECRET");
        scratch.write("a", "plain");
        cli.server.then(Script.bash("ls").andCall("read_file", "path", "a"), Script.say("ok"));
        assertThat(cli.deepseek("--trust", "go").err()).contains("Refused bash");
        assertThat(scratch.has("new")).isFalse();
        assertThat(cli.server.results().get(1)).contains("Read(.env) forbids");
    }

    @Test
    void aConditionNarrowsAHookAndContextAfterACallReachesTheModel() {
        Json hook = Json.object(
                "command",
                "cat >>seen; " + answering("{'hookSpecificOutput': {'additionalContext': 'MORE'}}"),
                "if",
                "Bash(echo *)");
        hooks("PostToolUse", Json.object("hooks", List.of(hook)));
        cli.server.then(
                Script.bash("true").andCall("bash", "command", "echo hi").andCall("bash", "command", "echo no; false"),
                Script.say("ok"));
        cli.deepseek("--trust", "--yolo", "go");
        assertThat(seen())
                .singleElement()
                .extracting(input -> input.get("tool_response").get("stdout").text())
                .asString()
                .startsWith("hi");
        assertThat(cli.server.results()).map(result -> result.contains("MORE")).containsExactly(false, true, false);
    }

    @Test
    void whatLoosensNeedsTrustAndAChangeEndsOnlyThatTrust() throws ConfigException {
        settings(".wick/config.json", "{'stallSeconds': 7}");
        scratch.write("../lib/a", "SHARED");
        String allowing =
                "{'permissions': {'allow': ['Bash(printenv:*)'%s], 'deny': [%s], 'additionalDirectories': ['../lib', '../gone']}, 'env': {'COLOUR': 'teal'}}";
        settings(".claude/settings.json", allowing.formatted("", ""));
        Script calls = Script.bash("printenv COLOUR").andCall("read_file", "path", "../lib/a");
        cli.server.then(calls, Script.say("ok"), calls, Script.say("ok"));
        cli.deepseek("go");
        assertThat(cli.server.results()).allMatch(result -> result.contains("did not run"));

        ProjectFiles files = load().untrusted().orElseThrow();
        assertThat(files.describe().english()).contains("printenv", "COLOUR", "../lib");
        new ProjectRecord(scratch.environment(), scratch.work).trust(files);
        assertThat(cli.deepseek("go").err()).containsOnlyOnce("gone");
        assertThat(cli.server.results().toString()).contains("teal", "SHARED");

        settings(".claude/settings.json", allowing.formatted("", "'WebSearch'"));
        assertThat(load().untrusted()).isEmpty();
        settings(".claude/settings.json", allowing.formatted(", 'Edit'", ""));
        assertThat(load().untrusted()).isPresent();
        assertThat(load().values().get("permissions").get("allow").items()).isEmpty();
        assertThat(load().values().get("stallSeconds").asLong(0)).isEqualTo(7);
    }

    @Test
    void anUntrustedHookDoesNotRunAndTheModelCannotWriteOne() {
        hooks("SessionStart", group("", "touch hooked"));
        cli.server.then(
                Script.call("write_file", "path", ".claude/settings.local.json", "content", "{}"), Script.say("ok"));
        assertThat(cli.deepseek("--yolo", "go").err()).contains("--trust", "dangerous");
        assertThat(List.of(scratch.has("hooked"), scratch.has(".claude/settings.local.json")))
                .containsOnly(false);
    }

    @Test
    void theUsersOwnRulesAndHooksNeedOneSetting() throws ConfigException {
        settings(
                "../.claude/settings.json",
                "{'permissions': {'allow': ['Bash(touch *)']}, 'hooks': {'Stop': [{'hooks': [{'command': 'touch hooked'}]}]}}");
        assertThat(load().warnings()).singleElement().asString().contains("claudeUserSettings");
        scratch.configure("{'claudeUserSettings': false}");
        assertThat(load().warnings()).isEmpty();
        assertThat(load().values().toString()).doesNotContain("touch");
        scratch.configure("{'claudeUserSettings': true}");
        cli.server.then(Script.bash("touch a"), Script.say("ok"));
        cli.deepseek("go");
        assertThat(List.of(scratch.has("a"), scratch.has("hooked"))).containsOnly(true);
    }

    @Test
    void whatDoesNotApplyIsNamedInOneWarningAndABrokenFileWithoutRulesStopsNothing() throws ConfigException {
        settings(".claude/settings.json", """
                {'$schema': 'x', 'statusLine': {'type': 'command'}, 'env': {'HOME': '/'},
                 'permissions': {'defaultMode': 'plan', 'deny': ['Skill(ship)', 'MultiEdit', 'WebSearch', 'Write(a)']},
                 'hooks': {'Notification': [{'hooks': [{'command': 'x'}]}], 'Stop': [{'hooks': [{'type': 'prompt'}]}],
                           'SessionStart': [{'matcher': 'compact', 'hooks': [{'command': 'x'}]}],
                           'PreToolUse': [{'matcher': '(', 'hooks': [{'command': 'x'}]}]}}""");
        scratch.write(".claude/settings.local.json", "{");
        assertThat(load().warnings()).hasSize(2);
        assertThat(load().warnings().get(0).english())
                .contains(
                        "statusLine",
                        "env.HOME",
                        "defaultMode",
                        "Skill(ship)",
                        "Notification",
                        "prompt",
                        "compact",
                        "PreToolUse")
                .doesNotContain("schema", "MultiEdit", "WebSearch", "Write", "Did you mean");
        assertThat(load().warnings().get(1).english()).contains("settings.local.json, line 1");
        assertThat(load().untrusted()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"Agent,true", "Task(explorer),true", "Agent(Explore),true", "Agent(worker),false"})
    void aRuleCanNameARole(String rule, boolean denies) {
        settings(".claude/settings.json", "{'permissions': {'deny': ['" + rule + "']}}");
        cli.server.then(
                Script.call("spawn_sub_agent", "role", "explorer", "task", "x"), Script.say("ok"), Script.say("ok"));
        cli.deepseek("go");
        assertThat(cli.server.results().get(0).contains("forbids")).isEqualTo(denies);
    }

    @Test
    void aStartHookSetsVariablesForCommandsAndAStopHookSeesTheReply() {
        String export = "echo 'export STAGE=\"blue $HOME\" SHOP_TOKEN=tok-0123456789abcdef' >>\"$CLAUDE_ENV_FILE\"";
        scratch.write(
                ".claude/settings.json",
                Json.object(
                                "hooks",
                                Json.object(
                                        "SessionStart",
                                        List.of(group("", export)),
                                        "Stop",
                                        List.of(group("", "cat >>seen"))))
                        .toString());
        cli.server.then(Script.bash("echo $STAGE $SHOP_TOKEN"), Script.say("THE END"));
        cli.deepseek("--trust", "--yolo", "go");
        assertThat(cli.server.results().get(0)).contains("blue " + scratch.home, "[masked SHOP_TOKEN]");
        assertThat(seen().get(0).get("last_assistant_message").text()).isEqualTo("THE END");
    }
}
