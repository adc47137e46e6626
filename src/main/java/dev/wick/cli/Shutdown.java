package dev.wick.cli;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Cancellation;
import dev.wick.base.Scope;
import dev.wick.base.Threads;
import java.time.Duration;
import java.util.concurrent.CompletionException;

/** The ways in which the process ends other than by returning from {@code main}. Each closes its scope first. */
public final class Shutdown {
    private static final Duration LAST_WORDS = Duration.ofMillis(150);
    private static final Duration TIME_TO_CLEAN_UP = Duration.ofSeconds(10);
    /** An exit status that makes the launcher repair the terminal. */
    private static final int STUCK = 125;

    private Shutdown() {}

    /** Call it on the main thread. A failure of any other thread ends only that thread, unless memory has run out. */
    public static void install(Host host) {
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> afterSignal(host.scope()), "shutdown"));
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            Throwable cause = failure;
            while (cause instanceof CompletionException && cause.getCause() != null) {
                cause = cause.getCause();
            }
            if (thread.equals(main) || cause instanceof OutOfMemoryError) {
                crash(host, thread, cause);
            } else {
                host.application().failures().report(thread, cause);
            }
        });
    }

    /** Ends the process, unless its main thread is already doing so. That thread may be stuck on a dead link. */
    static void exitIfStillOpen(Scope scope) {
        if (!scope.isClosed()) {
            System.exit(ExitStatus.DONE);
        }
    }

    /**
     * Halts as the last step of closing: earlier, the message would vanish with the alternate screen, and later, the
     * main thread could take the closed session for a normal end and exit first.
     */
    private static void crash(Host host, Thread thread, Throwable failure) {
        host.scope().closeThen(() -> {
            String message = tr(
                    "crashed: {0}\n{1} wick -c resumes the conversation.",
                    failure, host.application().failures().save(thread, failure));
            Runtime.getRuntime().halt(host.fail(ExitStatus.FAILED, message));
        });
    }

    /** Lets the main thread print how the turn ended. A terminal on a dead link would block the last write for ever. */
    private static void afterSignal(Scope scope) {
        Threads.start("shutdown limit", () -> {
            new Cancellation().sleep(TIME_TO_CLEAN_UP);
            Runtime.getRuntime().halt(STUCK);
        });
        boolean wasRunning = !scope.isClosed();
        scope.close();
        if (wasRunning) {
            new Cancellation().sleep(LAST_WORDS);
        }
    }
}
