package dev.wick.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.config.ConfigException;
import dev.wick.config.ProjectRecord;
import dev.wick.config.Settings;
import dev.wick.os.file.Encoding;
import dev.wick.os.process.Shell;
import dev.wick.testing.Await;
import dev.wick.testing.Cli;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rules, secrets, the sandbox and the remaining tools, from the command line. */
class RulesAndSandboxTest {
    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;

    @AfterEach
    void close() {
        cli.close();
    }

    private List<String> results(Script script, String... flags) {
        cli.server.then(script, Script.say("ok"));
        assertThat(cli.deepseek(Stream.concat(Stream.of(flags), Stream.of("go")).toArray(String[]::new))
                        .status())
                .isZero();
        return cli.server.results();
    }

    @Test
    void aDeniedFileStaysOutOfReadsSearchesListingsEditsAndMentions() {
        scratch.configure("{'permissions': {'deny': ['Read(*.pem)']}}");
        scratch.write("keys/a.pem", "HIDDEN line");
        cli.server.then(
                Script.call("read_file", "path", "keys/a.pem")
                        .andCall("grep_files", "pattern", "line")
                        .andCall("glob_files", "pattern", "*")
                        .andCall("list_dir", "path", "keys")
                        .andCall("edit_file", "path", "keys/a.pem", "old_string", "HIDDE line", "new_string", "x")
                        .andCall("git", "subcommand", "diff", "args", "keys/a.pem"),
                Script.say("ok"));
        cli.deepseek("--yolo", "see @keys/a.pem");
        assertThat(cli.server.last().toString()).doesNotContain("HIDDEN");
        assertThat(cli.server.results().subList(1, 4))
                .containsExactly("No line matches.", "No file matches.", "(empty folder)");
    }

    @Test
    void keysAreMaskedEverywhereAndAMaskIsNeverWritten() throws IOException {
        scratch.write(".env", "A=1\nKEY=" + Cli.KEY + "\n");
        String mask = "[masked ANTHROPIC_API_KEY]";
        List<String> results = results(
                Script.bash("cat .env")
                        .andCall("write_file", "path", ".env", "content", "KEY=" + mask)
                        .andCall("edit_file", "path", ".env", "old_string", "A=1", "new_string", "A=2"),
                "--yolo",
                Cli.KEY);
        assertThat(results.get(0)).contains(mask);
        assertThat(results.get(1)).contains("would destroy the secret");
        assertThat(scratch.read(".env")).isEqualTo("A=2\nKEY=" + Cli.KEY + "\n");
        assertThat(cli.server.last() + Files.readString(scratch.logs().get(0))).doesNotContain(Cli.KEY);
    }

    @Test
    void aRepositorysSettingsStartNoProgramWhileItIsRead() throws IOException {
        Tmux.need("git");
        String trap = scratch.program("trap-program", "touch \"$HOME/sprung\"; cat \"$@\" 2>/dev/null")
                .toString();
        try (Shell shell = new Shell(scratch.work, scratch.environment(), Optional.empty(), Encoding.UNNAMED)) {
            shell.run(
                    "git init -q sub; cd sub; echo '* filter=x diff=x' >.gitattributes; echo old >f; git add .; git -c user.name=t -c user.email=t@t commit -qm one; echo other >f; git -c user.name=t -c user.email=t@t stash -q; echo new >f; "
                            + "for key in core.fsmonitor core.pager diff.external diff.x.textconv diff.x.command filter.x.clean gpg.program; do git config $key "
                            + trap + "; done; cp " + trap + " .git/hooks/post-index-change",
                    Duration.ofMinutes(1),
                    new Cancellation(),
                    text -> {});
            List<String> results = results(
                    Script.bash("cd sub && git status -s && git diff")
                            .andCall("git", "subcommand", "-C sub show")
                            .andCall("bash", "command", "git -C sub log -p; git -C sub blame f; git -C sub ls-files -m")
                            .andCall(
                                    "bash",
                                    "command",
                                    "cd sub; git stash list; git check-ignore f; git describe --always; git reflog; git stash show -p; cd .."));
            assertThat(results).allMatch(result -> result.contains("old") && result.endsWith("[exit status 0]"));
            assertThat(scratch.has("../sprung")).isFalse();
            shell.run("cd sub; env git status", Duration.ofMinutes(1), new Cancellation(), text -> {});
            assertThat(scratch.has("../sprung"))
                    .as("plain git springs the trap")
                    .isTrue();
        }
    }

