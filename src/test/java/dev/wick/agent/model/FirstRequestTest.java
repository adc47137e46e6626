package dev.wick.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.os.Programs;
import dev.wick.testing.Cli;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FirstRequestTest {
    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;

    @AfterEach
    void close() {
        cli.close();
    }

    private void inWorkspace(String script) {
        assertThat(Programs.run(
                                scratch.environment(),
                                List.of("sh", "-ec", "cd \"$0\"; " + script, scratch.work.toString()),
                                "",
                                Duration.ofSeconds(30))
                        .status())
                .isZero();
    }

    private String system(int request) {
        return cli.server
                .request(request)
                .get("messages")
                .first()
                .get("content")
                .text();
    }

    @Test
    void itTellsOfTheWorkspaceAtItsEndAndThenStaysAsItIs() {
        scratch.configure("{'permissions': {'deny': ['Read(secret)']}}");
        inWorkspace(
                "git init -qb fix/梨; mkdir src build; echo build >.gitignore; touch src/a build/b secret 'odd\nname'; git add src; git config core.fsmonitor 'touch ran; false'");
        cli.server.then(
                Script.call("write_file", "path", "later", "content", "x"),
                Script.say("ok"),
                Script.say("ok"),
                Script.say("ok"));
        cli.deepseek("--yolo", "go");
        cli.deepseek("-c", "more");
        cli.deepseek("afresh");
        assertThat(system(0))
                .contains(
                        "Shell: /",
                        "fix/梨",
                        "Top level: src/, \"odd\\nname\", .gitignore\n",
                        "Changed files: A src/a, ?? .gitignore")
                .doesNotContain("secret,", "build/");
        assertThat(List.of(system(1), system(2))).containsOnly(system(0));
        assertThat(system(3))
                .startsWith(system(0).substring(0, system(0).indexOf("Top level")))
                .contains("?? later");
        assertThat(scratch.has("ran")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"anthropic", "deepseek", "responses"})
    void itStaysUnder14KilobytesInABusyRepository(String backend) {
        inWorkspace("git init -q; for i in $(seq 300); do touch a-file-with-a-long-name-$i; done");
        cli.server.then(Script.say("ok"));
        cli.on(backend, "go");
        String body = cli.server.recorded(0).getBody().utf8();
        assertThat(body.getBytes(UTF_8).length).isLessThan(14_000);
        assertThat(body).contains(" more");
        assertThat(body.contains("web_search")).isEqualTo(backend.equals("deepseek"));
        assertThat(body.contains("apply_patch")).isEqualTo(backend.equals("responses"));
    }

    @Test
    void anExplorerGetsNoReminderOfPlanMode() {
        cli.server
                .forTask("look", Script.say("found"))
                .then(Script.call("spawn_sub_agent", "task", "look", "role", "explorer"), Script.say("plan"));
        cli.deepseek("--plan", "go");
        assertThat(cli.server.request(0).toString()).contains("Plan mode is on");
        assertThat(cli.server.requestsOf("look")).singleElement().asString().doesNotContain("Plan mode");
    }
}
