package dev.wick.os.process;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.HeadAndTail;
import dev.wick.base.IoErrors;
import dev.wick.base.IoFailure;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A command that has been started, and its output so far. */
public final class RunningCommand {

    /** How long to wait for the last output when a background child keeps the pipe open. */
    private static final Duration DRAIN_TIME = Duration.ofMillis(400);

    private static final long WRITE_SECONDS = 5;

    private final ProcessTree tree;
    private final HeadAndTail output;
    private final Thread reader;

    private final Runnable cleanUp;

    /** {@code cleanUp} runs, perhaps more than once, when the command has ended. {@link #awaitEnd} waits for it. {@code onGone} runs once nothing writes to its output any more. */
    RunningCommand(ProcessTree tree, HeadAndTail output, Runnable cleanUp, Runnable onGone) {
        this.output = output;
        this.tree = tree;
        this.cleanUp = cleanUp;
        this.reader = Threads.start("command output", () -> {
            copyOutput();
            tree.leader().onExit().join();
            cleanUp.run();
            PipedProgram.endsWithin(tree.relay(), DRAIN_TIME);
            onGone.run();
        });
    }

    ProcessTree tree() {
        return tree;
    }

    public HeadAndTail output() {
        return output;
    }

    /** Empty while the command's own process runs. */
    public OptionalInt status() {
        return tree.leader().isAlive()
                ? OptionalInt.empty()
                : OptionalInt.of(tree.leader().exitValue());
    }

    /** Returns whether the command's own process has ended, and then waits a moment for the last of its output. */
    public boolean awaitEnd(Duration time) {
        try {
            boolean ended = tree.leader().waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
            if (ended) {
                reader.join(DRAIN_TIME.toMillis());
                cleanUp.run();
            }
            return ended;
        } catch (InterruptedException e) {
            tree.kill();
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Only for a command that was started with an input. A process that does not read cannot hold the caller up. */
    public void write(String text) throws IOException {
        CompletableFuture<Phrase> failure = new CompletableFuture<>();
        Threads.start("command input", () -> {
            try {
                tree.leader().getOutputStream().write(text.getBytes(UTF_8));
                tree.leader().getOutputStream().flush();
                failure.complete(Phrase.NONE);
            } catch (IOException e) {
                failure.complete(IoErrors.describe(e));
            }
        });
        Phrase why = failure.completeOnTimeout(
                        phrase("the process does not read its input"), WRITE_SECONDS, TimeUnit.SECONDS)
                .join();
        if (!why.isEmpty()) {
            throw new IoFailure(why);
        }
    }

    /** Kills it and everything that it started. */
    public void kill() {
        tree.kill();
        awaitEnd(DRAIN_TIME);
        cleanUp.run();
    }

    private void copyOutput() {
        byte[] buffer = new byte[65536];
        try (InputStream from = tree.relay().getInputStream()) {
            for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
                output.write(buffer, count);
            }
        } catch (IOException closed) {
            // The relay was killed; what it had passed on is kept.
        }
    }
}
