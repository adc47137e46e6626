package dev.wick.base;

import java.util.List;
import java.util.concurrent.Semaphore;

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

    /** Runs the first job on this thread and each other on its own, and returns when all have ended. */
    public static void runAll(String name, List<Runnable> jobs) {
        Semaphore finished = new Semaphore(0);
        jobs.stream()
                .skip(1)
                .forEach(job -> start(name, () -> {
                    try {
                        job.run();
                    } finally {
                        finished.release();
                    }
                }));
        jobs.stream().limit(1).forEach(Runnable::run);
        finished.acquireUninterruptibly(Math.max(0, jobs.size() - 1));
    }
}
