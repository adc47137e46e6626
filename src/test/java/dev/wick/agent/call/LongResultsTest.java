package dev.wick.agent.call;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.os.file.KeptOutput;
import dev.wick.testing.Cli;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What does not fit in one result can still be reached. */
class LongResultsTest {
    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;

    @AfterEach
    void close() {
        cli.close();
    }

    private static Path fileIn(String result) {
        return Path.of(result.replaceFirst("(?s)[^/]*(/\\S+\\.log).*", "$1"));
    }

    @Test
    void cutOutputIsKeptMaskedAndPrivateAndIsReadWithoutApproval() throws IOException {
        scratch.write("key", Cli.KEY + " NEEDLE\0\n");
        String cut = cli.results("--yolo", Script.bash("seq 40000; cat key; seq 40000"))
                .get(0);
        Path file = fileIn(cut);
        assertThat(cut).doesNotContain("NEEDLE").endsWith("40000\n[exit status 0]");
        assertThat(Files.readString(file)).doesNotContain(Cli.KEY).hasLineCount(80_001);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");

        Path foreign = new KeptOutput(scratch.environment(), scratch.root).keep("of another workspace");
        List<String> results = cli.results(
                "--no-memory",
                Script.call("grep_files", "pattern", "NEEDLE", "path", file.toString())
                        .andCall("read_file", "path", file.toString(), "offset", 40_001, "limit", 1)
                        .andCall("read_file", "path", foreign.toString())
                        .andCall("read_file", "path", file.getParent() + "/../../memory.json"));
        assertThat(results.subList(0, 2)).allMatch(result -> result.contains("] NEEDLE"));
        assertThat(results.subList(2, 4)).allMatch(result -> result.contains("did not run"));
    }

    @Test
    void keptOutputIsBoundedAndPruned() throws IOException {
        KeptOutput kept = new KeptOutput(scratch.environment(), scratch.work);
        Path old = new KeptOutput(scratch.environment(), scratch.root).keep("old");
        assertThat(old.toFile()
                        .setLastModified(
                                System.currentTimeMillis() - Duration.ofDays(8).toMillis()))
                .isTrue();
        Path file = fileIn(cli.results("--yolo", Script.bash("echo FIRST; yes | head -c 20000000; echo LAST"))
                .get(0));
        assertThat(Files.readString(file))
                .startsWith("FIRST")
                .endsWith("LAST\n")
                .contains("bytes left out")
                .hasSizeLessThan(KeptOutput.MAX_FILE_BYTES + 1000);
        assertThat(old.getParent()).doesNotExist();
        for (int i = 0; i < 17; i++) {
            kept.keep(i + "x".repeat(KeptOutput.MAX_FILE_BYTES - 10));
        }
        assertThat(kept.folder().toFile().list()).hasSize(16);
    }

    @Test
    void aWaitEndsWithTheProcessOrWithItsTime() throws IOException {
        List<String> results = cli.results(
                "--yolo",
                Script.call(
                        "process_start",
                        "name",
                        "job",
                        "command",
                        "seq 9000; until [ -e go ]; do sleep 0.1; done; sleep 1; echo END"),
                Script.call("process_status", "name", "job", "wait", 1),
                Script.bash("touch go"),
                Script.call("process_status", "name", "job", "wait", 600));
        assertThat(results.get(1)).contains("job: running");
        assertThat(results.get(3)).contains("exited with status 0").endsWith("END\n");
        assertThat(Files.readString(fileIn(results.get(0) + results.get(1)))).startsWith("1\n2\n");
    }

    @Test
    void aLongPageIsReadInPartsThatLoseNothing() throws Exception {
        String page = IntStream.range(0, 6000).mapToObj(i -> "第" + i + "行 😀\n").collect(joining());
        try (MockWebServer web = new MockWebServer()) {
            web.start(InetAddress.getByName("127.0.0.1"), 0);
            StringBuilder read = new StringBuilder();
            for (String offset = "0"; !offset.isEmpty(); ) {
                web.enqueue(new MockResponse.Builder()
                        .setHeader("Content-Type", "text/plain; charset=utf-8")
                        .body(page)
                        .build());
                String result = cli.results(
                                "--allow-http",
                                Script.call("http_get", "url", "http://127.0.0.1:" + web.getPort(), "offset", offset))
                        .get(0);
                Matcher part = Pattern.compile("(?s)HTTP 200 \\S+\n\n(.*?)(?:\n\\[Characters.* offset (\\d+)\\.])?")
                        .matcher(result);
                assertThat(part.matches()).isTrue();
                read.append(part.group(1));
                offset = Objects.requireNonNullElse(part.group(2), "");
            }
            assertThat(read).hasToString(page);
            assertThat(web.getRequestCount()).isEqualTo(2);
        }
    }

    @Test
    void grepGivesContextAsGrepDoesOrOnlyNames() {
        scratch.write("a", "1\nHit\nhit\n4\n5\n6\nhit\n");
        scratch.write("b", "hit\n2\n");
        assertThat(cli.results(
                        "--no-memory",
                        Script.call("grep_files", "pattern", "HIT", "context", 1, "ignore_case", true)
                                .andCall("grep_files", "pattern", "hit", "files_only", true)))
                .containsExactly("a-1-1\na:2:Hit\na:3:hit\na-4-4\n--\na-6-6\na:7:hit\n--\nb:1:hit\nb-2-2", "a\nb");
    }

    @Test
    void aLoneCdGetsAHintAndAVanishedWorkspaceIsNamed() {
        scratch.write("env", "");
        List<String> results = cli.results(
                "--yolo",
                Script.bash("cd . && source ./env"),
                Script.bash("cd . && ls"),
                Script.bash("mv ../project ../moved"),
                Script.bash("ls")
                        .andCall("write_file", "path", "f", "content", "x")
                        .andCall("git", "subcommand", "status"));
        assertThat(results.get(0)).contains("does not last");
        assertThat(results.get(1)).doesNotContain("does not last");
        assertThat(results.subList(3, 6))
                .allMatch(result -> result.contains("the workspace " + scratch.work + " no longer exists"));
        assertThat(scratch.work).doesNotExist();
    }
}
