package dev.wick.cli;

import dev.wick.base.Cancellation;
import dev.wick.base.Threads;
import dev.wick.os.Environment;
import dev.wick.os.file.SafeFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;

/** What must be undone on every way out, whether by return, signal or crash: last added, first closed. */
public final class Cleanup implements AutoCloseable {
    private static final long LAST_WORDS_MILLIS = 150;

    private static final Duration TIME_TO_CLEAN_UP = Duration.ofSeconds(10);
    /** One that makes the launcher repair the terminal. */
    private static final int STUCK = 125;

    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();

    <T extends AutoCloseable> T add(T resource) {
        resources.push(resource);
        return resource;
    }

    /** Makes signals and uncaught exceptions clean up too. */
    public void installFor(Host host) {
        Runtime.getRuntime().addShutdownHook(new Thread(this::closeAfterSignal, "cleanup"));
        Thread.setDefaultUncaughtExceptionHandler((thread, crash) -> haltAfter(crash, host));
    }

    /** Keeps the lock to the end, so that the main thread cannot take the closed session for a normal end and exit first. */
    private synchronized void haltAfter(Throwable crash, Host host) {
        close(); // first, or the message would vanish with the alternate screen
        Runtime.getRuntime()
                .halt(host.fail(Wick.FAILED, "crashed: " + crash + "\n" + saveTrace(host.environment(), crash)));
    }

    @Override
    public synchronized void close() {
        for (AutoCloseable resource = resources.poll(); resource != null; resource = resources.poll()) {
            try {
                resource.close();
            } catch (Exception e) {
                // The rest must still be closed, the terminal above all.
            }
        }
    }

    /** Ends the process, unless its main thread has already cleaned up. */
    void exitIfStillOpen() {
        if (!resources.isEmpty()) {
            System.exit(Wick.DONE);
        }
    }

    /** Lets the main thread print how the turn ended. A terminal on a dead link would block the last write for ever. */
    private void closeAfterSignal() {
        Threads.start("cleanup limit", () -> {
            new Cancellation().sleep(TIME_TO_CLEAN_UP);
            Runtime.getRuntime().halt(STUCK);
        });
        boolean wasRunning = !resources.isEmpty();
        close();
        if (wasRunning) {
            new Cancellation().sleep(Duration.ofMillis(LAST_WORDS_MILLIS));
        }
    }

    private static String saveTrace(Environment environment, Throwable crash) {
        StringWriter trace = new StringWriter();
        crash.printStackTrace(new PrintWriter(trace));
        Path file = environment.stateFolder().resolve("crash.log");
        try {
            SafeFiles.writePrivate(file, trace.toString());
            return "This is a bug; the details are in " + file + ". wick -c resumes the conversation.";
        } catch (IOException e) {
            return "This is a bug, at "
                    + Stream.of(crash.getStackTrace())
                            .findFirst()
                            .map(String::valueOf)
                            .orElse("an unknown place") + ".";
        }
    }
}