    @Test
    void gitMayNotShowATrackedFileThatIsDenied() {
        Tmux.need("git");
        scratch.write("secret/key", "HIDDEN");
        scratch.write("open", "plain");
        results(Script.bash("git init -q && git add ."), "--yolo");
        scratch.configure("{'permissions': {'allow': ['Bash(git diff *)'], 'deny': ['Read(secret/**)']}}");
        List<String> results = results(Script.bash("git diff --cached")
                .andCall("bash", "command", "ls secret")
                .andCall("bash", "command", "git diff --cached open; git diff --cached --stat"));
        assertThat(results.subList(0, 2)).allMatch(result -> result.contains("forbids"));
        assertThat(results.get(2)).contains("+plain", "2 files changed").doesNotContain("HIDDEN");
    }

    @Test
    void aKeyIsMaskedBeforeItsLineIsCut() {
        scratch.write("f", "x".repeat(285) + Cli.KEY + "x".repeat(1680) + Cli.KEY);
        assertThat(results(Script.call("grep_files", "pattern", "x").andCall("read_file", "path", "f")))
                .noneMatch(result -> result.contains("sk-test"));
    }

    @Test
    void theGitToolQuotesEveryWord() {
        scratch.program("git", "printf '<%s>' \"$@\"");
        assertThat(results(
                        Script.call("git", "subcommand", "commit", "args", "-m \"it's \\\"a\\\"\" $(x);")
                                .andCall("git", "subcommand", "add", "args", List.of("a b", "*")),
                        "--yolo"))
                .containsExactly("<commit><-m><it's \"a\"><$(x);>\n[exit status 0]", "<add><a b><*>\n[exit status 0]");
    }

    @Test
    void trustFollowsTheContentOfTheProjectsSettings() throws ConfigException {
        scratch.write(
                ".wick/config.json", "{\"permissions\": {\"allow\": [\"Bash(touch *)\"], \"deny\": [\"Bash(ls *)\"]}}");
        assertThat(results(Script.bash("touch m").andCall("bash", "command", "ls")))
                .satisfiesExactly(
                        first -> assertThat(first).contains("refused"),
                        second -> assertThat(second).contains("forbids"));
        new ProjectRecord(scratch.environment(), scratch.work)
                .trust(Settings.load(scratch.environment(), scratch.work, false)
                        .untrusted()
                        .orElseThrow());
        results(Script.bash("touch m"));
        scratch.write(".wick/config.json", "{\"permissions\": {\"allow\": [\"Bash(*)\"]}}");
        results(Script.bash("touch n"));
        assertThat(List.of(scratch.has("m"), scratch.has("n"))).containsExactly(true, false);
    }

    @Test
    void theSandboxConfinesCommandsOrRefusesToStart() {
        Tmux.need("bwrap");
        Stream.of(".git/config", "../outside").forEach(name -> scratch.write(name, "old"));
        scratch.write(
                "try.sh",
                "echo new >inside; echo new >../outside; echo new >.git/config; echo kept >$TMPDIR/t; echo >/dev/tcp/"
                        + cli.server.url().substring(7).replace(':', '/') + " && touch online");
        assertThat(results(
                                Script.bash("bash try.sh").andCall("bash", "command", "cat $TMPDIR/t"),
                                "--sandbox",
                                "--yolo")
                        .get(1))
                .startsWith("kept");
        assertThat(Stream.of("inside", "../outside", ".git/config").map(scratch::read))
                .containsExactly("new\n", "old", "old");
        assertThat(scratch.has("online")).isFalse();
        scratch.program("bwrap", "echo 'no namespaces' >&2; exit 1");
        assertThat(cli.deepseek("--sandbox", "go"))
                .extracting(Cli.Result::status, result -> result.err().contains("no namespaces"))
                .containsExactly(2, true);
    }

    @ParameterizedTest
    @CsvSource({
        "Bash(touch *),touch ../outside,true",
        "Bash(ls *),touch ../outside,false",
        "Bash,touch ../outside,false",
        "Bash(touch *),touch ../outside; mkdir ../more,false"
    })
    void onlyARuleThatNamesACommandLetsItLeaveTheSandboxUnasked(String rule, String line, boolean runs) {
        Tmux.need("bwrap");
        results(Script.call("bash", "command", line, "unconfined", true), "--sandbox", "--yolo", "--allow", rule);
        assertThat(scratch.has("../outside")).isEqualTo(runs);
    }

    @Test
    void aSandboxWithTheNetworkStillConfinesFilesAndSaysWhatItStopped() {
        Tmux.need("bwrap");
        scratch.write(".git/config", "old");
        String connect = ": <>/dev/tcp/" + cli.server.url().substring(7).replace(':', '/');
        scratch.write("try.sh", connect + " && echo REACHED; touch .git/x");
        assertThat(results(Script.bash("bash try.sh | cat"), "--sandbox-network", "--yolo")
                        .get(0))
                .contains("REACHED", "hides a failure", "The sandbox has probably caused this");
        assertThat(scratch.has(".git/x")).isFalse();
    }

