package dev.wick.os.process;

import dev.wick.base.Threads;
import dev.wick.os.Environment;
import dev.wick.os.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A long-lived program that is talked to through its standard streams. It does not outlive wick, even if wick is killed. */
public final class PipedProgram implements AutoCloseable {
    private static final Duration TIME_AFTER_END_OF_INPUT = Duration.ofMillis(400);
    private static final Duration TIME_AFTER_SIGTERM = Duration.ofSeconds(1);
    /** Its input is a pipe from wick, which closes however wick ends. */
    private static final String WATCHDOG =
            "read -r _; kill -s TERM -- \"-$0\" \"$0\"; sleep 2; kill -s KILL -- \"-$0\"";

    private final ProcessTree tree;

    public PipedProgram(Environment environment, List<String> argv, Path folder) throws IOException {
        String tag = ProcessTree.newTag();
        ProcessBuilder builder =
                environment.child(Programs.inOwnSession(environment, argv)).directory(folder.toFile());
        builder.environment().put(ProcessTree.TAG_VARIABLE, tag);
        Process program = builder.start();
        try {
            List<String> watch = List.of("sh", "-c", WATCHDOG, Long.toString(program.pid()));
            Process watchdog = environment
                    .child(Programs.inOwnSession(environment, watch))
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            tree = new ProcessTree(program, watchdog, tag);
        } catch (IOException e) {
            program.destroyForcibly();
            throw e;
        }
    }

    public Process process() {
        return tree.leader();
    }

    /** Ends its input, then asks it to stop, then kills it with all that it started. */
    @Override
    public synchronized void close() {
        if (!tree.relay().isAlive()) {
            return;
        }
        // Closing waits for any write, and a program that has stopped reading blocks that until it is killed.
        Threads.start("end of input", this::endInput);
        if (!endsWithin(process(), TIME_AFTER_END_OF_INPUT)) {
            process().descendants().forEach(ProcessHandle::destroy);
            process().toHandle().destroy();
            endsWithin(process(), TIME_AFTER_SIGTERM);
        }
        tree.kill();
        tree.relay().toHandle().destroyForcibly();
        endsWithin(tree.relay(), TIME_AFTER_SIGTERM);
    }

    public static boolean endsWithin(Process process, Duration time) {
        try {
            return process.waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void endInput() {
        try {
            process().getOutputStream().close();
        } catch (IOException alreadyGone) {
            // That is the aim.
        }
    }
}
