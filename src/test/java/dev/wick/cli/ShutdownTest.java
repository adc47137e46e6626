package dev.wick.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Threads;
import dev.wick.testing.Scratch;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which failures end the process. Each case has a JVM of its own. */
class ShutdownTest {
    static final class Failing {
        public static void main(String[] arguments) throws InterruptedException {
            Host host = Host.ofThisProcess();
            Shutdown.install(host);
            host.scope().onClose(() -> host.out().println("CLOSED"));
            Runnable outOfMemory = () -> {
                throw new OutOfMemoryError("BOOM");
            };
            Runnable bug = () -> {
                throw new IllegalStateException("BOOM");
            };
            switch (arguments[0]) {
                case "main" -> bug.run();
                case "side" -> Threads.start("side", bug).join();
                default ->
                    Threads.start("side", () -> Threads.runAll("tool", List.of(() -> {}, outOfMemory)))
                            .join();
            }
            host.out().println("SURVIVED");
        }
    }

    @ParameterizedTest
    @CsvSource({"side,0,SURVIVED CLOSED", "main,1,CLOSED wick: crashed", "memory,1,CLOSED wick: crashed"})
    void onlyTheMainThreadOrALackOfMemoryEndsTheProcess(String failure, int status, String expected) throws Exception {
        try (Scratch scratch = new Scratch()) {
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            Process process = scratch.environment()
                    .child(List.of(
                            java, "-cp", System.getProperty("java.class.path"), Failing.class.getName(), failure))
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(output.replace('\n', ' ')).contains(expected, "BOOM", "crash.log");
            assertThat(process.waitFor()).isEqualTo(status);
            assertThat(scratch.environment().stateFolder().resolve("crash.log"))
                    .content()
                    .contains("ShutdownTest");
        }
    }
}
