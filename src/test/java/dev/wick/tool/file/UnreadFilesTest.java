package dev.wick.tool.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Cli;
import dev.wick.testing.Script;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** write_file replaces only what the model has seen. */
class UnreadFilesTest {
    private final Cli cli = new Cli();

    @AfterEach
    void close() {
        cli.close();
    }

    private static Script write(String path) {
        return Script.call("write_file", "path", path, "content", "new\n");
    }

    /** Returns the last result. */
    private String turn(String message, Script... steps) {
        boolean resumes = !cli.scratch.logs().isEmpty();
        cli.server.then(steps).then(Script.say("ok"));
        cli.deepseek(resumes ? new String[] {"--yolo", "-c", message} : new String[] {"--yolo", message});
        List<String> results = cli.server.results();
        return results.isEmpty() ? "" : results.get(results.size() - 1);
    }

    @Test
    void whatWasReadAttachedOrWrittenCanBeReplacedAlsoAfterResuming() {
        List<String> names = List.of("read", "attached", "edited", "made", "empty");
        names.subList(0, 3).forEach(name -> cli.scratch.write(name, "old\n"));
        cli.scratch.write("empty", "");
        turn(
                "see @attached",
                Script.call("read_file", "path", "./read")
                        .andCall("read_file", "path", "edited")
                        .andCall("edit_file", "path", "edited", "old_string", "old", "new_string", "mid")
                        .andCall("write_file", "path", "made", "content", "first\n"));
        turn("again", names.stream().map(UnreadFilesTest::write).toArray(Script[]::new));
        assertThat(names).extracting(cli.scratch::read).containsOnly("new\n");
    }

    @Test
    void whatWasNotReadOrHasChangedSinceIsRefusedUntilItIsRead() {
        Stream.of("unread", "stale").forEach(name -> cli.scratch.write(name, "old\n"));
        turn("go", Script.call("read_file", "path", "stale"));
        cli.scratch.write("stale", "old\nMINE\n");
        Script edit = Script.call("edit_file", "path", "stale", "old_string", "old", "new_string", "mid");
        assertThat(turn("go", write("unread"))).contains("you have not read", "read_file");
        assertThat(turn("go", edit, write("stale"))).contains("you have not read");
        assertThat(cli.scratch.read("unread") + cli.scratch.read("stale")).isEqualTo("old\nmid\nMINE\n");
        assertThat(turn("go", Script.call("read_file", "path", "stale"), write("stale")))
                .startsWith("Changed");
    }

    @Test
    void aPartIsNotTheWholeButPagesAddUp() {
        cli.scratch.write("long", "1\n2\n3\n4\n");
        assertThat(turn("go", Script.call("read_file", "path", "long", "limit", 2), write("long")))
                .contains("from offset 3");
        assertThat(turn("go", Script.call("read_file", "path", "long", "offset", 3), write("long")))
                .startsWith("Changed");
    }
}
