package dev.wick.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.ModelServer;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shipped wick at its stated limits, with the heap that it gets on a machine of 512 MB. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class SmallMemoryIT {
    /** One wide character doubles the size of a Java string, and these line ends make wick copy it. */
    private static final String LARGE_TEXT = "中\r\n" + "a line of some text\r\n".repeat(750_000);

    private static final String NOTE = "only the newest images are kept";

    private final Scratch scratch = new Scratch();
    private final ModelServer server = new ModelServer();

    @BeforeEach
    void limitMemory() {
        scratch.variables.put("JDK_JAVA_OPTIONS", "-XX:MaxRAM=512m");
        scratch.variables.put("JAVA_HOME", System.getProperty("java.home"));
        scratch.variables.put(
                "XDG_CACHE_HOME", Path.of("target/test-cache").toAbsolutePath().toString());
    }

    @AfterEach
    void close() {
        server.close();
        scratch.close();
    }

    /** Runs headless, and returns what was written to stderr. */
    private String run(int status, String... arguments) throws IOException, InterruptedException {
        Process wick = scratch.environment()
                .child(Tmux.command(server, arguments))
                .directory(scratch.work.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(scratch.home.resolve("errors").toFile())
                .start();
        try {
            assertThat(wick.waitFor()).as(scratch.read("../errors")).isEqualTo(status);
        } finally {
            wick.destroyForcibly();
        }
        String errors = scratch.read("../errors");
        assertThat(errors).doesNotContain("OutOfMemoryError");
        return errors;
    }

    private void writeImage(String name) {
        scratch.write(name, Arrays.copyOf("GIF89a".getBytes(UTF_8), 2 << 20));
    }

    private void replyWithoutEnd(String field) {
        server.thenRaw(Script.events(Script.delta(
                        field,
                        IntStream.range(0, 1000)
                                .mapToObj(n -> "- 中 *" + n + "*\n")
                                .collect(Collectors.joining())))
                .repeat(600));
    }

    @Test
    void aLargeFileIsEditedButMayNotGrowPastTheLimit() throws Exception {
        scratch.write("big.txt", LARGE_TEXT);
        server.then(
                Script.call("edit_file", "path", "big.txt", "old_string", "e", "new_string", "E", "replace_all", true),
                Script.call("edit_file", "path", "big.txt", "old_string", "E", "new_string", "ee", "replace_all", true),
                Script.say("done"));
        run(0, "--yolo", "go");
        assertThat(scratch.read("big.txt").equals(LARGE_TEXT.replace('e', 'E'))).isTrue();
        assertThat(server.results().get(1)).contains("would be larger than 16 MB");
        assertThat(Files.size(scratch.logs().get(0))).isLessThan(1 << 20);
    }

    @Test
    void largeFilesAreReadAndSearchedInParallel() throws Exception {
        Script reads = Script.call("grep_files", "pattern", "中");
        for (int i = 0; i < 7; i++) {
            scratch.write("big" + i, LARGE_TEXT);
            reads = reads.andCall("read_file", "path", "big" + i, "limit", 1);
        }
        server.then(reads, Script.say("done"));
        run(0, "go");
        assertThat(server.results()).hasSize(8).allMatch(result -> result.contains("中"));
    }

    @Test
    void oldImagesLeaveTheRequestAlsoAfterAResume() throws Exception {
        for (int i = 0; i < 12; i++) {
            writeImage(i + ".gif");
            server.then(Script.call("read_file", "path", i + ".gif"));
        }
        server.then(Script.say("done"), Script.say("done again"));
        run(0, "go");
        assertThat(server.results().get(0)).contains(NOTE);
        assertThat(server.results().get(11)).doesNotContain(NOTE);

        String errors = run(0, "-c", "compare @0.gif @1.gif @2.gif @3.gif @4.gif");
        assertThat(errors).contains("4.gif was not attached", "9 MB");
        assertThat(server.results()).hasSize(12).allMatch(result -> result.contains(NOTE));
        assertThat(server.recorded(server.count() - 1).getBodySize()).isBetween(10L << 20, 12L << 20);
    }

    @Test
    void anEndlessReplyEndsAHeadlessRun() throws Exception {
        replyWithoutEnd("content");
        assertThat(run(1, "go")).contains("over 4,000,000 characters");
    }

    @ParameterizedTest
    @ValueSource(strings = {"content", "reasoning_content"})
    void theScreenOutlivesAnEndlessReply(String field) throws IOException {
        Tmux.need("tmux");
        replyWithoutEnd(field);
        server.then(Script.say("STILL HERE"));
        try (Tmux tmux = Tmux.wick(scratch, server, 120, 40)) {
            tmux.say("go").see("4,000,000").say("again").see("STILL HERE");
        }
    }
}
