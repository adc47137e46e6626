package dev.wick.agent.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Cli;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ChecksTest {
    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;

    @BeforeEach
    void configure() {
        scratch.program(
                "lint",
                "echo \"$1\" >>../runs; grep -Hn BAD \"$1\" || exit 0; echo \"Found $(grep -c BAD \"$1\") errors\"; exit 1");
        scratch.configure("{'checks': [{'files': '*.{py,pyi}', 'command': 'lint'}]}");
    }

    @AfterEach
    void close() {
        cli.close();
    }

    private Cli.Result run(Script... steps) {
        cli.server.then(steps).then(Script.say("ok"));
        return cli.deepseek("--yolo", "go");
    }

    private static Script edit(String old, String replacement) {
        return Script.call("edit_file", "path", "sub/a.py", "old_string", old, "new_string", replacement);
    }

    @Test
    void onlyNewErrorsAreAddedThoughOldOnesMove() {
        scratch.write("sub/a.py", "top\n\n\n\n\n\nBAD old\n");
        run(edit("top", "top\nfine"), edit("fine", "fine\nBAD new"), edit("BAD new", "good"), edit("absent", "x"));
        List<String> results = cli.server.results();
        assertThat(results.get(1)).endsWith("\"lint sub/a.py\" now reports:\nsub/a.py:3:BAD new");
        assertThat(List.of(results.get(0), results.get(2), results.get(3)))
                .noneMatch(result -> result.contains("reports"));
        assertThat(scratch.read("../runs")).hasLineCount(4);
    }

    @Test
    void eachMatchingFileOfAPatchIsCheckedAndItsNameStaysText() {
        run(
                Script.call(
                        "apply_patch",
                        "input",
                        "*** Begin Patch\n*** Add File: -$(touch m) a.py\n+BAD\n*** Add File: b.pyi\n+BAD\n*** Add File: c.txt\n+BAD\n*** End Patch"));
        assertThat(cli.server.results().get(0))
                .contains("./-$(touch m) a.py:1:BAD", "b.pyi:1:BAD")
                .doesNotContain("c.txt:1");
        assertThat(scratch.has("m")).isFalse();
    }

    @Test
    void aCheckThatHangsOrIsMissingIsReportedAndTheEditStays() {
        scratch.configure(
                "{'checks': [{'command': 'sleep 600; :', 'timeout': 1}, {'command': 'no-such-checker'}, {'files': '*'}]}");
        String warnings =
                run(Script.call("write_file", "path", "f", "content", "x")).err();
        assertThat(warnings).contains("took over 1 s", "\"no-such-checker\" could not run", "has no \"command\"");
        assertThat(cli.server.results().get(0))
                .startsWith("Created f")
                .contains("not checked")
                .doesNotContain("reports");
    }

    @Test
    void aProjectsChecksNeedTrustAndThenAddToTheUsers() {
        scratch.write(".wick/config.json", "{\"checks\": [{\"command\": \"touch ran\"}]}");
        run(Script.call("write_file", "path", "a.py", "content", "x"));
        assertThat(scratch.has("ran")).isFalse();
        cli.server.then(Script.call("write_file", "path", "b.py", "content", "BAD"), Script.say("ok"));
        cli.deepseek("--yolo", "--trust", "go");
        assertThat(scratch.has("ran")).isTrue();
        assertThat(cli.server.results().get(0)).contains("b.py:1:BAD");
    }
}
