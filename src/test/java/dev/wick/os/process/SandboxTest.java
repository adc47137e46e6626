package dev.wick.os.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.config.ConfigException;
import dev.wick.config.JsonFile;
import dev.wick.os.GuardedPaths;
import dev.wick.os.file.Encoding;
import dev.wick.os.file.Workspace;
import dev.wick.testing.Scratch;
import dev.wick.testing.Tmux;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The reserved names, under real bubblewrap. */
class SandboxTest {
    private static final String CREATE_ALL = "mkdir -p .wick .git; for f in .wick/config.json .git/config .mcp.json;"
            + " do rmdir $f ${f%/*}; mv ${f%/*} moved; echo x >$f && echo wrote $f; done 2>/dev/null; echo ran";

    private final Scratch scratch = new Scratch();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>(List.of(scratch));

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    private Shell shellIn(Path folder) throws IOException {
        Tmux.need("bwrap");
        Sandbox sandbox = Sandbox.open(new Workspace(folder, scratch.home), scratch.environment());
        Shell shell = new Shell(folder, scratch.environment(), Optional.of(sandbox), Encoding.UNNAMED);
        opened.push(sandbox);
        opened.push(shell);
        return shell;
    }

    private static String run(Shell shell, String command) throws IOException {
        return shell.run(command, Duration.ofMinutes(1), new Cancellation(), output -> {})
                .output();
    }

    @Test
    void absentNamesCannotBeCreatedAndNothingIsLeft() throws IOException {
        assertThat(run(shellIn(scratch.work), CREATE_ALL + "; touch made")).isEqualTo("ran\n");
        assertThat(scratch.work.toFile().list()).containsExactly("made");
    }

    @Test
    void whatTheUserHasStays() throws IOException {
        scratch.write(".mcp.json", "{}");
        Files.createDirectory(scratch.work.resolve(".wick"));
        assertThat(run(shellIn(scratch.work), CREATE_ALL)).isEqualTo("ran\n");
        assertThat(scratch.work.toFile().list()).containsExactlyInAnyOrder(".mcp.json", ".wick");
        assertThat(scratch.work.resolve(".mcp.json")).hasContent("{}");
    }

    @Test
    void aCancelledCommandLeavesNothing() throws IOException {
        Cancellation cancellation = new Cancellation();
        Shell.Result result = shellIn(scratch.work)
                .run(
                        "echo up; tail -f /dev/null",
                        Duration.ofMinutes(1),
                        cancellation,
                        output -> cancellation.cancel());
        assertThat(result.ending()).isEqualTo(Shell.Ending.CANCELLED);
        assertThat(scratch.work).isEmptyDirectory();
    }

    @Test
    void theNamesStayReservedUntilTheLastCommandEnds() throws IOException, ConfigException {
        RunningCommand service = shellIn(scratch.work).startService("tail -f /dev/null");
        assertThat(run(shellIn(scratch.work), "echo ran")).isEqualTo("ran\n");
        assertThat(scratch.work.toFile().list()).containsExactlyInAnyOrderElementsOf(GuardedPaths.RESERVED);
        assertThat(JsonFile.read(scratch.work.resolve(".mcp.json")).content()).isEqualTo(Json.object());
        service.kill();
        assertThat(scratch.work).isEmptyDirectory();
    }

    @Test
    void gitStillFindsTheRepositoryAboveTheWorkspace() throws IOException {
        Tmux.need("git");
        scratch.write("sub/a.txt", "");
        Shell shell = shellIn(scratch.work.resolve("sub"));
        // The sandbox hides the rest of /tmp, so the repository is made in its private one.
        assertThat(run(shell, "git init -q .. && GIT_DISCOVERY_ACROSS_FILESYSTEM=1 git status --porcelain -uall"))
                .isEqualTo("?? sub/a.txt\n");
    }
}
