package dev.wick.undo;

import static dev.wick.base.Phrase.phrase;
import static java.util.Objects.requireNonNull;

import dev.wick.base.Cancellation;
import dev.wick.base.IoFailure;
import dev.wick.base.Threads;
import dev.wick.undo.store.Stopped;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The one thread that touches a session's checkpoints. Jobs run in the order in which they were given, and a caller can
 * stop waiting without disturbing the job that is running.
 */
final class Worker {
    interface Job<T> {
        T run() throws IOException;
    }

    /** Its thread ends when there has been no job for a while. */
    private final Executor executor = new ThreadPoolExecutor(
            0, 1, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> Threads.daemon("checkpoints", work));

    private Cancellation pause = new Cancellation();

    /** Runs {@code chore} if no job is started for {@code delay}. The next job or chore cancels its token, and it must then end soon. */
    synchronized void whenIdle(Duration delay, Consumer<Cancellation> chore) {
        pause.cancel();
        Cancellation own = new Cancellation();
        pause = own;
        executor.execute(() -> {
            if (own.sleep(delay)) {
                chore.accept(own);
            }
        });
    }

    <T> CompletableFuture<T> start(Job<T> job) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return job.run();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                this::next);
    }

    /** Gives a job's result to {@code then} before any job that is started from now on runs. */
    <T> void afterwards(CompletableFuture<T> job, Consumer<T> then) {
        next(() -> {
            if (!job.isCompletedExceptionally()) {
                then.accept(job.join());
            }
        });
    }

    /** A job that nobody waits for. */
    synchronized void next(Runnable job) {
        pause.cancel();
        executor.execute(job);
    }

    /** Waits for a job's result. Once {@code cancellation} has come, it waits for {@code grace} more at most. */
    static <T> T await(CompletableFuture<T> job, Cancellation cancellation, Duration grace) throws IOException {
        CompletableFuture<T> waiting = job.copy();
        Cancellation.Registration registration = cancellation.onCancel(
                () -> CompletableFuture.delayedExecutor(grace.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                        .execute(() -> waiting.cancel(false)));
        try (registration) {
            return waiting.join();
        } catch (CancellationException e) {
            throw new Stopped();
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException failure) {
                throw requireNonNull(failure.getCause());
            }
            // Whoever waits must still be able to log that the call was not recorded.
            Threads.report(Objects.requireNonNullElse(e.getCause(), e));
            throw new IoFailure(phrase("a bug in wick"));
        }
    }
}
