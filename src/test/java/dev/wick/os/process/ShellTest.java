package dev.wick.os.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.os.file.Encoding;
import dev.wick.testing.Await;
import dev.wick.testing.Scratch;
import dev.wick.testing.Tmux;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ShellTest {
    private final Scratch scratch = new Scratch();
    private final Shell shell = new Shell(scratch.work, scratch.environment(), Optional.empty(), Encoding.UNNAMED);
    private final Cancellation cancellation = new Cancellation();

    @AfterEach
    void close() {
        shell.close();
        scratch.close();
    }

    private Shell.Result run(String command) throws IOException {
        return shell.run(command, Duration.ofMinutes(2), cancellation, output -> {});
    }

    @Test
    void reportsBothStreamsAndTheStatusAndHasNoInput() throws IOException {
        assertThat(run("echo 你好; cat; echo oops >&2; exit 42"))
                .isEqualTo(new Shell.Result(Shell.Ending.EXITED, 42, "你好\noops\n", ""));
    }

    @Test
    void aBackgroundChildNeitherHoldsTheCallNorDiesWhenItWritesButEndsWithWick() throws IOException {
        run(
                "(while [ ! -e go ]; do sleep 0.05; done; echo late; sleep 0.2; echo later; touch survived; exec sleep 600) & echo $! >pid; sleep 600 >/dev/null 2>&1 & echo $! >quiet");
        scratch.write("go", "");
        Await.until(() -> scratch.has("survived"), () -> "the child to write");
        shell.close();
        Await.until(() -> !scratch.isRunning("pid") && !scratch.isRunning("quiet"), () -> "the children to end");
    }

    @Test
    void cancellingKillsChildrenOrphansAndDaemonsAndKeepsTheOutput() throws IOException {
        Tmux.need("setsid");
        Shell.Result result = shell.run(
                "sleep 600 & echo $! >child; (sleep 600 & echo $! >orphan); (setsid sleep 600 & echo $! >daemon); sleep 0.2; echo begun; wait",
                Duration.ofMinutes(2),
                cancellation,
                output -> cancellation.cancel());
        assertThat(result).isEqualTo(new Shell.Result(Shell.Ending.CANCELLED, -1, "begun\n", ""));
        Await.until(
                () -> Stream.of("child", "orphan", "daemon").noneMatch(scratch::isRunning),
                () -> "the whole tree to end");
    }

    @Test
    void aCommandThatIgnoresSignalsStillTimesOut() throws IOException {
        assertThat(shell.run("trap '' TERM INT; sleep 600", Duration.ofMillis(200), cancellation, output -> {})
                        .ending())
                .isEqualTo(Shell.Ending.TIMED_OUT);
    }

    @Test
    void commandsGetTheUsersOwnLocale() throws IOException {
        scratch.variables.putAll(Map.of("LC_ALL", "C.UTF-8", "WICK_LC_ALL", ""));
        Shell launched = new Shell(scratch.work, scratch.environment(), Optional.empty(), Encoding.UNNAMED);
        assertThat(launched.run(
                                "echo \"${LC_ALL-unset} ${WICK_LC_ALL-unset}\"",
                                Duration.ofMinutes(1),
                                cancellation,
                                output -> {})
                        .output())
                .isEqualTo("unset unset\n");
    }

    @Test
    void longOutputKeepsItsEndsAndIsCutBetweenCharacters() {
        String text = "a" + "é中😀".repeat(40) + "z";
        for (int limit = 12; limit < 60; limit++) {
            HeadAndTail kept = new HeadAndTail(limit);
            for (byte b : text.getBytes(UTF_8)) {
                kept.write(new byte[] {b}, 1);
            }
            Matcher parts = Pattern.compile("(.+)\n\\[... (\\d+) bytes left out ...]\n(.+)")
                    .matcher(kept.text());
            assertThat(parts.matches()).isTrue();
            assertThat(text).startsWith(parts.group(1)).endsWith(parts.group(3));
            assertThat((parts.group(1) + parts.group(3)).getBytes(UTF_8).length + Integer.parseInt(parts.group(2)))
                    .isEqualTo(text.getBytes(UTF_8).length);
        }
    }

    @Test
    void aQueryGivesItsOutputAndIsEndedWhenItTakesTooLong() throws IOException {
        assertThat(shell.query("echo found", Duration.ofMinutes(2)).output()).isEqualTo("found\n");
        assertThat(shell.query("sleep 600", Duration.ofMillis(1)).ending()).isEqualTo(Shell.Ending.TIMED_OUT);
    }
}
