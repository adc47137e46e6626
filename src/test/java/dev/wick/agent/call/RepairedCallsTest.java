package dev.wick.agent.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.testing.Cli;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules, hooks and undo see a call as it was meant, not as it was sent. */
class RepairedCallsTest {
    private static final String PATCH =
            "*** Begin Patch\n*** Update File: a\n-one\n+two\n*** Add File: vault/b\n+new\n*** End Patch";
    private static final Script PATCH_IN_SHELL = Script.bash("apply_patch <<'EOF'\n" + PATCH + "\nEOF");

    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;

    @AfterEach
    void close() {
        cli.close();
    }

    @Test
    void aDenyRuleHoldsWhateverNameOrFormThePathComesIn() {
        scratch.configure("{'permissions': {'deny': ['Read(vault/**)', 'Bash(touch *)']}}");
        scratch.write("vault/key file", "HIDDEN");
        List<String> results = cli.results(
                "--yolo",
                Script.call("Read", "file_path", "vault/key file")
                        .andCall("read_file", "arguments", Json.object("path", List.of("vault/key file")))
                        .andCall("bash", "cmd", "cat 'key file'", "cwd", "vault")
                        .andCall("bash", "cmd", "true; cat 'key file' # }", "workdir", "vault")
                        .andCall("shell", "command", List.of("bash", "-lc", "touch made")));
        assertThat(results).hasSize(5).allMatch(result -> result.contains("forbids it"));
    }

    @Test
    void noHintNamesAHiddenFile() {
        scratch.configure("{'permissions': {'deny': ['Read(secret.txt)']}}");
        scratch.write("secret.txt", "HIDDEN");
        List<String> results = cli.results(
                "--yolo",
                Script.call("read_file", "path", "secrets.txt")
                        .andCall("read_file", "path", "ｓecret.txt")
                        .andCall("edit_file", "path", "sub/Secret.txt", "old_string", "a", "new_string", "b"));
        assertThat(results)
                .hasSize(3)
                .allMatch(result -> result.contains("does not exist") && !result.contains("Did you mean"));
    }

    @Test
    void aMissingFileGetsTheNearestName() {
        scratch.write("src/util/parser.py", "");
        List<String> results = cli.results(
                "--yolo",
                Script.call("read_file", "path", "src/utils/Parsr.py")
                        .andCall("read_file", "path", "/app/parser.py")
                        .andCall("read_file", "path", "src/util/parser.js"));
        assertThat(results).hasSize(3).allMatch(result -> result.endsWith("Did you mean src/util/parser.py?"));
    }

    @Test
    void aMaskIsRefusedInLooseJsonToo() {
        String sent =
                "{\"path\": \"f\", \"content\": \"a\n[masked DEEPSEEK_API_KEY]\"}".replace("DEEPSEEK", "ANTHROPIC");
        assertThat(cli.results("--yolo", Script.say("").andRawCall("write_file", sent))
                        .get(0))
                .contains("stands for a secret");
    }

    @Test
    void theModelSeesItsLooseArgumentsAgainAsJson() {
        cli.results("--yolo", Script.say("").andRawCall("write_file", "{\"path\": \"f\", \"content\": \"a\nb\"}"));
        Json replayed = cli.server
                .last()
                .get("messages")
                .items()
                .get(2)
                .get("tool_calls")
                .first()
                .get("function");
        assertThat(Json.parseOrAbsent(replayed.get("arguments").text())
                        .get("content")
                        .text())
                .isEqualTo("a\nb");
    }

