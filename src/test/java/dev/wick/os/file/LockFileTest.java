package dev.wick.os.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Threads;
import dev.wick.config.ConfigException;
import dev.wick.config.ProjectRecord;
import dev.wick.os.Environment;
import dev.wick.os.Programs;
import dev.wick.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LockFileTest {
    private static final int RULES = 40;

    private final Scratch scratch = new Scratch();

    @AfterEach
    void close() {
        scratch.close();
    }

    /** The second process. It takes "try FILE", or "remember HOME NAME". */
    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("try")) {
            System.out.print(LockFile.tryAcquire(Path.of(arguments[1])).isPresent() ? "free" : "locked");
        } else {
            remember(Path.of(arguments[1]), arguments[2]);
        }
    }

    private static ProjectRecord project(Path home) {
        return new ProjectRecord(new Environment(Map.of("HOME", home.toString())), home);
    }

    private static void remember(Path home, String name) throws ConfigException {
        for (int i = 0; i < RULES; i++) {
            String rule = name + i;
            project(home)
                    .changeRememberedRules(rules ->
                            Stream.concat(rules.stream(), Stream.of(rule)).toList());
        }
    }

    private String inAnotherProcess(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                LockFileTest.class.getName()));
        command.addAll(List.of(arguments));
        Programs.Result result = Programs.run(scratch.environment(), command, "", Duration.ofMinutes(1));
        assertThat(result.errors()).isEmpty();
        return result.output();
    }

    @Test
    void aRefusalInThisProcessLeavesTheLockInForce() throws IOException {
        Path file = scratch.work.resolve("a.lock");
        Path otherName = Files.createSymbolicLink(scratch.home.resolve("link"), scratch.work)
                .resolve("a.lock");
        LockFile lock = LockFile.tryAcquire(file).orElseThrow();
        assertThat(LockFile.tryAcquire(file)).isEmpty();
        assertThat(LockFile.tryAcquire(otherName)).isEmpty();
        assertThat(inAnotherProcess("try", file.toString())).isEqualTo("locked");
        lock.close();
        assertThat(inAnotherProcess("try", file.toString())).isEqualTo("free");
    }

    @Test
    void processesThatSaveAtTheSameTimeLoseNothing() throws ConfigException {
        Threads.runAll(
                "saver",
                Stream.of("a", "b", "c")
                        .<Runnable>map(name -> () -> inAnotherProcess("remember", scratch.home.toString(), name))
                        .toList());
        assertThat(project(scratch.home).rememberedRules()).hasSize(3 * RULES).doesNotHaveDuplicates();
    }
}