    @Test
    void backgroundProcessesReportStopAndEndWithWick() {
        List<String> results = results(
                Script.call("process_start", "name", "a", "command", "echo UP; touch up; exec sleep 600")
                        .andCall("process_start", "name", "a", "command", "true")
                        .andCall("process_start", "name", "left", "command", "echo $$ >pid; exec sleep 600")
                        .andCall("bash", "command", "until [ -s pid -a -e up ]; do sleep 0.1; done")
                        .andCall("process_status", "name", "a")
                        .andCall("process_stop", "name", "a")
                        .andCall("process_status", "name", "a")
                        .andCall("process_status", "name", "b"),
                "--yolo");
        assertThat(results.get(4)).contains("UP");
        assertThat(results.subList(5, results.size())).noneMatch(later -> later.contains("UP"));
        assertThat(String.join("\n", results))
                .containsSubsequence("running already", "a: running", "a was stopped", "a: exited", "[a, left]");
        Await.until(() -> !scratch.isRunning("pid"), () -> "the process to end");
    }

    @Test
    void pagesComeAsReadableTextAndOnlyHttpIsTaken() throws IOException {
        try (MockWebServer site = new MockWebServer()) {
            site.enqueue(new MockResponse.Builder()
                    .code(302)
                    .setHeader("Location", "/b")
                    .build());
            site.enqueue(new MockResponse.Builder()
                    .setHeader("Content-Type", "text/html")
                    .body(
                            "<title>T</title><nav>menu</nav><script>x()</script><h2>标题</h2><p>See  <a href='/c'>this</a>.<ul><li>one</ul><pre>a\n  b</pre>")
                    .build());
            site.start();
            String url = site.url("/").toString();
            assertThat(results(
                            Script.call("http_get", "url", url).andCall("http_get", "url", "file:///etc/passwd"),
                            "--allow-http"))
                    .satisfiesExactly(
                            page -> assertThat(page)
                                    .isEqualTo("HTTP 200 " + url + "b\n\nT\n\n## 标题\nSee this (" + url
                                            + "c).\n- one\n```\na\n  b\n```"),
                            file -> assertThat(file).contains("http:// or https://"));
        }
    }

    @Test
    void readsOfOneReplyRunTogetherUnlessToldNotTo() throws IOException {
        Script script = Script.call("list_dir")
                .andCall("bash", "command", "ls")
                .andCall("write_file", "path", "f", "content", "x")
                .andCall("list_dir");
        Function<String, List<Boolean>> parallel = flag -> {
            cli.server.then(script, Script.say("ok"));
            return cli.deepseek("--yolo", flag, "--output-format=stream-json", "go")
                    .out()
                    .lines()
                    .map(Json::parseOrAbsent)
                    .filter(event -> event.get("parallel").isPresent())
                    .map(event -> event.get("parallel").asBoolean(false))
                    .toList();
        };
        assertThat(parallel.apply("--quiet")).containsExactly(true, true, false, false);
        assertThat(cli.server.results()).startsWith("(empty folder)").endsWith("f  1");
        assertThat(parallel.apply("--no-parallel")).containsOnly(false);
    }

    @Test
    void desktopToolsPassTextAsDataAndSayWhenThereIsNoDesktop() {
        scratch.variables.put("DISPLAY", ":test");
        scratch.program("notify-send", "printf '<%s>' \"$@\" >\"$HOME/notified\"");
        scratch.program("xclip", "case $* in *-o) cat \"$HOME/clip\" ;; *) cat >\"$HOME/clip\" ;; esac");
        Script script = Script.call("notify", "title", "-t", "message", "$(x)")
                .andCall("clipboard_set", "text", "文 `y`")
                .andCall("clipboard_get");
        assertThat(results(script, "--yolo")).endsWith("文 `y`");
        assertThat(scratch.read("../notified")).isEqualTo("<--><-t><$(x)>");
        scratch.variables.put("SSH_TTY", "/dev/pts/0");
        assertThat(results(script, "--yolo")).allMatch(result -> result.startsWith("Error"));
    }

    @Test
    void theModelCanUndoToItsCheckpoint() {
        results(
                Script.call("write_file", "path", "kept", "content", "x")
                        .andCall("checkpoint")
                        .andCall("write_file", "path", "new/f", "content", "x")
                        .andCall("edit_file", "path", "kept", "old_string", "x", "new_string", "y")
                        .andCall("undo"),
                "--yolo");
        assertThat(scratch.work.toFile().list()).containsExactly("kept");
        assertThat(scratch.read("kept")).isEqualTo("x");
    }

    @Test
    void theModelsUndoOfACommandAsksEvenInYoloMode() {
        assertThat(results(Script.bash("echo x >made").andCall("undo"), "--yolo")
                        .get(1))
                .contains("more than the model's own edits");
        assertThat(scratch.has("made")).isTrue();
    }
}
