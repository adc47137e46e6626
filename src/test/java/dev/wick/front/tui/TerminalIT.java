package dev.wick.front.tui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Await;
import dev.wick.testing.Cli;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Run;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import dev.wick.text.Cells;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shipped jar and launcher in a real terminal. */
class TerminalIT {
    private final Scratch scratch = new Scratch();
    private final ModelServer server = new ModelServer();
    private Tmux tmux;

    @BeforeEach
    void needTmux() {
        Tmux.need("tmux");
    }

    @AfterEach
    void close() {
        if (tmux != null) {
            tmux.close();
        }
        server.close();
        scratch.close();
    }

    @Test
    void aTaskByKeyboardOnAPhoneUnderALocaleThatTheMachineLacks() throws IOException {
        scratch.variables.put("LANG", "zh_XX.UTF-8");
        server.then(
                Script.call("write_file", "path", "说明.txt", "content", "𠮷 ✅ e\u0301 👍🏽\n")
                        .thinking("想"),
                Script.bash("touch no"),
                Script.bash("cat 说明.txt; echo $LANG"),
                Script.say("**完成**"));
        tmux = Tmux.wick(scratch, server, 40, 12).say("写一个文件").see("𠮷");
        assertThat(tmux.screen().lines().filter(line -> line.startsWith("│")))
                .isNotEmpty()
                .allSatisfy(line -> assertThat(Cells.width(line)).isEqualTo(40));
        tmux.answer("说明.txt", "y").answer("touch no", "n").see("完成").press("C-d");

        assertThat(tmux.exitStatus()).isZero();
        assertThat(tmux.isRestored()).isTrue();
        assertThat(server.results().get(2)).startsWith("𠮷 ✅ e\u0301 👍🏽\nzh_XX.UTF-8");
        assertThat(scratch.has("no")).isFalse();
    }

    @Test
    void escapeStopsAStreamThatHasStalled() throws IOException {
        String stream = Script.events(Script.delta("content", "PARTIAL"));
        server.then(new MockResponse.Builder()
                        .body(stream + " ".repeat(100_000))
                        .throttleBody(stream.length(), 1, TimeUnit.SECONDS))
                .then(Script.say("RESUMED"));
        tmux = Tmux.wick(scratch, server, 80, 24, "go")
                .see("PARTIAL")
                .press("Escape")
                .see("Interrupted")
                .say("go on")
                .see("RESUMED");
        assertThat(server.last().toString()).contains("PARTIAL", "interrupted this reply");
    }

