package dev.wick.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.util.stream.Stream;

/** How a program ended, and what it wrote to stdout and stderr. */
public record Run(int status, String output) {
    /** Runs {@code command} in the workspace of {@code scratch}, with no input. */
    public static Run of(Scratch scratch, Object... command) throws IOException, InterruptedException {
        Process process = scratch.environment()
                .child(Stream.of(command).map(String::valueOf).toList())
                .directory(scratch.work.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Run(process.waitFor(), output);
    }
}
