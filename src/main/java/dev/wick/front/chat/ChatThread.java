package dev.wick.front.chat;

import dev.wick.base.Cancellation;
import dev.wick.base.Threads;
import dev.wick.config.ConfigException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The one thread that reads and changes a bot's state. Other threads only wait, for a network or a clock, and hand their results to it. */
final class ChatThread implements Executor {
    interface Work {
        void run() throws ConfigException;
    }

    private final Time time;
    private final ThreadPoolExecutor executor = new ThreadPoolExecutor(
            1, 1, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), work -> Threads.daemon("chat", work));
    private boolean closed;

    ChatThread(Time time) {
        this.time = time;
        executor.allowCoreThreadTimeOut(true);
    }

    /** Returns at once. Work that comes after {@link #close} is dropped. */
    @Override
    public void execute(Runnable work) {
        executor.execute(() -> {
            if (!closed) {
                work.run();
            }
        });
    }

    /** For any other thread. Returns when the work is done or dropped. */
    void await(Runnable work) {
        CompletableFuture.runAsync(
                        () -> {
                            if (!closed) {
                                work.run();
                            }
                        },
                        executor)
                .join();
    }

    /** Like {@link #await}, for work that may find that the bot cannot go on. */
    void attempt(Work work) throws ConfigException {
        List<ConfigException> failures = new ArrayList<>();
        await(() -> {
            try {
                work.run();
            } catch (ConfigException e) {
                failures.add(e);
            }
        });
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
    }

    void after(Duration pause, Cancellation cancellation, Runnable work) {
        afterFetching(() -> time.sleep(pause, cancellation), passed -> {
            if (passed && !cancellation.isCancelled()) {
                work.run();
            }
        });
    }

    /** Runs {@code slow}, which must not touch the bot's state, on another thread. */
    <T> void afterFetching(Supplier<T> slow, Consumer<T> work) {
        Threads.start("chat wait", () -> {
            T result = slow.get();
            execute(() -> work.accept(result));
        });
    }

    void close(Runnable lastWork) {
        await(() -> {
            closed = true;
            lastWork.run();
        });
    }
}
