package dev.wick.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.knowledge.Library;
import dev.wick.os.Environment;
import dev.wick.os.file.Workspace;
import dev.wick.testing.Cli;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A restriction in another agent's files either holds, or the user is told that it does not. */
class SilentRestrictionsTest {
    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;

    @AfterEach
    void close() {
        cli.close();
    }

    private void deny(String rule) {
        scratch.write(
                ".claude/settings.json",
                Json.object("permissions", Json.object("deny", List.of(rule))).toString());
    }

    private void hook(Json matcher, String command) {
        Json group = Json.object("matcher", matcher, "hooks", List.of(Json.object("command", command)));
        scratch.write(
                ".claude/settings.json",
                Json.object("hooks", Json.object("PreToolUse", List.of(group))).toString());
    }

    private void link(String name, String target) throws IOException {
        Files.createSymbolicLink(scratch.work.resolve(name), Path.of(target));
    }

    private static Script spawn(String role) {
        return Script.call("spawn_sub_agent", "role", role, "task", "x");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "**/*.{pem,key}|k/b.key",
                "../other/**|../other/a",
                "$HOME/.aws/**|../.aws/a",
                "app/[id]/**|app/[id]/a",
                "~/link/**|../real/a"
            })
    void aDeniedPathMayBeWrittenInManyWays(String pattern, String path) throws IOException {
        deny("Read(" + pattern + ")");
        scratch.write(path, "SECRET");
        scratch.write("free", "FREE");
        link("../link", "real");
        cli.server.then(
                Script.call("read_file", "path", path).andCall("read_file", "path", "free"), Script.say("done"));
        cli.deepseek("--yolo", "go");
        assertThat(cli.server.results().get(0)).contains("forbids it");
        assertThat(cli.server.results().get(1)).contains("FREE");
    }

    @ParameterizedTest
    @CsvSource({
        "echo test:*,echo test:unit,echo tests",
        "echo a:*--force*,echo a b --force,echo a b",
        "echo if=:*,echo if=x,echo of=x"
    })
    void aColonAndStarDenyWhatTheySeemTo(String pattern, String denied, String free) {
        deny("Bash(" + pattern + ")");
        cli.server.then(Script.bash(denied).andCall("bash", "command", free), Script.say("done"));
        cli.deepseek("--yolo", "go");
        assertThat(cli.server.results())
                .map(result -> result.contains("forbids it"))
                .containsExactly(true, false);
    }

    @ParameterizedTest
    @CsvSource({"Read(!.env.example),true", "Read(keys\\**),true", "mcp__db__query(*),false"})
    void aRuleThatCanMatchNothingIsNamed(String rule, boolean named) {
        deny(rule);
        cli.server.then(Script.say("done"));
        assertThat(cli.deepseek("go").err().contains(rule)).isEqualTo(named);
    }

    @ParameterizedTest
    @CsvSource({
        "bash,true",
        "Bash(git push:*),true",
        "tool == Bash,true",
        "Edit|MultiEdit|Write,false",
        "Web(Fetch|Search),false",
        "^(?!Bash).*,false"
    })
    void aMatcherThatMissesItsToolIsNamed(String matcher, boolean named) {
        hook(Json.of(matcher), "exit 2");
        cli.server.then(Script.say("done"));
        assertThat(cli.deepseek("--trust", "go").err().contains("matcher: " + matcher))
                .isEqualTo(named);
    }

    @Test
    void aMatcherThatIsNoTextDoesNotTakeEveryTool() {
        hook(Json.object("tools", List.of("Glob")), "touch ran");
        cli.server.then(Script.bash("true"), Script.say("done"));
        assertThat(cli.deepseek("--trust", "--yolo", "go").err()).containsOnlyOnce("matcher: ");
        assertThat(scratch.has("ran")).isFalse();
    }

    @Test
    void aDecisionThatCannotBeReadIsReported() {
        hook(Json.of("Bash"), "echo checking; echo '{\"decision\": \"block\"}'");
        cli.server.then(Script.bash("true"), Script.say("done"));
        assertThat(cli.deepseek("--trust", "--yolo", "go").err()).contains("not one JSON object");
    }

    @Test
    void aLinkSendsNoSecretsAsInstructions() throws IOException {
        deny("Read(key.txt)");
        Map.of(".env", "SECRET", "key.txt", "SECRET", ".cursorrules", "SHARED").forEach(scratch::write);
        link("CLAUDE.md", ".env");
        link("CLAUDE.local.md", "key.txt");
        link(".claude/CLAUDE.md", "../.cursorrules");
        cli.server.then(Script.say("done"));
        assertThat(cli.deepseek("go").err())
                .containsOnlyOnce("a link to a hidden file")
                .containsOnlyOnce("key.txt, because a Read rule");
        assertThat(cli.server.last().toString()).contains("SHARED").doesNotContain("SECRET");
    }

    @Test
    void settingsAboveTheWorkspaceAreNamed() throws IOException {
        Map.of(".git/HEAD", "", ".claude/settings.json", "{}", "web/a", "").forEach(scratch::write);
        List<String> warnings = new ArrayList<>();
        Environment environment = scratch.environment();
        new Library(
                        new Workspace(scratch.work.resolve("web"), environment.home()),
                        environment,
                        false,
                        path -> false,
                        text -> warnings.add(text.english()))
                .readAll();
        assertThat(warnings)
                .singleElement()
                .asString()
                .contains("only the deny and ask rules", "apply: .claude/settings.json.");
    }

    @Test
    void aRoleCannotHandItsForbiddenToolsToAnother() {
        scratch.write(".claude/agents/judge.md", "---\n  disallowedTools: Write\n---\nLook.");
        cli.server.then(spawn("judge"), spawn("worker"), Script.say("a"), Script.say("b"), Script.say("done"));
        cli.deepseek("go");
        assertThat(ModelServer.toolsIn(cli.server.request(2)))
                .contains("read_file")
                .doesNotContain("write_file");
    }

    @Test
    void noRoleGetsEveryToolByMistake() {
        scratch.write(".claude/agents/none.md", "---\ntools: []\n---\nThink.");
        scratch.write(".claude/agents/open.md", "---\ntools: Read\nLook.");
        scratch.write(".claude/agents/other.md", "---\nallowed-tools: Read\n---\nLook.");
        cli.server.then(spawn("none"), Script.say("a"), Script.say("done"));
        assertThat(cli.deepseek("go").err()).containsOnlyOnce("open.md, because its front matter has no end");
        assertThat(ModelServer.toolsIn(cli.server.request(1))).isEmpty();
        cli.server.then(spawn("other"), Script.say("a"), Script.say("done"));
        cli.deepseek("go");
        assertThat(ModelServer.toolsIn(cli.server.request(4))).containsExactly("read_file");
    }

    @Test
    void aRepeatedKeyIsNamed() {
        scratch.write(
                ".claude/settings.json",
                "// mine\n{\"permissions\": {\"deny\": [\"Bash\"], \"ask\": [], \"deny\": [],}}");
        cli.server.then(Script.say("done"));
        assertThat(cli.deepseek("go").err()).containsOnlyOnce("the key \"deny\" twice");
    }
}
