package dev.wick.app;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.base.Scope;
import dev.wick.base.Untranslated;
import dev.wick.os.Environment;
import dev.wick.os.file.SafeFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** Keeps the traces of unexpected exceptions in crash.log, and tells the user about them. */
public final class Failures {
    private static final int MAX_LOG_CHARACTERS = 200_000;

    private final Environment environment;
    private final Consumer<Phrase> fallback;
    private final List<Consumer<Phrase>> listeners = new CopyOnWriteArrayList<>();
    private final Lock writing = new ReentrantLock();
    /** What this process has put into the log. The first failure often causes the later ones, so it is kept. */
    private final StringWriter traces = new StringWriter();

    Failures(Environment environment, Consumer<Phrase> fallback) {
        this.environment = environment;
        this.fallback = fallback;
    }

    /** Tells {@code listener} of each failure until {@code scope} closes. */
    public void listen(Scope scope, Consumer<Phrase> listener) {
        listeners.add(listener);
        scope.onClose(() -> listeners.remove(listener));
    }

    /** For a failure that has ended only its own job. Every open session is told, since any may have needed the job. */
    public void report(Thread thread, Throwable failure) {
        Phrase text = phrase("The job \"{0}\" failed: {1}\n{2}", thread.getName(), failure, save(thread, failure));
        if (listeners.isEmpty()) {
            fallback.accept(text);
        }
        listeners.forEach(listener -> listener.accept(text));
    }

    /** Writes the trace to the log, and returns a sentence that says where it is. */
    public Phrase save(Thread thread, Throwable failure) {
        Path file = environment.stateFolder().resolve("crash.log");
        writing.lock();
        try {
            if (traces.getBuffer().length() > MAX_LOG_CHARACTERS) {
                return phrase("This is a bug; {0} is full of earlier failures.", file);
            }
            @Untranslated String heading = Instant.now() + " in the thread \"" + thread.getName() + "\"\n";
            traces.write(heading);
            failure.printStackTrace(new PrintWriter(traces));
            SafeFiles.writePrivate(file, traces.toString());
            return phrase("This is a bug; the details are in {0}.", file);
        } catch (IOException e) {
            StackTraceElement[] frames = failure.getStackTrace();
            return frames.length == 0 ? phrase("This is a bug.") : phrase("This is a bug, at {0}.", frames[0]);
        } finally {
            writing.unlock();
        }
    }
}
