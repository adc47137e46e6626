package dev.wick.agent.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.cli.Running;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.testing.Cli;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Instructions that the model gets only when it touches the files that they are for. */
class LocalInstructionsTest {
    private static final Script READ = Script.call("read_file", "path", "web/src/page.js");

    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;

    @BeforeEach
    void write() {
        Map.of(
                        "web/AGENTS.md",
                        "OUTER",
                        "web/src/CLAUDE.md",
                        "INNER",
                        "web/src/page.js",
                        "let a",
                        "api/AGENTS.md",
                        "ELSEWHERE")
                .forEach(scratch::write);
    }

    @AfterEach
    void close() {
        cli.close();
    }

    private String lastRequest() {
        return cli.server.last().toString();
    }

    @Test
    void theyComeOnceAsHistoryAlsoAfterAResume() {
        cli.server.then(READ, READ, Script.say("ok"), READ, Script.say("ok"));
        assertThat(cli.deepseek("go").err()).containsOnlyOnce("instructions in web/AGENTS.md");
        cli.deepseek("-c", "again");
        assertThat(cli.server.request(0).toString()).doesNotContain("OUTER");
        assertThat(lastRequest())
                .containsSubsequence("let a", "OUTER", "INNER")
                .containsOnlyOnce("OUTER")
                .doesNotContain("ELSEWHERE");
        assertThat(cli.server.last().get("messages").first())
                .isEqualTo(cli.server.request(0).get("messages").first());
    }

    @Test
    void theyComeAgainWhenCompactionHasTakenThem() throws Exception {
        cli.server.then(
                READ,
                Script.say("word ".repeat(3000)),
                Script.say("ok"),
                Script.say("SUMMARY"),
                READ,
                Script.say("ok"));
        try (Running wick = new Running(cli)) {
            Port port = wick.open();
            int turns = 0;
            for (Command command : List.of(
                    new Command.Say("go"),
                    new Command.Say("more"),
                    new Command.Compact(""),
                    new Command.Say("again"))) {
                port.send(command);
                Running.await(port, Event.TurnEnded.class, ++turns);
            }
        }
        assertThat(cli.server.request(4).toString()).contains("SUMMARY").doesNotContain("OUTER");
        assertThat(lastRequest()).containsOnlyOnce("OUTER");
    }

    @Test
    void aNewFileACommandAndAnAttachmentTouchToo() {
        cli.server.then(
                Script.call("write_file", "path", "api/new/a", "content", ""),
                Script.say("ok"),
                Script.bash("cat web/src/page.js"),
                Script.say("ok"),
                Script.say("ok"));
        cli.deepseek("--yolo", "go");
        assertThat(lastRequest()).contains("ELSEWHERE");
        cli.deepseek("go");
        assertThat(lastRequest()).contains("INNER");
        cli.deepseek("see @web/src/page.js");
        assertThat(lastRequest()).contains("INNER");
    }

    @Test
    void aSearchOfEverythingADependencyAndAHiddenFileBringNone() {
        scratch.write("node_modules/x/AGENTS.md", "FOREIGN");
        scratch.configure("{'permissions': {'deny': ['Read(web/AGENTS.md)']}}");
        cli.server.then(
                Script.bash("find . -name '*.js'")
                        .andCall("list_dir", "path", "node_modules/x")
                        .andCall("list_dir", "path", "web"),
                Script.say("ok"));
        cli.deepseek("--yolo", "go");
        assertThat(lastRequest()).doesNotContain("FOREIGN", "OUTER", "ELSEWHERE");
    }

    @Test
    void oneThatWouldFillTheWindowIsOnlyNamed() {
        scratch.configure("{'models': {'deepseek-flash': {'contextWindow': 16000, 'maxOutput': 1000}}}");
        scratch.write("web/AGENTS.md", "LONG ".repeat(15_000));
        cli.server.then(READ, READ, Script.say("ok"));
        cli.deepseek("go");
        assertThat(lastRequest())
                .containsOnlyOnce("web/AGENTS.md has instructions")
                .contains("INNER")
                .doesNotContain("LONG");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\r\n  - \"lib/**\"\r\n  - \"web/**/*.{js,ts}\"",
                " [\"lib/*\", '*.js']",
                " lib/*, web/**/*.{ts,js}",
                " web/"
            })
    void aRuleWithPathsWaitsForAMatchingFile(String paths) {
        scratch.write(".claude/rules/code/js.md", "---\r\npaths:" + paths + "\r\n---\r\nSCOPED");
        scratch.write(".claude/rules/all.md", "ALWAYS");
        scratch.write("api/b.py", "b");
        cli.server.then(Script.call("read_file", "path", "api/b.py"), READ, Script.say("ok"));
        cli.deepseek("go");
        assertThat(cli.server.request(0).toString()).contains("ALWAYS");
        assertThat(cli.server.request(1).toString()).doesNotContain("SCOPED");
        assertThat(lastRequest()).containsOnlyOnce("SCOPED").containsOnlyOnce("ALWAYS");
    }
}
