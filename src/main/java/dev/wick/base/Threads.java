package dev.wick.base;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Starts wick's threads. All are daemons, so the program ends when {@code main} decides. */
public final class Threads {
    private Threads() {}

    public static Thread start(String name, Runnable work) {
        Thread thread = daemon(name, work);
        thread.start();
        return thread;
    }

    /** Not yet started, for an executor. */
    public static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }

    /** Hands on a failure that this thread survives, as if it had ended the thread. */
    public static void report(Throwable failure) {
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
    }

    /**
     * Runs the first job on this thread and each other on its own, and returns when all have ended. If one has failed,
     * this then throws its failure, perhaps inside a {@link CompletionException}.
     */
    public static void runAll(String name, List<Runnable> jobs) {
        if (jobs.size() < 2) {
            jobs.forEach(Runnable::run);
            return;
        }
        List<CompletableFuture<Void>> running = new ArrayList<>();
        for (Runnable job : jobs.subList(1, jobs.size())) {
            running.add(CompletableFuture.runAsync(job, work -> start(name, work)));
        }
        running.add(CompletableFuture.runAsync(jobs.get(0), Runnable::run));
        CompletableFuture.allOf(running.toArray(new CompletableFuture<?>[0])).join();
    }
}