    @ParameterizedTest
    @CsvSource({"TERM,143,false", "INT,130,false", "KILL,137,false", "TERM,143,true"})
    void theTerminalIsRestoredAfterASignal(String signal, int status, boolean toLauncher) throws Exception {
        tmux = Tmux.wick(scratch, server, 80, 24).say("/mouse").see("wheel scrolls");
        long pid = toLauncher
                ? tmux.jvm().parent().orElseThrow().pid()
                : tmux.jvm().pid();
        new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + pid).start().waitFor();
        assertThat(tmux.exitStatus()).isEqualTo(status);
        assertThat(tmux.isRestored()).isTrue();
    }

    @Test
    void aCrashLeavesItsCauseReadable() throws IOException {
        scratch.variables.put("JAVA_TOOL_OPTIONS", "-Xmx24m");
        scratch.write("big", "x\n".repeat(7_000_000));
        server.then(Script.call("read_file", "path", "big"));
        tmux = new Tmux(scratch, 120, 24, Tmux.command(server, "go"));
        assertThat(tmux.exitStatus()).isOne();
        assertThat(tmux.isRestored()).isTrue();
        tmux.see("wick: crashed: java.lang.OutOfMemoryError");
        assertThat(scratch.read("../.local/state/wick/crash.log")).contains("dev.wick.tool.file.ReadFile");
    }

    @Test
    void commandsCannotReachTheTerminalAndCanBeInterruptedBySigint() throws IOException {
        server.then(
                Script.bash("(echo x >/dev/tty) 2>/dev/null || echo no-terminal; sh -c 'kill -s INT $$; echo ignored'"),
                Script.say("FINISHED"));
        tmux = Tmux.wick(scratch, server, 80, 24, "--yolo", "go").see("FINISHED");
        assertThat(server.results().get(0)).contains("no-terminal").doesNotContain("ignored");
    }

    @Test
    void theEditorGetsTheKeyboardAndSuspendComesBack() throws IOException {
        scratch.variables.put(
                "EDITOR",
                scratch.program("edit", "echo EDITING; read -r line; echo \" $line\" >>\"$1\"")
                        .toString());
        tmux = new Tmux(
                scratch,
                100,
                24,
                Stream.concat(Stream.of("sh", "-is"), Tmux.command(server).stream())
                        .toList());
        tmux.press("\"$@\"", "Enter")
                .see("deepseek-flash")
                .press("-l", "draft")
                .see("› draft")
                .press("C-g")
                .see("EDITING")
                .say("typed there")
                .see("› draft typed there");
        tmux.press("C-z");
        tmux.see("Stopped");
        tmux.press("fg", "Enter").see("deepseek-flash").press("-l", "!").see("› draft typed there!");
    }

    @Test
    void theFirstRunStoresAKeyPrivatelyAndNeverShowsIt() throws IOException {
        scratch.configure("{'backends': {'deepseek': {'apiBase': '" + server.url() + "'}}}");
        server.then(Script.say("HELLO"));
        tmux = new Tmux(scratch, 60, 20, List.of(Tmux.LAUNCHER))
                .see("3 zh  简体中文")
                .press("1")
                .see("Where does your model run?")
                .press("2")
                .see("Paste your DeepSeek")
                .press("-l", Cli.KEY)
                .see("*".repeat(Cli.KEY.length()));
        assertThat(tmux.screen()).doesNotContain(Cli.KEY);

        tmux.press("Enter").see("deepseek-flash").say("hi there").see("HELLO");
        assertThat(server.recorded(0).getHeaders().get("Authorization")).isEqualTo("Bearer " + Cli.KEY);
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(scratch.home.resolve(".config/wick/credentials.json"))))
                .isEqualTo("rw-------");
        assertThat(Files.readString(scratch.home.resolve(".config/wick/choices.json")))
                .contains("\"language\" : \"en\"");
    }

    @Test
    void theFirstRunOffersMainlandAddressesBesideTheInternationalOnes() throws IOException {
        scratch.variables.put("LANG", "en_US.UTF-8");
        scratch.configure("{'backends': {'qwen-cn': {'apiBase': '" + server.url() + "'}}}");
        server.then(Script.say("HELLO"));
        tmux = new Tmux(scratch, 60, 24, List.of(Tmux.LAUNCHER)).see("9 Gemini");
        assertThat(tmux.screen())
                .containsSubsequence(
                        "dashscope-intl.aliyuncs.com",
                        "dashscope.aliyuncs.com",
                        "api.moonshot.ai",
                        "api.moonshot.cn",
                        "api.z.ai",
                        "open.bigmodel.cn");
        tmux.press("Down", "Down", "Down", "Down", "Down", "Down", "Enter")
                .see("Qwen (China) API key")
                .press("-l", Cli.KEY)
                .see("*".repeat(Cli.KEY.length()));
        tmux.press("Enter").see("qwen3.8-max").say("hi there").see("HELLO");
        assertThat(server.recorded(0).getHeaders().get("Authorization")).isEqualTo("Bearer " + Cli.KEY);
    }

    @Test
    void theFirstRunOffersALocalServersModels() throws IOException {
        scratch.variables.put("LANG", "en_US.UTF-8");
        server.then(Script.say("HELLO"));
        tmux = new Tmux(scratch, 40, 12, List.of(Tmux.LAUNCHER))
                .see("set-up")
                .press("4")
                .see("address");
        tmux.say(server.url())
                .see("2 second")
                .press("2")
                .see("second · ask")
                .say("hi there")
                .see("HELLO");
        assertThat(server.last().get("model").text()).isEqualTo("second");
    }

    @Test
    void runHandsOverTheRealTerminalAndClearKeepsTheEffort() throws IOException {
        scratch.program(
                "asks", "test -t 0 && test -t 1 && echo Password: && read -r word && echo $word >typed; exit $1");
        tmux = Tmux.wick(scratch, server, 80, 24)
                .say("/run asks 0")
                .see("Password:")
                .say("open")
                .see("asks 0 ended with status 0");
        assertThat(scratch.read("typed")).isEqualTo("open\n");
        tmux.say("/run exit 3").see("Press Enter to go back").press("Enter").see("exit 3 ended with status 3");
        assertThat(tmux.run("display", "-p", "#{wrap_flag}").strip()).isEqualTo("1");

        tmux.say("/think low").see("Effort: low").say("/clear");
        Await.until(() -> !tmux.screen().contains("Effort: low"), tmux::screen);
        assertThat(tmux.see("think low").say("/exit").exitStatus()).isZero();
        assertThat(tmux.isRestored()).isTrue();
    }

    @Test
    void aProjectsSettingsAreShownAndTakeEffectOnceAccepted() throws IOException {
        scratch.write(".wick/config.json", "{\"permissions\": {\"allow\": [\"Bash(touch *)\"]}}");
        server.then(Script.bash("touch m"), Script.say("FINISHED"));
        tmux = new Tmux(scratch, 44, 20, Tmux.command(server, "go"))
                .answer("Bash(touch *)", "y")
                .see("FINISHED")
                .say("/undo")
                .answer("remove m", "y")
                .see("Undid");
        assertThat(scratch.has("m")).isFalse();
    }

    @Test
    void headlessAsksOnOneLineWhenThereIsATerminal() throws IOException {
        server.then(Script.bash("touch yes"), Script.bash("touch no"), Script.bash("touch abort"));
        tmux = new Tmux(scratch, 80, 40, Tmux.command(server, "-p", "go"))
                .seePrompt("touch yes\nbash")
                .press("y")
                .seePrompt("touch no\nbash")
                .say("you wish")
                .seePrompt("Not answered")
                .press("n")
                .seePrompt("touch abort\nbash")
                .press("a");
        assertThat(tmux.exitStatus()).isEqualTo(130);
        assertThat(tmux.isRestored()).isTrue();
        assertThat(scratch.work.toFile().list()).containsExactly("yes");
    }

    @Test
    void newForkAndThePickerMoveBetweenSessions() throws IOException {
        server.then(Script.say("FIRST ANSWER"), Script.say("SECOND ANSWER"));
        tmux = Tmux.wick(scratch, server, 80, 24, "first task").see("FIRST ANSWER");
        Await.until(() -> !tmux.screen().contains("Esc stops"), tmux::screen);
        tmux.say("/fork").see("This is a copy").say("/new");
        Await.until(() -> !tmux.screen().contains("FIRST ANSWER"), tmux::screen);
        tmux.say("/resume")
                .see("first task")
                .press("Enter")
                .see("FIRST ANSWER")
                .say("second task")
                .see("SECOND ANSWER");
        assertThat(server.last().toString()).contains("FIRST ANSWER");
        assertThat(scratch.logs()).hasSize(2);
    }

    @Test
    void aCommandThatOpensNoScreenGetsTheTerminalsOwnModesEvenInTheBackground() throws IOException {
        server.then(Script.bash("stty -g -F \"$(cat terminal)\" >during"), Script.say("one"), Script.say("two"));
        String script = "set -m; tty >terminal; stty -g >before; \"$@\" --yolo -p go; \"$@\" -p go & wait $!";
        tmux = new Tmux(
                scratch,
                80,
                24,
                Stream.concat(Stream.of("bash", "-c", script, "bash"), Tmux.command(server).stream())
                        .toList());
        assertThat(tmux.see("two").exitStatus()).isZero();
        assertThat(scratch.read("during")).isNotEmpty().isEqualTo(scratch.read("before"));
        assertThat(tmux.isRestored()).isTrue();
    }

    @Test
    void headlessBehindTmuxADangerousQuestionTakesNoKeyBeforeTab() throws IOException {
        scratch.variables.put("TMUX", "1");
        scratch.write("precious", "");
        server.then(Script.bash("rm precious"), Script.say("ok"));
        tmux = new Tmux(scratch, 80, 40, Tmux.command(server, "-p", "go"))
                .seePrompt("Behind tmux")
                .press("y", "Tab", "n");
        assertThat(tmux.exitStatus()).isZero();
        assertThat(scratch.has("precious")).isTrue();
    }

    @Test
    void commandsEndWhenWickIsKilled() throws IOException {
        server.then(Script.bash("timeout 600 sleep 600 & echo $! >grouped; echo $$ >pid; wait"));
        tmux = new Tmux(scratch, 80, 40, Tmux.command(server, "-p", "--yolo", "go"));
        Await.until(() -> scratch.read("pid").endsWith("\n"), tmux::screen);
        ProcessHandle ancestor =
                ProcessHandle.of(Long.parseLong(scratch.read("pid").strip())).orElseThrow();
        while (!ancestor.info().command().orElse("").endsWith("/java")) {
            ancestor = ancestor.parent().orElseThrow();
        }
        ancestor.destroyForcibly();
        Await.until(() -> !scratch.isRunning("pid") && !scratch.isRunning("grouped"), () -> "the command to end");
    }

    @Test
    void aJoinedScreenTakesKeysWhileItsHostIsStoppedAndGoesOnAfterwards() throws Exception {
        server.then(Script.bash("echo $PPID >host"), Script.say("FIRST"), Script.say("SECOND"));
        tmux = Tmux.wick(scratch, server, 80, 24, "--yolo", "go").see("FIRST");
        String host = scratch.read("host").strip();
        try (Tmux joined = Tmux.wick(scratch, server, 80, 24, "attach").see("FIRST")) {
            Run.of(scratch, "sh", "-c", "kill -STOP " + host);
            try {
                joined.press("-l", "a").see("does not answer").say("typed meanwhile");
            } finally {
                Run.of(scratch, "sh", "-c", "kill -CONT " + host);
            }
            joined.see("SECOND");
        }
    }

    @Test
    void modesThatAnotherProgramLeftOnAreSwitchedOff() throws IOException {
        List<String> command =
                new ArrayList<>(List.of("sh", "-c", "printf '\\033[?1003h\\033=\\033[4h'; exec \"$@\"", "sh"));
        command.addAll(Tmux.command(server));
        tmux = new Tmux(scratch, 80, 24, command).see("deepseek-flash");
        assertThat(tmux.run("display", "-p", "#{mouse_any_flag}#{keypad_flag}#{insert_flag}"))
                .isEqualTo("000\n");
    }

    @Test
    void setUpTriesAKeyBeforeItSavesIt() throws IOException {
        scratch.configure("{'language': 'en', 'backends': {'deepseek': {'apiBase': '" + server.url() + "'}}}");
        server.keyForModels = "sk-right-0123456789";
        tmux = new Tmux(scratch, 80, 24, List.of(Tmux.LAUNCHER, "acp", "--setup"))
                .see("Where does")
                .press("2")
                .see("Paste your");
        tmux.press("-l", "sk-wrong-0123456789")
                .see("*".repeat(19))
                .press("Enter")
                .see("was refused");
        assertThat(scratch.has("../.config/wick/credentials.json")).isFalse();
        tmux.press("Escape")
                .see("Paste your")
                .press("C-u")
                .press("-l", server.keyForModels + "x")
                .see("*".repeat(20))
                .press("BSpace");
        Await.until(() -> !tmux.screen().contains("*".repeat(20)), tmux::screen);
        assertThat(tmux.press("Enter").exitStatus()).isZero();
        assertThat(scratch.read("../.config/wick/credentials.json")).contains("sk-right-0123456789\"");
    }
}