    @Test
    void hooksGetRepairedArgumentsAndAPatchAsOneEditForEachFile() {
        scratch.configure(
                "{'hooks': {'PreToolUse': [{'matcher': 'Edit|Write', 'hooks': [{'command': 'cat >>../seen'}]}]}}");
        scratch.write("a", "one\n");
        scratch.write("c’d", "x y\n");
        cli.results(
                "--yolo",
                PATCH_IN_SHELL,
                Script.call(
                        "MultiEdit",
                        "filePath",
                        "c'd",
                        "edits",
                        "[{\"oldText\": \"x\", \"newText\": \"1\"}, {\"oldText\": \"y\", \"newText\": \"2\"}]"));
        assertThat(scratch.read("../seen").lines().map(Json::parseOrAbsent).map(seen -> {
                    Json input = seen.get("tool_input");
                    return seen.get("tool_name").text() + " "
                            + input.get("file_path").text() + " "
                            + input.get("new_string").or(input.get("content")).text();
                }))
                .containsExactly("edit_file a two\n", "write_file vault/b new\n", "edit_file c’d 1\n2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'permissions': {'deny': ['Edit(vault/**)']}}",
                "{'permissions': {'deny': ['edit_file']}}",
                "{'permissions': {'ask': ['Write']}}",
                "{'hooks': {'PreToolUse': [{'matcher': 'write_file', 'hooks': [{'command': '! grep -q vault || exit 2'}]}]}}"
            })
    void whatStopsAnEditOfOneFileStopsTheWholePatch(String settings) {
        scratch.configure(settings);
        scratch.write("a", "one\n");
        assertThat(cli.results("--yolo", PATCH_IN_SHELL).get(0)).contains("did not run");
        assertThat(scratch.read("a")).isEqualTo("one\n");
    }

    @ParameterizedTest
    @CsvSource({"Bash,one", "Edit,two"})
    void aPatchInTheShellIsAllowedAsAnEditAndNotAsACommand(String rule, String content) {
        scratch.configure("{'permissions': {'allow': ['" + rule + "']}}");
        scratch.write("a", "one\n");
        cli.results("--no-memory", PATCH_IN_SHELL);
        assertThat(scratch.read("a")).isEqualTo(content + "\n");
    }

    @Test
    void undoTakesBackAllOfAPatchWithoutAQuestion() {
        scratch.write("a", "one\n");
        scratch.write("gone", "kept\n");
        List<String> results = cli.results(
                "--yolo",
                Script.call("apply_patch", "input", PATCH.replace("*** End", "*** Delete File: gone\n*** End")),
                Script.call("undo"));
        assertThat(results.get(0)).contains("Changed a", "+two", "Created vault/b", "Deleted gone");
        assertThat(List.of(scratch.read("a"), scratch.read("gone"), scratch.read("vault/b")))
                .containsExactly("one\n", "kept\n", "");
    }

    @Test
    void aPatchThatIsOnlyQuotedOrHasCommandsAfterItIsNotApplied() {
        scratch.write("a", "one\n");
        List<String> results = cli.results(
                "--yolo",
                Script.bash("cat >notes <<'EOF'\n" + PATCH + "\nEOF"),
                Script.bash("apply_patch <<'EOF'\n" + PATCH + "\nEOF\ntouch made"));
        assertThat(results.get(1)).contains("a call of its own");
        assertThat(List.of(scratch.read("a"), scratch.read("notes"))).containsExactly("one\n", PATCH + "\n");
        assertThat(scratch.has("made")).isFalse();
    }

    @Test
    void aWorkdirHoldsForEveryPartOfTheLine() {
        scratch.write("-sub dir/f", "");
        List<String> results = cli.results(
                "--yolo",
                Script.call("bash", "command", "true & wait; cat <<EOF >here\nx\nEOF", "workdir", "-sub dir"),
                Script.call("bash", "command", "touch made", "workdir", "-sub dri"));
        assertThat(scratch.read("-sub dir/here")).isEqualTo("x\n");
        assertThat(results.get(1)).contains("Did you mean -sub dir?");
        assertThat(scratch.has("made")).isFalse();
    }

    @Test
    void aRuleOnALinkHoldsForAWorkdirAndALookAlike() throws IOException {
        scratch.configure("{'permissions': {'deny': ['Read(vault/**)']}}");
        Files.createSymbolicLink(
                scratch.work.resolve("vault"),
                scratch.write("../store/key", "HIDDEN").getParent());
        assertThat(cli.results(
                        "--yolo",
                        Script.call("read_file", "path", "vault/ｋey")
                                .andCall("bash", "command", "cat key", "workdir", "vault")))
                .hasSize(2)
                .allMatch(result -> result.contains("forbids it"));
    }
}
