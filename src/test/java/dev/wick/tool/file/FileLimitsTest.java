package dev.wick.tool.file;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Cli;
import dev.wick.testing.Script;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the user and the model are told of files that are too large or too deep. */
class FileLimitsTest {
    private final Cli cli = new Cli();

    @AfterEach
    void close() {
        cli.close();
    }

    private static String keys(int count) {
        return IntStream.range(0, count).mapToObj(i -> "\"k" + i + "\":1").collect(joining(",", "{", "}"));
    }

    /** What a run that ends well prints to stderr. */
    private String noticesOf(Script... steps) {
        cli.server.then(steps).then(Script.say("ok"));
        Cli.Result result = cli.deepseek("--yolo", "go");
        assertThat(result.status()).as(result.err()).isZero();
        return result.err();
    }

    private void sparse(String name, long length) throws IOException {
        try (RandomAccessFile file =
                new RandomAccessFile(cli.scratch.work.resolve(name).toFile(), "rw")) {
            file.setLength(length);
        }
    }

    private String resultOf(Script call) {
        noticesOf(call);
        return cli.server.results().get(0);
    }

    @Test
    void settingsBeyondTheLimitsAreRefusedByName() {
        Map<String, String> causes = Map.of(
                "{\"deny\":1}" + " ".repeat(1 << 20), "over 1 MB",
                "{\"deny\":[" + keys(5000) + "]}", "over 5000 keys",
                "{\"deny\":".repeat(201) + 1 + "}".repeat(201), "nesting depth");
        causes.values().forEach(cause -> cli.server.then(Script.say("ok")));
        for (String name : List.of(".wick/config.json", ".mcp.json")) {
            causes.forEach((text, cause) -> {
                Path file = cli.scratch.write(name, text);
                Cli.Result result = cli.deepseek("go");
                assertThat(result.status()).isEqualTo(name.equals(".mcp.json") ? 0 : 2);
                assertThat(result.err()).contains(file.toString(), cause, "away");
            });
            cli.scratch.write(name, "");
        }
    }

    @Test
    void onlyTheFirstUnknownSettingsAreNamed() {
        cli.scratch.configure(keys(100));
        assertThat(noticesOf()).contains("\"k19\"", "more unknown settings").doesNotContain("\"k20\"");
    }

    @Test
    void longInstructionsScriptsAndMemoryAreLeftOut() {
        for (String name : List.of("AGENTS.md", ".wick/tools/a.sh", "../.local/state/wick/memory.json")) {
            cli.scratch.write(name, "MARK ".repeat(20_001));
        }
        assertThat(noticesOf())
                .contains(
                        "AGENTS.md, which is over 100 KB. Shorten",
                        "a.sh, which is over 100 KB. Make",
                        "memory.json is over 100 KB; shorten");
        assertThat(cli.server.last().toString()).doesNotContain("MARK");
    }

    @Test
    void crowdedFoldersOfSkillsAndScriptsAreLeftOut() {
        IntStream.range(0, 1000).forEach(i -> cli.scratch.write(".agents/skills/" + i, ""));
        cli.scratch.write(".agents/skills/a/SKILL.md", "MARK");
        IntStream.range(0, 101).forEach(i -> cli.scratch.write(".wick/tools/" + i + ".sh", ""));
        assertThat(noticesOf())
                .contains("skills, which has over 1000 entries. Move", "tools, which has over 100 scripts. Move");
        assertThat(cli.server.last().toString()).doesNotContain("MARK");
    }

    @Test
    void aSkillsNameAndDescriptionAreCut() {
        cli.scratch.write(
                ".agents/skills/a/SKILL.md",
                "---\nname: " + "n".repeat(9000) + "\ndescription: " + "d".repeat(9000) + "\n---");
        noticesOf();
        assertThat(cli.server.last().toString())
                .contains("nnnn", "dddd")
                .doesNotContain("n".repeat(201), "d".repeat(1025));
    }

    @Test
    void giantFilesDevicesAndEndlessPathsAreNotRead() throws IOException {
        sparse("giant", (16 << 20) + 1);
        Files.createSymbolicLink(cli.scratch.work.resolve("loop"), Path.of("loop"));
        assertThat(resultOf(Script.call("read_file", "path", "giant"))).contains("larger than 16 MB", "head");
        assertThat(resultOf(Script.call("read_file", "path", "/dev/zero"))).contains("not a regular file");
        assertThat(resultOf(Script.call("read_file", "path", "loop"))).contains("too many levels");
        assertThat(resultOf(Script.call("read_file", "path", "a/".repeat(8193))))
                .contains("over 16384 characters", "shorter");
    }

    @Test
    void aGiantCommandOrDeepArgumentsGetAnError() {
        assertThat(resultOf(Script.bash(": " + "a".repeat(120_000)))).contains("120", "file");
        assertThat(resultOf(Script.say("").andRawCall("todo", "{\"items\":" + "[".repeat(300) + "]".repeat(300) + "}")))
                .contains("nesting depth");
    }

    @Test
    void anIgnoreFileBeyondTheLimitsStopsSearchesAndCheckpoints() {
        for (String rules : List.of("a\n".repeat((1 << 20) + 1), "*.abc\n".repeat(10_001))) {
            cli.scratch.write("sub/.gitignore", rules);
            assertThat(noticesOf(Script.call("glob_files", "pattern", "*").andCall("bash", "command", "touch a")))
                    .containsPattern("cannot be undone: .*sub/.gitignore: over 2 MB");
            assertThat(cli.server.results().get(0)).contains("sub/.gitignore", "50000 characters", "Shorten it");
        }
    }

    @Test
    void deepFoldersAreSearched() {
        String deep = "d/".repeat(400) + "leaf";
        cli.scratch.write(deep, "");
        assertThat(resultOf(Script.call("glob_files", "pattern", "**/d/**/d/**/d/**/leaf")))
                .isEqualTo(deep);
    }

    @Test
    void pipedInputHasALimit() {
        cli.input = new byte[(8 << 20) + 1];
        assertThat(cli.deepseek("go").err()).contains("over 8 MB", "Save it to a file");
    }

    @Test
    void commandsInAHugeWorkspaceRunWithoutCheckpoints() throws IOException {
        for (int i = 0; i < 77; i++) {
            sparse("f" + i, 5 << 20);
        }
        assertThat(noticesOf(Script.bash("touch a"))).contains("/undo will not cover commands", "384 MB", ".gitignore");
        assertThat(cli.scratch.has("a")).isTrue();
    }

    @Test
    void attachmentsPastTheLimitAreLeftOutWithANotice() {
        String task = IntStream.range(0, 21)
                .mapToObj(i ->
                        "@" + cli.scratch.write("f" + i, "CONTENT" + i + ".").getFileName())
                .collect(Collectors.joining(" "));
        cli.server.then(Script.say("done"));
        assertThat(cli.deepseek(task).err()).contains("Only the first 20 of 21");
        assertThat(cli.server.last().toString()).contains("CONTENT19.").doesNotContain("CONTENT20.");
    }
}
