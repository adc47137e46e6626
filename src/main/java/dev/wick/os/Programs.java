package dev.wick.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Threads;
import dev.wick.base.Untranslated;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs a helper program to its end, with arguments that no shell reads and a time limit. */
@Untranslated // its few words stand in for a program's own error output
public final class Programs {
    private static final int MAX_OUTPUT_BYTES = 32 << 20;

    public static final int OUT_OF_TIME = -2;

    /** {@code status} is negative if it could not start, or was ended here. */
    public record Result(int status, String output, String errors) {
        public boolean succeeded() {
            return status == 0;
        }
    }

    /** For macOS, where some releases of perl die under C.UTF-8. So it starts under C, and puts the user's LC_ALL back. */
    @Untranslated
    private static final String SETSID_IN_PERL =
            "setsid; $ENV{LC_ALL} = shift or delete $ENV{LC_ALL}; exec { $ARGV[0] } @ARGV; warn \"$ARGV[0]: $!\\n\"; exit 127";

    private Programs() {}

    public static Result run(Environment environment, List<String> command, String input, Duration limit) {
        return run(environment, command, input, limit, new Cancellation());
    }

    public static Result run(
            Environment environment, List<String> command, String input, Duration limit, Cancellation cancellation) {
        try {
            Process process = environment.child(command).start();
            Threads.start("program input", () -> {
                try (OutputStream in = process.getOutputStream()) {
                    in.write(input.getBytes(UTF_8));
                } catch (IOException unread) {
                    // Its status will tell whether that matters.
                }
            });
            CompletableFuture<String> output = collect(process.getInputStream());
            CompletableFuture<String> errors = collect(process.getErrorStream());
            Cancellation.Registration registration = cancellation.onCancel(() -> kill(process));
            try (registration) {
                if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
                    kill(process);
                    return new Result(OUT_OF_TIME, "", "it did not finish in " + limit.toSeconds() + " s");
                }
            }
            if (cancellation.isCancelled()) {
                return new Result(-1, "", "interrupted");
            }
            // A clipboard program leaves a child behind that holds the pipes open.
            return new Result(
                    process.exitValue(),
                    output.completeOnTimeout("", 1, TimeUnit.SECONDS).join(),
                    errors.completeOnTimeout("", 100, TimeUnit.MILLISECONDS).join());
        } catch (IOException e) {
            return new Result(-1, "", IoErrors.describe(e).english());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new Result(-1, "", "interrupted");
        }
    }

    /** Without a controlling terminal, a password prompt fails at once instead of drawing over the screen. */
    public static List<String> inOwnSession(Environment environment, List<String> command) {
        List<String> words = new ArrayList<>();
        Optional<Path> setsid = environment.program("setsid");
        if (setsid.isPresent()) {
            words.add(setsid.get().toString());
        } else {
            environment
                    .program("perl")
                    .ifPresent(perl -> words.addAll(List.of(
                            environment.program("env").map(Path::toString).orElse("/usr/bin/env"),
                            "LC_ALL=C",
                            perl.toString(),
                            "-MPOSIX",
                            "-e",
                            SETSID_IN_PERL,
                            "--",
                            environment.overridingLocale().orElse(""))));
        }
        words.addAll(command);
        return words;
    }

    private static void kill(Process process) {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.toHandle().destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    private static CompletableFuture<String> collect(InputStream stream) {
        CompletableFuture<String> text = new CompletableFuture<>();
        Threads.start("program output", () -> {
            try (stream) {
                text.complete(new String(stream.readNBytes(MAX_OUTPUT_BYTES), UTF_8));
            } catch (IOException e) {
                text.complete("");
            }
        });
        return text;
    }
}
